//! What the scheduler's configuration adds to a pod: default spread constraints, and a node affinity.

use berth_k8s::{LabelSelector, NodeTerm, PodSpec, ReplicaSet, Service, SpreadConstraint};
use itertools::Itertools;

use crate::{
    filters::IncomingPod,
    snapshot::Snapshot,
    well_known::{HOSTNAME, ZONE},
};

/// Each topology key with its `maxSkew`.
const SYSTEM_SPREAD: [(&str, u32); 2] = [(HOSTNAME, 3), (ZONE, 5)];

/// `selector` is that of the pod's ReplicaSet or StatefulSet.
pub(crate) fn complete(incoming: &mut IncomingPod, selector: Option<&LabelSelector>, snapshot: &Snapshot) {
    let profile = snapshot.profile(&incoming.pod.spec);
    if let Some(added) = profile.and_then(|profile| profile.args("NodeAffinity")).map(|args| &args.added_affinity) {
        incoming.pod.spec.affinity.node_affinity.preferred.extend_from_slice(&added.preferred);
        added.required.iter().for_each(|added| require_any(&mut incoming.pod.spec, &added.node_selector_terms));
    }
    if !incoming.pod.spec.topology_spread_constraints.is_empty() {
        return;
    }
    let Some(selector) = siblings(incoming, selector, snapshot) else { return };
    let listed =
        profile.and_then(|profile| profile.args("PodTopologySpread")).filter(|args| args.defaulting_type == "List");
    let system = || {
        SYSTEM_SPREAD.map(|(key, max_skew)| SpreadConstraint {
            topology_key: key.to_owned(),
            max_skew,
            when_unsatisfiable: "ScheduleAnyway".to_owned(),
            ..SpreadConstraint::default()
        })
    };
    let mut constraints = listed.map_or_else(|| system().to_vec(), |args| args.default_constraints.clone());
    constraints.iter_mut().for_each(|constraint| constraint.label_selector = Some(selector.clone()));
    (incoming.pod.spec.topology_spread_constraints, incoming.has_system_spread) = (constraints, listed.is_none());
}

/// The pods that share its controller and all its Services.
fn siblings(incoming: &IncomingPod, selector: Option<&LabelSelector>, snapshot: &Snapshot) -> Option<LabelSelector> {
    let metadata = &incoming.pod.metadata;
    let stored = || {
        let owner = metadata.controller().filter(|owner| owner.kind == "ReplicaSet")?;
        snapshot.get::<ReplicaSet>(&metadata.namespace, &owner.name).map(|set| &set.spec.selector)
    };
    let mut all = selector.or_else(stored).cloned().unwrap_or_default();
    for wanted in snapshot.within::<Service>(&metadata.namespace).map(|service| &service.spec.selector) {
        if wanted.iter().all(|(key, value)| metadata.labels.get(key) == Some(value)) {
            all.match_labels.extend(wanted.clone());
        }
    }
    (!all.is_empty()).then_some(all)
}

/// A node then has to match one of the pod's own terms and one of these.
fn require_any(spec: &mut PodSpec, added: &[NodeTerm]) {
    let terms = &mut spec.affinity.node_affinity.required.get_or_insert_default().node_selector_terms;
    let own = std::mem::take(terms).into_iter().pad_using(1, |_| NodeTerm::default());
    terms.extend(own.cartesian_product(added).map(|(own, added)| NodeTerm {
        match_expressions: [own.match_expressions, added.match_expressions.clone()].concat(),
        match_fields: [own.match_fields, added.match_fields.clone()].concat(),
    }));
}
