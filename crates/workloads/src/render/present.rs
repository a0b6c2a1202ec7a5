//! What becomes of the pods and claims that a workload has now.

use std::collections::{BTreeSet, HashSet};

use berth_k8s::{PersistentVolumeClaim, Recipe, Volume};
use berth_model::workload::Restart;
use berth_placement::{
    pod_set::{Origin, Pace, Part, PodSet, Stay},
    snapshot::{PodInfo, Snapshot},
};
use itertools::Itertools;
use serde_json::Value;

use super::{Rendered, Treatment};
use crate::{json::without_nulls, kinds::Slot};

/// What is known of how the workload differs from the one that made its present pods.
#[derive(Clone, Copy)]
pub enum Revision<'a> {
    /// Only the pods tell.
    Unknown,
    /// It is an update of this object.
    Of(&'a Value),
    /// It is deleted and made anew.
    Replacement,
}

impl Rendered {
    /// Decides for each set which pods it replaces, and which of those stay as they are.
    pub fn meet_present_pods(&mut self, revision: Revision, snapshot: &Snapshot) {
        let may_stay = self.kind.restart(&self.object) != Some(Restart::NextRun);
        let mut is_changed = false;
        for (set, slot) in self.pod_sets.iter_mut().zip(&self.slots).filter(|_| self.treatment != Treatment::Stored) {
            let present = slot.pods(&self.object, &self.namespace, snapshot);
            set.replaces = present.iter().map(|(name, _)| (*name).to_owned()).collect();
            let current = if may_stay { current(&present, slot, &self.object, revision) } else { Vec::new() };
            let stays = current.into_iter().filter(|(_, pod)| pod.is_settled());
            let stays = stays.filter_map(|(name, pod)| {
                Some(Stay { pod: name.to_owned(), node: pod.node_name(&snapshot.nodes)?.to_owned() })
            });
            set.stays = stays.collect();
            is_changed |= set.stays.is_empty() && present.iter().any(|(_, pod)| pod.is_settled());
            set.pace = if matches!(revision, Revision::Replacement) && slot.pace != Pace::Waves {
                Pace::Together
            } else {
                slot.pace
            };
            if slot.ordinals.is_some() && !slot.extra_volumes.is_empty() {
                set.parts = by_claims(&self.workload.name, slot, set, snapshot);
            }
        }
        // A RayService gets a whole new cluster for a change to any group.
        self.pod_sets.iter_mut().filter(|set| is_changed && set.pace == Pace::Beside).for_each(|set| set.stays.clear());
    }
}

/// The pods of a stored workload that were made from an earlier state of their template.
pub fn outdated_pods<'a>(slot: &Slot, stored: &Value, pods: &[(&'a str, &'a PodInfo)]) -> Vec<&'a str> {
    let current: HashSet<_> =
        current(pods, slot, stored, Revision::Unknown).into_iter().map(|(name, _)| name).collect();
    pods.iter().map(|(name, _)| *name).filter(|name| !current.contains(name)).collect()
}

/// The pods that were made from the template as it is to be.
fn current<'a>(
    present: &[(&'a str, &'a PodInfo)],
    slot: &Slot,
    object: &Value,
    revision: Revision,
) -> Vec<(&'a str, &'a PodInfo)> {
    // A bare pod is its own template, and its metadata changes in place.
    let at = if slot.origin == Origin::Controller { slot.template.as_str() } else { "/spec" };
    let is_same = |old: &Value| [old, object].map(|one| one.pointer(at).map(without_nulls)).into_iter().all_equal();
    let following = || {
        let declared = slot.declared(object).unwrap_or_default();
        let wanted = Recipe::of(&declared);
        // An operator overrules some labels, and a bare pod's change in place.
        let mut labels = declared.metadata.labels;
        labels.retain(|key, _| {
            slot.origin == Origin::Controller
                && !slot.extra_labels.contains_key(key)
                && !slot.selector.contains_key(key)
        });
        present
            .iter()
            .copied()
            .filter(|(_, pod)| pod.recipe.follows(&wanted) && pod.labels.includes(&labels))
            .collect_vec()
    };
    match revision {
        _ if present.is_empty() => Vec::new(),
        Revision::Unknown => following(),
        // If none looks like its template, admission has changed them all.
        Revision::Of(old) if is_same(old) => {
            Some(following()).filter(|pods| !pods.is_empty()).unwrap_or_else(|| present.to_vec())
        }
        Revision::Of(_) | Revision::Replacement => Vec::new(),
    }
}

/// Each pod of a StatefulSet that needs a node and has claims already is a part of its own.
fn by_claims(name: &str, slot: &Slot, set: &PodSet, snapshot: &Snapshot) -> Vec<Part> {
    let (namespace, ordinals) = (&set.pod.metadata.namespace, slot.ordinals.clone().unwrap_or_default());
    let stems = slot
        .extra_volumes
        .iter()
        .map(|volume| format!("{}-{name}-", volume.name))
        .chain([format!("{name}-")])
        .collect_vec();
    let claims = snapshot
        .within::<PersistentVolumeClaim>(namespace)
        .map(|claim| (&claim.metadata.name, &stems[..stems.len() - 1]));
    let named = claims.chain(set.stays.iter().map(|stay| (&stay.pod, &stems[stems.len() - 1..])));
    let known = named.filter_map(|(name, stems)| stems.iter().find_map(|stem| name.strip_prefix(stem)?.parse().ok()));
    let known: BTreeSet<u32> = known.filter(|ordinal| ordinals.contains(ordinal)).collect();

    let staying: HashSet<_> = set.stays.iter().map(|stay| &stay.pod).collect();
    let (mut others, mut moving): (Vec<_>, Vec<_>) =
        known.into_iter().map(|ordinal| format!("{name}-{ordinal}")).partition(|pod| staying.contains(pod));
    others.extend(moving.split_off(moving.len().min(PodSet::MOST_PARTS - 1)));
    let parts = moving.into_iter().map(|pod| {
        let mut volumes = slot.extra_volumes.clone();
        for Volume { name, ephemeral, .. } in &mut volumes {
            let claim = &mut ephemeral.get_or_insert_default().volume_claim_template.metadata;
            (claim.name, claim.namespace) = (format!("{name}-{pod}"), namespace.clone());
        }
        Part { count: 1, pods: vec![pod], volumes, ..Part::default() }
    });
    // These have their volumes, and need no new ones.
    let volumes =
        slot.extra_volumes.iter().map(|volume| Volume { name: volume.name.clone(), ..Volume::default() }).collect();
    let others = Some(Part { count: others.len() as u32, pods: others, volumes, ..Part::default() })
        .filter(|part| part.count > 0);
    parts.chain(others).collect()
}
