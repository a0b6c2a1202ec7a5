//! The runs of a namespace at one moment.

use berth_k8s::{Namespace, kueue::Workload};
use berth_model::{
    usage::{Amounts, Sort},
    workload::{PodPhase, WorkloadName},
};
use berth_placement::{
    runs::{self, Meter, Run, Share},
    snapshot::{PodInfo, Snapshot},
};
use jiff::Timestamp;

use crate::running;

#[derive(Default)]
pub struct Survey {
    pub namespace: String,
    /// Empty while the snapshot lacks the namespace.
    pub uid: String,
    pub created: Option<Timestamp>,
    /// `None` without prices.
    pub currency: Option<String>,
    pub sightings: Vec<Sighting>,
}

pub struct Sighting {
    pub run: WorkloadName,
    /// What was launched. It differs for a Job of a CronJob.
    pub workload: WorkloadName,
    /// Known for the kinds that a snapshot holds, and for others once they are [dated](Self::date).
    pub created: Option<Timestamp>,
    /// That, or else the earliest time that its pods tell.
    pub appeared: Option<Timestamp>,
    /// Who launched it through Berth. Only the history knows, so it is filled in later.
    pub owner: Option<String>,
    pub(super) sort: Sort<String>,
    pub(super) phase: Phase,
    pub(super) is_service: bool,
    pub(super) has_queue: bool,
    /// With the length of its limit in seconds.
    pub(super) deadline: Option<(Timestamp, i64)>,
    /// By Kueue.
    pub(super) preempted: Option<Timestamp>,
    pub(super) parts: Vec<Part>,
}

#[derive(Clone, PartialEq, Eq)]
pub(super) enum Phase {
    /// With a pod that has no node, unless it waits for quota.
    Waiting(Option<String>),
    /// Its pods are starting, or leaving.
    Between,
    Running(Timestamp),
}

/// A [`Share`] that outlives its snapshot. Those without a GPU that are alike are one.
pub(super) struct Part {
    /// Set for a pod that holds GPUs.
    pub pod: Option<String>,
    pub is_held: bool,
    pub since: Option<Timestamp>,
    pub model: String,
    pub amounts: Amounts,
    pub cost: Option<f64>,
}

impl Survey {
    /// Of the pods that are `wanted`.
    pub fn of<'a>(
        namespaces: impl Iterator<Item = &'a str>,
        snapshot: &'a Snapshot,
        wanted: fn(&PodInfo) -> bool,
    ) -> Vec<Self> {
        let mut meter = Meter::new(snapshot);
        let survey = |namespace: &'a str| {
            let (stored, runs) = (snapshot.named::<Namespace>(namespace), runs::runs(namespace, snapshot, wanted));
            Self {
                namespace: namespace.to_owned(),
                uid: stored.map(|it| it.metadata.uid.clone()).unwrap_or_default(),
                created: stored.and_then(|it| it.metadata.created()),
                currency: meter.currency().map(str::to_owned),
                sightings: runs.iter().map(|run| Sighting::of(run, meter.shares(run), snapshot)).collect(),
            }
        };
        namespaces.map(survey).collect()
    }
}

impl Sighting {
    fn of(run: &Run, shares: Vec<Share>, snapshot: &Snapshot) -> Self {
        let own = WorkloadName { kind: run.kind.to_owned(), name: run.name.to_owned() };
        let maker = run.pods.first().and_then(|pod| running::maker_of(run.namespace, pod.name, snapshot));
        let workload = maker.unwrap_or_else(|| own.clone());
        let created = snapshot.controller(run.namespace, &workload.kind, &workload.name);
        let created = created.and_then(|object| object.metadata().created());
        let mut unbound = run.pods.iter().filter(|pod| !pod.info.has_node());
        let waiting = unbound.find_map(|pod| snapshot.waiting.get(run.namespace, pod.name));
        let queued = run.workload.and_then(|workload| workload.metadata.created());
        let first_start = || run.pods.iter().filter_map(|pod| pod.info.started()).min();
        let runs = || run.pods.iter().all(|pod| pod.info.phase == PodPhase::Running);
        Self {
            appeared: created.or(queued).or_else(|| waiting?.metadata.created()).or_else(first_start),
            phase: match run.since().filter(|_| runs()) {
                _ if run.is_queued() => Phase::Waiting(None),
                Some(since) => Phase::Running(since),
                None => waiting.map_or(Phase::Between, |pod| Phase::Waiting(Some(pod.metadata.name.clone()))),
            },
            sort: run.sort().into_owned(),
            is_service: run.is_service(),
            has_queue: run.workload.is_some(),
            deadline: run.deadline(),
            preempted: run.workload.and_then(Workload::preempted_at),
            parts: parts(shares),
            owner: None,
            run: own,
            workload,
            created,
        }
    }

    /// With when its workload was made.
    pub fn date(&mut self, created: Timestamp) {
        self.created = Some(created);
        if self.run == self.workload {
            self.appeared = self.created;
        }
    }

    /// Whether anyone wants to hear of it. A cluster's own services and chores would drown the rest.
    pub(super) fn is_notable(&self) -> bool {
        self.owner.is_some() || self.has_queue || self.parts.iter().any(|part| part.amounts.gpus > 0.0)
    }
}

fn parts(shares: Vec<Share>) -> Vec<Part> {
    let mut parts = Vec::<Part>::new();
    for Share { holder, since, model, amounts, cost } in shares {
        let pod = holder.filter(|_| amounts.gpus > 0.0);
        let is_alike = |last: &&mut Part| {
            (last.pod.as_deref(), last.is_held, last.since, &*last.model, last.cost.is_some())
                == (pod, holder.is_some(), since, &*model, cost.is_some())
        };
        if let Some(last) = parts.last_mut().filter(is_alike) {
            last.amounts += amounts;
            last.cost = last.cost.zip(cost).map(|(a, b)| a + b);
        } else {
            let (pod, model) = (pod.map(str::to_owned), model.to_string());
            parts.push(Part { pod, is_held: holder.is_some(), since, model, amounts, cost });
        }
    }
    parts
}
