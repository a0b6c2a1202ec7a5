//! The workloads that wait in one tree of queues, and their admission as quota comes free. None of them preempts.

use std::{
    cmp::Reverse,
    collections::{HashMap, VecDeque},
};

use berth_k8s::kueue::{AdmissionCheck, ClusterQueue, LocalQueue, ResourceFlavor, Workload};
use itertools::Itertools;
use jiff::Timestamp;

use super::{
    Ask, Lot, Request,
    attempt::{self, Attempt},
    books::{Books, Entry},
    charge::{self, Charged},
    flavors::Mode,
    order::{self, Claimant, Rank},
    parent_of,
    topology::Site,
    tree::{Line, Place, Tree},
};
use crate::{
    effort,
    snapshot::{Amount, Holder, NodeId, Seat, Snapshot},
};

/// One workload, and those of its tree that are ahead of it. The caller numbers them all.
pub(crate) struct Backlog<'a> {
    snapshot: &'a Snapshot,
    queue: &'a ClusterQueue,
    rank: Rank,
    places: foldhash::HashMap<&'a str, Place>,
    /// Workloads that ask the same of the same queue share one.
    shapes: Vec<(&'a ClusterQueue, Lot)>,
    tickets: Vec<Ticket>,
}

#[derive(Clone, Copy)]
struct Ticket {
    number: usize,
    shape: usize,
    rank: Rank,
}

/// A backlog as time goes on.
pub(crate) struct Turns<'a> {
    backlog: &'a Backlog<'a>,
    books: Books<'a>,
    /// `None` for one that Kueue never admits.
    shapes: Vec<Option<Shape<'a>>>,
    /// Only the first of each can be next: a strict queue is one lane, and any other has one for each shape.
    lanes: Vec<VecDeque<(usize, Ticket)>>,
    /// By line, what the whole tree has left. No queue has more, and this is far quicker to ask.
    left: Vec<Amount>,
    /// By number, what each holds or has held.
    holdings: foldhash::HashMap<usize, Holding>,
    released: Vec<usize>,
    /// Whether the last lets the others go first.
    keeps_order: bool,
}

struct Shape<'a> {
    queue: &'a ClusterQueue,
    place: Place,
    sets: Vec<Charged<'a>>,
    /// For each resource: the most that one set needs, and the lines that could give it.
    needs: Vec<(Amount, Vec<Line>)>,
}

struct Holding {
    place: Place,
    usage: Vec<(Line, Amount)>,
    seats: Vec<Seat>,
    /// Whether it had to wait for this.
    is_new: bool,
}

/// What Kueue has given one pod set.
pub(crate) struct Admission<'a> {
    pub pods: u32,
    pub flavors: Vec<&'a str>,
    /// Where it has picked the nodes.
    pub hosts: Vec<(NodeId, u32)>,
}

impl Admission<'_> {
    /// What a pod set has that is in no queue.
    pub const ANYWHERE: Self = Self { pods: u32::MAX, flavors: Vec::new(), hosts: Vec::new() };
}

impl<'a> Backlog<'a> {
    /// `own` is the request's Workload, if that waits already. `None` if its queue admits nothing.
    pub fn around(request: &Request, own: Option<&Workload>, snapshot: &'a Snapshot) -> Option<Self> {
        let local = snapshot.get::<LocalQueue>(&request.namespace, &request.queue)?;
        let is_open = super::trouble(local, snapshot).is_none() && request.gates.is_none();
        let queue = parent_of(local, snapshot).filter(|_| is_open)?;
        let places = Tree::around(queue, snapshot).0.active_queues().map(|(at, it)| (&*it.metadata.name, at)).collect();
        let rank = Rank::of(request, own, snapshot).ok()?;
        Some(Self { snapshot, queue, rank, places, shapes: Vec::new(), tickets: Vec::new() })
    }

    /// The queue of a pending Workload, if it is in this tree and its turn comes first.
    pub fn queue_ahead(&self, workload: &Workload) -> Option<&'a ClusterQueue> {
        let local = self.snapshot.get::<LocalQueue>(&workload.metadata.namespace, &workload.spec.queue_name)?;
        let is_ahead = self.places.contains_key(&*local.spec.cluster_queue)
            && !self.rank.is_ahead_of(workload.spec.priority, workload.queued_since())
            && order::is_in_line(local, workload, self.snapshot);
        self.snapshot.named(&local.spec.cluster_queue).filter(|_| is_ahead)
    }

    /// The same for one that has yet to be submitted, with its priority.
    pub fn queue_of(&self, request: &Request) -> Option<(&'a ClusterQueue, i32)> {
        let other = Self::around(request, None, self.snapshot)?;
        self.places.contains_key(&*other.queue.metadata.name).then_some((other.queue, other.rank.priority))
    }

    /// All of a request's pods are taken to be admitted together.
    pub fn add_shape(&mut self, queue: &'a ClusterQueue, request: &Request) -> usize {
        let whole = |lot: &Lot| {
            let times = |count: u32| count.saturating_mul(lot.copies);
            lot.asks
                .iter()
                .map(|ask| Ask { count: times(ask.count), fewest: times(ask.fewest), ..ask.clone() })
                .collect_vec()
        };
        self.shapes.push((queue, Lot::whole(request.lots.iter().flat_map(whole).collect())));
        self.shapes.len() - 1
    }

    pub fn join(&mut self, number: usize, shape: usize, priority: i32, since: Option<Timestamp>) {
        self.tickets.push(Ticket { number, shape, rank: Rank { priority, since } });
    }

    /// The workload that it is all about comes last, and with all its pods. Gives its place in its own queue.
    pub fn close(&mut self, number: usize, request: &Request) -> usize {
        let shape = self.add_shape(self.queue, request);
        self.shapes[shape].1.asks.iter_mut().for_each(|ask| ask.fewest = ask.count);
        self.tickets.sort_by_key(|Ticket { rank, .. }| (Reverse(rank.priority), rank.since.unwrap_or(Timestamp::MAX)));
        self.tickets.push(Ticket { number, shape, rank: self.rank });
        self.tickets.iter().filter(|ticket| std::ptr::eq(self.shapes[ticket.shape].0, self.queue)).count()
    }

    pub fn queue(&self) -> &'a ClusterQueue {
        self.queue
    }

    /// Berth's own checks answer at once. Nothing bounds how long another takes.
    pub fn has_foreign_check(&self) -> bool {
        let mut checks = self.queue.checks(|_| true).filter_map(|name| self.snapshot.named::<AdmissionCheck>(name));
        checks.any(|check| !check.is_berths())
    }
}

impl<'a> Turns<'a> {
    pub fn new(backlog: &'a Backlog<'a>, keeps_order: bool) -> Self {
        let Backlog { snapshot, queue, places, .. } = backlog;
        let (tree, _) = Tree::around(queue, snapshot);
        let shapes = backlog.shapes.iter().map(|(queue, lot)| {
            let sets = charge::of_lot(lot, queue, snapshot).ok()?;
            Some(Shape::new(queue, *places.get(&*queue.metadata.name)?, sets, &tree))
        });
        let shapes = shapes.collect_vec();
        let sizes = shapes.iter().flatten().flat_map(|shape| &shape.sets).flat_map(|set| set.size.iter());
        let resources = sizes.map(|(name, _)| name).unique().cloned().collect_vec();
        let flavors = shapes.iter().flatten().flat_map(|shape| shape.queue.flavors()).map(|it| &it.name).unique();
        let sites = flavors.filter_map(|name| Site::of(snapshot.named::<ResourceFlavor>(name)?, &resources, snapshot));

        let (mut lanes, mut lane_of) = (Vec::<VecDeque<_>>::new(), HashMap::new());
        for (turn, ticket) in backlog.tickets.iter().enumerate() {
            let queue = backlog.shapes[ticket.shape].0;
            let key = if queue.is_strict() { Ok(std::ptr::from_ref(queue)) } else { Err(ticket.shape) };
            let lane = *lane_of.entry(key).or_insert(lanes.len());
            lanes.resize_with(lanes.len().max(lane + 1), VecDeque::new);
            lanes[lane].push_back((turn, *ticket));
        }
        let left = tree.left();
        let books = Books::new(tree, sites.collect(), queue, snapshot).without_preemption();
        Self { backlog, books, shapes, lanes, left, holdings: Default::default(), released: Vec::new(), keeps_order }
    }

    /// Admits all that has quota now. As in Kueue, those that need not borrow go first.
    pub fn admit(&mut self) -> Vec<(usize, Vec<Admission<'a>>)> {
        let (mut admitted, mut refused) = (Vec::new(), Vec::new());
        while !effort::is_spent() {
            effort::spend(self.lanes.len());
            let heads = self.lanes.iter().enumerate().filter_map(|(lane, waiting)| {
                let (turn, ticket) = waiting.front()?;
                let shape =
                    self.shapes[ticket.shape].as_ref().filter(|it| it.is_covered(|line| self.left[line.index()]))?;
                let is_held = || self.keeps_order && turn + 1 == self.backlog.tickets.len() && self.would_pass(shape);
                (!refused.contains(&lane) && !is_held())
                    .then(|| (shape.borrows(&self.books.tree), *turn, lane, *ticket))
            });
            let Some((.., lane, ticket)) = heads.min_by_key(|(borrows, turn, ..)| (*borrows, *turn)) else { break };
            match self.try_admit(ticket) {
                Some(sets) => {
                    self.lanes[lane].pop_front();
                    admitted.push((ticket.number, sets));
                }
                None => refused.push(lane),
            }
        }
        admitted
    }

    fn try_admit(&mut self, Ticket { number, shape, rank }: Ticket) -> Option<Vec<Admission<'a>>> {
        let shape @ Shape { queue, place, sets, .. } = self.shapes[shape].as_ref()?;
        effort::spend(40 * shape.needs.len());
        shape.is_covered(|line| self.books.tree.available(*place, line)).then_some(())?;
        let by = Claimant { local_queue: "", queue, place: *place, rank, is_bystander: false };
        let attempt = Some(attempt::persist(&mut self.books, by, sets)).filter(|it| it.mode == Mode::Fits)?;
        let admissions = (0..sets.len()).map(|set| admission(&attempt, set, queue, &self.books)).collect();
        let seats = attempt.placed.iter().map(|one| one.seat.clone()).collect();
        let holding = Holding { place: *place, usage: attempt.needs(), seats, is_new: true };
        self.book(&holding, Entry::Take);
        self.holdings.insert(number, holding);
        Some(admissions)
    }

    /// Gives back what a workload was admitted with here, or else what `holder` has today. False if that is nothing.
    pub fn release(&mut self, number: usize, holder: Option<&Holder>) -> bool {
        let Some(holding) = self.holdings.remove(&number).or_else(|| self.holding_of(holder?)) else { return false };
        self.book(&holding, Entry::Free);
        self.holdings.insert(number, holding);
        self.released.push(number);
        true
    }

    /// Those that have ended and could not have kept their quota, the last first. What they waited for counts too.
    pub fn needed(&mut self, most: usize) -> Vec<usize> {
        let Self { books: Books { tree, .. }, holdings, released, .. } = self;
        let (mut returned, mut awaited_lines) = (Vec::new(), Vec::new());
        let needed = released.iter().rev().copied().filter(|number| {
            let Some(Holding { place, usage, seats, is_new }) = holdings.get(number) else { return false };
            let is_spare = |(line, amount): &(Line, Amount)| *amount <= tree.available(*place, *line);
            let scarce = usage.iter().filter(|one| !is_spare(one) || awaited_lines.contains(&one.0));
            let scarce = scarce.map(|(line, _)| *line).collect_vec();
            if scarce.is_empty() {
                usage.iter().for_each(|(line, amount)| tree.charge(*place, *line, *amount));
                returned.push((*place, usage));
            }
            let is_needed = !scarce.is_empty() || (!seats.is_empty() && returned.len() == 1);
            awaited_lines.extend(scarce.into_iter().filter(|_| *is_new));
            is_needed
        });
        let needed = needed.take(most).collect();
        for (place, usage) in returned {
            usage.iter().for_each(|(line, amount)| tree.charge(place, *line, -amount));
        }
        needed
    }

    /// Whether a workload that has not ended holds quota which the last in line, or those before it, lack.
    pub fn is_in_the_way(&self, number: usize, holder: Option<&Holder>) -> bool {
        let today = holder.and_then(|holder| self.holding_of(holder));
        let Some(holding) = self.holdings.get(&number).or(today.as_ref()) else { return false };
        let last = self.backlog.tickets.len() - 1;
        let own = self.lanes.iter().filter(|lane| lane.back().is_some_and(|(turn, _)| *turn == last));
        own.filter_map(|lane| self.shapes[lane.front()?.1.shape].as_ref()).any(|shape| {
            let lacks = |(amount, lines): &&(Amount, Vec<Line>)| {
                lines.iter().all(|line| self.books.tree.available(shape.place, *line) < *amount)
            };
            // With quota enough, it is seats that it lacks.
            let lacks_none = !shape.needs.iter().any(|need| lacks(&need));
            let lines = shape.needs.iter().filter(|need| lacks_none || lacks(need)).flat_map(|(_, lines)| lines);
            lines.cartesian_product(&holding.usage).any(|(line, (held, amount))| line == held && *amount > 0)
        })
    }

    pub fn has_admitted(&self, number: usize) -> bool {
        self.holdings.contains_key(&number)
    }

    /// How many of those ahead in its own queue still wait.
    pub fn passed(&self) -> usize {
        let own = usize::from(self.backlog.tickets.last().is_some_and(|it| !self.has_admitted(it.number)));
        self.own_queue().map(VecDeque::len).sum::<usize>().saturating_sub(own)
    }

    /// Whether the last would go before one of its own queue, or borrow what is kept for the head of a strict one.
    fn would_pass(&self, own: &Shape) -> bool {
        let mut queues = self.lanes.iter().filter_map(|lane| Some(self.backlog.shapes[lane.front()?.1.shape].0));
        self.own_queue().nth(1).is_some()
            || (queues.any(|it| it.is_strict() && !std::ptr::eq(it, own.queue)) && own.borrows(&self.books.tree))
    }

    /// Its lanes in which any waits.
    fn own_queue(&self) -> impl Iterator<Item = &VecDeque<(usize, Ticket)>> {
        let is_own =
            |(_, ticket): &(usize, Ticket)| std::ptr::eq(self.backlog.shapes[ticket.shape].0, self.backlog.queue);
        self.lanes.iter().filter(move |lane| lane.front().is_some_and(is_own))
    }

    fn holding_of(&self, holder: &Holder) -> Option<Holding> {
        let place = *self.backlog.places.get(&*holder.cluster_queue)?;
        Some(Holding {
            place,
            usage: self.books.rival(place, holder).usage,
            seats: holder.seats.clone(),
            is_new: false,
        })
    }

    fn book(&mut self, Holding { place, usage, seats, .. }: &Holding, entry: Entry) {
        self.books.charge(*place, usage, entry);
        self.books.seat(seats, entry, |_, _| {});
        usage.iter().for_each(|(line, amount)| self.left[line.index()] -= amount * entry as Amount);
    }
}

impl<'a> Shape<'a> {
    fn new(queue: &'a ClusterQueue, place: Place, sets: Vec<Charged<'a>>, tree: &Tree) -> Self {
        let amounts = sets.iter().flat_map(|set| {
            set.quota.iter().map(|(resource, each)| (resource.as_str(), each * Amount::from(set.ask.fewest)))
        });
        let needs = amounts.into_grouping_map().max().into_iter().filter(|(_, amount)| *amount > 0);
        // Devices are what usually runs out, and their names come last.
        let needs = needs.sorted().rev().map(|(resource, amount)| {
            (amount, queue.flavors().filter_map(|flavor| tree.line(&flavor.name, resource)).collect())
        });
        let needs = needs.collect();
        Self { queue, place, sets, needs }
    }

    /// It has to be, and that is not enough.
    fn is_covered(&self, left: impl Fn(Line) -> Amount) -> bool {
        self.needs.iter().all(|(amount, lines)| lines.iter().any(|line| left(*line) >= *amount))
    }

    fn borrows(&self, tree: &Tree) -> bool {
        !self.is_covered(|line| {
            let own = tree.account(self.place, line);
            own.quota - own.used
        })
    }
}

fn admission<'a>(attempt: &Attempt, set: usize, queue: &'a ClusterQueue, books: &Books) -> Admission<'a> {
    let picks = attempt.picks.iter().filter(|pick| pick.sets.contains(&set));
    let on_hosts = attempt.placed.iter().filter(|one| one.set == set && books.sites[one.site].ends_in_hosts());
    Admission {
        pods: attempt.counts[set],
        flavors: picks.filter_map(|pick| pick.flavor_in(queue)).collect(),
        hosts: on_hosts.map(|one| (books.sites[one.site].first_node(one.leaf), one.seat.pods)).collect(),
    }
}
