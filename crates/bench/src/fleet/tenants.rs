//! What admins have set up: namespaces with policies, quotas and queues, a catalog, rules, and pools that can grow.

use berth_k8s::Kind;
use berth_workloads::policy;
use serde_json::{Value, json};

use super::{
    NAMESPACES, namespace, object,
    pools::{GPU, POOL, POOLS, Pool, ZONE, ZONES},
};

pub const CATALOG: &str = "catalog";
pub const TEMPLATES: usize = 50;
pub const RULES: usize = 200;
const DEPARTMENTS: usize = 40;
const TIERS: [&str; 3] = ["gold", "silver", "bronze"];
const QUEUES: usize = 50;
/// Each with how many nodes it may add, for every 1,000 of the fleet. The others cannot grow.
const GROWING: [(&str, usize); 3] = [("spot", 20), ("a100", 0), ("t4", 0)];

pub fn all(tenants: usize, nodes: impl Fn(&Pool) -> usize, size: usize) -> impl Iterator<Item = (Kind, Value)> {
    let pools = POOLS.iter().filter_map(|pool| {
        let (_, more) = GROWING.iter().find(|(name, _)| *name == pool.name)?;
        Some(declared(pool, nodes(pool) + more * size / 1000))
    });
    ((0..tenants).map(tenant))
        .chain([object(Kind::Namespace, "", CATALOG, json!({}))])
        .chain((0..tenants).map(quota))
        .chain((0..TEMPLATES).map(template))
        .chain((0..RULES).map(rule))
        .chain(POOLS.iter().map(flavor))
        .chain((0..QUEUES).map(cluster_queue))
        .chain((0..NAMESPACES).map(local_queue))
        .chain(pools.collect::<Vec<_>>())
}

/// One in ten has a policy.
fn tenant(number: usize) -> (Kind, Value) {
    let (name, department) = (namespace(number), format!("d-{}", number % DEPARTMENTS));
    let (kind, mut tenant) = object(Kind::Namespace, "", &name, json!({}));
    tenant["metadata"]["labels"] =
        json!({"kubernetes.io/metadata.name": name, "department": department, "tier": TIERS[number % TIERS.len()]});
    (tenant["metadata"]["uid"], tenant["metadata"]["creationTimestamp"]) = (json!(name), json!(super::EPOCH));
    if number % 10 == 7 {
        let selector = json!({ZONE: ZONES[number / 10 % ZONES.len()]});
        tenant["metadata"]["annotations"] = json!({policy::NODE_SELECTOR: selector.to_string()});
    }
    (kind, tenant)
}

fn quota(number: usize) -> (Kind, Value) {
    let hard = json!({"requests.cpu": "100000", "requests.memory": "400Ti", "pods": "100000"});
    let used = json!({"requests.cpu": number.to_string(), "requests.memory": "1Ti", "pods": "500"});
    let fields = json!({"spec": {"hard": hard}, "status": {"hard": hard, "used": used}});
    object(Kind::ResourceQuota, &namespace(number), "compute", fields)
}

/// Those with GPUs are not offered to the lowest tier.
fn template(number: usize) -> (Kind, Value) {
    let (pool, step, mut spec) = (&POOLS[number % POOLS.len()], 1 + number / POOLS.len(), json!({}));
    pool.attract(&mut spec);
    let data = json!({
        "cpu": step.to_string(),
        "memory": (2 * step).to_string(),
        "gpu": pool.size.gpus.min(1 + step as u32 / 3).to_string(),
        "node_selector": spec["nodeSelector"].to_string(),
        "tolerations": spec["tolerations"].to_string(),
        "berth.offered-to": if pool.size.gpus > 0 { "tier!=bronze" } else { "" },
    });
    let (kind, mut template) =
        object(Kind::ConfigMap, CATALOG, &format!("{}-{step}", pool.name), json!({"data": data}));
    template["metadata"]["labels"] = json!({Kind::TEMPLATE_LABEL.0: Kind::TEMPLATE_LABEL.1});
    (kind, template)
}

/// One for each department and each tier, five that reserve a taint, and the rest for one namespace each.
fn rule(number: usize) -> (Kind, Value) {
    let (selector, mut spec) = match number.checked_sub(DEPARTMENTS) {
        None => {
            let labels = json!({"example.com/cost-center": number.to_string()});
            (json!({"department": format!("d-{number}")}), json!({"updates": {"labels": labels}}))
        }
        Some(tier @ 0..3) => (json!({"tier": TIERS[tier]}), json!({"updates": {"labels": {"tier": TIERS[tier]}}})),
        Some(owner @ 3..8) => {
            let taint = if owner < 5 { "system".to_owned() } else { format!("example.com/dedicated-{owner}") };
            let updates = json!({"tolerations": [{"key": taint, "operator": "Exists"}]});
            (
                json!({"department": format!("d-{owner}")}),
                json!({"updates": updates, "reservedTaints": [{"key": taint}]}),
            )
        }
        Some(team) => {
            let updates = json!({"nodeSelector": {"kubernetes.io/arch": "amd64"}});
            (json!({"kubernetes.io/metadata.name": namespace(team * 11)}), json!({"updates": updates}))
        }
    };
    spec["namespaceSelector"] = json!({"matchLabels": selector});
    object(Kind::PlacementRule, "", &format!("rule-{number}"), json!({"spec": spec}))
}

fn flavor(pool: &Pool) -> (Kind, Value) {
    object(Kind::ResourceFlavor, "", pool.name, json!({"spec": {"nodeLabels": {POOL: pool.name}}}))
}

fn cluster_queue(number: usize) -> (Kind, Value) {
    let flavors = POOLS.iter().filter(|pool| pool.size.gpus > 0).map(|pool| {
        let quotas = [("cpu", "400"), ("memory", "4Ti"), (GPU, "24")];
        json!({"name": pool.name, "resources": quotas.map(|(name, quota)| json!({"name": name, "nominalQuota": quota}))})
    });
    let group = json!({"coveredResources": ["cpu", "memory", GPU], "flavors": flavors.collect::<Value>()});
    let spec =
        json!({"cohortName": format!("cohort-{}", number % 5), "namespaceSelector": {}, "resourceGroups": [group]});
    object(Kind::ClusterQueue, "", &format!("queue-{number}"), json!({"spec": spec}))
}

fn local_queue(team: usize) -> (Kind, Value) {
    let spec = json!({"clusterQueue": format!("queue-{}", team % QUEUES)});
    object(Kind::LocalQueue, &namespace(team), "gpus", json!({"spec": spec}))
}

fn declared(pool: &Pool, most: usize) -> (Kind, Value) {
    let taints: Value = pool.taint.iter().map(|key| json!({"key": key, "effect": "NoSchedule"})).collect();
    let (labels, size) = (json!({POOL: pool.name}), pool.size.json());
    let spec = json!({"labels": labels, "taints": taints, "allocatable": size, "maxNodes": most, "zones": ZONES});
    object(Kind::DeclaredPool, "", pool.name, json!({"spec": spec}))
}
