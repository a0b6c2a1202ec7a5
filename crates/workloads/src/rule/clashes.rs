//! What a rule would conflict with, before any workload meets both.

use berth_k8s::{
    Namespace, Object, PlacementRule,
    kueue::{ClusterQueue, LocalQueue},
};
use berth_model::{
    layers::{Conflict, Source},
    rule::Clash,
};
use berth_placement::{
    layers::{self, Contribution},
    snapshot::Snapshot,
};
use itertools::Itertools;

use super::{reservation_conflicts, selects, whole_layer};
use crate::{
    policy::Policy,
    template::{catalog, template_layer},
};

/// The same conflict in several namespaces is listed once.
pub fn clashes(rule: &PlacementRule, snapshot: &Snapshot) -> Vec<Clash> {
    let snapshot = &snapshot.with([Object::PlacementRule(rule.clone().into())]);
    let (own, source) = (whole_layer(rule), Source::rule(&rule.metadata.name));
    let pod_sets =
        if rule.spec.pod_sets.is_empty() { "any pod set".to_owned() } else { rule.spec.pod_sets.join(" or ") };
    let mut found = Vec::<(Conflict, &str)>::new();
    for namespace in snapshot.within::<Namespace>("") {
        let name = namespace.metadata.name.as_str();
        let is_selected = selects(&rule.spec, name, snapshot);
        if !is_selected && rule.spec.reserved_taints.is_empty() {
            continue;
        }
        let others = neighbours(rule, namespace, snapshot)
            .into_iter()
            .map(|other| if is_selected { vec![other, own.clone()] } else { vec![other] });
        for pair in others.chain(is_selected.then(|| vec![own.clone()])) {
            let (resolved, mut conflicts) = layers::merge(&pod_sets, &pair);
            conflicts.extend(reservation_conflicts(&pod_sets, &resolved.tolerations, name, false, snapshot));
            let involved =
                conflicts.into_iter().filter(|conflict| conflict.values.iter().any(|one| one.from == source));
            found.extend(involved.map(|conflict| (conflict, name)));
        }
    }
    let alike = found
        .into_iter()
        .into_group_map_by(|(conflict, _)| conflict.to_string())
        .into_iter()
        .sorted_by(|a, b| a.0.cmp(&b.0));
    let clashes = alike.filter_map(|(_, found)| {
        let namespaces = found.iter().map(|(_, namespace)| (*namespace).to_owned()).dedup().collect();
        Some(Clash { conflict: found.into_iter().next()?.0, namespaces })
    });
    clashes.collect()
}

/// Every layer that a pod set of this namespace could have beside the rule.
fn neighbours(rule: &PlacementRule, namespace: &Namespace, snapshot: &Snapshot) -> Vec<Contribution> {
    let name = &namespace.metadata.name;
    let templates = catalog::usable(name, snapshot).map(|template| template_layer(&template, &Default::default()));
    let policy = Policy::of(namespace).ok().map(|policy| policy.layer(namespace));
    let queues = snapshot
        .within::<LocalQueue>(name)
        .filter_map(|local| snapshot.named::<ClusterQueue>(&local.spec.cluster_queue));
    let flavors = queues.flat_map(|queue| &queue.spec.resource_groups).flat_map(|group| &group.flavors);
    let flavors = flavors.filter_map(|flavor| snapshot.named(&flavor.name)).map(Contribution::of_flavor);
    let rules = snapshot.within::<PlacementRule>("").filter(|other| {
        let shares_pod_set =
            rule.spec.pod_sets.is_empty() || rule.spec.pod_sets.iter().any(|set| other.spec.covers(set));
        other.metadata.name != rule.metadata.name && shares_pod_set && selects(&other.spec, name, snapshot)
    });
    templates.chain(policy).chain(flavors).chain(rules.map(whole_layer)).collect()
}
