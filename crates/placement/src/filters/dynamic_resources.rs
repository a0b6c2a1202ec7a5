//! A node must have devices for each of the pod's claims.

use berth_model::forecast::{Cause, Lack};
use itertools::Itertools;

use super::{Barrier, Case, Check, reached_by};
use crate::{
    devices::{Allotment, Demand, Refusal, Source, Wanted},
    gates::{Devices, Gate},
    snapshot::{NodeId, NodeSet},
};

/// `reached` has the nodes that pass the filters before this one.
pub(super) fn barriers(case: &Case, reached: impl FnOnce() -> NodeSet) -> Vec<Barrier> {
    let case = &Case { workload: std::slice::from_ref(case.incoming()), set: 0, ..*case };
    let everywhere = |cause| vec![case.barrier(cause, &NodeSet::default())];
    let demand = match Demand::of(case) {
        Ok(Some(demand)) => demand,
        Ok(None) => return Vec::new(),
        Err(cause) => return everywhere(cause),
    };
    let short = case.among.iter().filter_map(|node| Some((demand.lasting_shortfall(0, node)?, node)));
    let barriers = Barrier::of_refusals(&demand, short.collect()).into_iter().chain(confinements(case)).collect();
    // A selector that fails on one node ends the pod's turn for all.
    demand
        .has_failing_selector()
        .then(|| failure(Allotment::new(demand, case), &reached()))
        .flatten()
        .map_or(barriers, everywhere)
}

pub(super) fn checks<'a>(case: &Case<'a>) -> Vec<(Cause, Check<'a>)> {
    let Ok(Some(demand)) = Demand::of(case) else { return Vec::new() };
    let gate = Devices::new(Allotment::new(demand, case), case.nodes().positions(), case.set);
    let request = Wanted::by(case.incoming(), case.snapshot).flatten().map(|wanted| wanted.name).join(" and ");
    vec![(Cause::Devices { request, lack: Lack::Use }, Check::new(Gate::Devices(gate.into()), |_, _| 0))]
}

fn confinements(case: &Case) -> impl Iterator<Item = Barrier> {
    Wanted::by(case.incoming(), case.snapshot).flatten().filter_map(|wanted| {
        if let Source::Claim(claim) = wanted.source
            && let Some(allocation) = &claim.status.allocation
        {
            let nodes = reached_by(case, allocation.node_selector.as_ref()?);
            return Some(case.barrier(Cause::DevicesElsewhere { claim: claim.metadata.name.clone() }, &nodes));
        }
        (!case.pod().spec.node_name.is_empty()).then(|| {
            let by_plugin = case.nodes().offering(case.among, wanted.name);
            case.barrier(Cause::Unallocated { claim: wanted.name.to_owned() }, &by_plugin)
        })
    })
}

fn failure(mut allotment: Allotment, nodes: &NodeSet) -> Option<Cause> {
    let mut refusals = nodes.iter().filter_map(|node| allotment.preference(0, node).err());
    let failure = refusals.find(|refusal| matches!(refusal, Refusal::Fails { .. }))?;
    Some(allotment.demand.explain(failure))
}

impl Barrier {
    pub fn of_refusals(demand: &Demand, mut refusals: Vec<(Refusal, NodeId)>) -> Vec<Self> {
        refusals.sort_unstable();
        let alike = refusals.chunk_by(|a, b| a.0 == b.0);
        alike
            .map(|run| Self { cause: demand.explain(run[0].0), nodes: run.iter().map(|(_, node)| *node).collect() })
            .collect()
    }
}
