//! Whose turn it is.

use std::{cmp::Reverse, collections::HashMap, rc::Rc};

use berth_k8s::kueue::{ClusterQueue, GATES_ANNOTATION, LocalQueue, PreemptionPolicy, Workload, WorkloadPriorityClass};
use berth_model::{
    forecast::{Code, Finding},
    words,
};
use itertools::Itertools;
use jiff::Timestamp;

use super::{
    Priority, Request,
    attempt::Attempt,
    books::{Books, Entry, Rival},
    charge,
    flavors::Mode,
    parent_of,
    tree::{Line, Place},
};
use crate::{
    admission, effort,
    snapshot::{Amount, Snapshot},
};

/// The class of a workload that names none.
const DEFAULT_CLASS: &str = "default";

#[derive(Clone, Copy)]
pub(super) struct Rank {
    pub priority: i32,
    /// `None` for one that has yet to be submitted.
    pub since: Option<Timestamp>,
}

/// A workload in its queue.
#[derive(Clone, Copy)]
pub(super) struct Claimant<'a> {
    pub local_queue: &'a str,
    pub queue: &'a ClusterQueue,
    pub place: Place,
    pub rank: Rank,
    /// It is not the one being forecast, so only its quota is judged.
    pub is_bystander: bool,
}

impl Rank {
    /// `own` is its Workload, if that is waiting already.
    pub fn of(request: &Request, own: Option<&Workload>, snapshot: &Snapshot) -> Result<Self, Finding> {
        let class = |name: &str| snapshot.named::<WorkloadPriorityClass>(name).map(|class| class.value);
        let priority = match &request.priority {
            Priority::Settled(priority) => *priority,
            Priority::Class(name) => class(name).ok_or_else(|| {
                Code::PriorityClass
                    .says(format!("The WorkloadPriorityClass {name} does not exist, so Kueue never queues it."))
            })?,
            Priority::Unstated => class(DEFAULT_CLASS).unwrap_or_else(|| {
                let mut classes = request.asks().map(|ask| &*ask.pod.spec.priority_class_name);
                admission::priority_of(classes.find(|name| !name.is_empty()).unwrap_or_default(), snapshot)
            }),
        };
        Ok(Self { priority, since: own.and_then(Workload::queued_since) })
    }

    pub fn is_ahead_of(self, priority: i32, since: Option<Timestamp>) -> bool {
        self.priority > priority
            || (self.priority == priority && self.since.zip(since).is_some_and(|(own, other)| own < other))
    }
}

impl Claimant<'_> {
    /// None are looked up for a queue that never preempts.
    pub fn rivals<'a>(&self, books: &mut Books<'a>) -> Rc<[Rival<'a>]> {
        if self.queue.preempts() { books.rivals() } else { Rc::default() }
    }

    /// Why it would wait for others in its own queue, or else a warning that it may. `own` are not among them.
    pub fn behind(&self, own: &[&Workload], snapshot: &Snapshot) -> Result<Option<Finding>, Finding> {
        let (name, reported) = (&self.queue.metadata.name, self.queue.status.pending_workloads as usize);
        let known = waiting(snapshot, |queue| queue == name).collect_vec();
        let is_ahead = |(local, workload): &&(&LocalQueue, &Workload)| {
            let is_own = own.iter().any(|own| std::ptr::eq(*own, *workload));
            !is_own
                && is_in_line(local, workload, snapshot)
                && !self.rank.is_ahead_of(workload.spec.priority, workload.queued_since())
        };
        // A file may hold a queue's status without its Workloads.
        let ahead = if known.is_empty() { reported } else { known.iter().filter(is_ahead).count() };
        let workloads = words::count(ahead, "waiting workload");
        match ahead {
            0 => Ok(None),
            _ if self.queue.is_strict() => Err(Code::QueuedAhead.says(format!(
                "The ClusterQueue {name} admits in strict order, and has {workloads} ahead of it. \
                 Only a higher priority goes first."
            ))),
            _ => Ok(Some(
                Code::QueuedAhead.says(format!("{workloads} in the ClusterQueue {name} may take the quota first.")),
            )),
        }
    }

    /// Whether the quota that an attempt has found is kept for the heads of other strict queues, whose turn comes first.
    pub fn is_overtaken(&self, books: &mut Books, attempt: &Attempt) -> bool {
        let strict = books.tree.active_queues().filter(|(place, queue)| {
            *place != self.place
                && queue.is_strict()
                && queue.spec.preemption.reclaim_within_cohort != PreemptionPolicy::Any
        });
        let strict: HashMap<_, _> = strict.map(|(place, queue)| (&*queue.metadata.name, (place, queue))).collect();
        if strict.is_empty() {
            return false;
        }
        let snapshot = books.snapshot;
        let waiting =
            waiting(snapshot, |queue| strict.contains_key(queue)).filter(|(local, it)| is_in_line(local, it, snapshot));
        let heads = waiting.into_grouping_map_by(|(local, _)| &*local.spec.cluster_queue);
        let heads = heads.min_by_key(|_, (_, workload)| (Reverse(workload.spec.priority), workload.queued_since()));
        let kept = heads.into_iter().filter(|_| !effort::is_spent()).filter_map(|(name, (_, head))| {
            let (place, queue) = *strict.get(name)?;
            let rank = Rank { priority: head.spec.priority, since: head.queued_since() };
            let by = Claimant { local_queue: "", queue, place, rank, is_bystander: true };
            let (borrowing, kept) = by.keeps(head, books)?;
            let is_first =
                (borrowing, self.rank.is_ahead_of(rank.priority, rank.since)) <= (attempt.borrowing(), false);
            is_first.then_some((place, kept))
        });
        let kept = kept.collect_vec();
        kept.iter().for_each(|(place, usage)| books.charge(*place, usage, Entry::Take));
        let is_short =
            attempt.needs().into_iter().any(|(line, amount)| amount > books.tree.available(self.place, line));
        kept.iter().for_each(|(place, usage)| books.charge(*place, usage, Entry::Free));
        is_short
    }

    /// For a head that has to wait: how far up it would borrow, and the quota that Kueue keeps for it meanwhile.
    fn keeps(self, head: &Workload, books: &mut Books) -> Option<(u32, Vec<(Line, Amount)>)> {
        let request = Request::of(head);
        let sets = charge::of_lot(request.lots.first()?, self.queue, books.snapshot).ok()?;
        let attempt = Attempt::new(books, self, &sets, sets.iter().map(|set| set.ask.count).collect(), &[]);
        let kept = attempt.needs().into_iter().map(|(line, amount)| {
            let account = books.tree.account(self.place, line);
            let limit = if attempt.borrowing() > 0 { account.borrowing_limit } else { Some(0) };
            (line, limit.map_or(amount, |limit| amount.min(account.quota + limit - account.used)).max(0))
        });
        (attempt.mode != Mode::NoFit && !attempt.succeeds()).then(|| (attempt.borrowing(), kept.collect()))
    }
}

/// The Workloads that wait in some ClusterQueues, each with its LocalQueue.
fn waiting(snapshot: &Snapshot, is_asked: impl Fn(&str) -> bool) -> impl Iterator<Item = (&LocalQueue, &Workload)> {
    let pending = snapshot.pending_workloads();
    let locals = pending.namespaces().flat_map(|namespace| snapshot.within::<LocalQueue>(namespace));
    locals.filter(move |local| is_asked(&local.spec.cluster_queue)).flat_map(|local| {
        let own = pending.within(&local.metadata.namespace).filter(|(_, it)| it.spec.queue_name == local.metadata.name);
        own.map(move |(_, workload)| (local, &**workload))
    })
}

/// One that Kueue sets aside holds up no one.
pub(super) fn is_in_line(local: &LocalQueue, workload: &Workload, snapshot: &Snapshot) -> bool {
    let is_gated = workload.metadata.annotations.get(GATES_ANNOTATION).is_some_and(|gates| !gates.is_empty());
    !is_gated && !local.is_stopped() && parent_of(local, snapshot).is_some()
}
