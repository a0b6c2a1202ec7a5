//! When a workload that waits will start.
//!
//! The `line` is who holds room and who waits for it. A `play` lets time run: runs end, Kueue admits what then has quota,
//! and pods take the room on the `floor` that the scheduler's filters allow. It is played with every run going on to its
//! limit, then with the worst of luck for the latest start, and with each run as long as like ones were for the likely one.

mod awaited;
mod floor;
mod lanes;
mod line;
mod play;

use berth_k8s::TimeLimit;
use berth_model::{
    forecast::{Awaited, Start, Verdict},
    words,
    workload::NamespacedName,
};
use itertools::Itertools;
use jiff::{SignedDuration, Timestamp};

use self::{
    floor::Classes,
    line::Line,
    play::{Basis, End, Play},
};
use super::{Outlook, greatest, stages};
use crate::{
    effort,
    pod_set::PodSet,
    queue::{Backlog, Request},
    snapshot::Snapshot,
};

/// A workload that is asked about, or that a file submits before that one.
#[derive(Clone, Copy)]
pub struct Entrant<'a> {
    pub kind: &'a str,
    pub name: &'a str,
    pub sets: &'a [PodSet],
    /// Set if it has yet to get its quota.
    pub request: Option<&'a Request>,
    /// Its own and Kueue's.
    pub limits: [Option<TimeLimit>; 2],
}

pub struct Question<'a> {
    pub own: Entrant<'a>,
    pub outlook: &'a Outlook,
    /// The cluster that the outlook was made on.
    pub met: &'a Snapshot,
    pub earlier: &'a [Entrant<'a>],
    /// The same without those.
    pub today: &'a Snapshot,
}

/// `None` if it does not wait, or if the snapshot has no moment to count from.
pub fn start(question: &Question) -> Option<Start> {
    let now = question.today.now?;
    match question.outlook.verdict {
        Verdict::Waits => Some(effort::aside(question.today, || after_waiting(question, now))),
        Verdict::Scales => {
            let likely = grown_by(question, now)?;
            let summary = format!("It likely starts {}, going by how long new nodes have taken.", ahead(likely, now));
            Some(Start { position: 1, likely: Some(likely), summary, ..Start::default() })
        }
        _ => None,
    }
}

/// For a workload that waits for something other than room or quota.
pub fn unknown_start() -> Start {
    let summary = "Berth cannot tell when it starts: it waits for more than other work to end.".to_owned();
    Start { position: 1, summary, ..Start::default() }
}

fn after_waiting(question: &Question, now: Timestamp) -> Start {
    let view = stages::view(question.today, question.own.sets);
    let Some(line) = Line::of(question, &view, now) else { return unknown_start() };
    let classes = Classes::of(&line, &view);
    let position = line.position.unwrap_or_else(|| line.rivals(&classes).count() + 1);

    let mut plain = Play::new(question, &line, &classes, Basis::Limits);
    let at_limits = plain.run();
    let (end, awaited, passed) = match at_limits {
        End::Starts(at) => {
            let needed = plain.needed().into_iter().map(|run| awaited::name(&line.runs[run])).collect_vec();
            // It would start at once, so it waits for something that is not played.
            if at <= now && needed.is_empty() && line.position.is_none_or(|position| position == 1) {
                return Start { position, ..unknown_start() };
            }
            at_worst(&plain, at, needed)
        }
        End::Expires(_) | End::Never => (at_limits, plain.endless(), 0),
        End::TooFar => (at_limits, Vec::new(), 0),
    };
    let is_checked = line.backlog.as_ref().is_some_and(Backlog::has_foreign_check);
    let about_latest = match end {
        End::Starts(_) if is_checked => {
            "It has no latest start: its queue has an admission check, which may take any time.".to_owned()
        }
        End::Starts(at) => promise(at, passed, now),
        End::Expires(at) => format!(
            "Its own time limit counts while it waits, and may end it at {} before it has started.",
            words::moment(at, now)
        ),
        End::Never if awaited.is_empty() => {
            "It has no latest start: today's nodes and quota would never run all its pods at once.".to_owned()
        }
        End::Never => "It has no latest start: what it waits for has no time limit.".to_owned(),
        End::TooFar => "Its latest start is further off than Berth plays a queue forward.".to_owned(),
    };

    let latest = end.time().filter(|_| !is_checked);
    let likely = likely_start(question, &line, &classes, now).or(at_limits.time().filter(|at| Some(*at) != latest));
    let likely = likely.map(|likely| likely.min(latest.unwrap_or(likely)));
    let about_likely = likely.map(|at| format!("It likely starts {}. ", ahead(at, now))).unwrap_or_default();
    Start { position, likely, latest, summary: about_likely + &about_latest, awaited: Awaited::hidden(awaited) }
}

/// For a workload that starts `at` some time if all run to their limits. Gives how it ends at worst, what it then waits
/// for, and how many ahead of it that counts on passing. It counts on passing only those that never get their room.
fn at_worst(plain: &Play, at: Timestamp, needed: Vec<NamespacedName>) -> (End, Vec<NamespacedName>, usize) {
    if plain.line.waiters.len() == 1 {
        return (End::Starts(at), needed, 0);
    }
    let mut worst = Play::new(plain.question, plain.line, plain.classes, Basis::Worst);
    match worst.run() {
        End::Starts(later) => (End::Starts(at.max(later)), needed, 0),
        End::Never if plain.passed() > 0 && worst.passed() >= plain.passed() => {
            (End::Starts(at), needed, plain.passed())
        }
        End::Never => (End::Never, worst.endless(), 0),
        end => (end, needed, 0),
    }
}

/// `None` unless the past says something about what it waits for.
fn likely_start(question: &Question, line: &Line, classes: &Classes, now: Timestamp) -> Option<Timestamp> {
    let grown = grown_by(question, now);
    (grown.is_some() || line.runs.iter().any(|run| line.likely_length(run).is_some())).then_some(())?;
    let mut play = Play::new(question, line, classes, Basis::Experience { grown });
    let start = play.run().time()?;
    (grown.is_some() || play.needed().iter().any(|run| play.states[*run].is_informed)).then_some(start)
}

fn promise(latest: Timestamp, passed: usize, now: Timestamp) -> String {
    let promise = format!("It starts by {} at the latest, if nothing overtakes it.", words::moment(latest, now));
    match passed {
        0 => promise,
        _ => format!("{promise} That counts on passing {} ahead of it.", words::count(passed, "larger workload")),
    }
}

/// When the nodes that pools would add for it are likely there. Pods that exist have asked for them already.
fn grown_by(Question { own, outlook, today, .. }: &Question, now: Timestamp) -> Option<Timestamp> {
    let times = outlook.scale_up.iter().map(|one| today.experience.growth_time(&one.pool));
    let longest = greatest(times)?;
    let asked = own.sets.first().and_then(|set| set.pod.metadata.created()).unwrap_or(now);
    Some(asked.checked_add(SignedDuration::from_secs(longest)).ok()?.max(now))
}

fn ahead(at: Timestamp, now: Timestamp) -> String {
    format!("in {}, at about {}", words::span(at.duration_since(now).as_secs()), words::moment(at, now))
}
