//! Finding devices on one node for some claims: the first that do, going back on a choice where need be.

use std::ops::ControlFlow;

use berth_k8s::devices::DeviceClaim;
use berth_model::forecast::{Cause, Lack};
use itertools::Itertools;

use super::{Demand, Ledger, demand::Way, inventory::DeviceId, ledger::Holding, selection::Match};
use crate::{effort, snapshot::NodeId};

/// A request, by its claim's position and its own.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Step {
    pub(super) claim: usize,
    request: usize,
}

#[derive(Clone)]
pub(super) struct Grant {
    pub step: Step,
    /// Which of the request's ways it is.
    pub rank: usize,
    pub holding: Holding,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Refusal {
    Short(Step, Lack),
    /// A selector fails on a device that the search came to, which ends it.
    Fails {
        step: Step,
        rank: usize,
        device: DeviceId,
    },
    /// A claim that pods share has its devices elsewhere, or has no room for another pod.
    Taken(usize),
}

struct Search<'a> {
    demand: &'a Demand,
    ledger: &'a mut Ledger,
    devices: &'a [DeviceId],
    steps: &'a [Step],
    grants: Vec<Grant>,
    /// The last step that it came to.
    furthest: usize,
    /// The last that a constraint kept from a device.
    constrained: Option<usize>,
}

type Flow = ControlFlow<Result<(), Refusal>>;

impl Demand {
    /// Takes the devices from the ledger, or leaves it as it was.
    pub(super) fn allocate(&self, claims: &[usize], node: NodeId, ledger: &mut Ledger) -> Result<Vec<Grant>, Refusal> {
        let (steps, devices) = (self.steps(claims, node).collect_vec(), self.devices_of(node));
        if let Some(short) = steps.iter().find_map(|step| self.shortfall(*step, &devices, Some(ledger))) {
            return Err(short);
        }
        let mut search = Search {
            demand: self,
            ledger,
            devices: &devices,
            steps: &steps,
            grants: Vec::new(),
            furthest: 0,
            constrained: None,
        };
        let outcome = search.meet(0).break_value().unwrap_or_else(|| {
            let constrained = search.constrained.map(|step| (step, Lack::Constraint));
            let (step, lack) = constrained.unwrap_or((search.furthest, Lack::Use));
            Err(Refusal::Short(steps[step], lack))
        });
        if outcome.is_err() {
            self.give_back(&search.grants, search.ledger);
        }
        outcome.map(|()| search.grants)
    }

    pub(super) fn give_back(&self, grants: &[Grant], ledger: &mut Ledger) {
        let held = grants.iter().filter(|grant| !self.is_admins(grant));
        held.for_each(|grant| ledger.give_back(&self.inventory, &grant.holding));
    }

    pub(super) fn is_admins(&self, grant: &Grant) -> bool {
        self.way(grant.step, grant.rank).spec.admin_access
    }

    pub(super) fn is_choice(&self, grant: &Grant) -> bool {
        !self.way(grant.step, grant.rank).spec.name.is_empty()
    }

    /// Why a node could not serve a pod of a set even if all its devices were free, as far as counting shows.
    pub fn lasting_shortfall(&self, set: usize, node: NodeId) -> Option<Refusal> {
        let devices = self.devices_of(node);
        self.steps(&self.sets[set], node).find_map(|step| self.shortfall(step, &devices, None))
    }

    pub fn explain(&self, refusal: Refusal) -> Cause {
        let short = |Step { claim, request }, lack| Cause::Devices {
            request: self.claims[claim].requests[request].label.clone(),
            lack,
        };
        match refusal {
            Refusal::Short(step, lack) => short(step, lack),
            Refusal::Fails { step, rank, device } => {
                self.way(step, rank).failure(&self.inventory, device).unwrap_or_else(|| short(step, Lack::Selector))
            }
            Refusal::Taken(claim) => {
                let name = self.claims[claim].shared.as_ref().map(|(name, _)| name.clone());
                Cause::DevicesElsewhere { claim: name.unwrap_or_default() }
            }
        }
    }

    /// How many pods of a set a node has devices for, where it takes no search: each asks for some of one sort.
    pub(super) fn room_by_counting(&self, set: usize, node: NodeId, ledger: &Ledger) -> Option<u32> {
        let step = self.steps(&self.sets[set], node).exactly_one().ok()?;
        let ([way], [_]) = (self.ways(step), &self.sets[set][..]) else { return None };
        let claim = &self.claims[step.claim];
        let is_simple = claim.shared.is_none() && claim.constraints.is_empty() && !way.spec.admin_access;
        let each = way.spec.count().filter(|each| is_simple && *each <= DeviceClaim::MOST_DEVICES)?;
        let (devices, mut free) = (self.devices_of(node), 0);
        effort::spend(10 + devices.len());
        for &device in devices.iter().filter(|device| way.matches[**device] != Match::No) {
            if way.matches[device] == Match::Fails || !self.inventory.is_plain(device) {
                return None;
            }
            free += u32::from(ledger.is_unused(device));
        }
        Some(free / each)
    }

    fn steps(&self, claims: &[usize], node: NodeId) -> impl Iterator<Item = Step> {
        let needed = claims.iter().filter(move |claim| !self.claims[**claim].exempt.contains(node));
        needed.flat_map(|&claim| (0..self.claims[claim].requests.len()).map(move |request| Step { claim, request }))
    }

    fn ways(&self, step: Step) -> &[Way] {
        &self.claims[step.claim].requests[step.request].ways
    }

    fn way(&self, step: Step, rank: usize) -> &Way {
        &self.ways(step)[rank]
    }

    /// How many devices a way needs. `None` if it cannot be met: all of none, or all of a pool that is not whole.
    fn needs(&self, way: &Way, devices: &[DeviceId]) -> Option<usize> {
        let all = || {
            let is_known = devices.iter().all(|device| self.inventory.entry(*device).is_whole);
            is_known.then(|| devices.iter().filter(|device| way.matches[**device] != Match::No).count())
        };
        way.spec.count().map(|count| count as usize).or_else(all).filter(|count| *count > 0)
    }

    fn is_free(&self, way: &Way, device: DeviceId, ledger: &Ledger) -> bool {
        way.spec.admin_access || ledger.allows(&self.inventory, &way.holding(&self.inventory, device))
    }

    /// Why a request cannot be met even by itself. Of its ways, the one that comes nearest says why.
    fn shortfall(&self, step: Step, devices: &[DeviceId], ledger: Option<&Ledger>) -> Option<Refusal> {
        effort::spend(10 + devices.len() * self.ways(step).len());
        let lacks = self.ways(step).iter().map(|way| {
            let Some(needs) = self.needs(way, devices) else { return Some(Lack::Selector) };
            let matching = devices.iter().filter(|device| way.matches[**device] != Match::No);
            let tolerated = matching.clone().filter(|device| way.tolerates(&self.inventory, **device));
            let free =
                tolerated.clone().filter(|device| ledger.is_none_or(|ledger| self.is_free(way, **device, ledger)));
            match needs - 1 {
                // Whether the search comes to it is for the search to say.
                _ if matching.clone().any(|device| way.matches[*device] == Match::Fails) => None,
                last if matching.clone().nth(last).is_none() => Some(Lack::Selector),
                last if tolerated.clone().nth(last).is_none() => Some(Lack::Taint),
                last => free.clone().nth(last).is_none().then_some(Lack::Use),
            }
        });
        let nearest = lacks.into_iter().try_fold(Lack::Selector, |nearest, lack| Some(nearest.max(lack?)));
        nearest.map(|lack| Refusal::Short(step, lack))
    }
}

impl Search<'_> {
    /// Meets the requests from this one on.
    fn meet(&mut self, position: usize) -> Flow {
        let Some(&step) = self.steps.get(position) else { return ControlFlow::Break(Ok(())) };
        self.furthest = self.furthest.max(position);
        let demand = self.demand;
        let held = self.grants.iter().filter(|grant| grant.step.claim == step.claim).count();
        for (rank, way) in demand.ways(step).iter().enumerate() {
            effort::spend(10 + self.devices.len());
            let is_open = |device: &DeviceId| match way.matches[*device] {
                Match::No => false,
                Match::Yes => way.tolerates(&demand.inventory, *device) && demand.is_free(way, *device, self.ledger),
                Match::Fails => demand.is_free(way, *device, self.ledger),
            };
            let open = self.devices.iter().copied().filter(is_open).collect_vec();
            let needs =
                demand.needs(way, self.devices).filter(|needs| held + needs <= DeviceClaim::MOST_DEVICES as usize);
            if let Some(needs) = needs {
                self.pick(position, rank, needs, &open)?;
            }
            if let Some(&device) = open.iter().find(|device| way.matches[**device] == Match::Fails) {
                return ControlFlow::Break(Err(Refusal::Fails { step, rank, device }));
            }
        }
        ControlFlow::Continue(())
    }

    /// Picks so many more of `open` for one request, and goes on to the next.
    fn pick(&mut self, position: usize, rank: usize, needs: usize, open: &[DeviceId]) -> Flow {
        if needs == 0 {
            return self.meet(position + 1);
        }
        let (demand, step) = (self.demand, self.steps[position]);
        let way = demand.way(step, rank);
        for (index, &device) in open.iter().enumerate().take((open.len() + 1).saturating_sub(needs)) {
            effort::spend(10 + self.grants.len());
            if effort::is_spent() {
                break;
            }
            if way.matches[device] == Match::Fails {
                return ControlFlow::Break(Err(Refusal::Fails { step, rank, device }));
            }
            if !demand.is_free(way, device, self.ledger) || self.repeats(step, device) {
                continue;
            }
            if !self.meets_constraints(step, way, device) {
                self.constrained = self.constrained.max(Some(position));
                continue;
            }
            let holding = way.holding(&demand.inventory, device);
            if !way.spec.admin_access {
                self.ledger.take(&demand.inventory, &holding);
            }
            self.grants.push(Grant { step, rank, holding });
            self.pick(position, rank, needs - 1, &open[index + 1..])?;
            demand.give_back(self.grants.pop().as_slice(), self.ledger);
        }
        ControlFlow::Continue(())
    }

    fn of_claim(&self, step: Step) -> impl Iterator<Item = &Grant> {
        self.grants.iter().filter(move |grant| grant.step.claim == step.claim)
    }

    /// Not even admin access gives one claim the same device twice.
    fn repeats(&self, step: Step, device: DeviceId) -> bool {
        self.demand.inventory.entry(device).shares.is_none()
            && self.of_claim(step).any(|grant| grant.holding.device == device)
    }

    fn meets_constraints(&self, step: Step, way: &Way, device: DeviceId) -> bool {
        self.demand.claims[step.claim].constraints.iter().all(|constraint| {
            let covers = |way: &Way| {
                constraint.requests.is_empty() || constraint.requests.iter().any(|name| way.names.contains(name))
            };
            let must_match = !constraint.match_attribute.is_empty();
            let value = |device| {
                let (slice, device) = self.demand.inventory.get(device);
                slice.attribute(
                    device,
                    if must_match { &constraint.match_attribute } else { &constraint.distinct_attribute },
                )
            };
            let mut others = self.of_claim(step).filter(|grant| covers(self.demand.way(grant.step, grant.rank)));
            !covers(way)
                || value(device)
                    .is_some_and(|own| others.all(|grant| (value(grant.holding.device) == Some(own)) == must_match))
        })
    }
}
