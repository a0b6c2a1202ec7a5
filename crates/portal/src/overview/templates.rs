//! The templates that are of no use, and those that lead to each pool.

use berth_k8s::{ConfigMap, Meta, Pod};
use berth_model::{
    accelerator::{AcceleratorOffer, AcceleratorSupply},
    forecast::Verdict,
    overview::{Concern, PoolCapacity},
    resources,
};
use berth_placement::{
    forecast::{self, Outlook},
    hardware::Stock,
    pod_set::PodSet,
    pools,
    snapshot::{NodeSet, Snapshot},
};
use berth_workloads::{
    render::{self, Rendered},
    template::{self, catalog},
};
use itertools::Itertools;

use crate::trusted::NamespaceSet;

/// Making a template's pod takes about this many times less than a forecast in a large cluster.
const PROBES_PER_FORECAST: usize = 5;

#[derive(Default)]
pub(super) struct Troubles {
    pub broken: Vec<Concern>,
    pub unfit: Vec<Concern>,
    pub untried: usize,
}

/// What one pod of a template could have.
struct Tried {
    name: String,
    nodes: NodeSet,
    pod: Pod,
    gets: Vec<AcceleratorSupply>,
}

/// Each template is tried where it is kept, those of `first` first. One that a policy rules out is meant to be.
pub(super) fn troubles(snapshot: &Snapshot, first: &str, visible: &NamespaceSet, most: usize) -> Troubles {
    let others = snapshot.every::<ConfigMap>().filter(|one| one.metadata.namespace != first);
    let stored = snapshot.within::<ConfigMap>(first).chain(others).filter(|one| visible.has(&one.metadata.namespace));
    let mut troubles = Troubles::default();
    // Namespaces mostly have the same templates, so an answer is kept for the next pod like it.
    let mut answers: Vec<(Pod, Option<String>)> = Vec::new();
    for (turn, config_map) in stored.enumerate() {
        let (namespace, name) = (&config_map.metadata.namespace, &config_map.metadata.name);
        let concern = |reason| Concern { namespace: namespace.clone(), name: name.clone(), reason };
        match template::read(config_map) {
            Err(broken) => {
                troubles.broken.push(concern(format!("Its key {} cannot be read: {}", broken.key, broken.cause)))
            }
            Ok(template) if template.disabled => {}
            Ok(_) if turn >= most * PROBES_PER_FORECAST || answers.len() >= most => troubles.untried += 1,
            Ok(template) => {
                let Ok(pod) = render::probe(&template, namespace, snapshot) else { continue };
                let mut key = pod.clone();
                if !forecast::depends_on_namespace(snapshot, &pod) {
                    key.metadata = Meta::default();
                }
                let known = answers.iter().find(|(other, _)| *other == key).map(|(_, reason)| reason.clone());
                let reason = known.unwrap_or_else(|| {
                    let (_, mut outlook) = one_pod(pod, snapshot);
                    let by_queue = outlook.errors.pop().map(|error| error.message);
                    let by_nodes = outlook.sets.pop().and_then(|set| set.reason);
                    let reason = by_queue.or(by_nodes).filter(|_| outlook.verdict == Verdict::Unschedulable);
                    answers.push((key, reason.clone()));
                    reason
                });
                troubles.unfit.extend(reason.map(concern));
            }
        }
    }
    troubles
}

/// What is free by accelerator and by pool. Of the templates that lead to just one, each gets the one that uses its GPUs,
/// starts soonest and is smallest.
pub(super) fn capacity(
    snapshot: &Snapshot,
    namespace: &str,
    most: usize,
) -> (Vec<AcceleratorOffer>, Vec<PoolCapacity>) {
    let stock = Stock::of(snapshot);
    let tried = catalog::usable(namespace, snapshot).take(most).filter_map(|template| {
        let (mut pods, mut outlook) = one_pod(render::probe(&template, namespace, snapshot).ok()?, snapshot);
        let (pod, set) = (pods.pop()?.pod, outlook.sets.pop().filter(|_| outlook.verdict <= Verdict::Waits)?);
        let nodes = set.possible();
        let gets = forecast::accelerators_for(&pod, &nodes, &stock, snapshot);
        let rank = (gets.is_empty(), outlook.verdict, template.resources.get(resources::CPU).copied());
        Some((rank, Tried { name: template.name, nodes, pod, gets }))
    });
    let tried = tried.sorted_by_key(|(rank, _)| *rank).map(|(_, tried)| tried).collect_vec();
    let accelerators = pools::accelerators(snapshot).into_iter().map(|offer| {
        let is_it =
            |own: &AcceleratorSupply| (&own.model, &own.resource) == (&offer.supply.model, &offer.supply.resource);
        let giving = tried.iter().find(|tried| matches!(&tried.gets[..], [only] if is_it(only)));
        AcceleratorOffer { template: giving.map(|tried| tried.name.clone()), ..offer }
    });
    let pools = pools::capacities(snapshot).into_iter().map(|(pool, members)| {
        let lands_here = |Tried { nodes, pod, gets, .. }: &&Tried| {
            if nodes.is_empty() {
                let selects = pool.selector.iter().all(|(key, value)| pod.spec.node_selector.get(key) == Some(value));
                pool.growth.is_some() && (selects || (!gets.is_empty() && *gets == pool.accelerators))
            } else {
                (nodes - &members).is_empty()
            }
        };
        PoolCapacity { template: tried.iter().find(lands_here).map(|tried| tried.name.clone()), ..pool }
    });
    (accelerators.collect(), pools.collect())
}

/// Also gives the pod as its queue would start it.
fn one_pod(pod: Pod, snapshot: &Snapshot) -> (Vec<PodSet>, Outlook) {
    let rendered = Rendered::of_template(PodSet::new("its pod", 1, pod), snapshot);
    let outlook = rendered.outlook(snapshot);
    (rendered.pod_sets, outlook)
}
