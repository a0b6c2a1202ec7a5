//! The verdict on a workload, from all that the stages found.

use std::collections::HashSet;

use berth_model::forecast::{Code, Finding, Verdict};

use super::Candidate;
use crate::{
    effort,
    forecast::{Assessment, Outlook, Reliance, SetOutlook, Terms, shortage::Tally},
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
    /// The API server or its operator would refuse the workload itself.
    pub is_rejected: bool,
    /// Why its pods cannot be made yet.
    pub delays: &'a [Finding],
    /// Why they may never be made.
    pub doubts: &'a [Finding],
    /// Set if Kueue would queue it.
    pub assignment: Option<&'a Assignment>,
    /// What the layers and the queue rest on.
    pub reliance: Reliance,
    pub terms: Terms,
}

pub(in crate::forecast) fn decide(assessment: Assessment, prior: &Prior, snapshot: &Snapshot) -> Outlook {
    let verdict = assessment.verdict();
    let Assessment { sets, cleanups, scale_up, victims, errors, warnings, mut doubts, reliance, aftermath, .. } =
        assessment;
    let mut outlook = Outlook { verdict, sets, scale_up, victims, errors, warnings, aftermath };
    if effort::is_spent() && verdict != Verdict::Fits && !verdict.blocks() {
        let cause = "It takes more work to place than Berth spends on one forecast. Fewer pods, pod sets or spread terms take less.";
        outlook.give_up(Code::WorkLimit.says(cause));
    }
    qualify(&mut outlook, &reliance, snapshot);
    cleanups.into_iter().for_each(|(index, set)| outlook.sets.insert(index, set));
    if let Some(assignment) = prior.assignment.filter(|it| it.is_dispatched && !verdict.blocks()) {
        outlook.dispatch(assignment);
        doubts.clear();
    }
    doubts.extend_from_slice(prior.doubts);
    if !doubts.is_empty() {
        outlook.verdict = outlook.verdict.max(Verdict::Unknown);
        (if outlook.verdict == Verdict::Unknown { &mut outlook.errors } else { &mut outlook.warnings }).extend(doubts);
    }
    if !prior.delays.is_empty() {
        outlook.hold(Verdict::Waits, prior.delays);
    }
    if let Some(assignment) = prior.assignment {
        outlook.hold(assignment.quota.verdict, &assignment.errors);
        outlook.warnings.extend_from_slice(&assignment.warnings);
    }
    qualify(&mut outlook, &prior.reliance, snapshot);
    if prior.is_rejected {
        outlook.hold(Verdict::Rejected, &[]);
        outlook.sets.iter_mut().for_each(SetOutlook::land_nowhere);
    }
    if prior.has_conflict {
        outlook.hold(Verdict::Conflict, &[]);
        // They are about pods that were merged only in part, whose place is an accident of which value came first.
        outlook.errors.clear();
        let unmerged = outlook.sets.iter_mut().filter(|set| prior.unmerged.contains(&set.name.as_str()));
        unmerged.for_each(|set| set.withdraw(Verdict::Conflict));
    }
    // Kueue preempts for quota, whether or not the pods then find nodes.
    if let Some(assignment) = prior.assignment.filter(|_| !outlook.verdict.blocks()) {
        outlook.victims.splice(..0, assignment.victims());
    }
    let mut said = HashSet::new();
    outlook.errors.retain(|error| said.insert(error.message.clone()));
    outlook.warnings.retain(|warning| said.insert(warning.message.clone()));
    outlook
}

pub(super) fn of_set(one: &Candidate, tally: Tally) -> Verdict {
    match one.count {
        _ if one.is_refused => Verdict::Rejected,
        // A DaemonSet that reaches no node starts nothing, which is never what was meant.
        0 if one.set.per_node == Some(Coverage::AllNodes) => Verdict::Unschedulable,
        count if one.allowed < count => tally.verdict().max(Verdict::Waits),
        _ => tally.verdict(),
    }
}

/// Warns where a kind may be out of date, and takes the verdict back where one is missing.
fn qualify(outlook: &mut Outlook, reliance: &Reliance, snapshot: &Snapshot) {
    let Some(staleness) = reliance.staleness(snapshot) else { return };
    if outlook.warnings.iter().all(|warning| warning.code != Code::StaleSnapshot) {
        outlook.warnings.push(Code::StaleSnapshot.says(staleness));
    }
    if let Some(cause) = reliance.could_overturn(outlook.verdict, snapshot) {
        outlook.give_up(Code::KindUnreadable.says(cause));
    }
}

impl Outlook {
    /// For what comes before the scheduler. Pods that it does not get to see evict no one.
    fn hold(&mut self, verdict: Verdict, causes: &[Finding]) {
        self.verdict = self.verdict.max(verdict);
        self.errors.extend_from_slice(causes);
        if !verdict.starts() {
            self.victims.clear();
        }
    }

    /// This cluster's nodes say nothing about pods that run on another. Only its quota counts.
    fn dispatch(&mut self, Assignment { queue, quota, .. }: &Assignment) {
        let cause = format!("MultiKueue sends the work of the queue {queue} to other clusters, and picks one itself.");
        self.give_up(Code::Dispatched.says(cause));
        self.sets.iter_mut().for_each(SetOutlook::forget_nodes);
        self.warnings.clear();
        if !quota.verdict.starts() {
            self.verdict = quota.verdict;
        }
    }

    fn give_up(&mut self, cause: Finding) {
        self.sets.iter_mut().for_each(|set| set.withdraw(Verdict::Unknown));
        (self.verdict, self.errors) = (Verdict::Unknown, vec![cause]);
        self.scale_up.clear();
        self.victims.clear();
    }
}
