//! What each pod of a run holds or waits for, and what that costs.

use std::{collections::HashMap, rc::Rc};

use berth_k8s::devices::ResourceClaim;
use berth_model::{accelerator::Accelerator, usage::Amounts};
use itertools::Itertools;
use jiff::Timestamp;

use super::Run;
use crate::{
    hardware,
    prices::{self, Machine, Tariff},
    snapshot::{Likeness, NodeId, PodInfo, Snapshot},
};

/// For pods that wait, and would take one of several models.
const ANY_MODEL: &str = "Any GPU";

pub struct Meter<'a> {
    snapshot: &'a Snapshot,
    tariff: Option<Tariff<'a>>,
    /// Most pods are like many others.
    known: foldhash::HashMap<(Likeness, Option<Machine<'a>>), Size>,
    /// The devices that the pods of one namespace have through claims, by pod.
    claimed: (&'a str, HashMap<&'a str, Vec<Accelerator>>),
}

/// One pod, or those of one set that are queued.
pub struct Share<'a> {
    /// `None` while it waits.
    pub holder: Option<&'a str>,
    pub since: Option<Timestamp>,
    /// Empty for a pod without a GPU.
    pub model: Rc<str>,
    pub amounts: Amounts,
    /// For an hour. `None` while it waits, and where a price is missing.
    pub cost: Option<f64>,
}

type Size = (Rc<str>, Amounts, Option<f64>);

impl<'a> Meter<'a> {
    pub fn new(snapshot: &'a Snapshot) -> Self {
        Self { snapshot, tariff: Tariff::of(snapshot), known: Default::default(), claimed: Default::default() }
    }

    /// `None` without prices.
    pub fn currency(&self) -> Option<&'a str> {
        self.tariff.as_ref().map(|tariff| tariff.currency)
    }

    pub fn shares(&mut self, run: &Run<'a>) -> Vec<Share<'a>> {
        if self.claimed.0 != run.namespace {
            self.claimed = (run.namespace, claimed(run.namespace, self.snapshot));
        }
        // Where Kueue queues pod by pod or group by group, the pods exist and are counted with their controller.
        let is_whole = run.kind != super::POD && run.workload.is_some_and(|it| it.job().0 == run.kind);
        let is_without_pods = run.pods.is_empty() && is_whole;
        let queued = run.queued_sets(self.snapshot).filter(|_| is_without_pods).map(|(pod, count)| (None, pod, count));
        let all = run.pods.iter().map(|pod| (Some(pod.name), pod.info, 1)).chain(queued);
        let shares = all.map(|(name, pod, count)| {
            let (model, amounts, cost) = self.size(name.unwrap_or_default(), pod);
            let holder = name.filter(|_| pod.seat().is_some());
            Share { holder, since: pod.started(), model, amounts: amounts * f64::from(count), cost }
        });
        shares.collect()
    }

    fn size(&mut self, name: &str, pod: &PodInfo) -> Size {
        let Self { snapshot, tariff, known, claimed: (namespace, claimed) } = self;
        let on = |node: NodeId| Machine::of(node, &pod.footprint, &snapshot.nodes);
        let size = |machine: Machine, amounts: Amounts| {
            let model = machine.model.map(Accelerator::to_string);
            let model = model.unwrap_or_else(|| if amounts.gpus > 0.0 { ANY_MODEL } else { "" }.to_owned());
            (model.into(), amounts, tariff.as_ref().and_then(|tariff| tariff.hourly(machine, amounts)))
        };
        let amounts = || prices::amounts(&pod.footprint);
        match (pod.seat(), claimed.get(name)) {
            (Some(node), Some(devices)) => size(
                Machine { model: devices.first(), ..on(node) },
                Amounts { gpus: devices.len() as f64, ..amounts() },
            ),
            (None, _) if !pod.footprint.device_claims.is_empty() => {
                let gpus = prices::claimed_gpus(&pod.footprint, namespace, snapshot) + amounts().gpus;
                let (model, amounts, _) = size(Machine::default(), Amounts { gpus, ..amounts() });
                (model, amounts, None)
            }
            (Some(node), None) => {
                let machine = on(node);
                known.entry((pod.likeness(), Some(machine))).or_insert_with(|| size(machine, amounts())).clone()
            }
            (None, _) => {
                let wanted = || {
                    let nodes = pod.allowed_nodes(&snapshot.nodes);
                    let model = nodes.iter().filter_map(|node| on(node).model).all_equal_value().ok();
                    let (model, amounts, _) = size(Machine { model, ..Machine::default() }, amounts());
                    (model, amounts, None)
                };
                known.entry((pod.likeness(), None)).or_insert_with(wanted).clone()
            }
        }
    }
}

/// A claim that several pods share counts for the first.
fn claimed<'a>(namespace: &str, snapshot: &'a Snapshot) -> HashMap<&'a str, Vec<Accelerator>> {
    let devices = snapshot.within::<ResourceClaim>(namespace).flat_map(|ResourceClaim { status, .. }| {
        let results = status.allocation.iter().flat_map(|allocation| &allocation.devices.results);
        results.filter(|result| !result.admin_access).filter_map(|result| {
            let (slice, device) = snapshot.inventory().get(snapshot.inventory().find(result)?);
            Some((status.reserved_for.first()?.name.as_str(), hardware::accelerator_of(slice, device)?))
        })
    });
    devices.into_group_map()
}
