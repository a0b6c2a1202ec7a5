//! What a workload would cost.

use berth_model::{
    forecast::Verdict,
    price::{Cost, tidy},
    usage::Amounts,
};
use itertools::Itertools;

use super::{Outlook, SetOutlook, accelerators_for, greatest, stages::admit_pod};
use crate::{
    hardware::{self, Stock},
    pod_set::PodSet,
    prices::{self, Machine, Tariff},
    snapshot::{NodeSet, Snapshot},
};

/// For an hour of one set.
#[derive(Clone, Copy)]
struct Hourly {
    expected: f64,
    /// With as many pods as it may have. `None` if it could get a node that has no price.
    dearest: Option<f64>,
}

/// `None` where a price is missing, and for what would never run. `limit` is the workload's own, in seconds.
pub fn cost(sets: &[PodSet], outlook: &Outlook, limit: Option<i64>, snapshot: &Snapshot) -> Option<Cost> {
    let tariff = Tariff::of(snapshot).filter(|_| outlook.verdict <= Verdict::Waits)?;
    let running = sets.iter().zip(&outlook.sets).filter(|(set, own)| !set.is_cleanup && own.count > 0);
    let priced = running.map(|(set, own)| Some((set, hourly(set, own, outlook, &tariff, snapshot)?)));
    let priced: Vec<_> = priced.collect::<Option<_>>()?;
    let in_dearest_step = |of: fn(Hourly) -> Option<f64>| {
        let in_step = |step| priced.iter().filter(move |(set, _)| set.steps.contains(step)).map(|(_, own)| of(*own));
        let mut steps = priced.iter().map(|(set, _)| in_step(set.steps.first).sum::<Option<f64>>());
        steps.try_fold(0.0, |most: f64, step| Some(most.max(step?)))
    };
    let at_most = limit.and_then(|seconds| Some(in_dearest_step(|own| own.dearest)? * seconds as f64 / 3600.0));
    Some(Cost {
        per_hour: tidy(in_dearest_step(|own| Some(own.expected))?),
        at_most: at_most.map(tidy),
        currency: tariff.currency.to_owned(),
    })
}

fn hourly(set: &PodSet, own: &SetOutlook, outlook: &Outlook, tariff: &Tariff, snapshot: &Snapshot) -> Option<Hourly> {
    let (incoming, _) = admit_pod(set, snapshot);
    let (pod, namespace) = (&incoming.footprint, &set.pod.metadata.namespace);
    let claimed = prices::claimed_gpus(pod, namespace, snapshot);
    let amounts = Amounts { gpus: pod.gpus as f64 + claimed, ..prices::amounts(pod) };
    let stock = (claimed > 0.0).then(|| Stock::of(snapshot));
    // One price for each sort of node among them.
    let on = |nodes: &NodeSet| {
        let machines = nodes.iter().map(|node| Machine::of(node, pod, &snapshot.nodes)).dedup().unique();
        let Some(stock) = &stock else { return machines.map(|it| tariff.hourly(it, amounts)).collect_vec() };
        let supplies = accelerators_for(&incoming.pod, nodes, stock, snapshot);
        let machines =
            machines.flat_map(|it| supplies.iter().map(move |one| Machine { model: Some(&one.accelerator), ..it }));
        machines.map(|it| tariff.hourly(it, amounts)).collect()
    };
    let grows = |pool: &str| own.pools.iter().any(|one| one.pool == pool && one.added_pods() > 0);
    let on_new = outlook.scale_up.iter().filter(|one| grows(&one.pool)).map(|one| {
        let offerings = hardware::offerings(&one.labels, one.allocatable.as_ref().unwrap_or(&set.pod.requests()));
        let model = offerings.iter().find(|it| pod.request(&it.resource) > 0).map(|it| &it.accelerator);
        tariff.hourly(Machine { model, pool: &one.pool, is_spot: berth_k8s::is_spot(&one.labels) }, amounts)
    });
    let on_new = on_new.collect_vec();
    let anywhere = greatest([on(&own.possible()), on_new.clone()].concat());

    let landed =
        own.landing.iter().map(|&(node, pods)| Some(greatest(on(&[node].into_iter().collect()))? * f64::from(pods)));
    let rest = match own.count.saturating_sub(own.landing.iter().map(|(_, pods)| pods).sum()) {
        0 => 0.0,
        pods if own.verdict == Verdict::Scales => greatest(on_new)? * f64::from(pods),
        pods => anywhere? * f64::from(pods),
    };
    let most = f64::from(set.most.unwrap_or_default().max(own.count));
    Some(Hourly { expected: landed.sum::<Option<f64>>()? + rest, dearest: anywhere.map(|each| each * most) })
}
