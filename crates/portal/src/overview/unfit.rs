//! The templates and namespaces whose pods no node would ever take.

use std::collections::HashMap;

use berth_k8s::{Namespace, OS_LABEL, Pod, PodSpec};
use berth_model::{
    forecast::Verdict,
    overview::Concern,
    taints::{Operator, Toleration},
    template::Template,
};
use berth_placement::{
    forecast::{self, Outlook},
    pod_set::PodSet,
    snapshot::Snapshot,
};
use berth_workloads::{
    render::{self, Rendered},
    tenancy::Tenancy,
};
use serde_json::json;

/// Namespaces mostly have the same templates, so an answer is kept for the next pod like it.
pub(super) struct Fitness<'a> {
    snapshot: &'a Snapshot,
    answers: HashMap<String, Option<String>>,
}

impl<'a> Fitness<'a> {
    pub fn new(snapshot: &'a Snapshot) -> Self {
        Self { snapshot, answers: HashMap::new() }
    }

    /// One that the namespace's policy rules out is meant to be.
    pub fn fault(&mut self, template: &Template, namespace: &str) -> Option<String> {
        let pod = render::probe(template, namespace, self.snapshot).ok()?;
        let is_tied = forecast::depends_on_namespace(self.snapshot, &pod);
        let answer = self.answers.entry(json!([pod.spec, is_tied.then_some(&pod.metadata)]).to_string());
        let answer = answer.or_insert_with(|| {
            let (_, mut outlook) = one_pod(pod, self.snapshot);
            let by_queue = outlook.errors.pop().map(|error| error.message);
            let by_nodes = outlook.sets.pop().and_then(|set| set.reason);
            by_queue.or(by_nodes).filter(|_| outlook.verdict == Verdict::Unschedulable)
        });
        answer.clone()
    }
}

/// Those whose policy and rules select no node, and none that a pool could add. Taints are a template's business.
pub(super) fn nodeless(snapshot: &Snapshot) -> Vec<Concern> {
    let fault = |namespace: &&str| {
        let PodSpec { node_selector, affinity, .. } =
            render::probe(&Template::default(), namespace, snapshot).ok()?.spec;
        (node_selector.keys().any(|key| key != OS_LABEL) || affinity.node_affinity.required.is_some()).then_some(())?;
        let tolerations = vec![Toleration { operator: Operator::Exists, ..Toleration::default() }];
        let pod =
            Pod { spec: PodSpec { node_selector, affinity, tolerations, ..PodSpec::default() }, ..Pod::default() };
        let mut outlook = forecast::forecast_in_turn(snapshot, &[PodSet::stored("", 1, pod)]);
        outlook.sets.pop().filter(|_| outlook.verdict == Verdict::Unschedulable)?.reason
    };
    let (tenancy, mut faults) = (snapshot.derived::<Tenancy>(), HashMap::new());
    let nodeless = snapshot.within::<Namespace>("").filter_map(|Namespace { metadata }| {
        let reason = faults.entry(tenancy.kin_of(&metadata.name)).or_insert_with_key(fault).clone()?;
        Some(Concern {
            namespace: String::new(),
            name: metadata.name.clone(),
            reason: format!("Of the nodes, {reason}"),
        })
    });
    nodeless.collect()
}

/// Also gives the pod as its queue would start it.
pub(super) fn one_pod(pod: Pod, snapshot: &Snapshot) -> (Vec<PodSet>, Outlook) {
    let rendered = Rendered::of_template(PodSet::new("its pod", 1, pod), snapshot);
    let outlook = rendered.outlook(snapshot);
    (rendered.pod_sets, outlook)
}

#[cfg(test)]
mod tests {
    use berth_workloads::snapshot_file;

    use super::*;

    #[test]
    fn a_policy_is_a_concern_if_it_selects_no_node_and_not_if_it_leaves_a_taint_to_templates() {
        let namespace = |name: &str, pool: &str| {
            let annotations = json!({ "controller.devfile.io/node-selector": json!({ "pool": pool }).to_string() });
            json!({ "kind": "Namespace", "metadata": { "name": name, "annotations": annotations } })
        };
        let node = json!({
            "kind": "Node",
            "metadata": { "name": "a", "labels": { "pool": "gpu", OS_LABEL: "linux" } },
            "spec": { "taints": [{ "key": "gpu", "effect": "NoSchedule" }] },
            "status": { "allocatable": { "pods": "9" } },
        });
        let objects = json!({ "kind": "List", "items": [node, namespace("right", "gpu"), namespace("typo", "gup")] });
        let found = nodeless(&snapshot_file::read(&objects.to_string()).unwrap());
        let found = Vec::from_iter(found.iter().map(|one| (&*one.name, &*one.reason)));
        assert_eq!(found, [("typo", "Of the nodes, none has pool=gup.")]);
    }
}
