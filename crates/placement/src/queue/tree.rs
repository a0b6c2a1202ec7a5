//! A tree of cohorts with ClusterQueues for leaves, and the quota that each holds, lends and borrows.

use std::{
    cell::{Cell, OnceCell},
    collections::{BTreeMap, HashMap, HashSet},
    iter::successors,
};

use berth_k8s::kueue::{ClusterQueue, Cohort, FairWeight, ResourceGroup};
use itertools::Itertools;

use crate::{
    effort,
    snapshot::{Amount, Snapshot, to_amount},
};

/// A queue or a cohort, by its place in the tree. A parent comes before its children.
pub(super) type Place = usize;

/// One resource in one flavor.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Line(usize);

#[derive(Default)]
pub(super) struct Tree<'a> {
    pub members: Vec<Member<'a>>,
    /// A preemption looks here for each resource of every admitted workload, so the hasher counts.
    lines: foldhash::HashMap<(&'a str, &'a str), Line>,
    /// That of each line.
    resources: Vec<&'a str>,
}

#[derive(Default)]
pub(super) struct Member<'a> {
    /// `None` for a cohort.
    pub queue: Option<&'a ClusterQueue>,
    pub parent: Option<Place>,
    pub children: Vec<Place>,
    height: u32,
    weight: f64,
    accounts: BTreeMap<Line, Account>,
    /// Kept until its use changes.
    share: Cell<Option<Share>>,
    lendable: OnceCell<HashMap<&'a str, Amount>>,
}

/// A cohort's has what its children lend to it, and what they draw from it.
#[derive(Clone, Copy, Default)]
pub(super) struct Account {
    pub quota: Amount,
    pub used: Amount,
    pub borrowing_limit: Option<Amount>,
    lending_limit: Option<Amount>,
}

/// How much a member borrows of the resource that it borrows most of, over its weight.
#[derive(Clone, Copy, Debug, Default, PartialEq, PartialOrd)]
pub(super) struct Share {
    /// One without weight that borrows has a larger share than any with weight.
    is_weightless: bool,
    ratio: f64,
}

impl Line {
    pub fn index(self) -> usize {
        self.0
    }
}

impl Account {
    /// What it will not lend. That is used up first.
    fn kept(self) -> Amount {
        self.lending_limit.map_or(0, |limit| (self.quota - limit).max(0))
    }

    pub fn lent(self) -> Amount {
        self.quota - self.kept()
    }

    fn drawn(self) -> Amount {
        (self.used - self.kept()).max(0)
    }

    /// What is left of the part that it keeps.
    pub fn spare(self) -> Amount {
        (self.kept() - self.used).max(0)
    }

    pub fn borrows_with(self, more: Amount) -> bool {
        self.used + more > self.quota
    }
}

/// The cohort at the top of a queue's tree, or `""` if it is in none. `None` if their parents form a circle.
pub(super) fn root_of<'a>(queue: &'a ClusterQueue, snapshot: &'a Snapshot) -> Option<&'a str> {
    let parent = |name: &&str| Some(&*snapshot.named::<Cohort>(name)?.spec.parent_name).filter(|name| !name.is_empty());
    let mut seen = HashSet::new();
    successors(Some(&*queue.spec.cohort_name), parent)
        .map(|name| seen.insert(name).then_some(name))
        .try_fold("", |_, name| name)
}

impl<'a> Tree<'a> {
    /// The tree that a queue is in, and its place there.
    pub fn around(queue: &'a ClusterQueue, snapshot: &'a Snapshot) -> (Self, Place) {
        let mut tree = Self::default();
        let Some(root) = root_of(queue, snapshot).filter(|root| !root.is_empty()) else {
            let place = tree.add_queue(queue, None);
            return (tree, place);
        };
        let queues = snapshot.within::<ClusterQueue>("").into_group_map_by(|one| &*one.spec.cohort_name);
        let cohorts = snapshot.within::<Cohort>("").into_group_map_by(|one| &*one.spec.parent_name);
        let (mut open, mut own) = (vec![(root, None)], 0);
        while let Some((name, parent)) = open.pop() {
            // A cohort exists by being named.
            let spec = snapshot.named::<Cohort>(name).map(|cohort| &cohort.spec);
            let groups = spec.map(|spec| &spec.resource_groups[..]).unwrap_or_default();
            let cohort = Some(tree.add(groups, spec.map(|spec| &spec.fair_sharing), parent));
            for member in queues.get(name).into_iter().flatten() {
                let place = tree.add_queue(member, cohort);
                own = if member.metadata.name == queue.metadata.name { place } else { own };
            }
            open.extend(cohorts.get(name).into_iter().flatten().map(|child| (&*child.metadata.name, cohort)));
        }
        (0..tree.members.len()).rev().for_each(|place| tree.pass_up(place));
        (tree, own)
    }

    fn add(&mut self, groups: &'a [ResourceGroup], fairness: Option<&FairWeight>, parent: Option<Place>) -> Place {
        let weight = fairness.and_then(|own| own.weight).map_or(1.0, |weight| weight.to_millis() as f64 / 1000.0);
        let mut member = Member { parent, weight, ..Member::default() };
        for flavor in groups.iter().flat_map(|group| &group.flavors) {
            for one in &flavor.resources {
                let amount = |quantity| Amount::from(to_amount(&one.name, quantity));
                let [borrowing_limit, lending_limit] =
                    [one.borrowing_limit, one.lending_limit].map(|it| it.map(amount));
                let account = Account { quota: amount(one.nominal_quota), used: 0, borrowing_limit, lending_limit };
                member.accounts.insert(self.open(&flavor.name, &one.name), account);
            }
        }
        effort::spend(50 * member.accounts.len());
        let place = self.members.len();
        parent.into_iter().for_each(|parent| self.members[parent].children.push(place));
        self.members.push(member);
        place
    }

    fn add_queue(&mut self, queue: &'a ClusterQueue, parent: Option<Place>) -> Place {
        let place = self.add(&queue.spec.resource_groups, Some(&queue.spec.fair_sharing), parent);
        self.members[place].queue = Some(queue);
        for flavor in &queue.status.flavors_reservation {
            for one in &flavor.resources {
                let line = self.open(&flavor.name, &one.name);
                self.members[place].accounts.entry(line).or_default().used +=
                    Amount::from(to_amount(&one.name, one.total));
            }
        }
        place
    }

    fn open(&mut self, flavor: &'a str, resource: &'a str) -> Line {
        *self.lines.entry((flavor, resource)).or_insert_with(|| {
            self.resources.push(resource);
            Line(self.resources.len() - 1)
        })
    }

    fn pass_up(&mut self, place: Place) {
        let Some(parent) = self.members[place].parent else { return };
        let Ok([child, parent]) = self.members.get_disjoint_mut([place, parent]) else { return };
        parent.height = parent.height.max(child.height + 1);
        for (line, account) in &child.accounts {
            let pooled = parent.accounts.entry(*line).or_default();
            (pooled.quota, pooled.used) = (pooled.quota + account.lent(), pooled.used + account.drawn());
        }
    }

    pub fn line(&self, flavor: &str, resource: &str) -> Option<Line> {
        self.lines.get(&(flavor, resource)).copied()
    }

    /// Kueue takes nothing from a queue that is not active, though its quota and its use still count.
    pub fn active_queues(&self) -> impl Iterator<Item = (Place, &'a ClusterQueue)> {
        let queues = self.members.iter().enumerate().filter_map(|(place, member)| Some((place, member.queue?)));
        queues.filter(|(_, queue)| queue.is_active())
    }

    /// From a member up to the root.
    pub fn path(&self, from: Place) -> impl Iterator<Item = Place> {
        successors(Some(from), |place| self.members[*place].parent)
    }

    pub fn account(&self, place: Place, line: Line) -> Account {
        self.members[place].accounts.get(&line).copied().unwrap_or_default()
    }

    pub fn borrows_any(&self, place: Place, lines: &[Line]) -> bool {
        lines.iter().any(|line| self.account(place, *line).borrows_with(0))
    }

    pub fn borrows(&self, place: Place) -> bool {
        self.share(place).ratio > 0.0
    }

    /// Adds to a queue's use, or takes from it.
    pub fn charge(&mut self, queue: Place, line: Line, mut change: Amount) {
        let mut next = Some(queue);
        while let Some(member) = next.map(|place| &mut self.members[place]) {
            let account = member.accounts.entry(line).or_default();
            let before = account.drawn();
            account.used += change;
            (change, next) = (account.drawn() - before, member.parent);
            member.share.set(None);
        }
    }

    pub fn vacate(&mut self) {
        self.members.iter_mut().flat_map(|member| member.accounts.values_mut()).for_each(|account| account.used = 0);
    }

    /// By line, what all members together have left, with what they would not lend.
    pub fn left(&self) -> Vec<Amount> {
        let left = |line| {
            let (root, below) = (self.account(0, line), (1..self.members.len()).map(|place| self.account(place, line)));
            root.quota - root.used + below.map(Account::spare).sum::<Amount>()
        };
        (0..self.resources.len()).map(Line).map(left).collect()
    }

    pub fn available(&self, place: Place, line: Line) -> Amount {
        self.reach(place, |place| self.account(place, line))
    }

    /// What would be available if nothing were in use.
    pub fn most(&self, place: Place, line: Line) -> Amount {
        self.reach(place, |place| Account { used: 0, ..self.account(place, line) })
    }

    /// The tightest of the limits on the way up, each with what is kept below it.
    fn reach(&self, from: Place, account: impl Fn(Place) -> Account) -> Amount {
        let mut spare = 0;
        let bounds = self.path(from).filter_map(|place| {
            let (own, below) = (account(place), spare);
            spare += own.spare();
            let limit = if self.members[place].parent.is_some() { own.borrowing_limit? } else { 0 };
            Some(below + own.quota + limit - own.used)
        });
        bounds.min().unwrap_or_default().max(0)
    }

    /// How far up a queue has to borrow for an amount, and whether there is more of the tree above that.
    pub fn borrowing(&self, queue: Place, line: Line, mut amount: Amount) -> (u32, bool) {
        let mut height = 0;
        for place in self.path(queue) {
            let (member, account) = (&self.members[place], self.account(place, line));
            if !account.borrows_with(amount) {
                return (member.height, member.parent.is_some());
            }
            (amount, height) = (amount - account.spare(), member.height);
        }
        (height, false)
    }

    pub fn share(&self, place: Place) -> Share {
        let member = &self.members[place];
        let share = member.share.get().unwrap_or_else(|| {
            let borrowed = member.accounts.iter().filter(|(_, account)| account.borrows_with(0));
            let borrowed = borrowed.map(|(line, own)| (self.resources[line.0], own.used - own.quota));
            let ratios = borrowed.into_grouping_map().sum().into_iter().filter_map(|(resource, amount)| {
                let lendable = self.lendable(member.parent?).get(resource).filter(|all| **all > 0)?;
                Some(amount as f64 * 1000.0 / *lendable as f64)
            });
            let ratio = ratios.fold(0.0, f64::max);
            let is_weightless = member.weight == 0.0 && ratio > 0.0;
            Share { is_weightless, ratio: if member.weight == 0.0 { ratio } else { ratio / member.weight } }
        });
        member.share.set(Some(share));
        share
    }

    fn lendable(&self, cohort: Place) -> &HashMap<&'a str, Amount> {
        self.members[cohort].lendable.get_or_init(|| {
            let lines = self.resources.iter().enumerate();
            lines.map(|(line, resource)| (*resource, self.most(cohort, Line(line)))).into_grouping_map().sum()
        })
    }
}
