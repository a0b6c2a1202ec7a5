//! Changes that might make one pod set start.

use berth_model::{
    forecast::{Change, Verdict},
    layers::Layer,
    quantity::Quantity,
    resources::{self, CPU, Resources},
    template::Template,
};
use berth_placement::{
    forecast::{self, SetOutlook},
    snapshot::Snapshot,
};
use itertools::Itertools;

use super::{spelling, trials::Trials};
use crate::{
    render::{self, Rendered},
    template::catalog,
};

/// Each costs a forecast.
const MOST_TEMPLATES_TRIED: usize = 12;

pub(super) struct Search<'a> {
    pub rendered: &'a Rendered,
    pub set: usize,
    pub outlook: &'a SetOutlook,
    pub snapshot: &'a Snapshot,
    /// The worst verdict that will do.
    pub goal: Verdict,
    /// The changes already made for other sets.
    pub earlier: &'a [Change],
    pub trials: &'a Trials<'a>,
}

impl Search<'_> {
    pub fn pod_set(&self) -> String {
        self.outlook.name.clone()
    }

    fn helps(&self, change: &Change) -> bool {
        if self.trials.are_used_up() {
            return false;
        }
        let changes = [self.earlier, std::slice::from_ref(change)].concat();
        let verdicts = self.trials.verdicts_after(&changes);
        verdicts.is_some_and(|verdicts| verdicts.sets.get(self.set).is_some_and(|own| *own <= self.goal))
    }

    /// The change for the largest number from 1 to `most` that helps, taking it that smaller numbers help too.
    fn largest(&self, most: u32, change: impl Fn(u32) -> Change) -> Option<Change> {
        if most == 0 || !self.helps(&change(1)) {
            return None;
        }
        let (mut good, mut bad) = if self.helps(&change(most)) { (most, most) } else { (1, most) };
        while bad - good > 1 {
            let middle = good.midpoint(bad);
            *(if self.helps(&change(middle)) { &mut good } else { &mut bad }) = middle;
        }
        Some(change(good))
    }

    /// An amount that the manifest itself sets, and the step in which to lower it.
    fn own_request(&self, resource: &str) -> Option<(Quantity, Quantity)> {
        let source = self.rendered.resolved[self.set].resources.requests.get(resource);
        source.filter(|own| own.from.layer == Layer::Workload)?;
        let amount = *self.first_container_requests().get(resource)?;
        let step = match resource {
            CPU => Quantity::millis(if amount > Quantity::units(4) { 500 } else { 100 }),
            _ if !resources::is_bytes(resource) => Quantity::units(1),
            _ => Quantity::mebibytes(if amount > Quantity::mebibytes(4096) { 1024 } else { 64 }),
        };
        Some((amount, step))
    }

    fn first_container_requests(&self) -> Resources {
        let first = self.rendered.pod_sets[self.set].pod.spec.containers.first();
        first.map(|container| container.resources.effective_requests()).unwrap_or_default()
    }
}

/// Templates that have the same kinds of devices, the nearest in size first.
pub(super) fn other_templates(search: &Search) -> impl Iterator<Item = Change> {
    let Search { rendered, snapshot, .. } = search;
    let (wanted, current) =
        (search.first_container_requests(), render::template_of(&rendered.object, &rendered.slots[search.set]));
    let has_claim = rendered.resolved[search.set].claims.values().any(|claim| claim.from.layer == Layer::Template);
    let devices =
        |resources: &Resources| resources.keys().filter(|name| resources::is_extended(name)).cloned().collect_vec();
    let is_alike = |other: &Template| {
        other.claim_template.is_empty() != has_claim && devices(&other.resources) == devices(&wanted)
    };
    let others = catalog::usable(&rendered.namespace, snapshot).filter(|_| rendered.treatment.has_layers());
    let others = others.filter(|other| Some(&other.name) != current.as_ref());
    let others = others.map(|other| other.following(&wanted)).filter(is_alike);
    let nearest = others.sorted_by_cached_key(|other| distance(&wanted, &other.resources)).take(MOST_TEMPLATES_TRIED);
    nearest
        .map(|other| Change::Template { pod_set: search.pod_set(), name: other.name })
        .filter(|change| search.helps(change))
}

/// The sum of the differences, each in percent of the larger amount.
fn distance(a: &Resources, b: &Resources) -> u32 {
    let differences = a.iter().map(|(name, &own)| {
        let other = b.get(name).copied().unwrap_or_default();
        ((own.max(other) - own.min(other)) * 100).holds(own.max(other)).unwrap_or_default()
    });
    differences.sum()
}

pub(super) fn fewer_replicas(search: &Search) -> Option<Change> {
    let fewer = search.rendered.slots[search.set].replicas?.saturating_sub(1);
    // What is placed now says nothing of a workload that is refused, nor of what new nodes could hold.
    let is_bounded = search.goal == Verdict::Fits && !search.outlook.verdict.blocks();
    let most = if is_bounded { fewer.min(search.outlook.placed) } else { fewer };
    search.largest(most, |replicas| Change::Replicas { pod_set: search.pod_set(), replicas })
}

/// Less of a resource that the manifest itself sets, the scarcest first.
pub(super) fn smaller_request(search: &Search) -> Option<Change> {
    let requests = search.first_container_requests();
    let scarce = search.outlook.room.supply.iter().map(|supply| &supply.resource);
    // An empty pool has no supply to rank them by.
    let others = requests.keys().filter(|_| search.goal == Verdict::Scales);
    scarce.chain(others).unique().find_map(|resource| {
        let (amount, step) = search.own_request(resource)?;
        let fewer_steps = (amount - Quantity::millis(1)).holds(step)?;
        search.largest(fewer_steps, |steps| Change::Request {
            pod_set: search.pod_set(),
            resource: resource.clone(),
            amount: step * steps,
        })
    })
}

pub(super) fn correction(search: &Search) -> Option<Change> {
    corrections(search).find(|change| search.helps(change))
}

/// What looks like a mistake, whether or not it is the only one.
pub(super) fn corrections(search: &Search) -> impl Iterator<Item = Change> {
    let pod = &search.rendered.pod_sets[search.set].pod;
    let devices = pod.requests().into_keys().flat_map(move |from| {
        let others = forecast::devices_like(&from, search.snapshot).into_iter().take(3);
        others.map(move |to| Change::Device { pod_set: search.pod_set(), from: from.clone(), to: to.to_owned() })
    });
    let spreads = pod.spec.hard_spread().next().map(|_| Change::HonorTaints { pod_set: search.pod_set() });
    spelling::respellings(search).into_iter().chain(devices).chain(spreads)
}

/// For each request of the manifest's own that no node has free: as much as one has.
pub(super) fn clamps(search: &Search) -> impl Iterator<Item = Change> {
    search.outlook.room.supply.iter().filter(|supply| supply.most_free < supply.needs).filter_map(|supply| {
        let (amount, step) = search.own_request(&supply.resource)?;
        let steps = (amount - (supply.needs - supply.most_free)).holds(step).filter(|steps| *steps > 0)?;
        Some(Change::Request { pod_set: search.pod_set(), resource: supply.resource.clone(), amount: step * steps })
    })
}
