//! The flavor that one pod set gets for one group of resources, as Kueue's flavor assigner picks it.

use std::collections::BTreeMap;

use berth_k8s::{
    PodSpec,
    kueue::{ClusterQueue, FlavorSpec, ResourceFlavor, ResourceGroup},
};
use berth_model::{
    forecast::{FlavorChoice, SkippedFlavor, Verdict},
    quantity::Quantity,
    resources::{self, Resources},
};

use super::Quota;
use crate::snapshot::Snapshot;

pub(super) struct Assigner<'a> {
    pub queue: &'a ClusterQueue,
    pub snapshot: &'a Snapshot,
    /// What the workload's earlier pod sets took, by flavor and resource.
    pub taken: BTreeMap<(String, String), Quantity>,
}

/// From best to worst.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Fit {
    Own,
    Borrowed,
    Later,
    Never,
}

impl Assigner<'_> {
    /// `needs` are for all the set's pods. Of those, `held` is in the queue's use already.
    pub fn choose(
        &mut self,
        pod_set: &str,
        pod: &PodSpec,
        group: &ResourceGroup,
        needs: &Resources,
        held: &Resources,
    ) -> (FlavorChoice, Verdict) {
        let tries: Vec<_> =
            group.flavors.iter().map(|flavor| (&flavor.name, self.fit(&flavor.name, pod, needs, held))).collect();
        let avoids_borrowing = self.queue.spec.flavor_fungibility.when_can_borrow == "TryNextFlavor";
        let rank = |fit: Fit| if avoids_borrowing { fit } else { fit.max(Fit::Borrowed) };
        let best = tries.iter().map(|(name, (fit, _))| (*name, *fit)).min_by_key(|(_, fit)| rank(*fit));
        let (flavor, fit) = best.filter(|(_, fit)| *fit != Fit::Never).unzip();
        for (flavor, (resource, amount)) in
            flavor.iter().flat_map(|flavor| needs.iter().map(move |need| (*flavor, need)))
        {
            *self.taken.entry((flavor.clone(), resource.clone())).or_default() += *amount;
        }
        let verdict = match fit {
            Some(Fit::Own | Fit::Borrowed) => Verdict::Fits,
            Some(Fit::Later) => Verdict::Waits,
            _ => Verdict::Unschedulable,
        };
        let skipped = tries.iter().filter(|(name, _)| verdict != Verdict::Fits || flavor != Some(name)).map(
            |(name, (fit, why))| {
                let reason = match (fit, why) {
                    (_, Some(why)) => why.clone(),
                    (Fit::Borrowed, _) if avoids_borrowing => "would have to borrow".to_owned(),
                    _ => "comes later in the queue's order".to_owned(),
                };
                SkippedFlavor { flavor: (*name).clone(), reason }
            },
        );
        let (pod_set, resources) = (pod_set.to_owned(), needs.keys().cloned().collect());
        (
            FlavorChoice {
                pod_set,
                resources,
                flavor: flavor.cloned(),
                borrows: fit == Some(Fit::Borrowed),
                skipped: skipped.collect(),
            },
            verdict,
        )
    }

    fn fit(&self, name: &str, pod: &PodSpec, needs: &Resources, held: &Resources) -> (Fit, Option<String>) {
        let flavor = self.snapshot.named::<ResourceFlavor>(name);
        if let Some(why) = flavor.map_or(Some("does not exist".to_owned()), |flavor| mismatch(&flavor.spec, pod)) {
            return (Fit::Never, Some(why));
        }
        let fits = needs.iter().map(|(resource, &amount)| {
            let Quota { nominal, used, available, most } = Quota::of(self.queue, name, resource, self.snapshot);
            let total = amount + self.taken.get(&(name.to_owned(), resource.clone())).copied().unwrap_or_default();
            let more = total - held.get(resource).copied().unwrap_or_default();
            let tell = |amount| resources::describe_alone(resource, amount);
            if total > most {
                (Fit::Never, Some(format!("allows at most {}, and it needs {}", tell(most), tell(total))))
            } else if more > available {
                (Fit::Later, Some(format!("has {} left, and it needs {}", tell(available), tell(more))))
            } else {
                (if used + more > nominal { Fit::Borrowed } else { Fit::Own }, None)
            }
        });
        fits.max_by_key(|(fit, _)| *fit).unwrap_or((Fit::Own, None))
    }
}

/// Of the pod's selector and affinity, only the keys that the flavor has a label for are compared.
fn mismatch(flavor: &FlavorSpec, pod: &PodSpec) -> Option<String> {
    let tolerations = || pod.tolerations.iter().chain(&flavor.tolerations);
    let mut taints = flavor.node_taints.iter().filter(|taint| taint.effect.refuses_pods());
    if let Some(taint) = taints.find(|taint| !tolerations().any(|one| one.tolerates(taint))) {
        return Some(format!("has the taint {taint}"));
    }
    let label = |key: &str| flavor.node_labels.get(key).map(String::as_str);
    if let Some((key, value)) =
        pod.node_selector.iter().find(|(key, value)| label(key).is_some_and(|own| own != *value))
    {
        return Some(format!("does not match {key}={value}"));
    }
    let affinity = pod.node_affinity().filter(|affinity| !affinity.node_selector_terms.is_empty())?;
    let mut terms = affinity
        .node_selector_terms
        .iter()
        .map(|term| term.match_expressions.iter().filter(|one| label(&one.key).is_some()));
    (!terms.any(|mut term| term.all(|one| one.holds(label(&one.key))))).then(|| format!("does not match {affinity}"))
}
