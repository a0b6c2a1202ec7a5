//! What admission reads: runtime and priority classes, limit ranges and quotas.

use serde_json::{Map, Value, json};

use super::{
    Names,
    dice::{chance, few, maybe, pick, several},
    nodes,
};

pub fn runtime_class_name() -> &'static str {
    if chance(90) { "sandboxed" } else { "missing" }
}

pub fn priority_class_name() -> &'static str {
    if chance(93) { pick(&["low", "high"]) } else { "missing" }
}

pub fn objects(names: &Names) -> Vec<Value> {
    let runtime_class = json!({
        "apiVersion": "node.k8s.io/v1", "kind": "RuntimeClass", "metadata": {"name": "sandboxed"}, "handler": "none",
        "overhead": maybe(75, || json!({"podFixed": {"cpu": pick(&["250m", "1"]), "memory": maybe(60, || "1Gi")}})),
        "scheduling": {"nodeSelector": maybe(50, nodes::selector), "tolerations": maybe(50, nodes::tolerations)},
    });
    let priority_class = |name, value, is_default| {
        json!({
            "apiVersion": "scheduling.k8s.io/v1", "kind": "PriorityClass", "metadata": {"name": name},
            "value": value, "globalDefault": is_default,
        })
    };
    let mut objects = vec![runtime_class, priority_class("low", 10, chance(30)), priority_class("high", 1000, false)];
    objects.push(maybe(40, || limit_range(&names.governed)));
    if chance(45) {
        objects.extend(several(1..=2, |index| quota(index, &names.governed)));
    }
    objects
}

/// A scenario has at most one, since the API server applies the defaults of several in no fixed order.
fn limit_range(namespace: &str) -> Value {
    let amounts = |percent, cpu: &[&str], memory: &[&str]| {
        maybe(percent, || json!({"cpu": maybe(70, || pick(cpu)), "memory": maybe(70, || pick(memory))}))
    };
    let container = json!({
        "type": "Container",
        "min": amounts(25, &["50m", "200m"], &["32Mi", "128Mi"]),
        "defaultRequest": amounts(50, &["250m", "500m"], &["256Mi", "1Gi"]),
        "default": amounts(50, &["1", "2"], &["1Gi", "2Gi"]),
        "max": amounts(30, &["2", "3"], &["2Gi", "5Gi"]),
        "maxLimitRequestRatio": amounts(15, &["2", "4"], &["1500m", "8"]),
    });
    let pod = json!({
        "type": "Pod",
        "min": amounts(30, &["100m", "500m"], &["64Mi", "1Gi"]),
        "max": amounts(60, &["3", "6"], &["5Gi", "12Gi"]),
        "maxLimitRequestRatio": amounts(15, &["2", "4"], &["2", "4"]),
    });
    json!({
        "apiVersion": "v1", "kind": "LimitRange", "metadata": {"name": "limits", "namespace": namespace},
        "spec": {"limits": [maybe(85, || container), maybe(35, || pod)]},
    })
}

/// A resource, its bound, and amounts that may be in use.
type Budget = (&'static str, &'static str, [&'static str; 3]);

const COUNTS: [Budget; 2] = [("pods", "5", ["0", "4", "5"]), ("count/pods", "5", ["0", "4", "6"])];
const COMPUTE: [Budget; 6] = [
    ("cpu", "4", ["0", "2", "3500m"]),
    ("requests.cpu", "4", ["1", "3", "5"]),
    ("limits.cpu", "8", ["0", "5", "7"]),
    ("requests.memory", "8Gi", ["0", "6Gi", "7Gi"]),
    ("limits.memory", "16Gi", ["0", "12Gi", "15Gi"]),
    ("requests.nvidia.com/gpu", "2", ["1", "2", "3"]),
];
/// These are not valid in a quota with scopes.
const UNSCOPED: [Budget; 2] =
    [("requests.ephemeral-storage", "10Gi", ["0", "5Gi", "10Gi"]), ("hugepages-2Mi", "256Mi", ["0", "128Mi", "256Mi"])];

/// Its status is made up, as no controller counts the usage.
fn quota(index: usize, namespace: &str) -> Value {
    let scopes = ["BestEffort", "NotBestEffort", "Terminating", "NotTerminating", "CrossNamespacePodAffinity"];
    let scope = chance(65).then(|| if chance(30) { "PriorityClass" } else { pick(&scopes) });
    let budgets = few(&match scope {
        Some("BestEffort") => COUNTS.to_vec(),
        Some(_) => [&COUNTS[..], &COMPUTE].concat(),
        None => [&COUNTS[..], &COMPUTE, &UNSCOPED].concat(),
    });
    let hard: Map<_, _> = budgets.iter().map(|&(name, hard, _)| (name.into(), hard.into())).collect();
    let used: Map<_, _> = budgets.iter().map(|(name, _, used)| ((*name).into(), pick(used).into())).collect();
    let mut spec = json!({"hard": hard});
    if let Some(scope) = scope {
        let operator =
            if scope == "PriorityClass" { pick(&["In", "NotIn", "Exists", "DoesNotExist"]) } else { "Exists" };
        if operator == "Exists" && chance(60) {
            spec["scopes"] = json!([scope]);
        } else {
            let values = operator.ends_with("In").then(|| few(&["low", "high"]));
            spec["scopeSelector"] =
                json!({"matchExpressions": [{"scopeName": scope, "operator": operator, "values": values}]});
        }
    }
    json!({
        "apiVersion": "v1", "kind": "ResourceQuota",
        "metadata": {"name": format!("quota-{index}"), "namespace": namespace},
        "spec": spec, "status": {"hard": hard, "used": used},
    })
}
