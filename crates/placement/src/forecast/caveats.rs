//! What Berth does not model, as a warning on each forecast that it could change.

use berth_k8s::{ClusterFacts, Pod};
use berth_model::{
    forecast::{Cause, Code, Finding, Verdict},
    resources,
    taints::Effect,
    words,
};
use itertools::Itertools;

use super::{SetOutlook, scale_up::Plan};
use crate::{
    filters::{Case, Claimed, IncomingPod, When},
    packing::Packing,
    snapshot::NodeSet,
};

/// These keep the search for pods ahead quick, however many wait and however many nodes there are.
const MOST_RIVALS: usize = 32;
const MOST_CONTESTED_NODES: usize = 32;

pub(super) fn of_workload(now: &Packing, vacated: Option<&Packing>) -> Option<Finding> {
    let packing = if now.is_uncertain && now.board.is_complete() {
        Some(
            "This fits only if the pods are packed well. \
             The scheduler places them one by one, and may leave some waiting.",
        )
    } else if now.is_uncertain || vacated.is_some_and(|packing| packing.is_uncertain && !packing.board.is_complete()) {
        Some("There are too many ways to pack these pods to try them all. One that Berth did not try may place more.")
    } else {
        None
    };
    packing.map(|message| Code::PackingDependent.says(message))
}

pub(super) fn of_set(case: &Case, set: &SetOutlook, plan: Option<&Plan>) -> Vec<Finding> {
    let checks = [preemption, extended_resource_toleration, cannot_grow];
    declared(case.pod(), &set.name)
        .chain(volumes(case, set))
        .chain(pods_ahead(case, set, plan))
        .chain(checks.into_iter().filter_map(|check| check(case, set)))
        .collect()
}

/// What the pod itself says that puts it beyond the default scheduler's filters.
fn declared(Pod { spec, .. }: &Pod, name: &str) -> impl Iterator<Item = Finding> {
    let claims = words::list(spec.resource_claims.iter().map(|claim| &claim.name), 3);
    let gates = words::list(spec.scheduling_gates.iter().map(|gate| &gate.name), 3);
    let (scheduler, node) = (&spec.scheduler_name, &spec.node_name);
    [
        (!claims.is_empty()).then(|| {
            Code::ResourceClaims.says(format!(
                "Berth does not check the resource claims of {name} ({claims}). \
                 Fewer nodes may have the devices."
            ))
        }),
        (!spec.uses_default_scheduler()).then(|| {
            Code::OtherScheduler.says(format!(
                "The scheduler {scheduler} places {name}. \
                 This is what the default scheduler would do."
            ))
        }),
        (!gates.is_empty()).then(|| {
            Code::SchedulingGates.says(format!(
                "Nothing places {name} until its scheduling gates are removed \
                 ({gates})."
            ))
        }),
        (!node.is_empty()).then(|| {
            Code::SchedulerBypassed.says(format!(
                "No scheduler sees {name}, which names the node {node}. \
                 A pod that does not fit there fails, and does not wait."
            ))
        }),
    ]
    .into_iter()
    .flatten()
}

fn volumes(case: &Case, set: &SetOutlook) -> impl Iterator<Item = Finding> {
    Claimed::by(case.pod(), case.snapshot).filter_map(|claimed| {
        let (claim, name, set_name) = (claimed.claim?, &claimed.name, &set.name);
        if !claim.is_bound() {
            let message = format!(
                "The volume {name} of {set_name} is not provisioned yet. \
                 Where there is storage for it may narrow the nodes."
            );
            return Some(Code::VolumeNotProvisioned.says(message));
        }
        // The scheduler does not look at this; the pods on the other nodes then hang in ContainerCreating.
        let is_for_one_node = claim.spec.access_modes == ["ReadWriteOnce"] && set.landing.len() > 1;
        is_for_one_node.then(|| {
            Code::VolumeNotShareable.says(format!(
                "The claim {name} attaches to one node at a time, \
                 and the pods of {set_name} may land on several."
            ))
        })
    })
}

fn preemption(case: &Case, set: &SetOutlook) -> Option<Finding> {
    let priority = case.incoming().footprint.priority;
    let could_preempt = case.pod().spec.preemption_policy != "Never" && case.load().lowest_priority()? < priority;
    if set.verdict != Verdict::Waits || set.shortage.is_none() || !could_preempt {
        return None;
    }
    let nodes = set.possible();
    let mut neighbours = case.snapshot.pods.namespaces().flat_map(|namespace| case.neighbours(namespace));
    neighbours.any(|(node, pod)| nodes.contains(node) && pod.footprint.priority < priority).then(|| {
        Code::Preemption.says(format!(
            "Pods of a lower priority hold room that {} wants. The scheduler may evict them to start it sooner.",
            set.name
        ))
    })
}

/// Waiting pods of no lower priority that could use the nodes that this set needs.
fn pods_ahead(case: &Case, set: &SetOutlook, plan: Option<&Plan>) -> Option<Finding> {
    let (own, priority) = (&case.pod().metadata, case.incoming().footprint.priority);
    let ahead = case.snapshot.waiting.values().filter(|pod| {
        let is_itself = (&pod.metadata.namespace, &pod.metadata.name) == (&own.namespace, &own.name);
        !is_itself && pod.spec.scheduling_gates.is_empty() && pod.spec.priority.unwrap_or_default() >= priority
    });
    let alike = ahead.dedup_by_with_count(|a, b| {
        a.metadata.controller().is_some() && a.metadata.controller() == b.metadata.controller()
    });
    let rivals = alike.take(MOST_RIVALS).collect_vec();
    let plan = plan.filter(|_| set.verdict == Verdict::Scales);
    let case = &plan.map_or(*case, |plan| case.on(&plan.snapshot, case.among));
    let contested: NodeSet = match set.verdict {
        Verdict::Scales => plan?.new_nodes().iter().take(MOST_CONTESTED_NODES).collect(),
        Verdict::Waits => set.possible().iter().take(MOST_CONTESTED_NODES).collect(),
        // With a node to spare for each of them, none can take this set's place.
        Verdict::Fits
            if set.feasible.len() < set.landing.len() + rivals.iter().map(|(pods, _)| pods).sum::<usize>() =>
        {
            set.landing.iter().map(|(node, _)| *node).take(MOST_CONTESTED_NODES).collect()
        }
        _ => return None,
    };
    let competes = |pod: &Pod| {
        let workload = [IncomingPod::new(pod.clone())];
        let rival = Case { among: &contested, workload: &workload, set: 0, ..*case };
        // While this set waits for room, so may the rival. A nominated one has room on its way.
        let is_patient = set.verdict == Verdict::Waits || !pod.status.nominated_node_name.is_empty();
        let load = Case { when: if is_patient { When::Vacated } else { When::Now }, ..rival }.load();
        let suited = contested.without(rival.barriers().iter().map(|barrier| &barrier.nodes));
        suited.iter().any(|node| {
            workload[0]
                .footprint
                .requests
                .iter()
                .all(|(resource, needs)| load.free(case.nodes(), resource, node) >= *needs)
        })
    };
    let pods: usize = rivals.into_iter().filter(|(_, pod)| competes(pod)).map(|(pods, _)| pods).sum();
    (pods > 0).then(|| {
        Code::PendingPodsAhead.says(format!(
            "{} ahead of {} may take the room first.",
            words::count(pods, "pending pod"),
            set.name
        ))
    })
}

fn extended_resource_toleration(case: &Case, set: &SetOutlook) -> Option<Finding> {
    if case.snapshot.named::<ClusterFacts>(ClusterFacts::NAME).is_some() {
        return None;
    }
    let is_requested = |key: &str| resources::is_extended(key) && case.incoming().footprint.request(key) > 0;
    let taint = set.refused.iter().find_map(|barrier| match &barrier.cause {
        Cause::Taint { taint } if taint.effect == Effect::NoSchedule && is_requested(&taint.key) => Some(taint),
        _ => None,
    })?;
    Some(Code::ExtendedResourceToleration.says(format!(
        "Some clusters let {} tolerate {taint} because it requests that resource. \
         Berth could not tell whether this one does; say so with --extended-resource-toleration.",
        set.name
    )))
}

fn cannot_grow(_: &Case, set: &SetOutlook) -> Option<Finding> {
    let has_no_node = set.count == 0
        && set.room.growth.is_some_and(|growth| growth.most > 0 && growth.fits == 0)
        && set.possible().is_empty()
        && !set.pools.iter().any(|pool| pool.outcome.is_usable());
    has_no_node.then(|| {
        Code::CannotGrow.says(format!("{} starts with no pods, and no node could take one when it grows.", set.name))
    })
}
