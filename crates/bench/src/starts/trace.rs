//! Berth's start times on a trace of real jobs, beside a baseline that goes by past waits.
//!
//! A schedule gives each job its start. The cluster is then built up event by event, and as each job arrives Berth is asked
//! about it. So it knows only what has happened by then.

use std::{
    collections::{HashMap, VecDeque},
    path::{Path, PathBuf},
};

use anyhow::{Context, Result};
use berth_k8s::Kind;
use berth_model::{
    forecast::Start,
    usage::{PastRun, Sort},
    workload::WorkloadName,
};
use berth_placement::snapshot::{Experience, Index};
use berth_workloads::why;
use clap::Args;
use itertools::Itertools;
use serde_json::Value;

use super::objects::{self, Job, time_at};
use crate::timing::{judge, row, table};

const GPUS_PER_NODE: usize = 8;
/// As many as the database keeps.
const RUNS_KEPT: usize = 20_000;
const BASELINE_WAITS: usize = 200;

#[derive(Args)]
pub struct Options {
    /// With the columns submitted, user, size, limit, ran and waited. Sizes are in nodes, and times in seconds.
    file: PathBuf,
    #[arg(long, default_value_t = 24)]
    nodes: usize,
}

struct Record {
    job: Job,
    /// Cut at its limit.
    ran: i64,
    waited: i64,
}

/// At the same moment, in this order.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Event {
    Ends,
    Arrives,
    Starts,
}

/// For a job that Berth said would wait.
struct Said {
    job: usize,
    start: Start,
    /// The median and the 90th percentile of the last waits of its size class, as times.
    baseline: [i64; 2],
}

pub fn measure(Options { file, nodes }: &Options) -> Result<()> {
    let records = read(file)?;
    println!("The trace has {} real jobs. The queue is simulated, with {nodes} nodes.", records.len());
    let columns = [
        "Starts come from",
        "Jobs that wait",
        "Likely",
        "Baseline",
        "Ratio",
        "Target",
        "After the latest",
        "Not overtaken",
        "After the baseline's 90th",
    ];
    table("Median absolute error", &columns);
    let real = records.iter().map(|one| one.job.since + one.waited).collect();
    for (name, strategy, starts, target) in [
        ("A simulated StrictFIFO queue", "StrictFIFO", simulate(&records, *nodes, true), Some(0.5)),
        ("A simulated BestEffortFIFO queue", "BestEffortFIFO", simulate(&records, *nodes, false), Some(0.5)),
        ("The trace's real waits", "BestEffortFIFO", real, None),
    ] {
        let said = replay(&records, &starts, strategy, *nodes)?;
        let second = |at: jiff::Timestamp| at.as_second() - time_at(0).as_second();
        let median =
            |of: &dyn Fn(&Said) -> i64| percentile(said.iter().map(|one| (of(one) - starts[one.job]).abs()), 50);
        // Where Berth gives no likely start, people have its latest.
        let likely = median(&|one| one.start.likely.or(one.start.latest).map_or(i64::MAX / 2, second));
        let baseline = median(&|one| one.baseline[0]);
        let late =
            said.iter().filter(|one| one.start.latest.is_some_and(|at| second(at) < starts[one.job])).collect_vec();
        let is_overtaken = |one: &Said| (one.job + 1..records.len()).any(|later| starts[later] < starts[one.job]);
        let ratio = likely as f64 / baseline as f64;
        let cells = [
            said.len().to_string(),
            format!("{} min", likely / 60),
            format!("{} min", baseline / 60),
            format!("{ratio:.2}"),
            target.map_or("none".to_owned(), |target| judge(target, ratio <= target)),
            late.len().to_string(),
            late.iter().filter(|one| !is_overtaken(one)).count().to_string(),
            said.iter().filter(|one| one.baseline[1] < starts[one.job]).count().to_string(),
        ];
        row(name, &cells);
    }
    Ok(())
}

fn read(file: &Path) -> Result<Vec<Record>> {
    let mut table = csv::Reader::from_path(file).with_context(|| format!("cannot read {}", file.display()))?;
    let records = table.deserialize::<HashMap<String, i64>>().enumerate().map(|(number, fields)| {
        let fields = fields?;
        let field = |name: &str| fields.get(name).copied().with_context(|| format!("there is no column {name}"));
        let job = Job {
            name: format!("job-{number:06}"),
            team: format!("user-{}", field("user")?),
            queue: Some(0),
            pods: field("size")?.try_into()?,
            gpus: GPUS_PER_NODE,
            limit: field("limit")?,
            since: field("submitted")?,
        };
        Ok(Record { ran: field("ran")?.clamp(1, job.limit.max(1)), waited: field("waited")?, job })
    });
    records.collect()
}

/// A queue that knows nothing of Berth: it only counts nodes. Gives each job's start.
fn simulate(records: &[Record], nodes: usize, is_strict: bool) -> Vec<i64> {
    let (mut starts, mut running) = (vec![i64::MAX; records.len()], Vec::<(i64, usize)>::new());
    let (mut waiting, mut next) = (Vec::new(), 0);
    while let Some(now) = running.iter().map(|(end, _)| *end).chain(records.get(next).map(|it| it.job.since)).min() {
        running.retain(|(end, _)| *end > now);
        while records.get(next).is_some_and(|one| one.job.since <= now) {
            waiting.push(next);
            next += 1;
        }
        let mut is_blocked = false;
        waiting.retain(|job| {
            let Record { job: Job { pods, .. }, ran, .. } = records[*job];
            let fits = !is_blocked && running.iter().map(|(_, pods)| pods).sum::<usize>() + pods <= nodes;
            if fits {
                starts[*job] = now;
                running.push((now + ran, pods));
            }
            is_blocked = is_strict && !fits;
            !fits
        });
    }
    starts
}

fn replay(records: &[Record], starts: &[i64], strategy: &str, nodes: usize) -> Result<Vec<Said>> {
    let events = records.iter().zip(starts).enumerate().flat_map(|(job, (one, start))| {
        // One that starts as it arrives does so before the next arrives.
        let order = if *start == one.job.since { job + 1 } else { 0 };
        [
            (one.job.since, job + 1, Event::Arrives, job),
            (*start, order, Event::Starts, job),
            (start.saturating_add(one.ran), 0, Event::Ends, job),
        ]
    });
    let mut cluster = Cluster {
        index: Index::default(),
        free: (0..nodes).map(|it| format!("node-{it}")).collect(),
        held: HashMap::new(),
    };
    cluster.apply(cluster.free.iter().map(|node| objects::node(node)).chain([objects::flavor()]).collect())?;
    cluster
        .apply(records.iter().map(|one| &one.job.team).unique().map(|team| objects::local_queue(team, 0)).collect())?;
    let (mut runs, mut waits, mut used, mut said) = (VecDeque::new(), HashMap::<_, VecDeque<_>>::new(), 0, Vec::new());

    for (now, _, event, number) in events.sorted() {
        let Record { job, ran, .. } = &records[number];
        let waits = waits.entry(job.pods.next_power_of_two()).or_default();
        match event {
            Event::Arrives => {
                cluster
                    .apply([job.waiting(), vec![objects::queue(0, strategy, nodes * GPUS_PER_NODE, used)]].concat())?;
                let mut snapshot = cluster.index.snapshot().at(time_at(now));
                let name = WorkloadName { kind: "Job".to_owned(), name: job.name.clone() };
                if why::start(&job.team, &name, &snapshot).is_some() {
                    snapshot.experience = Experience::of(&runs, &[]).into();
                    let baseline = [50, 90].map(|rank| now + percentile(waits.iter().copied(), rank));
                    said.extend(why::start(&job.team, &name, &snapshot).map(|start| Said {
                        job: number,
                        start,
                        baseline,
                    }));
                }
            }
            Event::Starts => {
                cluster.start(job, now)?;
                used += job.pods * job.gpus;
                waits.push_front(now - job.since);
                waits.truncate(BASELINE_WAITS);
            }
            Event::Ends => {
                cluster.end(job);
                used -= job.pods * job.gpus;
                let gpus = (job.pods * job.gpus) as i64;
                let sort = Sort { namespace: job.team.clone(), kind: "Job".to_owned(), limit: Some(job.limit), gpus };
                runs.push_front(PastRun { sort, seconds: *ran });
                runs.truncate(RUNS_KEPT);
            }
        }
    }
    Ok(said)
}

struct Cluster {
    index: Index,
    free: Vec<String>,
    /// By job.
    held: HashMap<String, Vec<String>>,
}

impl Cluster {
    fn apply(&mut self, objects: Vec<(Kind, Value)>) -> Result<()> {
        for (kind, object) in objects {
            self.index.apply(kind.read(object)?);
        }
        Ok(())
    }

    /// The real machine ran some jobs side by side. Those that find no node here only hold quota.
    fn start(&mut self, job: &Job, now: i64) -> Result<()> {
        let nodes = self.free.split_off(self.free.len().saturating_sub(job.pods));
        self.apply(job.running(now, &nodes))?;
        self.held.insert(job.name.clone(), nodes);
        Ok(())
    }

    fn end(&mut self, job: &Job) {
        (0..job.pods).for_each(|index| self.index.remove(Kind::Pod, &job.team, &format!("{}-{index}", job.name)));
        [Kind::Job, Kind::Workload].into_iter().for_each(|kind| self.index.remove(kind, &job.team, &job.name));
        self.free.extend(self.held.remove(&job.name).unwrap_or_default());
    }
}

/// Zero if there are none.
fn percentile(numbers: impl Iterator<Item = i64>, rank: usize) -> i64 {
    let sorted = numbers.sorted().collect_vec();
    sorted.get((sorted.len() * rank).div_ceil(100).saturating_sub(1)).copied().unwrap_or_default()
}
