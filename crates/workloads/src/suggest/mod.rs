//! The smallest changes that would make a workload fit. Each is offered only after it was forecast.
//!
//! None adds a toleration or touches what a policy or a rule gives: those are an admin's decisions.

mod candidates;
mod changes;

use std::cell::Cell;

use berth_model::forecast::{Change, Suggestion, Verdict};
use berth_placement::{forecast::Outlook, snapshot::Snapshot};
use itertools::Itertools;

use self::candidates::Search;
use crate::render::Rendered;

/// The forecasts that suggestions may take, times the pod sets in each.
const MOST_WORK: usize = 320;

/// Looks for one change that makes a pod set fit, on top of the changes made so far.
type Remedy = fn(&Search) -> Option<Change>;

const REMEDIES: [Remedy; 5] = [
    candidates::respell_label,
    |search| candidates::other_templates(search).next(),
    |search| candidates::other_templates(search).nth(1),
    candidates::fewer_replicas,
    candidates::smaller_request,
];

pub(crate) fn suggestions(rendered: &Rendered, outlook: &Outlook, snapshot: &Snapshot) -> Vec<Suggestion> {
    if outlook.verdict == Verdict::Fits || !rendered.rejections.is_empty() {
        return Vec::new();
    }
    let resize = (!rendered.conflicts.is_empty())
        .then(|| vec![Change::Resize])
        .filter(|resize| fits(rendered, resize, snapshot));
    let budget = Cell::new(MOST_WORK / outlook.sets.len().max(1));
    let found = REMEDIES.into_iter().filter_map(|remedy| cure(remedy, rendered, outlook, snapshot, &budget));
    let suggestions = resize.into_iter().chain(found).map(|changes| Suggestion {
        message: changes.iter().map(|change| changes::describe(change, rendered, snapshot)).join(" "),
        verdict: Verdict::Fits,
        changes,
    });
    suggestions.collect()
}

/// Applies one remedy to each set that does not fit, until the whole does. Workers come before their head.
fn cure(
    remedy: Remedy,
    rendered: &Rendered,
    outlook: &Outlook,
    snapshot: &Snapshot,
    budget: &Cell<usize>,
) -> Option<Vec<Change>> {
    let mut changes = Vec::new();
    for (set, outlook) in outlook.sets.iter().enumerate().rev().filter(|(_, set)| set.verdict != Verdict::Fits) {
        if let Some(change) = remedy(&Search { rendered, set, outlook, snapshot, earlier: &changes, budget }) {
            changes.push(change);
            if fits(rendered, &changes, snapshot) {
                return Some(changes);
            }
        }
    }
    None
}

fn fits(rendered: &Rendered, changes: &[Change], snapshot: &Snapshot) -> bool {
    changes::outlook_after(rendered, changes, snapshot).is_some_and(|outlook| outlook.verdict == Verdict::Fits)
}
