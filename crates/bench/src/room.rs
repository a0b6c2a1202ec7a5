//! Plans to make room, beside the forecast that says the same pods wait.

use std::time::Duration;

use anyhow::{Result, ensure};
use berth_k8s::Kind;
use berth_placement::snapshot::Snapshot;
use berth_workloads::{make_room, why};
use serde_json::{Value, json};

use crate::timing::{Samples, judge, millis, row, table, time};

const NODES: usize = 5_000;
const SMALL_PODS_PER_NODE: usize = 26;
const TEAMS: usize = 300;
const WAITING: usize = 2_000;
/// The pods of a waiting workload, each of which needs a whole node.
const SIZES: [usize; 3] = [1, 2, 8];
const SAMPLES: usize = 100;
const TARGET: Duration = Duration::from_millis(200);
const GPU: &str = "nvidia.com/gpu";

pub fn measure() -> Result<()> {
    let objects = (0..NODES).flat_map(node).chain((0..WAITING).flat_map(waiting));
    let snapshot = objects.map(|(kind, object)| kind.read(object)).collect::<Result<Snapshot, _>>()?;
    let pods = snapshot.pods.count();
    println!("The fleet is generated. It has {NODES} nodes, {pods} pods and {WAITING} waiting workloads.");
    table("Making room", &["Nodes to clear", "Moves", "Why p50", "Why p99", "Plan p50", "Plan p99", "Target p99"]);
    for (first, size) in SIZES.into_iter().enumerate() {
        let (mut whys, mut plans, mut moves) = (Vec::new(), Vec::new(), 0);
        for number in (first..WAITING).step_by(SIZES.len()).take(SAMPLES) {
            let (team, pod, mut explained) = (team(number), format!("big-{number}-0"), false);
            // Only the first in line gets a plan.
            let first_in_line = waiting(number).map(|(kind, mut pod)| {
                (pod["spec"]["priority"], pod["spec"]["preemptionPolicy"]) = (json!(1), json!("Never"));
                kind.read(pod)
            });
            let snapshot = snapshot.with(first_in_line.collect::<Result<Vec<_>, _>>()?);
            whys.push(time(|| {
                explained =
                    why::why(&team, &why::Asked::alone(&pod), &snapshot, Ok(Vec::new())).is_ok_and(|it| it.lacks_room())
            }));
            plans.push(time(|| moves = make_room::for_pod(&team, &pod, true, &snapshot).moves.len()));
            ensure!(explained && moves == 2 * size, "{pod} got {moves} moves");
        }
        let (whys, plans) = (Samples::from_iter(whys), Samples::from_iter(plans));
        let times = [&whys, &plans].into_iter().flat_map(|all| [50, 99].map(|rank| millis(all.percentile(rank))));
        let met = judge(millis(TARGET), plans.percentile(99) <= TARGET);
        row(&size.to_string(), &[moves.to_string()].into_iter().chain(times).chain([met]).collect::<Vec<_>>());
    }
    Ok(())
}

fn team(number: usize) -> String {
    format!("team-{}", number % TEAMS)
}

fn pod(namespace: String, owner: &str, index: usize, node: &str, gpus: usize) -> (Kind, Value) {
    let controller = json!({"apiVersion": "batch/v1", "kind": "Job", "name": owner, "controller": true});
    let limits = json!({"cpu": (1 + 6 * gpus).to_string(), "memory": "4Gi", GPU: gpus.to_string()});
    let pod = json!({
        "metadata": {"name": format!("{owner}-{index}"), "namespace": namespace, "ownerReferences": [controller]},
        "spec": {"nodeName": node, "containers": [{"name": "main", "image": "none", "resources": {"limits": limits}}]},
        "status": {"phase": if node.is_empty() { "Pending" } else { "Running" }},
    });
    (Kind::Pod, pod)
}

/// Two to six of its eight GPUs are taken, by a pod each.
fn node(number: usize) -> Vec<(Kind, Value)> {
    let (name, size) = (format!("node-{number:04}"), json!({"cpu": "96", "memory": "1Ti", "pods": "110", GPU: "8"}));
    let gpus = (0..2 + number % 5).map(|_| 1).chain([0; SMALL_PODS_PER_NODE]);
    let pods =
        gpus.enumerate().map(|(index, gpus)| pod(team(number + index), &format!("app-{number}"), index, &name, gpus));
    pods.chain([(Kind::Node, json!({"metadata": {"name": name}, "status": {"allocatable": size}}))]).collect()
}

fn waiting(number: usize) -> impl Iterator<Item = (Kind, Value)> {
    (0..SIZES[number % SIZES.len()]).map(move |index| pod(team(number), &format!("big-{number}"), index, "", 8))
}
