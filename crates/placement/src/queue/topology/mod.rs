//! Topology-aware scheduling: Kueue picks the nodes itself, and admits only what has room on them.

mod gauge;
mod room;
mod search;
mod site;

use berth_k8s::kueue::TopologyRequest;
use itertools::Itertools;

pub use self::room::{levels, rooms};
use self::search::Search;
pub(super) use self::{gauge::Gauge, site::Site};
use super::{
    books::{Books, Entry},
    charge::Charged,
};
use crate::{
    filters::{self, Case, IncomingPod, When},
    snapshot::{NodeSet, Seat},
};

/// The pod sets of one workload that need seats.
#[derive(Default)]
pub(super) struct Seating<'a>(Vec<Party<'a>>);

/// A pod set, with the leader that has to be near it.
pub(super) struct Party<'a> {
    site: usize,
    workers: Member<'a>,
    leader: Option<Member<'a>>,
    closeness: Closeness,
    level: usize,
    slice_level: usize,
    slice_size: i64,
    /// The layers below the first, each a level and a size.
    inner: Vec<(usize, i64)>,
    /// The nodes that its selector and tolerations allow. Kueue asks only where the leaves are hosts.
    open: Option<NodeSet>,
}

#[derive(Clone)]
struct Member<'a> {
    set: usize,
    count: u32,
    charged: &'a Charged<'a>,
    /// Its size, as the site counts room.
    row: Vec<i64>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Closeness {
    Required,
    Preferred,
    Unconstrained,
}

/// Some pods of one set, in one leaf.
#[derive(Clone)]
pub(super) struct Placed {
    pub set: usize,
    pub site: usize,
    pub leaf: usize,
    pub seat: Seat,
}

/// A pod set that finds no seats.
pub(super) struct Lack {
    pub set: usize,
    pub flavor: String,
    pub message: String,
}

/// A pod set that has been given a flavor with a topology.
pub(super) struct Seeker<'a> {
    pub set: usize,
    pub count: u32,
    pub site: usize,
    pub charged: &'a Charged<'a>,
}

impl Site<'_> {
    /// Why a request cannot be met here, whatever room there is. It follows the flavor's name.
    pub fn objection(&self, request: &TopologyRequest) -> Option<String> {
        let layers = request.layers();
        let keys = request.level().into_iter().chain(layers.iter().map(|layer| &*layer.topology)).collect_vec();
        if let Some(missing) = keys.iter().find(|key| self.level(key).is_none()) {
            return Some(format!("has no topology level {missing}"));
        }
        if keys.is_empty() && request.unconstrained == Some(false) {
            return Some("has a topology, and the pods ask for no level of it".to_owned());
        }
        (!keys.iter().map(|key| self.level(key)).is_sorted())
            .then(|| "has the topology levels in another order".to_owned())
    }
}

impl<'a> Seating<'a> {
    pub fn of(seekers: Vec<Seeker<'a>>, sites: &[Site]) -> Self {
        let mut parties: Vec<Party> = Vec::new();
        for seeker in seekers.into_iter().sorted_by_key(|seeker| sites[seeker.site].name()) {
            let group = |party: &Party<'a>| party.workers.charged.ask.topology.pod_set_group_name.as_deref();
            let mut new = Party::of(seeker, sites);
            match parties
                .iter_mut()
                .find(|party| party.site == new.site && group(party).is_some() && group(party) == group(&new))
            {
                Some(party) => {
                    if new.workers.count > party.workers.count {
                        std::mem::swap(party, &mut new);
                    }
                    party.leader = Some(new.workers);
                }
                None => parties.push(new),
            }
        }
        Self(parties)
    }

    pub fn has(&self, set: usize) -> bool {
        self.0.iter().flat_map(Party::members).any(|member| member.set == set)
    }

    /// Whether its gauges tell all that a search would.
    pub fn is_plain(&self) -> bool {
        match &self.0[..] {
            [only] => only.leader.is_none() && only.slice_size == 1,
            all => all.is_empty(),
        }
    }

    pub fn gauges(&self, books: &Books) -> Vec<Gauge<'_>> {
        self.0.iter().map(|party| Gauge::new(party, &books.sites[party.site])).collect()
    }

    /// Each party takes its seats before the next looks. The books end as they were.
    pub fn find(&self, books: &mut Books) -> Result<Vec<Placed>, Lack> {
        let (mut placed, mut booked) = (Vec::<Placed>::new(), Vec::new());
        let outcome = self.0.iter().try_for_each(|party| {
            let earlier = placed[booked.len()..].iter().map(|one| one.seat.clone()).collect_vec();
            books.seat(&earlier, Entry::Take, |_, _| {});
            booked.extend(earlier);
            party.find(&books.sites[party.site]).map(|own| placed.extend(own))
        });
        books.seat(&booked, Entry::Free, |_, _| {});
        outcome.map(|()| placed)
    }
}

impl<'a> Party<'a> {
    fn of(Seeker { set, count, site: place, charged }: Seeker<'a>, sites: &[Site]) -> Self {
        let (site, request) = (&sites[place], &charged.ask.topology);
        let layers = request.layers().into_iter();
        let mut layers = layers.filter_map(|layer| Some((site.level(&layer.topology)?, i64::from(layer.size.max(1)))));
        let slice = layers.next();
        let (slice_level, slice_size) = slice.unwrap_or((site.lowest(), 1));
        Self {
            site: place,
            workers: Member { set, count, charged, row: site.row(&charged.size) },
            leader: None,
            closeness: match request {
                TopologyRequest { required: Some(_), .. } => Closeness::Required,
                TopologyRequest { preferred: Some(_), .. } => Closeness::Preferred,
                _ => Closeness::Unconstrained,
            },
            level: request.level().and_then(|key| site.level(key)).unwrap_or(slice.map_or(site.lowest(), |_| 0)),
            slice_level,
            slice_size,
            inner: layers.collect(),
            open: site.ends_in_hosts().then(|| open_nodes(charged, site)),
        }
    }

    fn members(&self) -> impl Iterator<Item = &Member<'a>> {
        std::iter::once(&self.workers).chain(&self.leader)
    }

    /// The number of pods that stay together in a domain of a level below the slices'.
    fn inner_size(&self, level: usize) -> i64 {
        let layer = self.inner.iter().find(|(own, _)| *own >= level).filter(|_| level > self.slice_level);
        layer.map_or(1, |(_, size)| *size)
    }

    fn is_open(&self, site: &Site, leaf: usize) -> bool {
        self.open.as_ref().is_none_or(|open| open.contains(site.first_node(leaf)))
    }

    /// How many workers a leaf has room for.
    fn holds(&self, site: &Site, leaf: usize) -> i64 {
        if self.is_open(site, leaf) { site.holds(leaf, &self.workers.row, &[]) } else { 0 }
    }

    fn find(&self, site: &Site) -> Result<Vec<Placed>, Lack> {
        let search = Search::new(site, self);
        let shares = search.leaves().ok_or_else(|| Lack {
            set: self.workers.set,
            flavor: site.name().to_owned(),
            message: room::shortage(site, self, &search),
        })?;
        let placed = |member: &Member, leaf, pods: i64| {
            let seat =
                Seat { leaf: site.key(leaf).clone(), pods: pods.try_into().ok()?, size: member.charged.size.clone() };
            (pods > 0).then_some(Placed { set: member.set, site: self.site, leaf, seat })
        };
        let all = shares.into_iter().flat_map(|share| {
            let leader = self.leader.as_ref().and_then(|leader| placed(leader, share.domain, share.has_leader.into()));
            placed(&self.workers, share.domain, share.pods).into_iter().chain(leader)
        });
        Ok(all.collect())
    }
}

fn open_nodes(Charged { ask, .. }: &Charged, site: &Site) -> NodeSet {
    let (snapshot, spec) = (site.snapshot, &ask.pod.spec);
    let mut open =
        snapshot.nodes.allowed(&spec.node_selector, &[&spec.tolerations[..], &site.flavor.spec.tolerations].concat());
    if let Some(affinity) = spec.node_affinity() {
        let workload = [IncomingPod::new(ask.pod.clone())];
        let case = Case { snapshot, among: snapshot.nodes.all(), workload: &workload, set: 0, when: When::Now };
        open &= &filters::reached_by(&case, affinity);
    }
    open
}
