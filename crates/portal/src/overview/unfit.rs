//! The templates whose pods no node would ever take.

use std::collections::HashMap;

use berth_k8s::Pod;
use berth_model::{forecast::Verdict, template::Template};
use berth_placement::{
    forecast::{self, Outlook},
    pod_set::PodSet,
    snapshot::Snapshot,
};
use berth_workloads::render::{self, Rendered};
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

/// Also gives the pod as its queue would start it.
pub(super) fn one_pod(pod: Pod, snapshot: &Snapshot) -> (Vec<PodSet>, Outlook) {
    let rendered = Rendered::of_template(PodSet::new("its pod", 1, pod), snapshot);
    let outlook = rendered.outlook(snapshot);
    (rendered.pod_sets, outlook)
}
