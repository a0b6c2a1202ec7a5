//! The `ResourceQuota` plugin, applied to all of a workload's pods and claims together.

use berth_k8s::{Object, PodSpec, Requirements, ResourceQuota};
use berth_model::{
    forecast::{Code, Finding, Verdict},
    quantity::Quantity,
    resources::{self, CPU, EPHEMERAL_STORAGE, MEMORY},
    words,
};
use itertools::{Itertools, izip};

use crate::{
    devices::{Source, Wanted, backing},
    filters::{Claimed, IncomingPod},
    snapshot::{Footprint, PodInfo, Snapshot},
};

/// The lines of a namespace's quotas that a workload is charged to.
#[derive(Clone, Default)]
pub(crate) struct Quotas<'a> {
    lines: Vec<Line<'a>>,
    unspecified: Vec<Finding>,
}

#[derive(Clone)]
struct Line<'a> {
    snapshot: &'a Snapshot,
    quota: &'a ResourceQuota,
    name: &'a str,
    hard: Quantity,
    used: Quantity,
    /// The part of `used` that the workload's old pods hold until the new ones run.
    kept: Quantity,
    /// For the new claims that its pods share.
    once: Quantity,
    /// Whether the pods owe it only for their claims. They are then taken, and wait for those.
    is_for_claims: bool,
    /// For one pod of each set.
    charges: Vec<Quantity>,
}

impl<'a> Quotas<'a> {
    /// `pods` has one admitted pod for each set, with the set's name; `None` for a pod that is counted already.
    pub fn of(pods: &[Option<(&str, &IncomingPod)>], snapshot: &'a Snapshot) -> Self {
        let mut quotas = Self::default();
        let Some((_, any)) = pods.iter().flatten().next() else { return quotas };
        for quota in snapshot.within::<ResourceQuota>(&any.pod.metadata.namespace) {
            let covered =
                pods.iter().map(|pod| pod.filter(|(_, one)| quota.covers(&one.footprint.scopes))).collect_vec();
            let size = |one: &IncomingPod| Requirements { requests: one.pod.requests(), limits: one.pod.limits() };
            let sizes = covered.iter().map(|pod| pod.map(|(_, one)| size(one))).collect_vec();
            let claims = covered.iter().map(|pod| {
                let all =
                    pod.iter().filter(|_| !quota.is_scoped()).flat_map(|(_, one)| Claimed::by(&one.pod, snapshot));
                all.filter(is_uncharged).collect_vec()
            });
            let claims = claims.collect_vec();
            let devices = covered.iter().map(|pod| {
                let all = pod.iter().filter(|_| !quota.is_scoped()).flat_map(|(_, one)| Wanted::by(one, snapshot));
                all.flatten().collect_vec()
            });
            let devices = devices.collect_vec();
            quotas.lines.extend(quota.hard().iter().map(|(name, hard)| {
                let shared = claims.iter().flatten().filter(|one| !one.is_template).unique_by(|one| &one.name);
                let charges = izip!(&sizes, &claims, &devices).map(|(size, claims, devices)| {
                    let own = claims.iter().filter(|one| one.is_template).map(|one| storage_charge(name, one));
                    let own = own.chain(devices.iter().map(|one| own_device_charge(name, one, snapshot)));
                    own.chain(size.as_ref().and_then(|size| charge(name, size))).sum()
                });
                let new = devices.iter().flatten().filter_map(|one| match one.source {
                    Source::Claim(claim) if claim.is_new => Some((&claim.metadata.name, one)),
                    _ => None,
                });
                let new = new.unique_by(|(name, _)| *name).map(|(_, one)| device_charge(name, one, snapshot));
                let once = shared.map(|one| storage_charge(name, one)).chain(new).sum();
                Line {
                    snapshot,
                    quota,
                    name,
                    hard: *hard,
                    used: quota.used(name),
                    kept: Quantity::ZERO,
                    once,
                    is_for_claims: sizes.iter().flatten().all(|size| charge(name, size).is_none())
                        && devices.iter().flatten().any(|one| !own_device_charge(name, one, snapshot).is_zero()),
                    charges: charges.collect(),
                }
            }));
            quotas.unspecified.extend(covered.iter().flatten().flat_map(|(set, one)| {
                quota.hard().keys().filter_map(|name| unspecified(set, &one.pod.spec, name, quota))
            }));
        }
        quotas
    }

    /// Gives back what a pod is charged now.
    pub fn release(&mut self, pod: &PodInfo) {
        self.each_charge(pod, |line, held| line.used = (line.used - held).max(Quantity::ZERO));
    }

    /// Notes that it is no use waiting for a pod to give its part back.
    pub fn keep(&mut self, pod: &PodInfo) {
        self.each_charge(pod, |line, held| line.kept += held);
    }

    fn each_charge(&mut self, pod: &PodInfo, change: impl Fn(&mut Line, Quantity)) {
        if pod.has_ended() || self.lines.is_empty() {
            return;
        }
        let size = Footprint::size(&pod.footprint);
        for line in self.lines.iter_mut().filter(|line| line.quota.covers(&pod.footprint.scopes)) {
            let devices = Wanted::of(&pod.footprint, &line.quota.metadata.namespace, line.snapshot, |_| None).flatten();
            let held = devices
                .map(|one| own_device_charge(line.name, &one, line.snapshot))
                .chain(charge(line.name, &size))
                .sum();
            change(line, held);
        }
    }

    /// The verdict on this many pods of each set, with an error for each line that stands in the way.
    /// Of those, `fewest` have to exist at one time.
    pub fn judge(&self, counts: &[u32], fewest: &[u32]) -> (Verdict, Vec<Finding>) {
        let mut verdict = if self.unspecified.is_empty() { Verdict::Fits } else { Verdict::Rejected };
        let mut errors = self.unspecified.clone();
        for line @ Line { quota, name, hard, used, kept, .. } in &self.lines {
            let (needs, least) = (line.total(counts), line.total(fewest));
            if !line.lacks(needs) {
                continue;
            }
            let outcome = match least {
                _ if least > *hard => Verdict::Rejected,
                _ if least + *kept > *hard => Verdict::Unschedulable,
                _ => Verdict::Waits,
            };
            let left = (*hard - *used).max(Quantity::ZERO);
            let state =
                if needs > *hard { format!("allows only {hard}") } else { format!("has {left} of {hard} left") };
            let quota = &quota.metadata.name;
            verdict = verdict.max(outcome);
            errors.push(
                Code::QuotaExceeded
                    .says(format!("Its pods need {needs} {name} in all, and the quota {quota} {state}.")),
            );
        }
        (verdict, errors)
    }

    /// Whether any line has too little left for this many pods of each set.
    pub fn lacks(&self, counts: &[u32]) -> bool {
        self.lines.iter().any(|line| line.lacks(line.total(counts)))
    }

    /// Whether the API server would turn away some of this many pods of each set.
    pub fn refuses(&self, counts: &[u32]) -> bool {
        self.lines.iter().any(|line| !line.is_for_claims && line.lacks(line.total(counts)))
    }

    /// How many more pods of a set there is quota for, beyond this many of each.
    pub fn headroom(&self, set: usize, counts: &[u32]) -> u32 {
        self.fewest_held(set, |line| line.hard - line.used - line.total(counts))
    }

    /// How many pods of a set there would be quota for if nothing else used any.
    pub fn ceiling(&self, set: usize) -> u32 {
        self.fewest_held(set, |line| line.hard - line.once)
    }

    fn fewest_held(&self, set: usize, left: impl Fn(&Line) -> Quantity) -> u32 {
        let held = self.lines.iter().filter_map(|line| {
            let is_claim_refused = !line.once.is_zero() && left(line) < Quantity::ZERO;
            if is_claim_refused { Some(0) } else { left(line).holds(line.charges[set]) }
        });
        held.min().unwrap_or(u32::MAX)
    }

    /// The quotas as they will be once this many pods of each set exist.
    pub fn charged(&self, counts: &[u32]) -> Vec<Object> {
        let quotas = self.lines.chunk_by(|a, b| std::ptr::eq(a.quota, b.quota)).map(|lines| {
            let mut quota = lines[0].quota.clone();
            quota.status.used.extend(lines.iter().map(|line| (line.name.to_owned(), line.used + line.total(counts))));
            Object::ResourceQuota(quota.into())
        });
        quotas.collect()
    }
}

impl Line<'_> {
    fn lacks(&self, needs: Quantity) -> bool {
        !needs.is_zero() && self.used + needs > self.hard
    }

    fn total(&self, counts: &[u32]) -> Quantity {
        self.charges.iter().zip(counts).map(|(charge, count)| *charge * *count).chain([self.once]).sum()
    }
}

/// A new claim that an earlier workload of the same file has paid for has a phase.
fn is_uncharged(claimed: &Claimed) -> bool {
    claimed.is_new && (claimed.is_template || claimed.claim.is_some_and(|claim| claim.status.phase.is_empty()))
}

fn storage_charge(line: &str, claimed: &Claimed) -> Quantity {
    let (class, what) = line.split_once(".storageclass.storage.k8s.io/").unwrap_or((claimed.class_name(), line));
    match what {
        _ if class != claimed.class_name() => Quantity::ZERO,
        "persistentvolumeclaims" | "count/persistentvolumeclaims" => Quantity::units(1),
        "requests.storage" => claimed.claim.map(|claim| claim.spec.resources.requests.storage).unwrap_or_default(),
        _ => Quantity::ZERO,
    }
}

/// A class's devices also count as each resource that it backs, unless the pod is charged for that already.
fn device_charge(line: &str, wanted: &Wanted, snapshot: &Snapshot) -> Quantity {
    let resource = line.strip_prefix("requests.").filter(|name| *name != wanted.name);
    let backed = || Some(backing(resource?, snapshot)?.metadata.name.as_str());
    Quantity::units(match line.strip_suffix(".deviceclass.resource.k8s.io/devices").or_else(backed) {
        Some(class) => wanted.devices.most_of(class).into(),
        None => (line == "count/resourceclaims.resource.k8s.io").into(),
    })
}

/// For a claim that is made anew for each pod.
fn own_device_charge(line: &str, wanted: &Wanted, snapshot: &Snapshot) -> Quantity {
    if matches!(wanted.source, Source::Claim(_)) { Quantity::ZERO } else { device_charge(line, wanted, snapshot) }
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
