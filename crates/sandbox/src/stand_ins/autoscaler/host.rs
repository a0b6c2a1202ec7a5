//! Whether a node would take a pod, by labels, taints and resources alone.

use serde_json::{Value, json};

use crate::stand_ins::{
    amounts::{self, Amounts},
    json::{entries, items, name, text, tolerates},
};

/// A node that is there or is planned, and the room that it has left.
pub struct Host {
    pub node: Value,
    free: Amounts,
    pub is_needed: bool,
}

impl Host {
    pub fn new(node: Value) -> Self {
        let offered = entries(&node["status"]["allocatable"]);
        let free = offered.map(|(resource, quantity)| (resource.clone(), amounts::read(quantity))).collect();
        Self { node, free, is_needed: false }
    }

    /// In the scheduler's words.
    pub fn refusal(&self, pod: &Value) -> Option<String> {
        let spec = &pod["spec"];
        let mut taints = items(&self.node["spec"]["taints"]).filter(|taint| taint["effect"] != "PreferNoSchedule");
        if let Some(taint) = taints.find(|taint| !items(&spec["tolerations"]).any(|one| tolerates(one, taint))) {
            return Some(format!(
                "node(s) had untolerated taint {{{}: {}}}",
                text(&taint["key"]),
                text(&taint["value"])
            ));
        }
        if !self.is_selected_by(spec) {
            return Some("node(s) didn't match Pod's node affinity/selector".to_owned());
        }
        let is_short = |(resource, amount): &(String, i64)| self.free.get(resource).is_none_or(|free| free < amount);
        requests(pod).into_iter().find(is_short).map(|(resource, _)| format!("Insufficient {resource}"))
    }

    pub fn take(&mut self, pod: &Value) {
        self.is_needed |= !is_daemon(pod);
        for (resource, amount) in requests(pod) {
            self.free.entry(resource).and_modify(|free| *free = free.saturating_sub(amount));
        }
    }

    fn is_selected_by(&self, spec: &Value) -> bool {
        let (labels, fields) = (&self.node["metadata"]["labels"], json!({"metadata.name": name(&self.node)}));
        let required = &spec["affinity"]["nodeAffinity"]["requiredDuringSchedulingIgnoredDuringExecution"];
        let matches = |term: &Value| {
            items(&term["matchExpressions"]).all(|one| meets(labels, one))
                && items(&term["matchFields"]).all(|one| meets(&fields, one))
        };
        entries(&spec["nodeSelector"]).all(|(key, value)| labels[key] == *value)
            && (required.is_null() || items(&required["nodeSelectorTerms"]).any(matches))
    }
}

/// A DaemonSet's pod neither brings a node nor keeps one.
pub fn is_daemon(pod: &Value) -> bool {
    items(&pod["metadata"]["ownerReferences"]).any(|owner| owner["kind"] == "DaemonSet")
}

fn requests(pod: &Value) -> Amounts {
    let mut requests = amounts::requested(&json!({"count": 1, "template": {"spec": pod["spec"]}}));
    requests.insert("pods".to_owned(), amounts::read(&json!(1)));
    requests
}

fn meets(labels: &Value, requirement: &Value) -> bool {
    let (label, values) = (&labels[text(&requirement["key"])], &requirement["values"]);
    let number = |value: &Value| text(value).parse::<i64>().ok();
    let numbers = number(label).zip(number(&values[0]));
    match text(&requirement["operator"]) {
        "In" => items(values).any(|value| value == label),
        "NotIn" => items(values).all(|value| value != label),
        "Exists" => !label.is_null(),
        "DoesNotExist" => label.is_null(),
        "Gt" => numbers.is_some_and(|(own, bound)| own > bound),
        "Lt" => numbers.is_some_and(|(own, bound)| own < bound),
        _ => false,
    }
}
