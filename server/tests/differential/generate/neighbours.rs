//! The fields of a pod that speak of other pods: labels, affinity and spread.

use serde_json::{Value, json};

use super::{
    Names,
    dice::{chance, few, maybe, pick, several},
    nodes::{HOST, ZONE},
};

pub const REQUIRED: &str = "requiredDuringSchedulingIgnoredDuringExecution";
const APPS: [&str; 3] = ["web", "db", "cache"];

pub fn labels() -> Value {
    json!({"app": maybe(90, || pick(&APPS)), "revision": maybe(70, || pick(&["1", "2"]))})
}

/// A `podAffinity` or a `podAntiAffinity`.
pub fn affinity(names: &Names) -> Value {
    if chance(8) {
        let preferred = json!([{"weight": 1, "podAffinityTerm": term(names)}]);
        return json!({"preferredDuringSchedulingIgnoredDuringExecution": preferred});
    }
    json!({REQUIRED: [term(names), maybe(25, || term(names))]})
}

fn term(names: &Names) -> Value {
    let namespaces = [json!({}), json!({"matchLabels": {"team": "red"}}), json!({"matchLabels": {"team": "blue"}})];
    let mut term = json!({
        "topologyKey": pick(&[HOST, HOST, ZONE, ZONE, "pool"]),
        "labelSelector": selector(),
        "namespaces": maybe(20, || few(&[names.governed.as_str(), names.open.as_str()])),
        "namespaceSelector": maybe(25, || pick(&namespaces)),
    });
    if term["labelSelector"].is_object() {
        term[pick(&["matchLabelKeys", "mismatchLabelKeys"])] = maybe(25, || ["revision"]);
    }
    term
}

pub fn spread() -> Vec<Value> {
    let constraint = |key| {
        let (selector, is_hard) = (selector(), chance(90));
        json!({
            "topologyKey": key,
            "maxSkew": pick(&[1, 1, 1, 2]),
            "whenUnsatisfiable": if is_hard { "DoNotSchedule" } else { "ScheduleAnyway" },
            "minDomains": maybe(if is_hard { 25 } else { 0 }, || pick(&[2, 3, 5])),
            "nodeAffinityPolicy": maybe(40, || pick(&["Honor", "Ignore"])),
            "nodeTaintsPolicy": maybe(40, || pick(&["Honor", "Ignore"])),
            "matchLabelKeys": maybe(if selector.is_object() { 25 } else { 0 }, || ["revision"]),
            "labelSelector": selector,
        })
    };
    few(&[HOST, ZONE, "pool"]).into_iter().map(constraint).collect()
}

fn selector() -> Value {
    let expression = |_| match pick(&["In", "In", "NotIn", "Exists", "Exists", "DoesNotExist"]) {
        operator @ ("In" | "NotIn") => json!({"key": "app", "operator": operator, "values": few(&APPS)}),
        operator => json!({"key": "app", "operator": operator}),
    };
    match fastrand::u32(..100) {
        0..6 => Value::Null,
        6..16 => json!({}),
        16..60 => json!({"matchLabels": {"app": pick(&APPS)}}),
        _ => json!({"matchExpressions": several(1..=2, expression)}),
    }
}
