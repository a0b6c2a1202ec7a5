//! Forecasts through Kueue's queues, beside the same job without a queue.

use std::time::Duration;

use anyhow::{Context, Result, ensure};
use berth_k8s::Kind;
use berth_model::forecast::Verdict;
use berth_placement::{forecast::Detail, snapshot::Snapshot};
use berth_workloads::{
    kinds,
    render::{self, Treatment},
};
use serde_json::{Value, json};

use crate::timing::{Samples, judge, millis, row, table, time};

const NODES: usize = 5_000;
const QUEUES: usize = 500;
const COHORTS: usize = 20;
/// In 20 blocks of 10 racks.
const NODES_PER_BLOCK: usize = 250;
const NODES_PER_RACK: usize = 25;
/// Each has one pod of 2 GPUs, so every node has 4 of its 8 left.
const WORKLOADS: usize = 10_000;
const SAMPLES: usize = 300;
const GPU: &str = "nvidia.com/gpu";
const LEVELS: [&str; 3] = ["example.com/block", "example.com/rack", "kubernetes.io/hostname"];

pub fn measure() -> Result<()> {
    println!("The fleet is generated. It has {NODES} nodes, {QUEUES} queues and {WORKLOADS} admitted workloads.");
    let objects = setup().into_iter().chain((0..NODES).map(node)).chain((0..QUEUES).flat_map(queue));
    let objects = objects.chain((0..WORKLOADS).flat_map(admitted)).map(|(kind, object)| kind.read(object));
    let snapshot = objects.collect::<Result<Snapshot, _>>()?;
    table("A Job of 512 pods", &["It", "Victims", "p50", "p99", "Target p99"]);
    for (name, gpus, is_queued, expected, target) in [
        ("Has no queue", 1, false, Verdict::Fits, None),
        ("Requires a block", 1, true, Verdict::Fits, Some(10)),
        ("Requires a block, and preempts", 2, true, Verdict::Preempts, Some(20)),
    ] {
        let (mut times, mut victims) = (Vec::new(), 0);
        for turn in 0..SAMPLES {
            let (job, mut outcome) = (job(turn, gpus, is_queued), None);
            let kind = kinds::of(&job, &snapshot).context("Jobs are not known")?;
            times.push(time(|| {
                outcome = render::render(&kind, job, "", Treatment::Layered, &snapshot).ok().map(|rendered| {
                    let outlook = rendered.outlook(&snapshot);
                    let sets =
                        outlook.sets.iter().map(|set| set.report(&snapshot.nodes, Detail::Names, Default::default()));
                    (outlook.verdict, outlook.victims.len(), sets.collect::<Vec<_>>())
                });
            }));
            let (verdict, count, _) = outcome.context("the Job cannot be read")?;
            ensure!(verdict == expected, "the verdict is {verdict}, and not {expected}");
            victims = victims.max(count);
        }
        let (times, target) = (Samples::from_iter(times), target.map(Duration::from_millis));
        let met = target.map_or("baseline".to_owned(), |target| judge(millis(target), times.percentile(99) <= target));
        row(name, &[victims.to_string(), millis(times.percentile(50)), millis(times.percentile(99)), met]);
    }
    Ok(())
}

fn named(name: impl Into<String>, spec: Value) -> Value {
    json!({"metadata": {"name": name.into()}, "spec": spec})
}

fn setup() -> Vec<(Kind, Value)> {
    let cohorts =
        (0..COHORTS).map(|number| (Kind::Cohort, named(format!("cohort-{number}"), json!({"parentName": "all"}))));
    let rest = [
        (Kind::Topology, named("blocks", json!({"levels": LEVELS.map(|label| json!({"nodeLabel": label}))}))),
        (Kind::ResourceFlavor, named("h100", json!({"nodeLabels": {"pool": "h100"}, "topologyName": "blocks"}))),
        (Kind::WorkloadPriorityClass, json!({"metadata": {"name": "high"}, "value": 1000})),
    ];
    cohorts.chain(rest).collect()
}

fn node(number: usize) -> (Kind, Value) {
    let ([block, rack, host], name) = (LEVELS, format!("node-{number:04}"));
    let labels = json!({
        block: format!("b{}", number / NODES_PER_BLOCK), rack: format!("r{}", number / NODES_PER_RACK), host: name,
        "pool": "h100", "kubernetes.io/os": "linux",
    });
    let size = json!({"cpu": "96", "memory": "1Ti", "pods": "110", GPU: "8"});
    (Kind::Node, json!({"metadata": {"name": name, "labels": labels}, "status": {"allocatable": size}}))
}

fn amounts(gpus: usize) -> Value {
    json!({"cpu": (gpus * 8).to_string(), "memory": format!("{}Gi", gpus * 64), GPU: gpus.to_string()})
}

/// One queue in twenty has quota and submits the probes. The others borrow, and so may all be preempted.
fn queue(number: usize) -> [(Kind, Value); 3] {
    let (name, quota) = (format!("team-{number}"), if number < QUEUES / COHORTS { 1_600 } else { 0 });
    let listed = |gpus, field: &str| {
        let all = amounts(gpus);
        let lines = all.as_object().into_iter().flatten().map(|(name, amount)| json!({"name": name, field: amount}));
        json!([{"name": "h100", "resources": lines.collect::<Value>()}])
    };
    let spec = json!({
        "cohortName": format!("cohort-{}", number % COHORTS),
        "namespaceSelector": {},
        "preemption": {"reclaimWithinCohort": "Any", "withinClusterQueue": "LowerPriority"},
        "resourceGroups": [{"coveredResources": ["cpu", "memory", GPU], "flavors": listed(quota, "nominalQuota")}],
    });
    let status = json!({"flavorsReservation": listed(2 * WORKLOADS / QUEUES, "total")});
    [
        (Kind::Namespace, json!({"metadata": {"name": name}})),
        (Kind::ClusterQueue, json!({"metadata": {"name": name}, "spec": spec, "status": status})),
        (Kind::LocalQueue, json!({"metadata": {"name": "main", "namespace": name}, "spec": {"clusterQueue": name}})),
    ]
}

fn template(gpus: usize) -> Value {
    let container = json!({"name": "main", "image": "none", "resources": {"limits": amounts(gpus)}});
    json!({
        "metadata": {"annotations": {"kueue.x-k8s.io/podset-required-topology": LEVELS[0]}},
        "spec": {"restartPolicy": "Never", "containers": [container]},
    })
}

fn admitted(number: usize) -> [(Kind, Value); 2] {
    let (team, name) = (format!("team-{}", number % QUEUES), format!("job-{number}"));
    // Neither queues nor priorities follow the topology.
    let host = format!("node-{:04}", number * 7_919 % NODES);
    let owner = json!({"apiVersion": "batch/v1", "kind": "Job", "name": name, "controller": true});
    let metadata = json!({"name": name, "namespace": team, "ownerReferences": [owner]});
    let assignment = json!({
        "name": "main", "count": 1, "resourceUsage": amounts(2), "flavors": {"cpu": "h100", "memory": "h100", GPU: "h100"},
        "topologyAssignment": {"levels": [LEVELS[2]], "domains": [{"values": [host], "count": 1}]},
    });
    let workload = json!({
        "metadata": metadata,
        "spec": {"queueName": "main", "priority": number % 7, "podSets": [{"name": "main", "count": 1, "template": template(2)}]},
        "status": {"admission": {"clusterQueue": team, "podSetAssignments": [assignment]}},
    });
    let mut pod = template(2);
    (pod["spec"]["nodeName"], pod["status"]) = (host.into(), json!({"phase": "Running"}));
    ["name", "namespace", "ownerReferences"].iter().for_each(|field| pod["metadata"][field] = metadata[field].clone());
    [(Kind::Workload, workload), (Kind::Pod, pod)]
}

fn job(turn: usize, gpus: usize, is_queued: bool) -> Value {
    let labels = json!({"kueue.x-k8s.io/queue-name": "main", "kueue.x-k8s.io/priority-class": "high"});
    let namespace = format!("team-{}", turn % (QUEUES / COHORTS));
    json!({
        "apiVersion": "batch/v1", "kind": "Job",
        "metadata": {"name": "probe", "namespace": namespace, "labels": if is_queued { labels } else { json!({}) }},
        "spec": {"parallelism": 512, "completions": 512, "template": template(gpus)},
    })
}
