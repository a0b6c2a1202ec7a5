//! What would become of running and pending pods if nodes were cordoned, removed or added.

mod changes;

use std::{
    cmp::Reverse,
    collections::{BTreeMap, HashMap},
    ops::Range,
    sync::Arc,
};

use berth_model::{
    fleet::{Affected, Fate, Outcome, Scenario, WhatIf},
    forecast::{ScaleUp, Verdict},
    problem::FieldErrors,
    resources::{self, CPU},
    workload::PodPhase,
};
use itertools::Itertools;

use self::changes::Changes;
use super::forecast_in_turn;
use crate::{
    pod_set::PodSet,
    snapshot::{Index, NodeSet, PodInfo, Snapshot},
};

const MOST_PODS: usize = 1500;

/// Why a pod looks for a node.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
enum Need {
    Removed,
    Pending,
    Cordoned,
}

/// Pods that are alike, and have one controller or else the same labels.
struct Seekers<'a> {
    need: Need,
    namespace: &'a str,
    first: (&'a str, &'a PodInfo),
    names: Vec<&'a str>,
}

/// Places one group of pods after another, each in the room that those before it left, for at most `most` groups.
pub fn what_if(today: &Snapshot, scenario: &Scenario, most: usize) -> Result<WhatIf, FieldErrors> {
    let changes = Changes::read(scenario, &today.nodes)?;
    let mut answer = WhatIf {
        cordoned: changes.cordoned.len(),
        removed: changes.removed.len(),
        added: changes.added(),
        ..WhatIf::default()
    };
    if answer == WhatIf::default() {
        return Ok(answer);
    }
    let mut cluster = changes.apply(today);
    let standing = cluster.nodes.all().clone();
    let (mut fates, mut pods_left) = (BTreeMap::<Fate, Vec<Affected>>::new(), MOST_PODS);
    for (turn, mut group) in seekers(today, &changes).into_iter().enumerate() {
        let (all, allowed) = (group.names.len(), if turn < most { pods_left } else { 0 });
        group.names.truncate(allowed);
        pods_left -= group.names.len();
        answer.unjudged += all - group.names.len();
        if !group.names.is_empty() {
            let judged = group.place(&mut cluster, &standing);
            answer.unjudged += group.names.len().saturating_sub(judged.iter().map(|(_, some)| some.pods).sum());
            for (fate, affected) in judged {
                merge(fates.entry(fate).or_default(), affected);
            }
        }
    }
    let outcome = |(fate, workloads): (Fate, Vec<Affected>)| Outcome {
        fate,
        pods: workloads.iter().map(|one| one.pods).sum(),
        workloads,
    };
    answer.outcomes = fates.into_iter().map(outcome).collect();
    Ok(answer)
}

/// In their turn, which is by priority and then by size. Those of cordoned nodes come late, since they run on for now,
/// and last come those that someone has to start again.
fn seekers<'a>(today: &'a Snapshot, changes: &Changes) -> Vec<Seekers<'a>> {
    let need = |pod: &PodInfo| match pod.seat() {
        _ if pod.is_daemon || pod.phase == PodPhase::Terminating => None,
        Some(node) if changes.removed.contains(node) => Some(Need::Removed),
        Some(node) => changes.cordoned.contains(node).then_some(Need::Cordoned),
        None => (pod.phase == PodPhase::Pending && pod.constraints.gates.is_empty()).then_some(Need::Pending),
    };
    let mut groups = HashMap::new();
    for namespace in today.pods.namespaces() {
        for (name, pod) in today.pods.within(namespace) {
            let Some(need) = need(pod) else { continue };
            let owner = pod.controller.as_ref().map(Arc::as_ptr).ok_or(Arc::as_ptr(&pod.labels));
            let group = || Seekers { need, namespace, first: (name, pod), names: Vec::new() };
            groups.entry((need, namespace, owner, pod.likeness())).or_insert_with(group).names.push(name);
        }
    }
    let turn = |group: &Seekers<'a>| {
        let Seekers { need, namespace, first: (name, pod), .. } = *group;
        let footprint = &pod.footprint;
        let gpus =
            footprint.requests.iter().find(|(resource, _)| resources::is_accelerator(resource)).map(|(_, gpus)| *gpus);
        let size = Reverse((gpus, footprint.request(CPU)));
        (group.is_lost(), need == Need::Cordoned, Reverse(footprint.priority), need, size, namespace, name)
    };
    groups.into_values().sorted_by_cached_key(turn).collect()
}

impl Seekers<'_> {
    fn is_lost(&self) -> bool {
        self.need != Need::Pending && self.first.1.controller.is_none()
    }

    /// Moves the pods within `cluster`. Any node that is not `standing` is one that a pool would add.
    /// Pods of which there is no telling are left out.
    fn place(&self, cluster: &mut Snapshot, standing: &NodeSet) -> Vec<(Fate, Affected)> {
        let ((name, info), all) = (self.first, self.names.len());
        let mut index = Index::resume(cluster.clone());
        self.names.iter().for_each(|name| index.evict(self.namespace, name));
        let title = info.controller.as_ref().map_or(name, |owner| &owner.name);
        let set = PodSet::stored(title, all as u32, info.successor(self.namespace));
        let mut outlook = forecast_in_turn(&index.snapshot(), &[set]);
        *cluster = outlook.aftermath.settled(name);
        let Some(set) = outlook.sets.pop() else { return Vec::new() };

        let landed = |is_new| {
            let landings =
                outlook.aftermath.landings.iter().flatten().filter(|(node, _)| standing.contains(*node) != is_new);
            landings.map(|(_, pods)| *pods as usize).sum::<usize>()
        };
        let (placed, grown) = (landed(false), landed(true));
        let growth = match outlook.scale_up.as_slice() {
            [] => "on a node that a pool adds for other pods.".to_owned(),
            pools => format!("once {}.", ScaleUp::describe(pools)),
        };
        let fates = match self.need {
            Need::Pending => [Fate::Starts, Fate::StillWaits, Fate::StillWaits],
            _ if self.is_lost() => [Fate::Lost, Fate::Lost, Fate::NoPlace],
            Need::Removed | Need::Cordoned => [Fate::Moves, Fate::NeedsGrowth, Fate::NoPlace],
        };
        let judged = if set.verdict == Verdict::Unknown { placed + grown } else { all };
        let shares = [
            (0..placed, None),
            (placed..placed + grown, Some(format!("it would start {growth}"))),
            (placed + grown..judged, set.reason.or(set.shortage)),
        ];
        let affected = |(share, reason): (Range<usize>, _)| Affected {
            namespace: self.namespace.to_owned(),
            controller: info.controller_name(),
            pod: self.names.get(share.start).copied().unwrap_or(name).to_owned(),
            pods: share.len(),
            at_restart: self.need == Need::Cordoned,
            reason,
        };
        fates.into_iter().zip(shares.map(affected)).filter(|(_, affected)| affected.pods > 0).collect()
    }
}

/// A workload whose pods differ, as a StatefulSet's do by their claims, still gets one line for each reason.
fn merge(known: &mut Vec<Affected>, new: Affected) {
    let is_same = |old: &&mut Affected| {
        (&old.namespace, &old.controller, old.at_restart, &old.reason)
            == (&new.namespace, &new.controller, new.at_restart, &new.reason)
    };
    match known.iter_mut().find(is_same).filter(|_| new.controller.is_some()) {
        Some(old) => old.pods += new.pods,
        None => known.push(new),
    }
}
