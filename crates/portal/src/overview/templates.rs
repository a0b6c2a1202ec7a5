//! The templates that are of no use, and those that lead to each pool.

use berth_k8s::{ConfigMap, Pod, PodSpec};
use berth_model::{
    forecast::Verdict,
    overview::{Concern, PoolCapacity},
    resources,
};
use berth_placement::{
    forecast::{self, SetOutlook},
    pod_set::PodSet,
    pools,
    snapshot::{NodeSet, Snapshot},
};
use berth_workloads::{
    render,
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

/// Each template is tried where it is kept, those of `first` first. One that a policy rules out is meant to be.
pub(super) fn troubles(snapshot: &Snapshot, first: &str, visible: &NamespaceSet, most: usize) -> Troubles {
    let others = snapshot.every::<ConfigMap>().filter(|one| one.metadata.namespace != first);
    let stored = snapshot.within::<ConfigMap>(first).chain(others).filter(|one| visible.has(&one.metadata.namespace));
    let mut troubles = Troubles::default();
    // Namespaces mostly have the same templates, so an answer is kept for the next pod like it.
    let mut answers: Vec<(PodSpec, Option<String>)> = Vec::new();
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
                let known = answers.iter().find(|(spec, _)| *spec == pod.spec).map(|(_, reason)| reason.clone());
                let reason = known.unwrap_or_else(|| {
                    let unfit = one_pod(&pod, snapshot).filter(|set| set.verdict == Verdict::Unschedulable);
                    let reason = unfit.and_then(|set| set.reason);
                    answers.push((pod.spec, reason.clone()));
                    reason
                });
                troubles.unfit.extend(reason.map(concern));
            }
        }
    }
    troubles
}

/// Of the templates that land only on a pool, it gets the one that uses its GPUs, starts soonest and is smallest.
pub(super) fn for_pools(snapshot: &Snapshot, namespace: &str, most: usize) -> Vec<PoolCapacity> {
    let tried = catalog::usable(namespace, snapshot).take(most).filter_map(|template| {
        let pod = render::probe(&template, namespace, snapshot).ok()?;
        let set = one_pod(&pod, snapshot).filter(|set| set.verdict <= Verdict::Waits)?;
        let lacks_gpu = !template.resources.keys().any(|resource| resources::is_gpu(resource));
        let rank = (lacks_gpu, set.verdict, template.resources.get(resources::CPU).copied());
        Some((rank, template.name, set.possible(), pod))
    });
    let tried = tried.sorted_by_key(|(rank, ..)| *rank).collect_vec();
    let pools = pools::capacities(snapshot).into_iter().map(|(pool, members)| {
        let lands_here = |(_, _, nodes, pod): &&(_, _, NodeSet, Pod)| {
            if nodes.is_empty() {
                pool.growth.is_some()
                    && pool.selector.iter().all(|(key, value)| pod.spec.node_selector.get(key) == Some(value))
            } else {
                (nodes - &members).is_empty()
            }
        };
        PoolCapacity { template: tried.iter().find(lands_here).map(|(_, name, ..)| name.clone()), ..pool }
    });
    pools.collect()
}

fn one_pod(pod: &Pod, snapshot: &Snapshot) -> Option<SetOutlook> {
    forecast::forecast(snapshot, &[PodSet::new("", 1, pod.clone())]).sets.pop()
}
