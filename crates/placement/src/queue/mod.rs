//! What Kueue would decide for a workload: whether its queue has quota, and of which flavors. It never looks at nodes.

mod flavors;
mod quota;

use std::collections::BTreeMap;

use berth_k8s::{
    Namespace,
    kueue::{ClusterQueue, Cohort, LocalQueue, ResourceFlavor},
};
use berth_model::{
    forecast::{Answer, Code, Finding, FlavorChoice, Verdict},
    quantity::Quantity,
    resources::{PODS, Resources},
    words,
};
use itertools::Itertools;

use self::flavors::Assigner;
pub use self::quota::{Quota, released};
use crate::{admission, pod_set::PodSet, snapshot::Snapshot};

#[derive(Clone, Debug)]
pub struct Assignment {
    pub queue: String,
    pub cluster_queue: String,
    pub quota: Answer,
    pub flavors: Vec<FlavorChoice>,
    pub checks: Vec<String>,
    /// Why the quota's verdict is not better.
    pub errors: Vec<Finding>,
    pub warnings: Vec<Finding>,
    /// What it takes beyond what it holds: a flavor, a resource and an amount.
    reserves: Vec<(String, String, Quantity)>,
}

pub fn assign(queue: &str, namespace: &str, sets: &[PodSet], snapshot: &Snapshot) -> Assignment {
    let local = snapshot.get::<LocalQueue>(namespace, queue);
    let mut assignment = Assignment {
        queue: queue.to_owned(),
        cluster_queue: local.map(|local| local.spec.cluster_queue.clone()).unwrap_or_default(),
        quota: Answer { verdict: Verdict::Fits, summary: format!("The queue {queue} has quota for it now") },
        flavors: Vec::new(),
        checks: Vec::new(),
        errors: Vec::new(),
        warnings: Vec::new(),
        reserves: Vec::new(),
    };
    let missing =
        || (Verdict::Unschedulable, Code::QueueNotFound.says(format!("Namespace {namespace} has no queue {queue}.")));
    if let Some((verdict, cause)) = local.map_or_else(|| Some(missing()), |local| trouble(local, snapshot)) {
        assignment.hold(verdict, cause);
    }
    if let Some(cluster_queue) = local.and_then(|local| parent_of(local, snapshot)) {
        let mut assigner = Assigner { queue: cluster_queue, snapshot, taken: BTreeMap::new() };
        sets.iter().for_each(|set| assignment.add(set, &mut assigner));
        let checks = cluster_queue
            .checks(|flavor| assignment.flavors.iter().any(|choice| choice.flavor.as_deref() == Some(flavor)));
        assignment.checks = checks.cloned().collect();
        assignment.add_caveats(cluster_queue, snapshot);
    }
    assignment
}

/// A queue's ClusterQueue, if that serves its namespace. Any other's quota is not for that namespace to see.
pub fn parent_of<'a>(local: &LocalQueue, snapshot: &'a Snapshot) -> Option<&'a ClusterQueue> {
    let namespace = snapshot.named::<Namespace>(&local.metadata.namespace);
    let label = |key: &str| namespace?.metadata.labels.get(key).map(String::as_str);
    let parent = snapshot.named::<ClusterQueue>(&local.spec.cluster_queue)?;
    parent.spec.namespace_selector.as_ref()?.matches(label).then_some(parent)
}

/// Why a queue admits nothing, whatever it is asked for.
pub fn trouble(local: &LocalQueue, snapshot: &Snapshot) -> Option<(Verdict, Finding)> {
    let (name, namespace, parent) = (&local.metadata.name, &local.metadata.namespace, &local.spec.cluster_queue);
    let Some(ClusterQueue { spec, status, .. }) = parent_of(local, snapshot) else {
        let message = format!(
            "The queue {name} belongs to the ClusterQueue {parent}, \
             which does not exist or does not select the namespace {namespace}."
        );
        return Some((Verdict::Unschedulable, Code::QueueInactive.says(message)));
    };
    let is_stopped = [&local.spec.stop_policy, &spec.stop_policy].iter().any(|policy| policy.starts_with("Hold"));
    let inactive =
        status.conditions.iter().find(|condition| condition.r#type == "Active" && condition.status == "False");
    let message = match inactive {
        _ if is_stopped => format!("The queue {name} is stopped."),
        inactive => format!("The ClusterQueue {parent} is not active: {}", inactive?.message),
    };
    Some((Verdict::Waits, Code::QueueInactive.says(message)))
}

impl Assignment {
    /// The flavors of one pod set, each once.
    pub fn flavors_of<'a>(&self, pod_set: &str, snapshot: &'a Snapshot) -> Vec<&'a ResourceFlavor> {
        let names =
            self.flavors.iter().filter(|choice| choice.pod_set == pod_set).filter_map(|choice| choice.flavor.as_ref());
        names.unique().filter_map(|name| snapshot.named(name)).collect()
    }

    /// The cluster once Kueue has given the workload its quota, if it would now.
    pub fn reserved(&self, snapshot: &Snapshot) -> Snapshot {
        let queue = snapshot.named::<ClusterQueue>(&self.cluster_queue).filter(|_| self.quota.verdict.starts());
        snapshot.with(queue.map(|queue| quota::reserved(queue.clone(), &self.reserves)))
    }

    fn hold(&mut self, verdict: Verdict, cause: Finding) {
        if verdict > self.quota.verdict {
            let outcome = if verdict == Verdict::Waits { "It would wait in" } else { "It would never leave" };
            self.quota = Answer { verdict, summary: format!("{outcome} the queue {}", self.queue) };
        }
        self.errors.push(cause);
    }

    fn add(&mut self, set: &PodSet, assigner: &mut Assigner) {
        // Kueue applies limit ranges and a runtime class's overhead itself.
        let mut pod = set.pod.clone();
        admission::admit(&mut pod, &set.name, assigner.snapshot);
        let (groups, name) = (&assigner.queue.spec.resource_groups, &set.name);
        let group_of = |resource: &String| groups.iter().position(|group| group.covered_resources.contains(resource));
        let mut one = pod.requests();
        // Even none of a resource gets a flavor, but needs no quota.
        one.retain(|resource, amount| group_of(resource).is_some() || !(*amount * set.count).is_zero());
        one.extend(group_of(&PODS.to_owned()).map(|_| (PODS.to_owned(), Quantity::units(1))));
        for (group, amounts) in one
            .into_iter()
            .into_group_map_by(|(resource, _)| group_of(resource))
            .into_iter()
            .sorted_by_key(|(group, _)| *group)
        {
            let Some(group) = group.map(|group| &groups[group]) else {
                let resources = words::list(amounts.iter().map(|(resource, _)| resource), 5);
                let message =
                    format!("The queue {} has no quota at all for {resources}, which {name} requests.", self.queue);
                self.hold(Verdict::Unschedulable, Code::QueueQuota.says(message));
                continue;
            };
            let times = |pods: u32| -> Resources {
                amounts.iter().map(|(resource, amount)| (resource.clone(), *amount * pods)).collect()
            };
            let held = times(set.count.min(set.replaces.len().try_into().unwrap_or(u32::MAX)));
            let (choice, verdict) = assigner.choose(name, &set.pod.spec, group, &times(set.count), &held);
            if verdict != Verdict::Fits {
                let reasons = choice.skipped.iter().map(|one| format!("{} {}", one.flavor, one.reason)).join("; ");
                self.hold(verdict, Code::QueueQuota.says(format!("No flavor takes {name} now: {reasons}.")));
            }
            for (flavor, (resource, amount)) in choice.flavor.iter().cartesian_product(times(set.count).iter()) {
                self.reserves.push((
                    flavor.clone(),
                    resource.clone(),
                    *amount - held.get(resource).copied().unwrap_or_default(),
                ));
            }
            self.flavors.push(choice);
        }
    }

    fn add_caveats(&mut self, queue: &ClusterQueue, snapshot: &Snapshot) {
        let (spec, name) = (&queue.spec, &queue.metadata.name);
        if let pending @ 1.. = queue.status.pending_workloads {
            let ahead = words::count(pending, "waiting workload");
            if spec.queueing_strategy == "StrictFIFO" {
                self.hold(
                    Verdict::Waits,
                    Code::QueuedAhead.says(format!(
                        "The ClusterQueue {name} admits in strict order, \
                         and has {ahead}. Only a higher priority goes first."
                    )),
                );
            } else {
                self.warnings.push(
                    Code::QueuedAhead.says(format!("{ahead} in the ClusterQueue {name} may take the quota first.")),
                );
            }
        }
        let preempts = [&spec.preemption.reclaim_within_cohort, &spec.preemption.within_cluster_queue]
            .iter()
            .any(|policy| !matches!(policy.as_str(), "" | "Never"));
        let is_short =
            self.quota.verdict == Verdict::Waits || self.flavors.iter().any(|choice| !choice.skipped.is_empty());
        let is_nested = snapshot.within::<Cohort>("").any(|cohort| {
            !cohort.spec.parent_name.is_empty()
                && [&cohort.metadata.name, &cohort.spec.parent_name].contains(&&spec.cohort_name)
        });
        let mut chosen =
            self.flavors.iter().filter_map(|choice| snapshot.named::<ResourceFlavor>(choice.flavor.as_ref()?));
        let topological = chosen.find(|flavor| !flavor.spec.topology_name.is_empty());
        let caveats = [
            (preempts && is_short).then(|| {
                Code::Preemption.says(format!(
                    "The ClusterQueue {name} may preempt other workloads, \
                     and so admit this one sooner or with another flavor."
                ))
            }),
            is_nested.then(|| {
                Code::NestedCohort.says(format!(
                    "The cohort {} is part of a tree. Berth counts only its own queues, \
                     so there may be more or less to borrow.",
                    spec.cohort_name
                ))
            }),
            topological.map(|flavor| {
                Code::TopologyAware.says(format!(
                    "The flavor {} is scheduled by topology, which Berth does not model. \
                     Kueue may wait for nodes that are close together.",
                    flavor.metadata.name
                ))
            }),
        ];
        self.warnings.extend(caveats.into_iter().flatten());
    }
}
