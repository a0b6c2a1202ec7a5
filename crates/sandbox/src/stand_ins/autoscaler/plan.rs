//! Which nodes to add for the pods that wait, and what to tell those pods.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::{Value, json};

use super::host::{Host, is_daemon};
use crate::{
    objects::{ZONE, simulated_node},
    stand_ins::json::{entries, items, name, text},
};

/// The annotation, set to its pool's name, on each node that the autoscaler added. It removes no other.
const ADDED_TO: &str = "berth.dev/simulated-autoscaler-pool";

#[derive(Default)]
pub struct Plan<'a> {
    pub add: Vec<Value>,
    /// The names of the added nodes that no pod needs.
    pub idle: BTreeSet<String>,
    pub notices: Vec<Notice<'a>>,
    /// Whether time, or a change to any node or pod, can bring more work.
    pub is_busy: bool,
}

/// An event, with the Cluster Autoscaler's reason and form.
pub struct Notice<'a> {
    pub pod: &'a Value,
    pub reason: &'static str,
    pub message: String,
}

struct Pool<'a> {
    name: &'a str,
    spec: &'a Value,
    before: usize,
    added: usize,
    max: usize,
}

impl<'a> Plan<'a> {
    pub fn new(pools: &[Value], nodes: &[Value], pods: &'a [Value], kubelet_version: &str) -> Self {
        let mut pools: Vec<_> = pools.iter().map(|pool| Pool::new(pool, nodes)).collect();
        let mut names: BTreeSet<_> = nodes.iter().map(|node| name(node).to_owned()).collect();
        let own = nodes.iter().filter(|node| !pool_of(node).is_empty());
        let mut hosts: Vec<_> = own.map(|node| occupied(node, pods)).collect();
        let (existing, mut triggers, mut notices) = (hosts.len(), Vec::new(), Vec::new());

        for pod in pods.iter().filter(|pod| is_unschedulable(pod) && !is_daemon(pod)) {
            if !hosts.iter().any(|host| host.refusal(pod).is_none()) {
                match grow(&mut pools, pod, &names, kubelet_version) {
                    Ok(host) => {
                        names.insert(name(&host.node).to_owned());
                        hosts.push(host);
                    }
                    Err(reasons) => {
                        let message = format!("pod didn't trigger scale-up: {reasons}");
                        notices.push(Notice { pod, reason: "NotTriggerScaleUp", message });
                    }
                }
            }
            if let Some((at, host)) = hosts.iter_mut().enumerate().find(|(_, host)| host.refusal(pod).is_none()) {
                host.take(pod);
                triggers.extend((at >= existing).then(|| (pod, pool_of(&host.node).to_owned())));
            }
        }
        notices.extend(triggers.into_iter().filter_map(|(pod, grown)| {
            let Pool { name, before, added, max, .. } = pools.iter().find(|pool| pool.name == grown)?;
            let message = format!("pod triggered scale-up: [{{{name} {before}->{} (max: {max})}}]", before + added);
            Some(Notice { pod, reason: "TriggeredScaleUp", message })
        }));
        Self {
            is_busy: !hosts.is_empty(),
            add: hosts.split_off(existing).into_iter().map(|host| host.node).collect(),
            idle: hosts.iter().filter(|host| !host.is_needed).map(|host| name(&host.node).to_owned()).collect(),
            notices,
        }
    }
}

/// A new node of the first pool that can take the pod, or a tally of the pools' reasons.
fn grow(pools: &mut [Pool], pod: &Value, names: &BTreeSet<String>, kubelet_version: &str) -> Result<Host, String> {
    let mut reasons = BTreeMap::<String, usize>::new();
    for pool in pools {
        let mut reason = "max node group size reached".to_owned();
        if pool.before + pool.added < pool.max {
            for host in pool.next_nodes(names, kubelet_version).into_iter().map(Host::new) {
                let Some(refusal) = host.refusal(pod) else {
                    pool.added += 1;
                    return Ok(host);
                };
                reason = refusal;
            }
        }
        *reasons.entry(reason).or_default() += 1;
    }
    Err(reasons.iter().map(|(reason, pools)| format!("{pools} {reason}")).collect::<Vec<_>>().join(", "))
}

impl<'a> Pool<'a> {
    fn new(pool: &'a Value, nodes: &[Value]) -> Self {
        let spec = &pool["spec"];
        let is_member = |node: &&Value| {
            pool_of(node) == name(pool)
                || entries(&spec["labels"]).all(|(key, value)| key == ZONE || node["metadata"]["labels"][key] == *value)
        };
        let max = spec["maxNodes"].as_u64().and_then(|max| max.try_into().ok()).unwrap_or_default();
        Self { name: name(pool), spec, before: nodes.iter().filter(is_member).count(), added: 0, max }
    }

    /// Its next node, in each zone where that could be. The zones take turns to come first.
    fn next_nodes(&self, taken: &BTreeSet<String>, kubelet_version: &str) -> Vec<Value> {
        let mut names = (1..=taken.len() + 1).map(|number| format!("{}-{number}", self.name));
        let name = names.find(|name| !taken.contains(name)).unwrap_or_default();
        let mut zones: Vec<_> = items(&self.spec["zones"]).map(Some).collect();
        if zones.is_empty() {
            zones.push(None);
        }
        let turn = (self.before + self.added) % zones.len();
        zones.rotate_left(turn);
        let in_zone = |zone: Option<&Value>| {
            let mut node = simulated_node(&name, self.spec, zone.map(text), kubelet_version);
            node["metadata"]["annotations"] = json!({ADDED_TO: self.name});
            node
        };
        zones.into_iter().map(in_zone).collect()
    }
}

fn pool_of(node: &Value) -> &str {
    text(&node["metadata"]["annotations"][ADDED_TO])
}

fn occupied(node: &Value, pods: &[Value]) -> Host {
    let mut host = Host::new(node.clone());
    let is_finished = |pod: &Value| matches!(text(&pod["status"]["phase"]), "Succeeded" | "Failed");
    pods.iter().filter(|pod| pod["spec"]["nodeName"] == name(node) && !is_finished(pod)).for_each(|pod| host.take(pod));
    host
}

fn is_unschedulable(pod: &Value) -> bool {
    pod["spec"]["nodeName"].is_null()
        && pod["status"]["nominatedNodeName"].is_null()
        && items(&pod["status"]["conditions"])
            .any(|one| one["type"] == "PodScheduled" && one["reason"] == "Unschedulable")
}
