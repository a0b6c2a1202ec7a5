//! The workloads that hold room or wait for it, each with its pods and its time limit.

mod meter;

use berth_k8s::{Kind, Object, Owner, TimeLimit, kueue::Workload};
use berth_model::{usage::Sort, workload::PodPhase};
use jiff::Timestamp;

pub use self::meter::{Meter, Share};
use crate::snapshot::{JOBS, PodInfo, Snapshot};

const POD: &str = "Pod";
const SERVICES: [&str; 6] = ["ReplicaSet", "Deployment", "StatefulSet", "DaemonSet", "ReplicationController", "Node"];

/// Pods that start and end together: a job, or else all that one controller has made.
#[derive(Default)]
pub struct Run<'a> {
    pub namespace: &'a str,
    pub kind: &'a str,
    pub name: &'a str,
    /// Those that have not ended.
    pub pods: Vec<Member<'a>>,
    /// Kueue's, while it waits for quota or holds some.
    pub workload: Option<&'a Workload>,
    /// Its own and Kueue's.
    pub(crate) limits: [Option<TimeLimit>; 2],
    /// Its own word on when it will be done.
    pub(crate) expected_end: Option<Timestamp>,
    /// Those of its pods, or else of those that it is queued for.
    pub gpus: i64,
}

#[derive(Clone, Copy)]
pub struct Member<'a> {
    pub name: &'a str,
    pub info: &'a PodInfo,
    /// That of a Job within the run.
    job_deadline: Option<Timestamp>,
}

/// What a pod's controllers say of it.
#[derive(Clone, Copy)]
struct Descent<'a> {
    top: &'a Owner,
    object: Option<&'a Object>,
    job_deadline: Option<Timestamp>,
}

/// Those of a namespace, made of the pods that are `wanted`.
pub fn runs<'a>(namespace: &'a str, snapshot: &'a Snapshot, wanted: impl Fn(&PodInfo) -> bool) -> Vec<Run<'a>> {
    let (mut all, mut places) = (Vec::new(), foldhash::HashMap::default());
    let mut enter = |all: &mut Vec<Run<'a>>, kind: &'a str, name: &'a str, object: &dyn Fn() -> Option<&'a Object>| {
        *places.entry((kind, name)).or_insert_with(|| {
            all.push(Run::of(namespace, kind, name, object()));
            all.len() - 1
        })
    };
    // One controller's pods are neighbours by name, and share their owner.
    let mut last: Option<(&Owner, usize, Option<Timestamp>)> = None;
    for (name, info) in snapshot.pods.within(namespace).filter(|(_, pod)| !pod.has_ended() && wanted(pod)) {
        let (place, job_deadline) = match (info.controller.as_deref(), last) {
            (None, _) => (enter(&mut all, POD, name, &|| None), None),
            (Some(owner), Some((same, place, deadline))) if std::ptr::eq(owner, same) => (place, deadline),
            (Some(owner), _) => {
                let Descent { top, object, job_deadline } = Descent::of(namespace, owner, snapshot);
                let place = enter(&mut all, &top.kind, &top.name, &|| object);
                last = Some((owner, place, job_deadline));
                (place, job_deadline)
            }
        };
        all[place].gpus = all[place].gpus.saturating_add(info.footprint.gpus);
        all[place].pods.push(Member { name, info, job_deadline });
    }
    for workload in snapshot.within::<Workload>(namespace).filter(|it| it.is_pending() || it.holds_quota()) {
        let (kind, name) = workload.job();
        let mut place = enter(&mut all, kind, name, &|| snapshot.controller(namespace, kind, name));
        // Each group of a LeaderWorkerSet has its own.
        if all[place].workload.is_some() {
            place = enter(&mut all, "Workload", &workload.metadata.name, &|| None);
        }
        let run = &mut all[place];
        (run.workload, run.limits[1]) = (Some(workload), workload.time_limit());
        if run.pods.is_empty() {
            let sets = run.queued_sets(snapshot).map(|(pod, count)| pod.footprint.gpus.saturating_mul(count.into()));
            run.gpus = sets.fold(0, i64::saturating_add);
        }
    }
    all
}

/// The kind and name of the run that a pod is in.
pub fn run_of<'a>(namespace: &str, name: &'a str, pod: &'a PodInfo, snapshot: &'a Snapshot) -> (&'a str, &'a str) {
    let top = pod.controller.as_deref().map(|owner| Descent::of(namespace, owner, snapshot).top);
    top.map_or((POD, name), |top| (&top.kind, &top.name))
}

/// Whether a pod runs, and will until someone stops it.
pub(crate) fn is_endless(pod: &PodInfo) -> bool {
    pod.is_service && pod.is_settled()
}

/// Whether a controller of this kind replaces a pod whenever it ends.
pub(crate) fn is_service(kind: &str) -> bool {
    SERVICES.contains(&kind)
}

impl<'a> Descent<'a> {
    /// The top is the highest job, so that each of a CronJob's Jobs is a run. Without a job it is the highest of all.
    fn of(namespace: &str, first: &'a Owner, snapshot: &'a Snapshot) -> Self {
        let is_job = |owner: &Owner| JOBS.iter().any(|kind| kind.resource().kind == owner.kind);
        let mut descent = Self { top: first, object: None, job_deadline: None };
        for (owner, stored) in snapshot.lineage(namespace, first) {
            let stored = stored.filter(|it| owner.is(&owner.kind, &it.metadata().name, &it.metadata().uid));
            if is_job(owner) || !is_job(descent.top) {
                let below = descent.object.filter(|object| object.kind() == Kind::Job);
                let job_deadline = descent.job_deadline.or_else(|| below?.time_limit()?.end());
                descent = Self { top: owner, object: stored, job_deadline };
            }
        }
        descent
    }
}

impl<'a> Run<'a> {
    fn of(namespace: &'a str, kind: &'a str, name: &'a str, object: Option<&Object>) -> Self {
        let (limit, expected_end) = (object.and_then(Object::time_limit), object.and_then(Object::expected_end));
        Self { namespace, kind, name, limits: [limit, None], expected_end, ..Self::default() }
    }

    pub fn is_service(&self) -> bool {
        is_service(self.kind)
    }

    pub fn is_queued(&self) -> bool {
        self.workload.is_some_and(Workload::is_pending)
    }

    /// Whether it lacks quota, or a node for any of its pods.
    pub fn is_waiting(&self) -> bool {
        self.is_queued() || self.pods.iter().any(|pod| pod.info.node.is_none())
    }

    /// When the last of its pods started, if all have.
    pub fn since(&self) -> Option<Timestamp> {
        self.pods.iter().try_fold(None, |last, pod| Some(last.max(Some(pod.info.started()?))))?
    }

    /// When a limit will end it, and how long that limit is in seconds.
    pub fn deadline(&self) -> Option<(Timestamp, i64)> {
        let own = self
            .pods
            .first()
            .filter(|_| self.kind == POD)
            .and_then(|pod| Some(TimeLimit::new(pod.info.footprint.time_limit?, pod.info.started())));
        self.limits.iter().chain([&own]).flatten().filter_map(|limit| Some((limit.end()?, limit.seconds))).min()
    }

    pub fn sort(&self) -> Sort<&'a str> {
        let limit = self.limits.iter().flatten().map(|limit| limit.seconds).min();
        Sort { namespace: self.namespace, kind: self.kind, limit, gpus: self.gpus }
    }

    /// By when its pods are gone, in Unix seconds. A clock that does not run yet is taken to start at `from`.
    pub(crate) fn gone_by(&self, from: i64) -> Option<i64> {
        let is_checked = self.workload.is_some_and(|it| it.holds_quota() && !it.status.admission_checks.is_empty());
        let ends = self.limits.iter().flatten().filter_map(|limit| {
            // Nothing bounds how long an admission check takes.
            let since = limit.since.map(Timestamp::as_second).or((!is_checked).then_some(from))?;
            since.checked_add(limit.tenure()?)
        });
        ends.min()
    }

    /// A pod and a count for each set that it waits in a queue for.
    pub(crate) fn queued_sets(&self, snapshot: &'a Snapshot) -> impl Iterator<Item = (&'a PodInfo, u32)> + use<'a> {
        self.workload.into_iter().flat_map(|workload| {
            let pods = snapshot.queued.get(&workload.metadata.namespace, &workload.metadata.name);
            let counts = workload.spec.pod_sets.iter().map(|set| workload.remaining_pods(set));
            pods.into_iter().flat_map(|pods| pods.iter()).zip(counts)
        })
    }
}

impl Member<'_> {
    /// By when it is gone even if its run goes on, in Unix seconds.
    pub(crate) fn gone_by(&self, now: i64) -> Option<i64> {
        let started = self.info.started().map_or(now, Timestamp::as_second);
        let own = self.info.footprint.time_limit.and_then(|seconds| started.checked_add(seconds));
        let leaving = (self.info.phase == PodPhase::Terminating).then_some(now);
        [own, leaving, self.job_deadline.map(Timestamp::as_second)].into_iter().flatten().min()
    }
}
