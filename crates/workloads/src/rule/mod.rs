//! Placement rules: the `check` layer, and the taints that they reserve.

mod clashes;

use berth_k8s::{Namespace, PlacementRule};
use berth_model::{
    layers::{Conflict, Field, Source, Sourced},
    problem::{FieldErrors, Problem},
    rule::{Condition, Reservation, Rule, RuleStatus, When},
    taints::Toleration,
};
use berth_placement::{
    layers::Contribution,
    snapshot::{Derived, Snapshot},
};
use serde_json::{Value, json};

pub use self::clashes::clashes;
use crate::{reading::read_strictly, revision};

pub fn selects(rule: &Rule, namespace: &str, snapshot: &Snapshot) -> bool {
    rule.namespace_selector.matches(snapshot.namespace_labels(namespace))
}

/// The namespaces that it selects.
pub fn reach<'a>(rule: &'a Rule, snapshot: &'a Snapshot) -> impl Iterator<Item = &'a str> {
    let names = snapshot.within::<Namespace>("").map(|namespace| namespace.metadata.name.as_str());
    names.filter(|name| selects(rule, name, snapshot))
}

/// What a rule gives a pod set, whenever it is applied. `None` if it is not for that namespace or pod set.
pub fn layer(rule: &PlacementRule, namespace: &str, pod_set: &str, snapshot: &Snapshot) -> Option<Contribution> {
    (rule.spec.covers(pod_set) && selects(&rule.spec, namespace, snapshot))
        .then(|| Contribution { revision: Some(revision::of(&rule.spec)), ..layer_of(rule) })
}

fn layer_of(PlacementRule { metadata, spec }: &PlacementRule) -> Contribution {
    Contribution::of_updates(Source::rule(&metadata.name), &spec.updates)
}

/// The rules that apply when a workload is submitted to a namespace, by name.
pub(crate) fn at_submission<'a>(namespace: &'a str, snapshot: &'a Snapshot) -> impl Iterator<Item = &'a PlacementRule> {
    let (rules, labels) = (snapshot.within::<PlacementRule>(""), snapshot.namespace_labels(namespace));
    rules.filter(move |rule| rule.spec.when == When::Submit && rule.spec.namespace_selector.matches(&labels))
}

/// The rules that reserve a taint. Every merge asks for them, and most rules reserve none.
struct Reserving(Vec<PlacementRule>);

impl Derived for Reserving {
    fn derive(settings: &Snapshot) -> Self {
        Self(
            settings
                .within::<PlacementRule>("")
                .filter(|rule| !rule.spec.reserved_taints.is_empty())
                .cloned()
                .collect(),
        )
    }
}

pub(crate) fn reserves_any(snapshot: &Snapshot) -> bool {
    !snapshot.derived::<Reserving>().0.is_empty()
}

/// Why it cannot be applied, as a sentence.
pub fn faults(rule: &PlacementRule) -> Option<String> {
    let faults = rule.spec.faults();
    faults
        .iter()
        .next()
        .map(|fault| format!("The rule {} is malformed at {}: {}", rule.metadata.name, fault.field, fault.message))
}

/// A conflict for each toleration of a taint that is reserved for other namespaces.
pub fn reservation_conflicts(
    pod_set: &str,
    tolerations: &[Sourced<Toleration>],
    namespace: &str,
    is_daemon: bool,
    snapshot: &Snapshot,
) -> Vec<Conflict> {
    let (reserving, labels) = (snapshot.derived::<Reserving>(), snapshot.namespace_labels(namespace));
    let (own, foreign): (Vec<_>, Vec<_>) =
        reserving.0.iter().partition(|rule| rule.spec.namespace_selector.matches(&labels));
    // Several rules may reserve one taint, each for its own namespaces.
    let is_allowed =
        |taints: &Reservation| own.iter().flat_map(|rule| &rule.spec.reserved_taints).any(|own| own.includes(taints));
    let mut conflicts = Vec::new();
    for rule in foreign.iter().filter(|rule| !(is_daemon && rule.spec.exempt_daemon_sets)) {
        for (reserved, one) in itertools::iproduct!(&rule.spec.reserved_taints, tolerations) {
            if reserved.tolerated_by(&one.value).is_some_and(|taints| !is_allowed(&taints)) {
                let claim = Source::rule(&rule.metadata.name).gives("reserved for other namespaces".to_owned());
                let values = vec![one.from.gives(one.value.to_string()), claim];
                conflicts.push(Conflict {
                    pod_set: pod_set.to_owned(),
                    field: Field::Tolerations,
                    key: reserved.key.clone(),
                    values,
                });
            }
        }
    }
    conflicts
}

/// A rule's `status`, without the time of its condition.
pub fn status(rule: &PlacementRule, generation: Option<i64>, snapshot: &Snapshot) -> Value {
    let (namespaces, clashes) = (reach(&rule.spec, snapshot).count(), clashes(rule, snapshot));
    let (status, reason, message) = match (faults(rule), clashes.first()) {
        (Some(fault), _) => ("False", "Malformed", fault),
        (None, Some(clash)) => ("True", "HasConflicts", clash.conflict.to_string()),
        (None, None) => ("True", "Valid", "It conflicts with no template, policy, flavor or other rule.".to_owned()),
    };
    let ready = Condition::ready(status, reason, message, generation);
    json!(RuleStatus { observed_generation: generation, namespaces, conflicts: clashes.len(), conditions: vec![ready] })
}

/// Reads a request's body, which is a rule's `spec`.
pub fn from_request(body: &str) -> Result<Rule, Problem> {
    let rule: Rule = read_strictly(body, "rule")?;
    Ok(FieldErrors::into_result(rule.faults(), rule)?)
}
