//! Berth's answers to a Workload that has quota.

use berth_k8s::{
    PlacementRule,
    kueue::{AdmissionCheck, PodSetUpdate, Workload},
};
use berth_model::{rule::Updates, workload::CheckState};
use berth_placement::snapshot::Snapshot;
use itertools::Itertools;
use jiff::Timestamp;
use serde_json::{Value, json};

use super::{activity::rule_of, room, start::Start};
use crate::{
    json::{items, list_at, read_at},
    rule,
};

/// In characters. Kueue's schema refuses a message of more than 32,768 bytes.
const LONGEST_MESSAGE: usize = 8_000;

#[derive(Clone)]
enum Answer {
    Pending(String),
    Ready(String, Vec<PodSetUpdate>),
    Retry(String, u32),
    Rejected(String),
}

/// Whether the status of a Workload says that it has quota and has not started.
pub fn is_being_checked(status: &Value) -> bool {
    has_quota(status) && !holds(status, "Admitted") && !items(&status["admissionChecks"]).is_empty()
}

/// Whether the status of a Workload says that it has quota, and is not about to give it back.
pub fn has_quota(status: &Value) -> bool {
    holds(status, "QuotaReserved") && !holds(status, "Finished") && !holds(status, "Evicted")
}

fn holds(status: &Value, condition: &str) -> bool {
    items(&status["conditions"]).iter().any(|one| one["type"] == condition && one["status"] == "True")
}

/// The status of a Workload that [is being checked](is_being_checked), with Berth's answers in its own entries.
///
/// `Ready` is reconsidered, since another check's update may come later. `Retry` and `Rejected` stand until
/// Kueue resets them. `with_quota` gives the cluster's Workloads that [have quota](has_quota), and is called
/// only to judge room.
pub fn answer(object: &Value, with_quota: impl Fn() -> Vec<Value>, snapshot: &Snapshot, now: Timestamp) -> Value {
    let mut status = object["status"].clone();
    let open = items(&object["status"]["admissionChecks"]).iter().filter_map(|entry| {
        let check = snapshot.named::<AdmissionCheck>(entry["name"].as_str()?).filter(|check| check.is_berths())?;
        let is_open = entry["state"] == "Pending" || entry["state"] == "Ready";
        is_open.then(|| (check.metadata.name.as_str(), rule_of(check, snapshot)))
    });
    let open = open.collect_vec();
    if open.is_empty() {
        return status;
    }
    let rules = open.iter().filter_map(|(check, rule)| Some((*check, *rule.as_ref().ok()?))).collect_vec();
    let case = Case::of(object, &rules, snapshot);
    for entry in list_at(&mut status, "/admissionChecks").into_iter().flatten() {
        let Some((_, rule)) = open.iter().find(|(check, _)| entry["name"] == *check) else { continue };
        let answer = match (rule, &case) {
            (Err(inactive), _) => Answer::Pending(format!("The check is not active. {inactive}")),
            (_, Err(answer)) => answer.clone(),
            (Ok(rule), Ok(case)) => case.judge(rule, entry["state"] == "Ready", &with_quota),
        };
        answer.write(entry, now);
    }
    status
}

/// A Workload whose merge succeeds.
struct Case<'a> {
    workload: Workload,
    start: Start,
    snapshot: &'a Snapshot,
}

impl<'a> Case<'a> {
    /// Fails with the answer that all of Berth's checks give.
    fn of(object: &Value, rules: &[(&str, &PlacementRule)], snapshot: &'a Snapshot) -> Result<Self, Answer> {
        let workload: Workload = read_at(object, "")
            .map_err(|fault| Answer::Pending(format!("Berth cannot read the workload at {fault}")))?;
        let annotations = |set| read_at(set, "/template/metadata/annotations").unwrap_or_default();
        let annotations = items(&object["spec"]["podSets"]).iter().map(annotations).collect_vec();
        let start = Start::of(&workload, &annotations, rules, snapshot)
            .map_err(|flavor| Answer::Pending(format!("Berth does not know the flavor {flavor}.")))?;
        let causes = start.conflicts.iter().map(ToString::to_string).chain(start.exclusions.clone()).join(" ");
        if !causes.is_empty() {
            return Err(Answer::Rejected(causes));
        }
        Ok(Self { workload, start, snapshot })
    }

    /// Room is judged once: what has been passed keeps its claim.
    fn judge(&self, rule: &PlacementRule, was_passed: bool, with_quota: impl Fn() -> Vec<Value>) -> Answer {
        let (own, name, spec) = (&self.workload.metadata, &rule.metadata.name, &rule.spec);
        let names = self.start.pod_sets.iter().map(|set| &set.name);
        let covered = names.filter(|set| rule::layer(rule, &own.namespace, set, self.snapshot).is_some()).collect_vec();
        if covered.is_empty() {
            return Answer::Ready(format!("The rule {name} is not for this workload."), Vec::new());
        }
        if spec.require_room && !was_passed {
            let others = with_quota().into_iter().filter_map(|other| read_at::<Workload>(&other, "").ok());
            let others = others
                .filter(|other| (&other.metadata.namespace, &other.metadata.name) != (&own.namespace, &own.name))
                .sorted_by(|a, b| {
                    (&a.metadata.namespace, &a.metadata.name).cmp(&(&b.metadata.namespace, &b.metadata.name))
                });
            if let Some(shortage) = room::shortage(&self.start.pod_sets, others.as_slice(), self.snapshot) {
                return Answer::Retry(format!("Its pods would not start now. {shortage}"), spec.retry_seconds());
            }
        }
        let updated = covered.into_iter().filter(|_| spec.updates != Updates::default());
        let updates = updated.map(|set| PodSetUpdate { name: set.clone(), updates: spec.updates.clone() });
        let room = if spec.require_room { ", and the pods fit on nodes" } else { "" };
        Answer::Ready(format!("The rule {name} merges without conflict{room}."), updates.collect())
    }
}

impl Answer {
    /// Leaves the entry's other fields, such as Kueue's `retryCount`, as they are.
    fn write(self, entry: &mut Value, now: Timestamp) {
        let (state, message, updates, delay) = match self {
            Self::Pending(message) => (CheckState::Pending, message, Vec::new(), None),
            Self::Ready(message, updates) => (CheckState::Ready, message, updates, None),
            Self::Retry(message, seconds) => (CheckState::Retry, message, Vec::new(), Some(seconds)),
            Self::Rejected(message) => (CheckState::Rejected, message, Vec::new(), None),
        };
        let since = if entry["state"] == json!(state) { entry["lastTransitionTime"].clone() } else { json!(now) };
        let fields = json!({
            "state": state,
            "message": message.chars().take(LONGEST_MESSAGE).collect::<String>(),
            "lastTransitionTime": since,
            "podSetUpdates": (!updates.is_empty()).then_some(updates),
            "requeueAfterSeconds": delay,
        });
        json_patch::merge(entry, &fields);
    }
}
