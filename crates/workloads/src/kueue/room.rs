//! Whether a Workload's pods fit on nodes, once those that Berth has passed have taken their room.

use berth_k8s::kueue::{AdmissionCheck, Workload};
use berth_model::{
    forecast::Verdict,
    workload::{CheckState, PodPhase},
};
use berth_placement::{
    forecast::{self, Prior, Terms},
    pod_set::PodSet,
    snapshot::Snapshot,
};
use itertools::Itertools;

use super::start::Start;
use crate::running::belongs;

/// Kueue puts it on the pods that it starts. Older releases do not.
const POD_SET_LABEL: &str = "kueue.x-k8s.io/podset";

/// The forecast's reason, if the pods would not start.
pub(super) fn shortage(pod_sets: &[PodSet], others: &[Workload], today: &Snapshot) -> Option<String> {
    let passed = others.iter().filter(|other| was_passed(other, today));
    let coming = passed.map(|other| (other, unbound(other, today))).filter(|(_, sets)| !sets.is_empty()).collect_vec();
    let snapshot = coming.iter().fold(today.clone(), |snapshot, (other, sets)| {
        forecast::forecast_in_turn(&snapshot, sets).aftermath.settled(&other.metadata.name)
    });
    let prior = Prior { terms: Terms { yields: false, lands: false, ..Terms::REAL }, ..Prior::default() };
    let outlook = forecast::forecast_after(&prior, &snapshot, pod_sets);
    // What Berth cannot see, such as another scheduler, is no lack of room.
    let has_room = outlook.verdict == Verdict::Unknown && outlook.sets.iter().all(|set| set.verdict.starts());
    if outlook.verdict.starts() || has_room {
        return None;
    }
    let errors = outlook.errors.into_iter().map(|error| error.message);
    let shortages = outlook.sets.into_iter().filter_map(|set| set.shortage);
    let note = (!coming.is_empty()).then(|| "Workloads that were just passed count against the room.".to_owned());
    Some(errors.chain(shortages).chain(note).join(" "))
}

fn was_passed(workload: &Workload, snapshot: &Snapshot) -> bool {
    let entries = || workload.status.admission_checks.iter();
    let is_berths = |name: &str| snapshot.named(name).is_some_and(AdmissionCheck::is_berths);
    workload.spec.active != Some(false)
        && entries().any(|entry| entry.state == CheckState::Ready && is_berths(&entry.name))
        && entries().all(|entry| matches!(entry.state, CheckState::Ready | CheckState::Pending))
}

/// The pods that the snapshot does not count yet.
fn unbound(workload: &Workload, snapshot: &Snapshot) -> Vec<PodSet> {
    let Ok(Start { mut pod_sets, .. }) = Start::of(workload, &[], &[], snapshot) else { return Vec::new() };
    let (namespace, owners) = (&workload.metadata.namespace, &workload.metadata.owner_references);
    let bound = snapshot.pods.within(namespace).filter(|(name, pod)| {
        let is_spent = matches!(pod.phase, PodPhase::Failed | PodPhase::Terminating);
        !is_spent
            && pod.node_name(&snapshot.nodes).is_some()
            && owners.iter().any(|job| belongs((namespace, name), pod, job, snapshot))
    });
    // A pod that has succeeded may be among the reclaimable ones already, so it counts only against all that were admitted.
    let mut unmade = workload.spec.pod_sets.iter().map(|set| workload.admitted_pods(set)).collect_vec();
    for (_, pod) in bound {
        let is_its_set = |set: &PodSet| match pod.labels.get(POD_SET_LABEL) {
            Some(name) => name == set.name,
            None => set.pod.metadata.labels.iter().all(|(key, value)| pod.labels.get(key) == Some(value)),
        };
        let mut sets = pod_sets.iter_mut().zip(&mut unmade);
        if let Some((set, unmade)) = sets.find(|(set, unmade)| **unmade > 0 && is_its_set(set)) {
            *unmade -= 1;
            set.count = set.count.saturating_sub((pod.phase != PodPhase::Succeeded).into()).min(*unmade);
            set.parts.clear();
        }
    }
    pod_sets.retain(|set| set.count > 0);
    pod_sets
}
