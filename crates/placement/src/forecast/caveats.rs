//! What the pod itself says that puts it beyond the default scheduler, or that is worth a word.

use berth_k8s::{Feature, OS_LABEL};
use berth_model::{
    forecast::{Cause, Code, Filter, Finding, Nodes, Verdict},
    resources,
    taints::Effect,
    words,
};
use itertools::Itertools;

use super::SetOutlook;
use crate::{
    devices::is_judged,
    filters::{Case, Claimed},
    pod_set::PodSet,
    snapshot::NodeSet,
    well_known::ZONE,
};

/// Kueue lifts its own gates, and its part is forecast apart.
const KUEUES_GATES: &str = "kueue.x-k8s.io/";

/// Each leaves open whether pods start that Berth finds room for.
pub(super) fn doubts(case: &Case, set: &SetOutlook) -> impl Iterator<Item = Finding> + use<> {
    let (pod, name) = (case.pod(), &set.name);
    let claims = pod.spec.resource_claims.iter().filter(|claim| !is_judged(claim, case.snapshot));
    let claims = words::list(claims.map(|claim| &claim.name), 3);
    let gates = pod.spec.scheduling_gates.iter().map(|gate| &gate.name);
    let gates = words::list(gates.filter(|gate| !gate.starts_with(KUEUES_GATES)), 3);
    let is_foreign = pod.spec.node_name.is_empty() && case.snapshot.profile(&pod.spec).is_none();
    let refusal =
        pod.scheduling_failure().filter(|said| said.reason == "Unschedulable" && set.verdict == Verdict::Fits);
    let doubts = [
        (!claims.is_empty()).then(|| {
            Code::ResourceClaims.says(format!(
                "Berth cannot check the resource claims of {name} ({claims}). That takes Kubernetes {}, and a snapshot that has them.",
                Feature::DeviceClaims.since()
            ))
        }),
        Some(&pod.spec.scheduling_group.pod_group_name).filter(|group| !group.is_empty()).map(|group| {
            Code::PodGroup.says(format!("The pods of {name} may start only together with the rest of the PodGroup {group}."))
        }),
        is_foreign.then(|| {
            Code::OtherScheduler.says(format!(
                "The scheduler {} places {name}. If that is a profile of kube-scheduler, \
                 give Berth its configuration with --scheduler-config.",
                pod.spec.scheduler_name
            ))
        }),
        (!gates.is_empty()).then(|| {
            Code::SchedulingGates
                .says(format!("Nothing places {name} until its scheduling gates are removed ({gates})."))
        }),
        refusal.map(|said| {
            Code::SchedulerDisagrees.says(format!(
                "Berth finds room for it, but the scheduler found none when it last tried: {}",
                said.message
            ))
        }),
        blind_provisioning(case, set),
    ];
    doubts.into_iter().flatten()
}

pub(super) fn warnings(case: &Case, outlook: &SetOutlook, set: &PodSet) -> impl Iterator<Item = Finding> + use<> {
    let (name, node) = (&set.name, &case.pod().spec.node_name);
    let bypassed = (!node.is_empty()).then(|| {
        Code::SchedulerBypassed.says(format!(
            "No scheduler sees {name}, which names the node {node}. A pod that does not fit there fails, and does not wait."
        ))
    });
    let windows = lands_on_windows(case, outlook).filter(|_| set.per_node.is_none());
    [bypassed, windows, lands_on_shared_gpu(case, outlook), cannot_grow(outlook)].into_iter().flatten()
}

/// Whether the pods could use nodes whose taint only `ExtendedResourceToleration` would have them tolerate.
pub(super) fn device_taint(case: &Case, set: &SetOutlook) -> Option<Finding> {
    if case.snapshot.tolerates_devices().is_some() {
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

/// A disk that is made before its pod has a node may be made in a zone that has no room for the pod.
fn blind_provisioning(case: &Case, set: &SetOutlook) -> Option<Finding> {
    let claimed = Claimed::by(case.pod(), case.snapshot).find(|one| {
        let is_anywhere = one.class.is_some_and(|class| class.provisions() && class.allowed_topologies.is_empty());
        one.is_new && is_anywhere && !one.waits_for_pod() && one.is_disk(case.snapshot)
    })?;
    let zone = case.nodes().column(ZONE);
    let zones = |nodes: &NodeSet| nodes.iter().filter_map(|node| zone.domain_of(node)).unique().count();
    (set.verdict == Verdict::Fits && zones(&set.feasible) < zones(case.among)).then(|| {
        Code::VolumeNotProvisioned.says(format!(
            "The class {} makes the volume {} in any zone, and only some have room for {}. \
             A class with volumeBindingMode: WaitForFirstConsumer follows the pod.",
            claimed.class_name(),
            claimed.name,
            set.name
        ))
    })
}

fn lands_on_windows(case: &Case, set: &SetOutlook) -> Option<Finding> {
    let windows = case.nodes().with_label(&set.destinations(), OS_LABEL, "windows");
    (case.pod().spec.is_for_any_os() && !windows.is_empty()).then(|| {
        let hazard = format!("Windows runs and a Linux image cannot start. Select {OS_LABEL}=linux.");
        may_land_on(&windows, Code::LandsOnWindows, &hazard, case, set)
    })
}

/// A turn on a time-sliced card often has the resource name of a whole one. Whoever selects only such nodes knows.
fn lands_on_shared_gpu(case: &Case, set: &SetOutlook) -> Option<Finding> {
    let offering = |is_shared: bool| {
        let all = case.nodes().accelerators.iter();
        let own = all.filter(|(it, _)| {
            it.accelerator.shared == is_shared && case.incoming().footprint.request(&it.resource) > 0
        });
        own.fold(NodeSet::default(), |all, (_, nodes)| &all | nodes)
    };
    let shared = &Some(offering(true)).filter(|nodes| !nodes.is_empty())? & &set.destinations();
    let selected = case.past(&set.refused, &[Filter::NodeAffinity, Filter::NodeName]);
    (!shared.is_empty() && offering(false).meets(&selected)).then(|| {
        let hazard = "pods take turns on each GPU. Select a model to get a whole one.";
        may_land_on(&shared, Code::SharedGpu, hazard, case, set)
    })
}

/// `hazard` follows "where".
fn may_land_on(nodes: &NodeSet, code: Code, hazard: &str, case: &Case, set: &SetOutlook) -> Finding {
    let names = case.nodes().names(nodes);
    let message = format!("{} may land on {}, where {hazard}", set.name, words::list(&names, 3));
    Finding { nodes: Some(Nodes::Named(names)), pod_set: Some(set.name.clone()), ..code.says(message) }
}

fn cannot_grow(set: &SetOutlook) -> Option<Finding> {
    let has_no_node = set.count == 0
        && set.room.growth.is_some_and(|growth| growth.most > 0 && growth.fits == 0)
        && set.possible().is_empty()
        && !set.pools.iter().any(|pool| pool.outcome.is_usable());
    has_no_node.then(|| {
        Code::CannotGrow.says(format!("{} starts with no pods, and no node could take one when it grows.", set.name))
    })
}
