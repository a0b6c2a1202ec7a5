//! The Workloads that Kueue would make for a manifest.

use berth_k8s::{
    Pod,
    kueue::{GATES_ANNOTATION, QUEUE_LABEL, TopologyRequest},
};
use berth_placement::{
    pod_set::{Pace, PodSet},
    queue::{Ask, Lot, Priority, Request},
};
use itertools::Itertools;

use super::{Membership, refusals};
use crate::{
    kinds::{Queueing, Role, Slot, pod::POD},
    render::Rendered,
};

const PRIORITY_LABEL: &str = "kueue.x-k8s.io/priority-class";

impl Rendered {
    /// Also gives the first thing that Kueue's webhook would object to.
    pub(super) fn request(&self, membership: &Membership) -> (Request, Option<String>) {
        let Membership { queue, queueing, is_by_template, .. } = membership;
        let sets = self.pod_sets.iter().zip(&self.slots).filter(|(set, slot)| {
            slot.role != Role::Cleanup && (!is_by_template || set.pod.metadata.labels.contains_key(QUEUE_LABEL))
        });
        let (sets, mut faults) = (sets.collect_vec(), Vec::new());
        let mut ask = |&(set, slot): &(&PodSet, &Slot), copies: u32| {
            let count = slot.charged.unwrap_or(set.count) / copies.max(1);
            let topology = TopologyRequest::read(&set.pod.metadata.annotations, count.max(1));
            let topology =
                topology.map_err(|fault| faults.push(format!("in {}, {fault}", set.name))).unwrap_or_default();
            let fewest = refusals::fewest_pods(self, count).map_err(|fault| faults.push(fault)).ok().flatten();
            Ask {
                name: set.name.clone(),
                count,
                fewest: fewest.unwrap_or(count),
                pod: as_charged(set, slot, queueing),
                topology,
            }
        };
        let lots = if queueing.is_pod_by_pod {
            // The sets that one number scales are admitted replica by replica.
            let together = sets.chunk_by(|a, b| a.1.replicas_at.is_some() && a.1.replicas_at == b.1.replicas_at);
            let lots = together.map(|sets| {
                let (first, slot) = sets[0];
                let divides = |replicas: &u32| sets.iter().all(|(set, _)| set.count.is_multiple_of(*replicas));
                let copies = slot.replicas.filter(divides).unwrap_or(first.count).min(first.count);
                let fewest = if slot.pace == Pace::Waves { copies.min(1) } else { copies };
                Lot {
                    copies,
                    fewest,
                    asks: sets.iter().map(|set| ask(set, copies)).filter(|ask| ask.count > 0).collect(),
                }
            });
            lots.collect()
        } else {
            vec![Lot::whole(sets.iter().map(|set| ask(set, 1)).collect())]
        };
        let gates = self.object["metadata"]["annotations"][GATES_ANNOTATION].as_str();
        let pods = sets.iter().flat_map(|(set, _)| &set.replaces).map(|pod| (POD.name().to_owned(), pod.clone()));
        let request = Request {
            queue: queue.clone(),
            namespace: self.namespace.clone(),
            replaces: std::iter::once((self.workload.kind.clone(), self.workload.name.clone())).chain(pods).collect(),
            priority: self
                .priority_class(membership)
                .map_or(Priority::Unstated, |name| Priority::Class(name.to_owned())),
            gates: gates.filter(|gates| !gates.is_empty()).map(str::to_owned),
            lots,
        };
        let refusal = refusals::check(self, queueing, &request).err();
        (request, refusal.into_iter().chain(faults).next())
    }

    /// The WorkloadPriorityClass that it names.
    pub(in crate::render) fn priority_class(&self, Membership { queueing, .. }: &Membership) -> Option<&str> {
        let mut pods = self.pod_sets.iter().filter(|_| queueing.is_pod_by_pod);
        let of_pods = || pods.find_map(|set| set.pod.metadata.labels.get(PRIORITY_LABEL)).map(String::as_str);
        queueing.label(&self.object, PRIORITY_LABEL).or_else(of_pods).filter(|name| !name.is_empty())
    }
}

fn as_charged(set: &PodSet, slot: &Slot, queueing: &Queueing) -> Pod {
    let mut pod = set.pod.clone();
    let spec = &mut pod.spec;
    for (containers, added) in
        [(&mut spec.containers, &slot.extra_containers), (&mut spec.init_containers, &slot.extra_init_containers)]
    {
        containers.retain(|one| !(queueing.uncharged.contains(&one.name.as_str()) && added.contains(one)));
    }
    if let Some(first) = spec.containers.first_mut().filter(|_| slot.is_head) {
        for &(resource, least) in queueing.least_of_head {
            let request = first.resources.requests.entry(resource.to_owned()).or_insert(least);
            *request = least.max(*request);
        }
    }
    pod
}
