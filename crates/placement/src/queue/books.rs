//! The quota and the seats that workloads hold, in a copy that a forecast may change.

use std::{cmp::Reverse, collections::HashSet, ptr, rc::Rc};

use berth_k8s::kueue::ClusterQueue;

use super::{
    topology::Site,
    tree::{Line, Place, Tree},
};
use crate::{
    effort,
    snapshot::{Amount, Holder, Seat, Snapshot},
};

pub(super) struct Books<'a> {
    pub snapshot: &'a Snapshot,
    pub tree: Tree<'a>,
    /// One for each of the queue's flavors that has a topology.
    pub sites: Vec<Site<'a>>,
    /// The strategies of fair sharing. Empty if that is off.
    pub strategies: Vec<Strategy>,
    rivals: Option<Rc<[Rival<'a>]>>,
    gone: HashSet<*const Holder>,
}

/// A workload that holds quota in the tree.
pub(super) struct Rival<'a> {
    pub holder: &'a Holder,
    pub queue: Place,
    pub usage: Vec<(Line, Amount)>,
}

/// When fair sharing lets one queue preempt in another.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Strategy {
    LessThanOrEqualToFinalShare,
    LessThanInitialShare,
}

/// Whether something is booked or given back.
#[derive(Clone, Copy)]
pub(super) enum Entry {
    Take = 1,
    Free = -1,
}

impl<'a> Books<'a> {
    pub fn new(tree: Tree<'a>, sites: Vec<Site<'a>>, queue: &ClusterQueue, snapshot: &'a Snapshot) -> Self {
        Self { snapshot, tree, sites, strategies: strategies(queue, snapshot), rivals: None, gone: HashSet::new() }
    }

    /// The same with no workload in any queue.
    pub fn vacated(mut self) -> Self {
        self.tree.vacate();
        self.sites.iter_mut().for_each(Site::vacate);
        self.without_preemption()
    }

    pub fn without_preemption(self) -> Self {
        Self { rivals: Some(Rc::default()), ..self }
    }

    /// In the order in which Kueue would rather preempt them: the lowest priority, and then the newest.
    pub fn rivals(&mut self) -> Rc<[Rival<'a>]> {
        let rivals = self.rivals.take().unwrap_or_else(|| {
            let holders = self.tree.active_queues().flat_map(|(place, queue)| {
                self.snapshot.admissions.holders.within(&queue.metadata.name).map(move |(_, holder)| (place, &**holder))
            });
            let mut rivals: Vec<_> = holders.map(|(place, holder)| self.rival(place, holder)).collect();
            effort::spend(100 * rivals.len());
            rivals.sort_by_cached_key(|Rival { holder, .. }| {
                (!holder.is_evicted, holder.priority, holder.reserved_since.map(Reverse))
            });
            rivals.into()
        });
        self.rivals.insert(rivals).clone()
    }

    pub fn rival<'h>(&self, queue: Place, holder: &'h Holder) -> Rival<'h> {
        let usage =
            holder.usage.iter().filter_map(|one| Some((self.tree.line(&one.flavor, &one.resource)?, one.amount)));
        Rival { holder, queue, usage: usage.collect() }
    }

    pub fn is_gone(&self, holder: &Holder) -> bool {
        !self.gone.is_empty() && self.gone.contains(&ptr::from_ref(holder))
    }

    fn queue_of(&self, holder: &Holder) -> Option<Place> {
        let is_its_queue = |queue: &ClusterQueue| queue.metadata.name == holder.cluster_queue;
        self.tree.members.iter().position(|member| member.queue.is_some_and(is_its_queue))
    }

    /// A victim is queued again, and may get quota at once by borrowing. Its seats are not sought.
    pub fn readmit(&mut self, victim: &'a Holder) {
        if let Some(Rival { queue, usage, .. }) = self.queue_of(victim).map(|queue| self.rival(queue, victim))
            && victim.seats.is_empty()
            && usage.iter().all(|(line, amount)| *amount <= self.tree.available(queue, *line))
        {
            self.charge(queue, &usage, Entry::Take);
        }
    }

    /// Gives back for good all that a workload holds.
    pub fn evict(&mut self, holder: &'a Holder) {
        if let Some(queue) = self.queue_of(holder) {
            self.charge(queue, &self.rival(queue, holder).usage, Entry::Free);
        }
        self.seat(&holder.seats, Entry::Free, |_, _| {});
        self.gone.insert(holder);
    }

    pub fn charge(&mut self, queue: Place, usage: &[(Line, Amount)], entry: Entry) {
        effort::spend(10 * usage.len());
        usage.iter().for_each(|(line, amount)| self.tree.charge(queue, *line, amount * entry as Amount));
    }

    /// `changed` is told of each site and leaf whose room changes.
    pub fn seat(&mut self, seats: &[Seat], entry: Entry, mut changed: impl FnMut(&Site, usize)) {
        for site in &mut self.sites {
            effort::spend(20 * seats.len());
            for seat in seats {
                site.book(seat, entry).into_iter().for_each(|leaf| changed(site, leaf));
            }
        }
    }
}

fn strategies(queue: &ClusterQueue, snapshot: &Snapshot) -> Vec<Strategy> {
    let names = match snapshot.kueues_configuration() {
        Some(given) => {
            given.fair_sharing.as_ref().filter(|it| it.enable != Some(false)).map(|it| &it.preemption_strategies[..])
        }
        None => queue.status.fair_sharing.as_ref().map(|_| &[][..]),
    };
    let named = |name: &String| match name.as_str() {
        "LessThanInitialShare" => Strategy::LessThanInitialShare,
        _ => Strategy::LessThanOrEqualToFinalShare,
    };
    match names {
        Some([]) => vec![Strategy::LessThanOrEqualToFinalShare, Strategy::LessThanInitialShare],
        names => names.unwrap_or_default().iter().map(named).collect(),
    }
}
