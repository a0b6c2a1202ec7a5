//! A workload in a few words, for its row in a list.

use berth_model::{
    resources::{self, CPU, Resources},
    words,
    workload::{PodPhase, WorkloadState, WorkloadSummary},
};
use berth_placement::snapshot::Snapshot;
use berth_workloads::kinds::KindSpec;
use jiff::Timestamp;
use serde_json::Value;

/// The GPUs that all its pods ask for, or else their CPU.
pub(super) fn hardware(kind: &KindSpec, object: &Value, snapshot: &Snapshot) -> Option<String> {
    let mut total = Resources::new();
    for slot in kind.slots(object, snapshot).ok()?.iter().filter(|slot| slot.role.runs()) {
        for (resource, amount) in slot.declared(object).ok()?.requests() {
            *total.entry(resource).or_default() += amount * slot.count;
        }
    }
    total.retain(|_, amount| !amount.is_zero());
    let has_gpus = total.keys().any(|resource| resources::is_accelerator(resource));
    total.retain(|resource, _| if has_gpus { resources::is_accelerator(resource) } else { resource == CPU });
    (!total.is_empty()).then(|| resources::describe_all(&total))
}

/// The pod that its state comes from.
pub(super) fn telling_pod(namespace: &str, summary: &WorkloadSummary, snapshot: &Snapshot) -> Option<String> {
    let now = Timestamp::now();
    let mut pods = summary.pod_sets.iter().flat_map(|set| &set.pods);
    let found = pods.find(|pod| {
        let info = snapshot.pods.get(namespace, &pod.name);
        match summary.state {
            WorkloadState::Pending => pod.waits_for_node(),
            WorkloadState::Starting => info.is_some_and(|info| !info.is_ready),
            WorkloadState::Crashing => info.is_some_and(|info| info.is_crashing(now)),
            WorkloadState::Failed => pod.phase == PodPhase::Failed,
            _ => false,
        }
    });
    found.map(|pod| pod.name.clone())
}

/// What its summary alone tells.
pub(super) fn cause(summary: &WorkloadSummary) -> String {
    let wanted: u64 = summary.pod_sets.iter().map(|set| u64::from(set.wanted)).sum();
    let running: usize = summary.pod_sets.iter().map(|set| set.running).sum();
    let ending = summary.ending.as_ref().map(|ending| ending.message.clone()).filter(|message| !message.is_empty());
    summary.unreadable.clone().unwrap_or_else(|| match summary.state {
        WorkloadState::Queued => "It waits for its turn".to_owned(),
        WorkloadState::Crashing => "A container keeps failing".to_owned(),
        WorkloadState::Stopped if summary.ending.as_ref().is_some_and(|it| it.failed) => "Its time was up".to_owned(),
        WorkloadState::Stopped if summary.intent.is_some() => "It can be resumed".to_owned(),
        WorkloadState::Stopped => "Suspended, or scaled to zero".to_owned(),
        WorkloadState::Finished | WorkloadState::Failed => ending.unwrap_or_default(),
        WorkloadState::Pending | WorkloadState::Starting | WorkloadState::Running => {
            format!("{running} of {} running", words::count(wanted, "pod"))
        }
    })
}
