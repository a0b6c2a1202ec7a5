//! The smallest changes that would make a workload start, or keep it running.
//! Each is offered only after it was forecast.
//!
//! None adds a toleration or touches what a policy or a rule gives: those are an admin's decisions.

pub mod amend;
mod candidates;
mod changes;
mod hazards;
mod spelling;
pub(crate) mod tolerations;
mod trials;

use berth_model::{
    forecast::{Change, Code, Suggestion, Verdict},
    words,
};
use berth_placement::{forecast::Outlook, pools, snapshot::Snapshot};
use itertools::Itertools;

pub(crate) use self::hazards::{Hazard, hazards};
use self::{
    candidates::Search,
    trials::{Trials, Verdicts},
};
use crate::render::Rendered;

/// In bytes of JSON. Every change that is tried renders the whole workload again.
const LARGEST_ADVISED: usize = 128 << 10;

const MOST_MISTAKES: usize = 4;

/// Looks for one change that brings a pod set to the goal, on top of the changes made so far.
type Remedy = fn(&Search) -> Option<Change>;

const NEAREST_TEMPLATE: Remedy = |search| candidates::other_templates(search).next();
/// These ask for something else. If one fits now, there is no call for another that needs new nodes.
const SWAPS: [Remedy; 3] =
    [candidates::correction, NEAREST_TEMPLATE, |search| candidates::other_templates(search).nth(1)];
/// These ask for less. What fits now and what the pools could hold are both worth knowing.
const CUTS: [Remedy; 2] = [candidates::fewer_replicas, candidates::smaller_request];

struct Advisor<'a> {
    rendered: &'a Rendered,
    outlook: &'a Outlook,
    /// When it starts as it is, as in `by 14:30 UTC`.
    wait: Option<String>,
    snapshot: &'a Snapshot,
    trials: Trials<'a>,
}

/// `safeguards` are changes that do not help it to start. They are offered if it starts with them.
pub(crate) fn suggestions(
    rendered: &Rendered,
    outlook: &Outlook,
    wait: Option<String>,
    safeguards: Vec<Change>,
    snapshot: &Snapshot,
) -> Vec<Suggestion> {
    let is_fine = outlook.verdict == Verdict::Fits && safeguards.is_empty();
    if is_fine || !rendered.is_advised || rendered.object.to_string().len() > LARGEST_ADVISED {
        return Vec::new();
    }
    let advisor = Advisor { rendered, outlook, wait, snapshot, trials: Trials::new(rendered, snapshot) };
    let mut found = match outlook.verdict {
        _ if !rendered.rejections.is_empty() => return Vec::new(),
        Verdict::Fits | Verdict::Unknown => Vec::new(),
        // It gets what it asked for, so nobody wants to hear of less.
        Verdict::Scales | Verdict::Preempts => advisor.cure(NEAREST_TEMPLATE, Verdict::Fits).into_iter().collect(),
        _ => advisor.cures(),
    };
    found.extend(advisor.safeguard(safeguards));
    found
}

impl Advisor<'_> {
    /// Those that fit now come first.
    fn cures(&self) -> Vec<Suggestion> {
        let can_grow = pools::exist(self.snapshot);
        let goals = || std::iter::once(Verdict::Fits).chain(can_grow.then_some(Verdict::Scales));
        let resize = (!self.rendered.conflicts.is_empty()).then(|| self.checked(vec![Change::Resize], Verdict::Scales));
        let swaps = SWAPS.into_iter().filter_map(|remedy| goals().find_map(|goal| self.cure(remedy, goal)));
        let cuts = goals().cartesian_product(CUTS).filter_map(|(goal, remedy)| self.cure(remedy, goal));
        let found = resize.flatten().into_iter().chain(self.strategy()).chain(swaps).chain(cuts);
        let found = found.unique_by(|one| one.message.clone()).sorted_by_key(|one| one.verdict).collect_vec();
        if found.is_empty() { goals().find_map(|goal| self.several(goal)).into_iter().collect() } else { found }
    }

    fn strategy(&self) -> Option<Suggestion> {
        self.outlook.errors.iter().find(|error| error.code == Code::RolloutStalls)?;
        [Change::NoSurge, Change::Recreate].into_iter().find_map(|change| self.checked(vec![change], Verdict::Scales))
    }

    /// Where no one change is enough: mends one mistake after another, until a remedy does the rest.
    fn several(&self, goal: Verdict) -> Option<Suggestion> {
        let Self { rendered, snapshot, trials, .. } = self;
        let (mut changes, mut now) = (Vec::new(), self.outlook.clone());
        while changes.len() < MOST_MISTAKES && !trials.are_used_up() {
            let (set, outlook) = now.sets.iter().enumerate().rfind(|(_, set)| set.verdict > goal)?;
            let search = Search { rendered, set, outlook, snapshot, goal, earlier: &changes, trials };
            let is_new = |change: &Change| changes.iter().all(|earlier| !is_about_the_same(earlier, change));
            let remedy = SWAPS.into_iter().chain(CUTS).find_map(|remedy| remedy(&search).filter(is_new));
            let next =
                remedy.or_else(|| candidates::corrections(&search).chain(candidates::clamps(&search)).find(is_new))?;
            changes.push(next);
            now = changes::after(rendered, &changes, snapshot)?.1;
            if now.verdict <= goal {
                return self.checked(changes, goal);
            }
        }
        None
    }

    /// Applies one remedy to each set that falls short of the goal, until the whole reaches it. Workers come before
    /// their head.
    fn cure(&self, remedy: Remedy, goal: Verdict) -> Option<Suggestion> {
        let Self { rendered, snapshot, trials, .. } = self;
        let mut changes = Vec::new();
        let mut lacking = self.outlook.sets.iter().enumerate().rev().filter(|(_, set)| set.verdict > goal);
        lacking.find_map(|(set, outlook)| {
            changes.push(remedy(&Search { rendered, set, outlook, snapshot, goal, earlier: &changes, trials })?);
            self.checked(changes.clone(), goal)
        })
    }

    /// All of them at once, or else the first that it can bear.
    fn safeguard(&self, all: Vec<Change>) -> Option<Suggestion> {
        let single = all.iter().map(|one| vec![one.clone()]).collect_vec();
        let mut tries = std::iter::once(all).chain(single).dedup().filter(|changes| !changes.is_empty());
        tries.find_map(|changes| self.checked(changes, Verdict::Scales))
    }

    /// `None` if the forecast with these changes is worse than the goal.
    fn checked(&self, changes: Vec<Change>, goal: Verdict) -> Option<Suggestion> {
        let Verdicts { whole: verdict, gpus, cost, .. } = self.trials.verdicts_after(&changes)?;
        (verdict <= goal).then(|| Suggestion {
            message: changes.iter().map(|change| changes::describe(change, self.rendered, self.snapshot)).join(" "),
            comparison: self.comparison(verdict, gpus),
            verdict,
            changes,
            cost,
        })
    }

    fn comparison(&self, verdict: Verdict, gpus: i64) -> Option<String> {
        let (wait, asked) = (self.wait.as_ref()?, self.rendered.gpus());
        let then = if verdict == Verdict::Fits { "now" } else { "once a pool has grown" };
        (verdict < self.outlook.verdict).then(|| match gpus == asked {
            true => format!("With this it starts {then}; as it is, {wait}."),
            false => format!("With {} it starts {then}; with {asked}, {wait}.", words::count(gpus, "GPU")),
        })
    }
}

fn is_about_the_same(a: &Change, b: &Change) -> bool {
    use Change::{Device, Request, Respell};
    match (a, b) {
        (Respell { pod_set, from, .. }, Respell { pod_set: other, from: word, .. })
        | (Device { pod_set, from, .. }, Device { pod_set: other, from: word, .. })
        | (Request { pod_set, resource: from, .. }, Request { pod_set: other, resource: word, .. }) => {
            (pod_set, from) == (other, word)
        }
        _ => a == b,
    }
}
