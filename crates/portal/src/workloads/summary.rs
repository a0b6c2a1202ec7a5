//! A workload with its state and its pods, as the list and its own page show it.

use berth_k8s::Owner;
use berth_model::workload::{PodPhase, PodSetSummary, PodSummary, WorkloadName, WorkloadSummary};
use berth_placement::snapshot::{PodInfo, Snapshot};
use berth_workloads::{
    intent,
    kinds::{KindSpec, Slot},
    render, running,
    stored::scalable_replicas,
};
use itertools::Itertools;
use jiff::Timestamp;
use serde_json::Value;

pub(super) fn summarize(
    kind: &KindSpec,
    object: &Value,
    namespace: &str,
    most_pods: usize,
    snapshot: &Snapshot,
) -> WorkloadSummary {
    let (metadata, uses) = (&object["metadata"], render::template_uses(kind, object, namespace, snapshot));
    let (slots, unreadable) = match kind.slots(object, snapshot) {
        Ok(slots) => (slots, None),
        Err(fault) => (Vec::new(), Some(fault.to_string())),
    };
    let pod_set = |slot: &Slot| {
        let template = uses.iter().find(|one| one.pod_set == slot.name);
        PodSetSummary {
            template: template.map(|one| one.template.clone()),
            standing: template.map(|one| one.standing),
            replicas: scalable_replicas(kind, object, slot),
            ..of_pods(&slot.name, slot.count, &slot.pods(object, namespace, snapshot), most_pods, snapshot)
        }
    };
    WorkloadSummary {
        workload: kind.workload_name(object),
        created: running::created(object),
        deleting: metadata.get("deletionTimestamp").is_some(),
        state: running::state(kind, object, &slots, snapshot, Timestamp::now()),
        intent: intent::of(object),
        foreign: false,
        ending: kind.ending(object),
        pod_sets: slots.iter().filter(|slot| slot.role.runs()).map(pod_set).collect(),
        unreadable,
    }
}

pub(super) fn summarize_foreign(
    workload: WorkloadName,
    namespace: &str,
    most_pods: usize,
    snapshot: &Snapshot,
) -> WorkloadSummary {
    let is_it = |owner: Option<&Owner>| owner.is_some_and(|one| one.kind == workload.kind && one.name == workload.name);
    let pods = snapshot.pods.controlled_by(namespace, is_it).collect_vec();
    let count = pods.len().try_into().unwrap_or(u32::MAX);
    WorkloadSummary {
        created: None,
        deleting: false,
        state: running::state_of_pods(namespace, &pods, snapshot, Timestamp::now()),
        intent: None,
        foreign: true,
        ending: None,
        pod_sets: vec![of_pods("pods", count, &pods, most_pods, snapshot)],
        unreadable: None,
        workload,
    }
}

/// Waiting pods come first.
fn of_pods(name: &str, wanted: u32, pods: &[(&str, &PodInfo)], most: usize, snapshot: &Snapshot) -> PodSetSummary {
    let listed = pods.iter().sorted_by_key(|(_, pod)| pod.phase).take(most).map(|(name, pod)| PodSummary {
        name: (*name).to_owned(),
        phase: pod.phase,
        node: pod.node_name(&snapshot.nodes).map(str::to_owned),
    });
    PodSetSummary {
        name: name.to_owned(),
        template: None,
        standing: None,
        wanted,
        running: pods.iter().filter(|(_, pod)| pod.phase == PodPhase::Running).count(),
        replicas: None,
        pods: listed.collect(),
        more_pods: pods.len().saturating_sub(most),
    }
}
