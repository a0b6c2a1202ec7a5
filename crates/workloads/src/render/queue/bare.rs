//! Pods that have no manifest, on the same path through their queue.

use berth_k8s::kueue::{QUEUE_LABEL, TopologyRequest, Workload};
use berth_model::{layers::Resolved, workload::WorkloadName};
use berth_placement::{
    pod_set::PodSet,
    queue::{Ask, Lot, Request},
    snapshot::Snapshot,
};
use serde_json::Value;

use super::membership::default_queue;
use crate::{
    kinds::{Slot, pod::POD},
    render::{Rendered, Treatment},
};

impl Rendered {
    /// Pods like a template's [probe](crate::render::probe), as one job in the queue that they would join.
    pub fn of_probe(set: PodSet, snapshot: &Snapshot) -> Self {
        let (pod, name) = (set.pod.clone(), WorkloadName { kind: String::new(), name: set.name.clone() });
        let namespace = pod.metadata.namespace.clone();
        let named = pod.metadata.labels.get(QUEUE_LABEL).map(String::as_str);
        let queue = named.or_else(|| default_queue(&namespace, snapshot)).map(str::to_owned);
        let request = queue.filter(|_| super::is_installed(snapshot)).map(|queue| {
            let topology = TopologyRequest::read(&pod.metadata.annotations, set.count).unwrap_or_default();
            let ask = Ask { name: set.name.clone(), count: set.count, fewest: set.count, pod, topology };
            Request { queue, namespace: namespace.clone(), lots: vec![Lot::whole(vec![ask])], ..Request::default() }
        });
        Self::bare(name, namespace, vec![set], request, snapshot)
    }

    /// The same on all the nodes of its flavors, and not only on those that Kueue would pick first.
    pub fn of_template(set: PodSet, snapshot: &Snapshot) -> Self {
        let mut rendered = Self::of_probe(set, snapshot);
        rendered.pod_sets.iter_mut().for_each(|set| (set.pinned, set.parts) = Default::default());
        rendered
    }

    /// The job that a waiting Workload stands for.
    pub fn of_pending(workload: &Workload, snapshot: &Snapshot) -> Self {
        let (request, (kind, name)) = (Request::of(workload), workload.job());
        let sets = request.asks().map(|ask| PodSet::new(&ask.name, ask.count, ask.pod.clone())).collect();
        let name = WorkloadName { kind: kind.to_owned(), name: name.to_owned() };
        Self::bare(name, request.namespace.clone(), sets, Some(request), snapshot)
    }

    /// A stored pod, widened to all the `sets` of its workload that wait.
    pub(crate) fn with_peers(mut self, workload: WorkloadName, sets: Vec<PodSet>, snapshot: &Snapshot) -> Self {
        match (sets.as_slice(), self.pod_sets.as_mut_slice()) {
            ([] | [PodSet { count: 1, .. }], _) => self,
            // Pods that are alike keep its manifest, and with it the suggestions.
            ([all], [own]) if all.pod.metadata.name == own.pod.metadata.name => {
                own.count = all.count;
                Self { workload, ..self }
            }
            _ => Self::bare(workload, self.namespace, sets, None, snapshot),
        }
    }

    /// How many more like it its queue has quota for, itself included. `None` if it joins none.
    pub fn headroom(&self) -> Option<u32> {
        self.queued.as_ref().map(|queued| queued.assignment.headroom)
    }

    fn bare(
        workload: WorkloadName,
        namespace: String,
        pod_sets: Vec<PodSet>,
        request: Option<Request>,
        snapshot: &Snapshot,
    ) -> Self {
        let slot = |set: &PodSet| Slot { name: set.name.clone(), count: set.count, ..Slot::default() };
        let mut rendered = Self {
            kind: POD.clone(),
            object: Value::Null,
            resolved: vec![Resolved::default(); pod_sets.len()],
            slots: pod_sets.iter().map(slot).collect(),
            workload,
            namespace,
            pod_sets,
            conflicts: Vec::new(),
            errors: Vec::new(),
            rejections: Vec::new(),
            delays: Vec::new(),
            doubts: Vec::new(),
            warnings: Vec::new(),
            completed: Vec::new(),
            added: 0,
            is_advised: false,
            is_timed: true,
            queued: None,
            treatment: Treatment::Stored,
        };
        // Only a manifest's annotations could fail to be read.
        _ = request.map(|request| rendered.join(request, snapshot));
        rendered
    }
}
