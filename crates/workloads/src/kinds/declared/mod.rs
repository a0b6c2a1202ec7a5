//! Kinds as data: what a `WorkloadKind` says of an object.

mod slots;
mod status;

use std::sync::{Arc, LazyLock};

use berth_k8s::{
    Expression, Scope, WorkloadKind,
    workload_kind::{Case, Declaration, Holds, NAME, OnChange, POD_SET},
};
use berth_model::{
    forecast::{Code, Finding},
    workload::{Ending, Restart},
};
use berth_placement::snapshot::Snapshot;
use serde_json::Value;

pub(super) use self::slots::slots;
pub use self::status::{fault, status};
use super::{Hold, Hooks, Queueing, Stop};
use crate::json::text;

/// Berth's own declarations. A test holds that each is read, and is right.
pub(super) static EMBEDDED: LazyLock<Vec<Arc<WorkloadKind>>> =
    LazyLock::new(|| serde_saphyr::from_str(include_str!("embedded.yaml")).unwrap_or_default());

/// What a pod's labels tell.
pub(super) struct Traced<'a> {
    pub workload: &'a str,
    pub pod_set: Option<&'a str>,
}

/// `None` for a pod of another kind.
pub(super) fn trace<'a>(spec: &'a Declaration, label: impl Fn(&str) -> Option<&'a str>) -> Option<Traced<'a>> {
    spec.pod_sets.iter().find_map(|set| {
        let (mut workload, mut pod_set) = (None, Some(set.name.as_str()).filter(|_| !set.template.contains('*')));
        for (key, wanted) in spec.pod_labels.iter().chain(&set.pod_labels) {
            match (wanted.as_str(), label(key)?) {
                (NAME, value) => workload = Some(value),
                (POD_SET, value) => pod_set = Some(value),
                (wanted, value) if wanted != value => return None,
                _ => {}
            }
        }
        Some(Traced { workload: workload?, pod_set })
    })
}

pub(super) fn ending(spec: &Declaration, stored: &Value) -> Option<Ending> {
    let (state, scope) = (&spec.state, Scope::of(stored));
    let failed = holds(&state.failed, &scope, false);
    (failed || holds(&state.succeeded, &scope, false)).then(|| {
        let message = state.message.as_ref().and_then(|message| message.evaluate(&scope).ok());
        Ending { failed, message: text(&message.unwrap_or_default()) }
    })
}

pub(super) fn restart(spec: &Declaration) -> Restart {
    match spec.on_change {
        OnChange::AllAtOnce => Restart::AllAtOnce,
        OnChange::Rolling => Restart::Rolling,
        OnChange::NewPodsOnly => Restart::NewPodsOnly,
        OnChange::Refused => Restart::Anew,
    }
}

pub(super) fn stop(spec: &Declaration) -> Stop<'_> {
    match (spec.stop.field.as_str(), spec.stop.annotation.as_str()) {
        ("", "") if restart(spec) == Restart::Rolling => Stop::Replicas,
        ("", "") => Stop::Never,
        ("", annotation) => Stop::Annotation(annotation),
        (field, _) => Stop::Suspend(field),
    }
}

pub(super) fn queueing<'a>(spec: &'a Declaration, object: &Value) -> Option<Queueing<'a>> {
    let kueue = spec.kueue.as_ref()?;
    kueue.when.as_ref().is_none_or(|when| when.holds(&Scope::of(object))).then(|| match kueue.holds {
        Holds::Workload => Queueing { hold: Some(Hold::Suspend(&spec.stop.field)), ..Queueing::WHOLE },
        Holds::Pods => Queueing::POD_BY_POD,
    })
}

impl Hooks for Declaration {
    fn objections(&self, object: &Value, _: &Snapshot) -> Vec<Finding> {
        let scope = Scope::of(object);
        let found = |cases: &[Case], code: Code| -> Vec<_> {
            cases.iter().filter(|case| holds(&case.when, &scope, false)).map(|case| code.says(&case.message)).collect()
        };
        [found(&self.invalid, Code::InvalidSpec), found(&self.unknown, Code::NotModelled)].concat()
    }

    /// The webhook may not be sent this kind. And Kubeflow lets people write the status of its kinds, as only an operator
    /// should.
    fn answers_for_its_pods(&self) -> bool {
        false
    }

    fn reads(&self, key: &str) -> bool {
        key == self.stop.annotation || self.mentions(key)
    }

    fn knows_its_fields(&self) -> bool {
        false
    }
}

fn holds(expression: &Option<Expression>, scope: &Scope, if_absent: bool) -> bool {
    expression.as_ref().map_or(if_absent, |expression| expression.holds(scope))
}
