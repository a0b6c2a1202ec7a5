//! A forecast for a terminal, laid out like a compiler's message: the verdict, its causes, the nodes, what to do.

use std::{
    cmp::Reverse,
    collections::{BTreeMap, HashSet},
    fmt::{self, Display, Formatter},
};

use anstyle::{AnsiColor, Style};
use berth_model::{
    forecast::{
        Change, Completed, Forecast, Nearness, PodSetForecast, PoolAnswer, PoolOutcome, QueueForecast, Refusal,
        ScaleUp, Start, Verdict,
    },
    layers::Layer,
    price::Cost,
    resources, words,
    workload::{Event, MakeRoom, Move, PodState, Why},
};
use berth_workloads::yaml;
use itertools::Itertools;
use serde_json::json;

const MOST_NAMES: usize = 6;
const MOST_GROUPS: usize = 4;
const MOST_POOLS: usize = 8;

const BOLD: Style = Style::new().bold();
const FAINT: Style = Style::new().dimmed();
pub const GOOD: Style = AnsiColor::Green.on_default().bold();
pub const DOUBTFUL: Style = AnsiColor::Yellow.on_default().bold();
pub const BAD: Style = AnsiColor::Red.on_default().bold();
pub const HELPFUL: Style = AnsiColor::Cyan.on_default().bold();

pub struct Report<'a>(pub &'a Forecast);

impl Display for Report<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let Self(forecast @ Forecast { verdict, summary, kind, name, namespace, .. }) = self;
        let tone = match verdict {
            Verdict::Fits | Verdict::Scales => GOOD,
            Verdict::Preempts | Verdict::Waits | Verdict::Unknown => DOUBTFUL,
            Verdict::Unschedulable | Verdict::Rejected | Verdict::Conflict => BAD,
        };
        line(f, tone, verdict, format_args!("{BOLD}{summary}{BOLD:#}"))?;
        writeln!(f, " {FAINT}-->{FAINT:#} {}", Plain(format_args!("{kind} {name} in {namespace}")))?;
        let (start, cost) =
            (forecast.start.iter().flat_map(Start::sentences), forecast.cost.iter().map(Cost::sentence));
        for cause in forecast.causes().chain(forecast.victims.names()).chain(start).chain(cost) {
            writeln!(f, "  {FAINT}={FAINT:#} {}", Plain(cause))?;
        }
        forecast.queue.iter().filter(|_| !verdict.blocks()).try_for_each(|one| queue(f, one))?;
        for set in forecast.pod_sets.iter().filter(|_| !verdict.blocks()) {
            pod_set(f, set)?;
        }
        if !forecast.scale_up.is_empty() && !verdict.blocks() {
            scale_up(f, &forecast.scale_up)?;
        }
        for Completed { field, value, is_default } in &forecast.completed {
            writeln!(
                f,
                "  {FAINT}{:>8}{FAINT:#}  {}",
                if *is_default { "default" } else { "given" },
                Plain(format_args!("{field}: {value}"))
            )?;
        }
        if !forecast.warnings.is_empty() || !forecast.suggestions.is_empty() {
            writeln!(f)?;
        }
        for warning in &forecast.warnings {
            line(f, DOUBTFUL, format_args!("warning[{}]", warning.code), Plain(&warning.message))?;
        }
        for suggestion in &forecast.suggestions {
            let flag = if suggestion.changes.contains(&Change::Resize) { " (--resize)" } else { "" };
            line(
                f,
                HELPFUL,
                "help",
                format_args!("{} Then it {}{flag}.", Plain(&suggestion.message), suggestion.verdict),
            )?;
            suggestion.notes().try_for_each(|note| writeln!(f, "      {FAINT}{}{FAINT:#}", Plain(note)))?;
            additions(f, &suggestion.changes)?;
        }
        Ok(())
    }
}

pub struct WhyReport<'a>(pub &'a Why);

impl Display for WhyReport<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let Self(Why { state, room, scheduler_message, autoscaler_events, events_problem, .. }) = self;
        match state {
            PodState::Waiting(forecast) => Report(forecast).fmt(f)?,
            PodState::NotWaiting { message } => writeln!(f, "{}", Plain(message))?,
        }
        make_room(f, room)?;
        if let Some(message) = scheduler_message {
            writeln!(f, "\n{BOLD}The scheduler says{BOLD:#}\n  {}", Plain(message))?;
        }
        if !autoscaler_events.is_empty() {
            writeln!(f, "\n{BOLD}The autoscaler's events{BOLD:#}, the newest first")?;
        }
        for Event { at, source, reason, message, count, .. } in autoscaler_events {
            let time = at.map(|at| format!(" at {at:.0}")).unwrap_or_default();
            let times = if *count > 1 { format!(", {count} times") } else { String::new() };
            writeln!(f, "  {} {FAINT}from {}{time}{times}{FAINT:#}", Plain(reason), Plain(source))?;
            writeln!(f, "    {}", Plain(message))?;
        }
        events_problem.iter().try_for_each(|problem| {
            writeln!(f)?;
            line(f, DOUBTFUL, "note", format_args!("The autoscaler's events could not be read: {}", Plain(problem)))
        })
    }
}

fn make_room(f: &mut Formatter<'_>, room: &MakeRoom) -> fmt::Result {
    let Some(sentence) = room.sentence() else { return Ok(()) };
    writeln!(f, "\n{BOLD}{sentence}{BOLD:#}")?;
    for Move { namespace, name, from, to, workload, owner } in &room.moves {
        let workload = workload.as_ref().map(|workload| format!(" of {workload}")).unwrap_or_default();
        let owner = owner.as_ref().map(|owner| format!(", launched by {owner}")).unwrap_or_default();
        writeln!(f, "  {}", Plain(format_args!("{namespace}/{name}{workload}{owner}")))?;
        writeln!(f, "    {}", Plain(format_args!("from {from} to {to}")))?;
    }
    if !room.commands.is_empty() {
        writeln!(f, "\n{} To move them:", MakeRoom::COST)?;
    }
    room.commands.iter().try_for_each(|command| writeln!(f, "  {}", Plain(command)))
}

fn line(f: &mut Formatter<'_>, style: Style, label: impl Display, text: impl Display) -> fmt::Result {
    writeln!(f, "{style}{label}{style:#}: {text}")
}

fn row(f: &mut Formatter<'_>, style: Style, label: &str, text: impl Display) -> fmt::Result {
    writeln!(f, "  {style}{label:>8}{style:#}  {}", Plain(text))
}

/// What to paste into the manifest, for the changes that have no flag.
fn additions(f: &mut Formatter<'_>, changes: &[Change]) -> fmt::Result {
    let parts = changes.iter().filter_map(|change| match change {
        Change::KeepNode { annotations, .. } => Some(("metadata", json!({ "annotations": annotations }))),
        Change::AvoidSpot { requirements, .. } => {
            let terms = json!({ "nodeSelectorTerms": [{ "matchExpressions": requirements }] });
            let affinity = json!({ "nodeAffinity": { "requiredDuringSchedulingIgnoredDuringExecution": terms } });
            Some(("spec", json!({ "affinity": affinity })))
        }
        _ => None,
    });
    let parts: BTreeMap<_, _> = parts.collect();
    if parts.is_empty() {
        return Ok(());
    }
    let terms = if parts.contains_key("spec") { ", in each of its nodeSelectorTerms if it has some" } else { "" };
    writeln!(f, "      {FAINT}Add to headGroupSpec.template{terms}:{FAINT:#}")?;
    yaml::print(&parts).unwrap_or_default().lines().try_for_each(|line| writeln!(f, "        {line}"))
}

fn queue(f: &mut Formatter<'_>, queue: &QueueForecast) -> fmt::Result {
    writeln!(f, "\n{BOLD}queue {}{BOLD:#}", Plain(&queue.name))?;
    for (label, answer) in [("quota", &queue.quota), ("nodes", &queue.nodes)] {
        row(f, if answer.verdict.starts() { GOOD } else { DOUBTFUL }, label, &answer.summary)?;
    }
    queue.tenure.iter().try_for_each(|tenure| row(f, FAINT, "tenure", tenure))?;
    for choice in &queue.flavors {
        let (flavor, how) =
            (choice.flavor.as_deref().unwrap_or("none"), if choice.borrows { ", borrowed" } else { "" });
        row(
            f,
            FAINT,
            "flavor",
            format_args!("{flavor} for {} of {}{how}", choice.resources.join(", "), choice.pod_set),
        )?;
        choice.skipped.iter().try_for_each(|one| row(f, FAINT, "", format_args!("{} {}", one.flavor, one.reason)))?;
    }
    queue.checks.iter().try_for_each(|check| row(f, FAINT, "check", check))
}

fn pod_set(f: &mut Formatter<'_>, set: &PodSetForecast) -> fmt::Result {
    writeln!(f, "\n{BOLD}{}{BOLD:#}: {} of {} placed", Plain(&set.name), set.placed, words::count(set.count, "pod"))?;
    let selector = set.resolved.node_selector.iter().filter(|(_, one)| one.from.layer != Layer::Workload);
    for (key, one) in selector {
        row(f, FAINT, "selects", format!("{key}={}, from {}", one.value, one.from))?;
    }
    match &set.one_of {
        Some(open) => {
            row(f, GOOD, "lands on", format_args!("one of these: {}", nodes(open.names().iter(), open.len())))?
        }
        None if set.landing.is_empty() => {}
        None => row(f, GOOD, "lands on", nodes(set.landing.iter().map(|one| &one.node), set.landing.len()))?,
    }
    if !set.feasible.is_empty() {
        row(f, GOOD, "room on", nodes(set.feasible.names().iter(), set.feasible.len()))?;
    }
    let groups = alike(set);
    let near = groups.iter().filter(|(failure, _)| failure.nearness == Nearness::Selected).count();
    let shown = if near > 0 || !set.feasible.is_empty() { near.min(MOST_GROUPS) } else { MOST_GROUPS };
    let shown = if groups.len() == shown + 1 { groups.len() } else { shown };
    for (Failure { is_busy, reasons, .. }, names) in groups.iter().take(shown) {
        let (style, label) = if *is_busy { (DOUBTFUL, "busy") } else { (BAD, "not on") };
        row(f, style, label, nodes(names.iter(), names.len()))?;
        for Refusal { reason, filter, .. } in reasons.iter().map(|reason| &set.refused[*reason]) {
            writeln!(f, "              {} {FAINT}({filter}){FAINT:#}", Plain(reason))?;
        }
    }
    if let Some(rest) = groups.get(shown..).filter(|rest| !rest.is_empty()) {
        let more = words::count(rest.iter().map(|(_, names)| names.len()).sum::<usize>(), "more node");
        row(f, BAD, "not on", format!("{more}; -o json has every reason"))?;
    }
    for PoolAnswer { pool, outcome, reason, .. } in set.pools.iter().take(MOST_POOLS) {
        let style = match outcome {
            PoolOutcome::Grows | PoolOutcome::CouldGrow => GOOD,
            _ if outcome.is_usable() => DOUBTFUL,
            _ => BAD,
        };
        row(f, style, "pool", format_args!("{pool} {reason}"))?;
    }
    if let Some(rest) = set.pools.get(MOST_POOLS..).filter(|rest| !rest.is_empty()) {
        row(f, FAINT, "pool", format_args!("{} more; -o json has every reason", rest.len()))?;
    }
    set.room.notes().try_for_each(|note| row(f, FAINT, "note", note))
}

fn scale_up(f: &mut Formatter<'_>, all: &[ScaleUp]) -> fmt::Result {
    writeln!(f, "\n{BOLD}scale-up{BOLD:#}")?;
    all.iter().try_for_each(|ScaleUp { pool, nodes, allocatable, .. }| {
        let nodes = words::count(nodes, "node");
        let growth = match allocatable {
            Some(size) => format!("{nodes} of {}", resources::describe_all(size)),
            None => format!("up to {nodes} of a size that is not known"),
        };
        row(f, GOOD, "adds", format_args!("{growth} to {pool}"))
    })
}

/// What nodes that fail alike have in common.
#[derive(PartialEq, Eq, Hash)]
struct Failure {
    nearness: Nearness,
    /// They would take the pod if others left.
    is_busy: bool,
    /// By their positions in `refused`.
    reasons: Vec<usize>,
}

/// Those that come nearest to fitting are first.
fn alike(set: &PodSetForecast) -> Vec<(Failure, Vec<&str>)> {
    let mut by_node: BTreeMap<&str, Vec<usize>> = BTreeMap::new();
    for (reason, refusal) in set.refused.iter().enumerate() {
        refusal.nodes.names().iter().for_each(|node| by_node.entry(node).or_default().push(reason));
    }
    let busy: HashSet<&str> = set.busy.names().iter().map(|name| &**name).collect();
    let of = |reason: &usize| set.refused[*reason].filter.nearness();
    let failures = by_node.into_iter().map(|(node, mut reasons)| {
        let nearness = reasons.iter().map(of).max().unwrap_or(Nearness::Selected);
        // What is in use on a node is beside the point if the pod could not go there anyway.
        reasons.retain(|reason| nearness == Nearness::Selected || of(reason) > Nearness::Selected);
        (Failure { nearness, is_busy: busy.contains(node), reasons }, node)
    });
    let groups = failures.into_group_map().into_iter();
    groups.sorted_by_key(|(it, _)| (!it.is_busy, it.nearness, it.reasons.len(), Reverse(it.reasons.clone()))).collect()
}

/// Nodes that were only counted have no names.
fn nodes(names: impl ExactSizeIterator<Item = impl Display>, count: usize) -> String {
    if names.len() == 0 {
        return words::count(count, "node");
    }
    if count > MOST_NAMES + 1 { words::list(names, MOST_NAMES) } else { names.into_iter().join(", ") }
}

/// Text from a manifest or a cluster, without the control characters that would act on the terminal.
pub struct Plain<T>(pub T);

impl<T: Display> Display for Plain<T> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0.to_string().replace(|c: char| c.is_control() && c != '\n', "\u{fffd}"))
    }
}
