//! Whether a workload joins a queue, and which.

use berth_k8s::kueue::{LocalQueue, QUEUE_LABEL};
use berth_placement::{pod_set::Origin, snapshot::Snapshot};

use crate::{
    kinds::Queueing,
    render::{Rendered, Treatment},
};

/// The queue of a job that names none.
const DEFAULT_QUEUE: &str = "default";
/// Kueue leaves these alone unless it is told otherwise.
const EXEMPT_NAMESPACES: [&str; 2] = ["kube-system", "kueue-system"];

pub(in crate::render) struct Membership {
    /// Empty where Kueue holds back even work that names none.
    pub queue: String,
    pub is_named: bool,
    /// Only some of its pod templates name the queue, and Kueue sees nothing but their pods.
    pub is_by_template: bool,
    pub queueing: Queueing<'static>,
}

pub(super) fn default_queue<'a>(namespace: &str, snapshot: &Snapshot) -> Option<&'a str> {
    snapshot.get::<LocalQueue>(namespace, DEFAULT_QUEUE).map(|_| DEFAULT_QUEUE)
}

impl Rendered {
    /// A pod that exists is past the queue.
    pub(in crate::render) fn queueing(&self) -> Option<Queueing<'_>> {
        self.kind.queueing(&self.object).filter(|_| self.treatment != Treatment::Stored)
    }

    pub(in crate::render) fn membership(&self, snapshot: &Snapshot) -> Option<Membership> {
        let whole =
            self.queueing().map(|Queueing { labels, refusal, is_pod_by_pod, uncharged, least_of_head, .. }| Queueing {
                labels,
                refusal,
                is_pod_by_pod,
                uncharged,
                least_of_head,
                hold: None,
            });
        let joins = |queue: &str, is_named, queueing| Membership {
            queue: queue.to_owned(),
            is_named,
            is_by_template: false,
            queueing,
        };
        let named = whole.and_then(|whole| Some(joins(whole.queue(&self.object)?, true, whole)));
        let unnamed = |queue: Option<&str>| Some(joins(queue?, false, whole?));
        let by_template = || {
            let mut sets =
                self.pod_sets.iter().filter(|set| set.origin == Origin::Controller && set.per_node.is_none());
            let queue = sets.find_map(|set| set.pod.metadata.labels.get(QUEUE_LABEL))?;
            Some(Membership {
                is_by_template: true,
                ..joins(queue, true, Queueing { labels: &[], ..Queueing::POD_BY_POD })
            })
        };
        let holds_all = snapshot.kueues_configuration().is_some_and(|given| given.manage_jobs_without_queue_name);
        named
            .or_else(|| unnamed(default_queue(&self.namespace, snapshot)))
            .or_else(|| unnamed(holds_all.then_some("")))
            .or_else(by_template)
    }
}

impl Membership {
    /// Why Kueue would not touch the workload after all.
    pub fn exemption(&self, rendered: &Rendered, snapshot: &Snapshot) -> Option<String> {
        let (namespace, configuration) = (&rendered.namespace, snapshot.kueues_configuration()?);
        let is_managed = match &configuration.managed_jobs_namespace_selector {
            Some(selector) => selector.matches(snapshot.namespace_labels(namespace)),
            None => !EXEMPT_NAMESPACES.contains(&namespace.as_str()),
        };
        if !is_managed {
            return Some(format!("Kueue does not manage the namespace {namespace}"));
        }
        let (resource, integrations) = (rendered.kind.resource(), &configuration.integrations);
        let is_on = |name: &str| integrations.frameworks.iter().any(|own| own == name);
        let is_external =
            |entry: &String| entry.starts_with(&format!("{}.", resource.kind)) && entry.ends_with(resource.group());
        let own = match (resource.group(), &*resource.kind) {
            (_, "CronJob") => "batch/job".to_owned(),
            ("" | "apps", kind) => kind.to_lowercase(),
            (group, kind) => format!("{group}/{}", kind.to_lowercase()),
        };
        // These switch on the integration of pods.
        let has_pods =
            ["pod", "deployment", "statefulset", "leaderworkerset.x-k8s.io/leaderworkerset"].into_iter().any(is_on);
        let has_own = matches!(&*resource.kind, "Deployment" | "LeaderWorkerSet") && !self.is_by_template;
        let is_queued = if own == "pod" || (self.queueing.is_pod_by_pod && !has_own) { has_pods } else { is_on(&own) };
        let is_queued = is_queued || integrations.external_frameworks.iter().any(is_external);
        (!is_queued).then(|| format!("Kueue's configuration has no integration for a {}", resource.kind))
    }
}
