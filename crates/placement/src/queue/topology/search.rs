//! The leaves that Kueue picks for one pod set, or for a leader and its workers.

use std::cmp::Reverse;

use itertools::Itertools;

use super::{Closeness, Party, Site};
use crate::effort;

/// What one domain gets.
#[derive(Clone, Copy)]
pub(super) struct Share {
    pub domain: usize,
    pub pods: i64,
    pub has_leader: bool,
}

#[derive(Clone, Copy, Default)]
struct Room {
    pods: Count,
    slices: Count,
    takes_leader: bool,
}

/// How many a domain holds.
#[derive(Clone, Copy, Default)]
struct Count {
    alone: i64,
    /// With the leader in it too.
    led: i64,
}

/// What is handed out whole at one level.
#[derive(Clone, Copy)]
enum Unit {
    Slice,
    Pods(i64),
}

pub(super) struct Search<'a> {
    site: &'a Site<'a>,
    party: &'a Party<'a>,
    /// By level and domain.
    rooms: Vec<Vec<Room>>,
}

impl Count {
    fn per(self, size: i64) -> Self {
        Self { alone: self.alone / size, led: self.led / size }
    }

    fn with(self, leader: bool) -> i64 {
        if leader { self.led } else { self.alone }
    }

    /// Of a parent. The leader goes to the child where it costs least.
    fn sum(children: impl Iterator<Item = (Self, bool)>) -> Self {
        let (mut alone, mut cost) = (0, None::<i64>);
        for (child, takes_leader) in children {
            alone += child.alone;
            cost = cost.into_iter().chain(takes_leader.then_some(child.alone - child.led)).min();
        }
        Self { alone, led: cost.map_or(0, |cost| alone - cost) }
    }
}

impl<'a> Search<'a> {
    pub fn new(site: &'a Site<'a>, party: &'a Party<'a>) -> Self {
        effort::spend(10 * site.leaf_count());
        let mut rooms: Vec<Vec<Room>> = Vec::new();
        for level in (0..=site.lowest()).rev() {
            let own = site.levels[level].domains.iter().enumerate().map(|(place, domain)| {
                let mut room = match rooms.last() {
                    Some(below) => Self::above(&below[domain.children.clone()], party.inner_size(level + 1)),
                    None => Self::leaf(site, party, place),
                };
                if level == party.slice_level {
                    room.slices = room.pods.per(party.slice_size);
                }
                room
            });
            rooms.push(own.collect());
        }
        rooms.reverse();
        Self { site, party, rooms }
    }

    fn leaf(site: &Site, party: &Party, leaf: usize) -> Room {
        let alone = party.holds(site, leaf);
        let (led, takes_leader) = match &party.leader {
            None => (alone, true),
            Some(leader) if party.is_open(site, leaf) && site.holds(leaf, &leader.row, &[]) > 0 => {
                (site.holds(leaf, &party.workers.row, &leader.row), true)
            }
            Some(_) => (alone, false),
        };
        Room { pods: Count { alone, led }, slices: Count::default(), takes_leader }
    }

    fn above(children: &[Room], size: i64) -> Room {
        let whole = |Count { alone, led }| {
            if size == 1 { Count { alone, led } } else { Count { alone: alone / size * size, led: led / size * size } }
        };
        Room {
            pods: Count::sum(children.iter().map(|child| (whole(child.pods), child.takes_leader))),
            slices: Count::sum(children.iter().map(|child| (child.slices, child.takes_leader))),
            takes_leader: children.iter().any(|child| child.takes_leader),
        }
    }

    /// How many of the workers each domain of a level holds, in whole slices.
    pub fn capacities(&self, level: usize) -> impl Iterator<Item = i64> {
        self.rooms[level].iter().map(|room| room.slices.led * self.party.slice_size)
    }

    pub fn leaves(&self) -> Option<Vec<Share>> {
        let (count, has_leader) = (self.party.workers.count.into(), self.party.leader.is_some());
        let (top, mut shares) = self.widest(count, has_leader)?;
        for level in top + 1..=self.site.lowest() {
            let children = |share: &Share| self.site.levels[level - 1].domains[share.domain].children.clone();
            shares = if level <= self.party.slice_level {
                let all = self.sorted(level, shares.iter().flat_map(children), false);
                self.spread(level, all, count, has_leader, Unit::Slice)?
            } else {
                let unit = Unit::Pods(self.party.inner_size(level));
                let each = |it: &Share| {
                    self.spread(level, self.sorted(level, children(it), false), it.pods, it.has_leader, unit)
                };
                shares.iter().map(each).collect::<Option<Vec<_>>>()?.concat()
            };
        }
        Some(shares)
    }

    /// One domain of the level asked for. Failing that, one of a wider level, or several.
    fn widest(&self, count: i64, has_leader: bool) -> Option<(usize, Vec<Share>)> {
        let Party { level: asked, closeness, slice_size, .. } = *self.party;
        let top = if closeness == Closeness::Preferred { 0 } else { asked };
        let all = |level: usize| self.sorted(level, 0..self.rooms[level].len(), true);
        let one = (top..=asked).rev().find_map(|level| {
            let domain = self.tightest(level, &all(level), count / slice_size, true, Unit::Slice)?;
            Some((level, vec![Share { domain, pods: count / slice_size * slice_size, has_leader }]))
        });
        if one.is_some() || closeness == Closeness::Required {
            return one;
        }
        let mut domains = all(top);
        if has_leader && !domains.is_empty() {
            self.put_leader_first(top, &mut domains, count / slice_size, Unit::Slice);
            let rest = self.sorted(top, domains.drain(1..), false);
            domains.extend(rest);
        }
        Some((top, self.spread(top, domains, count, has_leader, Unit::Slice)?))
    }

    fn count(&self, level: usize, domain: usize, unit: Unit) -> Count {
        match (unit, self.rooms[level][domain]) {
            (Unit::Slice, room) => room.slices,
            (Unit::Pods(size), room) => room.pods.per(size),
        }
    }

    /// The roomiest first, or for pods that may go anywhere the fullest.
    fn sorted(&self, level: usize, domains: impl Iterator<Item = usize>, led: bool) -> Vec<usize> {
        let sign = if self.party.closeness == Closeness::Unconstrained { 1 } else { -1 };
        let key = |domain: usize| {
            let Room { pods, slices, takes_leader } = self.rooms[level][domain];
            (Reverse(led && takes_leader), sign * slices.with(led), pods.with(led), domain)
        };
        domains.map(key).sorted_unstable().map(|(.., domain)| domain).collect()
    }

    /// The first of those with the least room that is enough.
    fn tightest(&self, level: usize, domains: &[usize], needed: i64, led: bool, unit: Unit) -> Option<usize> {
        let open = domains.iter().copied().filter(|domain| !led || self.rooms[level][*domain].takes_leader);
        let room = |domain: &usize| self.count(level, *domain, unit).with(led);
        open.filter(|domain| room(domain) >= needed).min_by_key(room)
    }

    /// The leader goes to the first domain in which it leaves room enough for the workers.
    fn put_leader_first(&self, level: usize, domains: &mut [usize], needed: i64, unit: Unit) {
        let all: i64 = domains.iter().map(|domain| self.count(level, *domain, unit).alone).sum();
        let suits = |domain: &usize| {
            let Count { alone, led } = self.count(level, *domain, unit);
            self.rooms[level][*domain].takes_leader && all - (alone - led) >= needed
        };
        domains.iter().position(suits).into_iter().for_each(|at| domains[..=at].rotate_right(1));
    }

    /// Fills domains in their order, and gives the remainder to the one that it fits best.
    fn spread(
        &self,
        level: usize,
        mut domains: Vec<usize>,
        pods: i64,
        mut led: bool,
        unit: Unit,
    ) -> Option<Vec<Share>> {
        let size = if let Unit::Pods(size) = unit { size } else { self.party.slice_size };
        let (mut needed, mut shares) = (pods / size, Vec::new());
        if led {
            self.put_leader_first(level, &mut domains, needed, unit);
        }
        for (turn, &next) in domains.iter().enumerate() {
            let takes_leader = |domain: usize| self.rooms[level][domain].takes_leader;
            let is_last = self.count(level, next, unit).with(led) >= needed && (!led || takes_leader(next));
            let seeks_best = is_last && self.party.closeness != Closeness::Unconstrained;
            let domain = if seeks_best { self.tightest(level, &domains[turn..], needed, led, unit)? } else { next };
            let (taken, has_leader) =
                (self.count(level, domain, unit).with(led).min(needed), led && takes_leader(domain));
            shares.push(Share { domain, pods: taken * size, has_leader });
            if is_last {
                return Some(shares);
            }
            (needed, led) = (needed - taken, led && !has_leader);
        }
        None
    }
}
