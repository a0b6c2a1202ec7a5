//! Start times: how long they take to work out, and how good they are on a `trace`.

mod objects;
pub mod trace;

use std::{sync::Arc, time::Duration};

use anyhow::{Context, Result};
use berth_k8s::Kind;
use berth_model::{
    usage::{PastRun, Sort},
    workload::WorkloadName,
};
use berth_placement::snapshot::{Experience, Snapshot};
use berth_workloads::why;
use serde_json::{Value, json};

use self::objects::{Job, time_at};
use crate::{
    dice::Dice,
    timing::{Samples, judge, millis, row, table, time},
};

const NODES: usize = 5_000;
const SERVICES_PER_NODE: usize = 27;
const TEAMS: usize = 300;
const QUEUES: usize = 50;
const WAITING: usize = 2_000;
/// Each a number of pods, and the GPUs of each.
const SIZES: [(usize, usize); 5] = [(1, 1), (1, 4), (1, 8), (2, 8), (8, 8)];
const LIMIT_HOURS: [i64; 3] = [8, 24, 72];
const SAMPLES: usize = 200;
const TARGET: Duration = Duration::from_millis(50);

pub fn measure() -> Result<()> {
    println!("The fleets are generated. Each has {NODES} nodes with every GPU taken, and {WAITING} waiting workloads.");
    table(
        "A start time",
        &[
            "They wait for",
            "Pods",
            "With a likely",
            "With a latest",
            "Verdict p50",
            "Verdict p99",
            "Start p50",
            "Start p99",
            "Target p99",
        ],
    );
    for (name, is_queued) in [("Nodes", false), ("Quota in 50 queues of one cohort", true)] {
        let (snapshot, waiting) = fleet(is_queued)?;
        let mut timeless = snapshot.clone();
        timeless.now = None;
        let (mut verdicts, mut starts, mut timed, mut bounded) = (Vec::new(), Vec::new(), 0, 0);
        for job in waiting.iter().step_by(WAITING / SAMPLES - 1).take(SAMPLES) {
            let (name, mut start) = (WorkloadName { kind: "Job".to_owned(), name: job.name.clone() }, None);
            verdicts.push(time(|| why::start(&job.team, &name, &timeless)));
            starts.push(time(|| start = why::start(&job.team, &name, &snapshot)));
            let start = start.with_context(|| format!("{name} does not wait"))?;
            timed += usize::from(start.likely.is_some());
            bounded += usize::from(start.latest.is_some());
        }
        let (verdicts, starts) = (Samples::from_iter(verdicts), Samples::from_iter(starts));
        let times = [&verdicts, &starts].into_iter().flat_map(|all| [50, 99].map(|rank| millis(all.percentile(rank))));
        let met = judge(millis(TARGET), starts.percentile(99) <= TARGET);
        let counts =
            [snapshot.pods.count().to_string(), format!("{timed} of {SAMPLES}"), format!("{bounded} of {SAMPLES}")];
        row(name, &counts.into_iter().chain(times).chain([met]).collect::<Vec<_>>());
    }
    Ok(())
}

fn fleet(is_queued: bool) -> Result<(Snapshot, Vec<Job>)> {
    let (mut dice, mut objects, mut used) = (Dice::new(1), Vec::new(), [0; QUEUES]);
    let mut job = |name: String, (pods, gpus), age: std::ops::Range<usize>| {
        let (team, limit) = (dice.below(TEAMS), dice.pick(&LIMIT_HOURS) * 3600);
        let since = -((age.start + dice.below(age.len())) as i64);
        Job { name, team: format!("team-{team}"), queue: is_queued.then_some(team % QUEUES), pods, gpus, limit, since }
    };
    for number in 0..NODES {
        let node = format!("node-{number}");
        for (place, gpus) in [[4, 2, 2], [4, 3, 1], [6, 1, 1]][number % 3].into_iter().enumerate() {
            let running = job(format!("run-{number}-{place}"), (1, gpus), 60..7 * 3600);
            running.queue.into_iter().for_each(|queue| used[queue] += gpus);
            objects.extend(running.running(running.since, std::slice::from_ref(&node)));
        }
        objects.extend((0..SERVICES_PER_NODE).map(|place| service(number, place, &node)));
        objects.push(objects::node(&node));
    }
    let waiting: Vec<_> =
        (0..WAITING).map(|number| job(format!("wait-{number}"), SIZES[number % SIZES.len()], 0..3600)).collect();
    // The clock of a Job that waits for nodes runs, so these get limits that outlast the wait.
    let waiting: Vec<_> = waiting
        .into_iter()
        .map(|job| Job { limit: job.limit + if is_queued { 0 } else { 96 * 3600 }, ..job })
        .collect();
    objects.extend(waiting.iter().flat_map(Job::waiting));
    if is_queued {
        objects
            .extend((0..QUEUES).map(|queue| objects::queue(queue, "BestEffortFIFO", NODES * 8 / QUEUES, used[queue])));
        objects.extend((0..TEAMS).map(|team| objects::local_queue(&format!("team-{team}"), team % QUEUES)));
        objects.push(objects::flavor());
    }
    let mut snapshot = objects.into_iter().map(|(kind, object)| kind.read(object)).collect::<Result<Snapshot, _>>()?;
    snapshot.experience = experience(&mut dice);
    Ok((snapshot.at(time_at(0)), waiting))
}

/// Twenty runs of each team with each limit.
fn experience(dice: &mut Dice) -> Arc<Experience> {
    let limits = LIMIT_HOURS.into_iter().flat_map(|hours| [hours * 3600, (hours + 96) * 3600]);
    let sorts = limits.flat_map(|limit| (0..20 * TEAMS).map(move |number| (format!("team-{}", number % TEAMS), limit)));
    let runs = sorts.map(|(namespace, limit)| PastRun {
        sort: Sort { namespace, kind: "Job".to_owned(), limit: Some(limit), gpus: 0 },
        seconds: dice.below(limit as usize) as i64,
    });
    Experience::of(&runs.collect::<Vec<_>>(), &[]).into()
}

/// Each has nine pods.
fn service(number: usize, place: usize, node: &str) -> (Kind, Value) {
    let app = number / 9 * SERVICES_PER_NODE + place;
    let owner =
        json!({"apiVersion": "apps/v1", "kind": "ReplicaSet", "name": format!("app-{app}"), "controller": true});
    let metadata = json!({"name": format!("app-{app}-{number}"), "namespace": format!("team-{}", app % TEAMS), "ownerReferences": [owner]});
    let container = json!({"name": "main", "image": "none", "resources": {"limits": {"cpu": "1", "memory": "2Gi"}}});
    (
        Kind::Pod,
        json!({"metadata": metadata, "spec": {"nodeName": node, "containers": [container]}, "status": {"phase": "Running"}}),
    )
}
