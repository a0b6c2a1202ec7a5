//! What the API server does to a pod before the scheduler sees it, in its order: defaults, the plugins that change
//! the pod, validation, and the plugins that only judge it.
//!
//! Every step leaves an admitted pod as it is, so a pod that came back from a dry run can pass through again.

mod defaults;
mod limit_range;
mod priority;
pub(crate) mod quota;
mod runtime_class;
mod validation;

use berth_k8s::{Feature, Pod, PodSpec, Requirements, RuntimeClass};
use berth_model::{
    forecast::{Code, Finding},
    taints::Toleration,
};

use crate::snapshot::Snapshot;

/// Turns `pod` into what would be stored, and gives every reason to refuse it.
/// Quotas judge whole workloads: see [`quota`].
pub(crate) fn admit(pod: &mut Pod, pod_set: &str, snapshot: &Snapshot) -> Vec<Finding> {
    if !snapshot.release().has(Feature::PodLevelResources) {
        pod.spec.resources = Requirements::default();
    }
    defaults::fill_resources(&mut pod.spec);
    limit_range::fill(pod, snapshot);
    let priority = priority::resolve(&mut pod.spec, snapshot).err();
    defaults::add_tolerations(&mut pod.spec, snapshot);
    let runtime_class = runtime_class::resolve(&mut pod.spec, snapshot).err();
    defaults::narrow_selectors(pod);

    let faults = (priority.map(|fault| (Code::PriorityClass, fault)).into_iter())
        .chain(runtime_class.map(|fault| (Code::RuntimeClass, fault)))
        .chain(validation::faults(&pod.spec).into_iter().map(|fault| (Code::InvalidPod, fault)))
        .chain(limit_range::faults(pod, snapshot).into_iter().map(|fault| (Code::LimitRange, fault)));
    faults.map(|(code, fault)| code.says(format!("In {pod_set}, {fault}."))).collect()
}

/// A pod as Kueue charges for it. Unlike the API server, it takes a limit range's defaults before it copies limits.
pub(crate) fn as_kueue_sees(pod: &Pod, snapshot: &Snapshot) -> Pod {
    let mut pod = pod.clone();
    limit_range::fill(&mut pod, snapshot);
    let PodSpec { resources, overhead, runtime_class_name, .. } = &mut pod.spec;
    resources.requests = resources.effective_requests();
    if let Some(class) = snapshot.named::<RuntimeClass>(runtime_class_name).filter(|_| overhead.is_empty()) {
        overhead.clone_from(&class.overhead.pod_fixed);
    }
    pod
}

/// By its class, or the cluster's default one. [`admit`] reports a class that is missing.
pub(crate) fn priority_of(class: &str, snapshot: &Snapshot) -> i32 {
    let mut spec = PodSpec { priority_class_name: class.to_owned(), ..PodSpec::default() };
    priority::resolve(&mut spec, snapshot).ok().and(spec.priority).unwrap_or_default()
}

/// What a pod comes to tolerate by asking for a device or a RuntimeClass.
pub fn earned_tolerations(pod: &Pod, snapshot: &Snapshot) -> Vec<Toleration> {
    let mut spec = pod.spec.clone();
    spec.tolerations.clear();
    defaults::fill_resources(&mut spec);
    defaults::tolerate_devices(&mut spec, snapshot);
    // A class that is missing gives nothing, and `admit` reports it.
    _ = runtime_class::resolve(&mut spec, snapshot);
    spec.tolerations.into_iter().filter(|earned| !pod.spec.tolerations.contains(earned)).collect()
}
