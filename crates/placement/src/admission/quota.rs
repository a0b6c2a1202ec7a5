//! The `ResourceQuota` plugin, applied to all of a workload's pods together.

use berth_k8s::{Pod, PodSpec, QuotaScope, Relation, Requirements, ResourceQuota, ScopeName};
use berth_model::{
    forecast::{Code, Finding, Verdict},
    quantity::Quantity,
    resources::{self, CPU, EPHEMERAL_STORAGE, MEMORY},
    words,
    workload::PodPhase,
};
use itertools::Itertools;

use crate::snapshot::{PodInfo, Snapshot, from_amount};

/// The lines of a namespace's quotas that a workload is charged to.
pub(crate) struct Quotas<'a> {
    lines: Vec<Line<'a>>,
    unspecified: Vec<Finding>,
}

struct Line<'a> {
    quota: &'a str,
    name: &'a str,
    hard: Quantity,
    used: Quantity,
    /// For one pod of each set.
    charges: Vec<Quantity>,
}

impl<'a> Quotas<'a> {
    /// `pods` has one admitted pod for each set, with the set's name; `None` for a pod that is counted already.
    pub fn of(pods: &[Option<(&str, &Pod)>], snapshot: &'a Snapshot) -> Self {
        let mut quotas = Self { lines: Vec::new(), unspecified: Vec::new() };
        let Some((_, any)) = pods.iter().flatten().next() else { return quotas };
        for quota in snapshot.within::<ResourceQuota>(&any.metadata.namespace) {
            let covered = pods.iter().map(|pod| pod.filter(|(_, pod)| covers(quota, &pod.spec))).collect_vec();
            let sizes = covered
                .iter()
                .map(|pod| pod.map(|(_, pod)| Requirements { requests: pod.requests(), limits: pod.limits() }))
                .collect_vec();
            let hard = quota.hard();
            quotas.lines.extend(hard.iter().map(|(name, hard)| {
                Line {
                    quota: &quota.metadata.name,
                    name,
                    hard: *hard,
                    used: quota.used(name),
                    charges: sizes
                        .iter()
                        .map(|size| size.as_ref().and_then(|size| charge(name, size)).unwrap_or_default())
                        .collect(),
                }
            }));
            let faults = covered
                .iter()
                .flatten()
                .flat_map(|(set, pod)| hard.keys().filter_map(|name| unspecified(set, &pod.spec, name, quota)));
            quotas.unspecified.extend(faults);
        }
        quotas
    }

    /// Gives back what pods of a set are charged now.
    /// The snapshot has no limits of theirs, so those of a new pod stand in.
    pub fn release<'b>(&mut self, set: usize, pods: impl Iterator<Item = &'b PodInfo>) {
        for pod in pods.filter(|pod| pod.phase == PodPhase::Pending || pod.seat().is_some()) {
            let requests =
                pod.footprint.requests.iter().map(|(name, amount)| (name.to_string(), from_amount(name, *amount)));
            let size = Requirements { requests: requests.collect(), ..Requirements::default() };
            for line in self.lines.iter_mut().filter(|line| !line.charges[set].is_zero()) {
                let held =
                    if line.name.starts_with("limits.") { Some(line.charges[set]) } else { charge(line.name, &size) };
                line.used = (line.used - held.unwrap_or_default()).max(Quantity::ZERO);
            }
        }
    }

    /// The verdict on this many pods of each set, with an error for each line that stands in the way.
    pub fn judge(&self, counts: &[u32]) -> (Verdict, Vec<Finding>) {
        let mut verdict = if self.unspecified.is_empty() { Verdict::Fits } else { Verdict::Rejected };
        let mut errors = self.unspecified.clone();
        for line @ Line { quota, name, hard, used, .. } in &self.lines {
            let needs = line.total(counts);
            if !needs.is_zero() && *used + needs > *hard {
                let left = (*hard - *used).max(Quantity::ZERO);
                let (outcome, state) = if needs > *hard {
                    (Verdict::Rejected, format!("allows only {hard}"))
                } else {
                    (Verdict::Waits, format!("has {left} of {hard} left"))
                };
                verdict = verdict.max(outcome);
                errors.push(
                    Code::QuotaExceeded
                        .says(format!("Its pods need {needs} {name} in all, and the quota {quota} {state}.")),
                );
            }
        }
        (verdict, errors)
    }

    /// How many more pods of a set there is quota for, beyond this many of each.
    pub(crate) fn headroom(&self, set: usize, counts: &[u32]) -> u32 {
        let lines =
            self.lines.iter().filter_map(|line| (line.hard - line.used - line.total(counts)).holds(line.charges[set]));
        lines.min().unwrap_or(u32::MAX)
    }
}

impl Line<'_> {
    fn total(&self, counts: &[u32]) -> Quantity {
        self.charges.iter().zip(counts).map(|(charge, count)| *charge * *count).sum()
    }
}

/// What a pod or container of this size adds to a line. `None` if it has no such amount, or the line is not about pods.
fn charge(line: &str, size: &Requirements) -> Option<Quantity> {
    let is_compute = |name: &str| [CPU, MEMORY, EPHEMERAL_STORAGE].contains(&name);
    match line.split_once('.') {
        _ if line == "pods" || line == "count/pods" => Some(Quantity::units(1)),
        Some(("limits", name)) => size.limits.get(name).filter(|_| is_compute(name)).copied(),
        Some(("requests", name)) => size.requests.get(name).copied(),
        _ => size.requests.get(line).filter(|_| is_compute(line) || resources::is_huge_pages(line)).copied(),
    }
}

/// A line on CPU or memory obliges every container to state that amount, unless the pod has resources of its own.
fn unspecified(pod_set: &str, spec: &PodSpec, line: &str, quota: &ResourceQuota) -> Option<Finding> {
    let resource = line.strip_prefix("requests.").or(line.strip_prefix("limits.")).unwrap_or(line);
    if ![CPU, MEMORY].contains(&resource) || !spec.resources.is_empty() {
        return None;
    }
    let silent = spec.all_containers().filter(|container| charge(line, &container.resources).is_none());
    let silent = words::list(silent.map(|container| &container.name), 5);
    let quota = &quota.metadata.name;
    (!silent.is_empty()).then(|| {
        Code::QuotaUnspecified.says(format!("In {pod_set}, the quota {quota} needs {line} to be set for {silent}."))
    })
}

fn covers(quota: &ResourceQuota, spec: &PodSpec) -> bool {
    let plain = quota.spec.scopes.iter().map(|name| QuotaScope {
        scope_name: *name,
        operator: Relation::Exists,
        values: Vec::new(),
    });
    plain.chain(quota.spec.scope_selector.match_expressions.iter().cloned()).all(|scope| match scope.scope_name {
        ScopeName::Terminating => spec.active_deadline_seconds.is_some(),
        ScopeName::NotTerminating => spec.active_deadline_seconds.is_none(),
        ScopeName::BestEffort => is_best_effort(spec),
        ScopeName::NotBestEffort => !is_best_effort(spec),
        ScopeName::PriorityClass => {
            scope.operator.holds(Some(spec.priority_class_name.as_str()).filter(|name| !name.is_empty()), &scope.values)
        }
        ScopeName::CrossNamespacePodAffinity => {
            [&spec.affinity.pod_affinity, &spec.affinity.pod_anti_affinity].into_iter().any(|terms| {
                terms
                    .required
                    .iter()
                    .chain(terms.preferred.iter().map(|one| &one.pod_affinity_term))
                    .any(|term| term.names_namespaces())
            })
        }
        ScopeName::VolumeAttributesClass => false,
    })
}

fn is_best_effort(spec: &PodSpec) -> bool {
    let is_sized = |size: &Requirements| {
        size.requests
            .iter()
            .chain(&size.limits)
            .any(|(name, amount)| (name == CPU || name == MEMORY) && !amount.is_zero())
    };
    if spec.resources.is_empty() {
        !spec.all_containers().any(|container| is_sized(&container.resources))
    } else {
        !is_sized(&spec.resources)
    }
}
