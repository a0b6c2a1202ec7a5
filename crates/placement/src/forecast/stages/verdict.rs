//! The verdict on a workload, from all that the stages found.

use berth_model::forecast::{Code, Verdict};

use super::{Assessment, Candidate};
use crate::{
    forecast::{Outlook, Reliance, shortage::Tally},
    pod_set::Coverage,
    queue::Assignment,
    snapshot::Snapshot,
};

/// What the merge and the queue found, before the scheduler's turn.
#[derive(Default)]
pub struct Prior<'a> {
    /// Layers disagree, or one is malformed.
    pub has_conflict: bool,
    /// The names of the sets that this leaves merged only in part.
    pub unmerged: Vec<&'a str>,
    /// The API server would refuse the workload itself.
    pub is_rejected: bool,
    /// Set if Kueue would queue it.
    pub assignment: Option<&'a Assignment>,
    /// What the layers and the queue rest on.
    pub reliance: Reliance,
}

pub(in crate::forecast) fn decide(assessment: Assessment, prior: &Prior, snapshot: &Snapshot) -> Outlook {
    let Assessment { sets, cleanups, by_quota, scale_up, errors, warnings, reliance, .. } = assessment;
    let verdict = sets.iter().map(|set| set.verdict).fold(by_quota, Verdict::max);
    let mut outlook = Outlook { verdict, sets, scale_up, errors, warnings };
    qualify(&mut outlook, &reliance, snapshot);
    cleanups.into_iter().for_each(|(index, set)| outlook.sets.insert(index, set));
    if let Some(assignment) = prior.assignment {
        outlook.verdict = outlook.verdict.max(assignment.quota.verdict);
        outlook.errors.extend_from_slice(&assignment.errors);
        outlook.warnings.extend_from_slice(&assignment.warnings);
    }
    qualify(&mut outlook, &prior.reliance, snapshot);
    if prior.is_rejected {
        outlook.verdict = outlook.verdict.max(Verdict::Rejected);
    }
    if prior.has_conflict {
        outlook.verdict = Verdict::Conflict;
        // They are about pods that were merged only in part, whose place is an accident of which value came first.
        outlook.errors.clear();
        let unmerged = outlook.sets.iter_mut().filter(|set| prior.unmerged.contains(&set.name.as_str()));
        unmerged.for_each(|set| set.withdraw(Verdict::Conflict));
    }
    outlook
}

/// `allowed` is how many of its pods the API server would take now.
pub(super) fn of_set(one: &Candidate, tally: Tally, allowed: u32) -> Verdict {
    match one.count {
        _ if one.is_refused => Verdict::Rejected,
        // A DaemonSet that reaches no node starts nothing, which is never what was meant.
        0 if one.set.per_node == Some(Coverage::AllNodes) => Verdict::Unschedulable,
        count if allowed < count => tally.verdict().max(Verdict::Waits),
        _ => tally.verdict(),
    }
}

/// Warns where a kind may be out of date, and takes the verdict back where one is missing.
fn qualify(outlook: &mut Outlook, reliance: &Reliance, snapshot: &Snapshot) {
    let Some(staleness) = reliance.staleness(snapshot) else { return };
    if outlook.warnings.iter().all(|warning| warning.code != Code::StaleSnapshot) {
        outlook.warnings.push(Code::StaleSnapshot.says(staleness));
    }
    let Some(cause) = reliance.could_overturn(outlook.verdict, snapshot) else { return };
    outlook.sets.iter_mut().for_each(|set| set.withdraw(Verdict::Unknown));
    (outlook.verdict, outlook.errors) = (Verdict::Unknown, vec![Code::KindUnreadable.says(cause)]);
    outlook.scale_up.clear();
}
