//! Hardware that none of some pods can use: nodes that they do not reach, and GPUs that they cannot get at.

use std::{cmp::Reverse, collections::BTreeMap};

use berth_k8s::Pod;
use berth_model::{
    fleet::{Gaps, Stranded, Unreached},
    node_map::Measure,
    resources,
};
use itertools::Itertools;

use super::{Judgement, Workload, map::Grouping};
use crate::{
    pod_set::PodSet,
    snapshot::{Footprint, NodeId, NodeSet, Snapshot, from_amount},
};

/// How many of a node's free GPUs pods of one kind could take.
#[derive(Clone, Copy)]
struct Uptake {
    /// If CPU and memory were no limit.
    wanted: i64,
    usable: i64,
    /// The one of those that runs out first.
    limit: Measure,
}

/// Nodes that are cordoned or not ready are left out, since they are out of everyone's reach for a while.
pub fn gaps(snapshot: &Snapshot, pods: impl Iterator<Item = Pod>) -> Gaps {
    let nodes = &*snapshot.nodes;
    let ailing = nodes.taints.iter().filter(|(taint, _)| taint.is_passing() && taint.effect.refuses_pods());
    let mut unreached = nodes.all().without(ailing.map(|(_, nodes)| nodes).chain([&nodes.cordoned, &nodes.down]));
    let mut uptakes: BTreeMap<NodeId, Uptake> = BTreeMap::new();
    for pod in pods {
        let has_gpus = pod.requests().keys().any(|name| resources::is_accelerator(name));
        if !has_gpus && nodes.selected_among(&unreached, &pod.spec.node_selector).is_empty() {
            continue;
        }
        let set = PodSet::new("", 1, pod);
        let workload = Workload::of_one_pod(&set, snapshot);
        let case = workload.case(0);
        let (reached, footprint) = (Judgement::of(&case, 1, false).0.possible, &case.incoming().footprint);
        unreached -= &reached;
        let Some((gpu, _)) = footprint.requests.iter().find(|(name, _)| resources::is_accelerator(name)) else {
            continue;
        };
        for node in reached.iter() {
            let own = uptake(snapshot, footprint, gpu, node);
            let best = uptakes.entry(node).or_insert(own);
            *best =
                Uptake { wanted: best.wanted.max(own.wanted), ..if own.usable > best.usable { own } else { *best } };
        }
    }
    let stranded = uptakes.into_iter().filter(|(_, best)| best.wanted > best.usable);
    let stranded = stranded.map(|(node, best)| stranding(snapshot, node, best)).collect_vec();
    Gaps {
        unreached_nodes: unreached.len(),
        unreached: by_pool(snapshot, &unreached).collect(),
        stranded_gpus: stranded.iter().map(|one| one.gpus).fold(0, i64::saturating_add),
        stranded: stranded.into_iter().sorted_by(|a, b| (b.gpus, &a.node).cmp(&(a.gpus, &b.node))).collect(),
    }
}

fn uptake(snapshot: &Snapshot, pod: &Footprint, gpu: &str, node: NodeId) -> Uptake {
    let room = |resource| free(snapshot, resource, node).checked_div(pod.request(resource)).unwrap_or(i64::MAX);
    let (cpu, memory) = (room(resources::CPU), room(resources::MEMORY));
    let (pods, limit) = if cpu <= memory { (cpu, Measure::Cpu) } else { (memory, Measure::Memory) };
    Uptake { wanted: room(gpu) * pod.request(gpu), usable: room(gpu).min(pods) * pod.request(gpu), limit }
}

fn stranding(snapshot: &Snapshot, node: NodeId, Uptake { wanted, usable, limit }: Uptake) -> Stranded {
    let resource = limit.resource();
    Stranded {
        node: snapshot.nodes.name(node).to_string(),
        gpus: wanted - usable,
        lacks: limit,
        free: resources::describe(resource, from_amount(resource, free(snapshot, resource, node))),
    }
}

fn free(snapshot: &Snapshot, resource: &str, node: NodeId) -> i64 {
    snapshot.load.free(&snapshot.nodes, resource, node).max(0)
}

fn by_pool(Snapshot { nodes, .. }: &Snapshot, unreached: &NodeSet) -> impl Iterator<Item = Unreached> {
    let groups = Grouping::Pool.split(nodes, unreached).into_iter();
    groups.sorted_by_key(|group| Reverse(group.members.len())).map(|group| Unreached {
        pool: group.name().to_owned(),
        is_labelled: group.selector(nodes).is_some(),
        nodes: group.members.iter().map(|node| nodes.name(*node).to_string()).collect(),
    })
}
