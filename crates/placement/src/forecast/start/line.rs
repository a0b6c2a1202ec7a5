//! Who holds room, and who waits for it ahead of the workload that is asked about.

use std::cmp::Reverse;

use berth_k8s::{
    LimitRange, Pod,
    kueue::{ClusterQueue, ResourceFlavor},
};
use itertools::Itertools;
use jiff::Timestamp;

use super::{Entrant, Question, floor::Classes};
use crate::{
    filters::IncomingPod,
    forecast::stages::admit_pod,
    pod_set::{Origin, PodSet},
    queue::{Backlog, Request},
    runs::{self, Run},
    snapshot::{Likeness, PodInfo, Snapshot},
};

pub(super) struct Line<'a> {
    pub snapshot: &'a Snapshot,
    /// In Unix seconds, as every time from here on.
    pub now: i64,
    /// Without the services, which never end.
    pub runs: Vec<Run<'a>>,
    /// The one that is asked about is the last.
    pub waiters: Vec<Waiter>,
    /// One for each class of pods that are alike.
    pub pods: Vec<IncomingPod>,
    /// Set if it has yet to get its quota. Its numbers are those of the runs.
    pub backlog: Option<Backlog<'a>>,
    /// Its place in its queue, in that case.
    pub position: Option<usize>,
    /// Runs that make way for it at once, since it replaces them.
    pub replaced: Vec<usize>,
    classes: foldhash::HashMap<ClassKey<'a>, usize>,
}

pub(super) struct Waiter {
    pub run: usize,
    /// Each a class, and how many of its pods need a node.
    pub sets: Vec<(usize, u32)>,
    pub priority: i32,
    /// Since when its pods wait. `None` until Kueue admits it.
    pub since: Option<i64>,
}

/// With the namespace and the queue only where they make a difference.
type ClassKey<'a> = (Likeness, &'a str, &'a str);

impl<'a> Line<'a> {
    /// `None` if the end of other work would not start it.
    pub fn of(Question { own, earlier, .. }: &Question<'a>, snapshot: &'a Snapshot, now: Timestamp) -> Option<Self> {
        let first = &own.sets.first()?.pod;
        let namespace = &*first.metadata.namespace;
        let is_schedulable = |set: &PodSet| {
            let is_gated = own.request.is_none() && !set.pod.spec.scheduling_gates.is_empty();
            !is_gated && set.per_node.is_none() && snapshot.profile(&set.pod.spec).is_some()
        };
        own.sets.iter().all(is_schedulable).then_some(())?;

        let runs = snapshot.busy_namespaces().flat_map(|it| runs::runs(it, snapshot, |pod| !runs::is_endless(pod)));
        let mut line = Self {
            snapshot,
            now: now.as_second(),
            runs: runs.collect(),
            waiters: Vec::new(),
            pods: Vec::new(),
            backlog: None,
            position: None,
            replaced: Vec::new(),
            classes: Default::default(),
        };
        let pod = snapshot.pods.entry(namespace, &first.metadata.name).filter(|_| own.sets[0].origin == Origin::Stored);
        let pod = pod.filter(|_| own.request.is_none());
        let name = pod.map_or((own.kind, own.name), |(name, pod)| runs::run_of(namespace, name, pod, snapshot));
        let find =
            |is_it: &dyn Fn(&Run) -> bool| line.runs.iter().position(|run| run.namespace == namespace && is_it(run));
        let queued =
            own.request.and_then(|_| find(&|run| run.is_queued() && run.workload.is_some_and(|it| it.job() == name)));
        let known = queued.or_else(|| find(&|run| (run.kind, run.name) == name));

        let last = match (pod, known) {
            (Some(_), known) => line.for_pods(known?, true)?,
            (None, known) => {
                let pending = known.map(|run| &line.runs[run]).filter(|run| run.is_queued());
                let limits = pending.map(|run| run.limits).filter(|_| own.limits == [None; 2]).unwrap_or(own.limits);
                if let Some(request) = own.request {
                    line.backlog = Some(Backlog::around(request, pending.and_then(|run| run.workload), snapshot)?);
                }
                line.replaced.extend(known);
                let queue = line.backlog.as_ref().map(Backlog::queue);
                line.for_entrant(&Entrant { limits, ..*own }, queue)
            }
        };
        line.add_pods_ahead(&last, known);
        line.add_queued_ahead(known);
        earlier.iter().for_each(|one| line.add_earlier(one, &last));
        line.position = line.backlog.as_mut().zip(own.request).map(|(backlog, it)| backlog.close(last.run, it));
        line.waiters.push(last);
        Some(line)
    }

    pub fn own(&self) -> &Waiter {
        &self.waiters[self.waiters.len() - 1]
    }

    /// Those ahead of it that could take its nodes.
    pub fn rivals(&self, classes: &Classes) -> impl Iterator<Item = (usize, &Waiter)> {
        let others = self.waiters[..self.waiters.len() - 1].iter().enumerate();
        others.filter(|(_, other)| other.sets.iter().any(|(class, _)| classes.competes(*class)))
    }

    /// How long a run will take from when its last pod starts.
    pub fn likely_length(&self, run: &Run) -> Option<i64> {
        let since = run.since().map_or(self.now, Timestamp::as_second);
        let own = run.expected_end.map(|end| end.as_second() - since);
        own.or_else(|| self.snapshot.experience.run_time(run.sort(), self.now - since))
    }

    /// The pods that the scheduler takes before those of `last`, or beside them.
    fn add_pods_ahead(&mut self, last: &Waiter, own: Option<usize>) {
        let turn = |one: &Waiter| (Reverse(one.priority), one.since.unwrap_or(i64::MAX));
        for run in (0..self.runs.len()).filter(|run| Some(*run) != own) {
            let waiter = self.for_pods(run, false).filter(|one| turn(one) <= turn(last));
            self.waiters.extend(waiter);
        }
    }

    fn add_queued_ahead(&mut self, own: Option<usize>) {
        let Some(mut backlog) = self.backlog.take() else { return };
        let (snapshot, mut shapes) = (self.snapshot, foldhash::HashMap::default());
        for run in (0..self.runs.len()).filter(|run| Some(*run) != own) {
            let Some(workload) = self.runs[run].workload.filter(|it| it.is_pending()) else { continue };
            let Some(queue) = backlog.queue_ahead(workload) else { continue };
            let namespace = self.runs[run].namespace;
            let sets = self.runs[run]
                .queued_sets(snapshot)
                .zip(&workload.spec.pod_sets)
                .map(|((pod, count), set)| (self.class_of(pod, &set.template, namespace, Some(queue)), count));
            let sets = sets.collect_vec();
            let asks = workload.spec.pod_sets.iter().map(|set| (set.min_count, set.topology_request.level()));
            let shape = shapes.entry((&queue.metadata.name, sets.clone(), asks.collect_vec()));
            let shape = *shape.or_insert_with(|| backlog.add_shape(queue, &Request::of(workload)));
            backlog.join(run, shape, workload.spec.priority, workload.queued_since().or(Some(Timestamp::MIN)));
            self.waiters.push(Waiter { run, priority: self.priority_of(&sets), sets, since: None });
        }
        self.backlog = Some(backlog);
    }

    /// One that waits in another tree of queues is left out: its pods come later.
    fn add_earlier(&mut self, entrant: &Entrant<'a>, last: &Waiter) {
        let queued = self.backlog.as_ref().zip(entrant.request).and_then(|(backlog, it)| backlog.queue_of(it));
        let waiter = self.for_entrant(entrant, queued.map(|(queue, _)| queue));
        if let (Some((queue, priority)), Some(backlog), Some(request)) = (queued, &mut self.backlog, entrant.request) {
            let shape = backlog.add_shape(queue, request);
            backlog.join(waiter.run, shape, priority, None);
        }
        self.waiters.extend(Some(waiter).filter(|one| queued.is_some() || one.priority >= last.priority));
    }

    /// The pods of a run that wait for the scheduler. One that has preempted has its room in the view already.
    fn for_pods(&mut self, run: usize, is_own: bool) -> Option<Waiter> {
        let (snapshot, Run { namespace, pods, .. }) = (self.snapshot, &self.runs[run]);
        let (namespace, unplaced) = (*namespace, pods.iter().filter(|pod| pod.info.node.is_none()));
        let alike =
            unplaced.dedup_by_with_count(|a, b| a.info.likeness() == b.info.likeness()).filter_map(|(count, it)| {
                let pod = snapshot.waiting.get(namespace, it.name)?;
                let is_free = pod.spec.scheduling_gates.is_empty() && snapshot.profile(&pod.spec).is_some();
                (is_free && (is_own || pod.status.nominated_node_name.is_empty())).then_some((
                    it.info,
                    pod,
                    count as u32,
                ))
            });
        let alike = alike.collect_vec();
        let since = alike.first()?.1.metadata.created().map_or(0, Timestamp::as_second);
        let sets = alike.into_iter().map(|(info, pod, count)| {
            // Its own class has its own labels, which other pods may keep away from.
            (
                if is_own { self.add_class(pod, namespace, None) } else { self.class_of(info, pod, namespace, None) },
                count,
            )
        });
        let sets = sets.collect_vec();
        Some(Waiter { run, priority: self.priority_of(&sets), sets, since: Some(since) })
    }

    /// With a `queue` its sets are those of its request, in their order.
    fn for_entrant(&mut self, entrant: &Entrant<'a>, queue: Option<&ClusterQueue>) -> Waiter {
        let Entrant { kind, name, limits, request, .. } = *entrant;
        let namespace = entrant.sets.first().map_or("", |set| &set.pod.metadata.namespace);
        let wanted = match request.filter(|_| queue.is_some()) {
            None => {
                entrant.sets.iter().filter(|set| set.starts_first()).map(|set| (set.clone(), set.count)).collect_vec()
            }
            Some(request) => {
                let sets = request.asks().filter_map(|ask| {
                    let mut set = entrant.sets.iter().find(|set| set.name == ask.name)?.clone();
                    // It may get another flavor than the one that it has been judged with.
                    let flavors = queue.into_iter().flat_map(|queue| flavors(queue, self.snapshot));
                    flavors
                        .flat_map(|it| it.spec.node_labels.keys())
                        .for_each(|key| _ = set.pod.spec.node_selector.remove(key));
                    set.pod.spec.node_selector.extend(ask.pod.spec.node_selector.clone());
                    let count = if set.starts_first() { set.count } else { 0 };
                    Some((set, count))
                });
                sets.collect()
            }
        };
        let sets = wanted.into_iter().map(|(set, count)| {
            let (IncomingPod { pod, .. }, _) = admit_pod(&set, self.snapshot);
            (self.add_class(&pod, namespace, queue), count.saturating_sub(set.stays.len() as u32))
        });
        let sets = sets.collect_vec();
        let gpus = sets.iter().map(|(class, count)| self.pods[*class].footprint.gpus.saturating_mul((*count).into()));
        let gpus = gpus.fold(0, i64::saturating_add);
        self.runs.push(Run { namespace, kind, name, limits, gpus, ..Run::default() });
        let since = queue.is_none().then_some(i64::MAX);
        Waiter { run: self.runs.len() - 1, priority: self.priority_of(&sets), sets, since }
    }

    fn class_of(&mut self, info: &PodInfo, pod: &Pod, namespace: &'a str, queue: Option<&'a ClusterQueue>) -> usize {
        let snapshot = self.snapshot;
        let has_defaults = || queue.is_some() && snapshot.within::<LimitRange>(namespace).next().is_some();
        let tolerant = queue.filter(|queue| flavors(queue, snapshot).any(|it| !it.spec.tolerations.is_empty()));
        let home = if info.is_tied_to_namespace() || has_defaults() { namespace } else { "" };
        let key = (info.likeness(), home, tolerant.map_or("", |queue| &*queue.metadata.name));
        self.classes.get(&key).copied().unwrap_or_else(|| {
            let mut set = PodSet::new("", 1, pod.clone());
            namespace.clone_into(&mut set.pod.metadata.namespace);
            let pod = if queue.is_some() { admit_pod(&set, snapshot).0.pod } else { set.pod };
            let class = self.add_class(&pod, namespace, queue);
            *self.classes.entry(key).or_insert(class)
        })
    }

    /// A queued pod tolerates what any of its flavors would let it. Which it gets then narrows its nodes.
    fn add_class(&mut self, pod: &Pod, namespace: &str, queue: Option<&ClusterQueue>) -> usize {
        let mut pod = Pod { status: Default::default(), ..pod.clone() };
        namespace.clone_into(&mut pod.metadata.namespace);
        let flavors = queue.into_iter().flat_map(|queue| flavors(queue, self.snapshot));
        pod.spec.tolerations.extend(flavors.flat_map(|flavor| flavor.spec.tolerations.clone()));
        self.pods.push(IncomingPod::new(pod));
        self.pods.len() - 1
    }

    fn priority_of(&self, sets: &[(usize, u32)]) -> i32 {
        sets.iter().map(|(class, _)| self.pods[*class].footprint.priority).min().unwrap_or_default()
    }
}

fn flavors<'a>(queue: &'a ClusterQueue, snapshot: &'a Snapshot) -> impl Iterator<Item = &'a ResourceFlavor> {
    queue.flavors().filter_map(|flavor| snapshot.named(&flavor.name))
}
