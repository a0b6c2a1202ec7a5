//! What a rule would conflict with, before any workload meets both.

use std::collections::BTreeMap;

use berth_k8s::{Object, PlacementRule};
use berth_model::{
    layers::{Conflict, Source},
    rule::Clash,
};
use berth_placement::{
    classes::classes,
    layers::{self, Contribution},
    snapshot::Snapshot,
};
use itertools::Itertools;

use super::{layer_of, reservation_conflicts, selects};
use crate::tenancy::{Held, Tenancy};

struct Search<'a> {
    tenancy: &'a Tenancy,
    /// With the rule.
    snapshot: Snapshot,
    source: Source,
    pod_sets: String,
    /// For each namespace, the rules that select it and reserve a taint.
    reservations: Vec<Vec<usize>>,
    /// By what each conflict says, with its namespaces.
    found: BTreeMap<String, (Conflict, Vec<usize>)>,
}

/// The same conflict in several namespaces is listed once.
pub fn clashes(rule: &PlacementRule, snapshot: &Snapshot) -> Vec<Clash> {
    let (PlacementRule { metadata, spec }, tenancy) = (rule, &*snapshot.derived::<Tenancy>());
    let rules = || tenancy.rules.iter().filter(|other| other.what.metadata.name != metadata.name);
    let mut search = Search {
        tenancy,
        snapshot: snapshot.with([Object::PlacementRule(rule.clone().into())]),
        source: Source::rule(&metadata.name),
        pod_sets: if spec.pod_sets.is_empty() { "any pod set".to_owned() } else { spec.pod_sets.join(" or ") },
        reservations: vec![Vec::new(); tenancy.names.len()],
        found: BTreeMap::new(),
    };
    for (number, Held { by, .. }) in rules().filter(|it| !it.what.spec.reserved_taints.is_empty()).enumerate() {
        by.iter().for_each(|place| search.reservations[*place].push(number));
    }

    let (own, is_selected) = (layer_of(rule), tenancy.names.iter().map(|it| selects(spec, it, snapshot)).collect_vec());
    search.note_trespasses(&own, is_selected.iter().positions(|is_selected| *is_selected));
    let shares_pod_set =
        |other: &PlacementRule| spec.pod_sets.is_empty() || spec.pod_sets.iter().any(|set| other.spec.covers(set));
    let rules =
        rules().filter(|other| shares_pod_set(&other.what)).map(|it| (layer_of(&it.what), &it.by)).collect_vec();
    let others = tenancy.layers.iter().map(|it| (&it.what, &it.by)).chain(rules.iter().map(|(layer, by)| (layer, *by)));
    for (other, holders) in others {
        let (inside, outside): (Vec<_>, Vec<_>) = holders.iter().partition(|place| is_selected[**place]);
        if !inside.is_empty() {
            search.note(layers::merge(&search.pod_sets, &[other.clone(), own.clone()]).1, &inside);
        }
        let mut pairs = spec.reserved_taints.iter().cartesian_product(&other.tolerations);
        if pairs.any(|(reserved, toleration)| reserved.tolerated_by(toleration).is_some()) {
            search.note_trespasses(other, outside.into_iter());
        }
    }
    search.clashes()
}

impl Search<'_> {
    /// Where a layer tolerates a taint that is reserved for others.
    fn note_trespasses(&mut self, layer: &Contribution, namespaces: impl Iterator<Item = usize>) {
        let tolerations = layer.tolerations.iter().map(|one| layer.from.gives(one.clone())).collect_vec();
        for alike in classes(namespaces, |place| &self.reservations[*place]) {
            let namespace = &self.tenancy.names[alike[0]];
            self.note(reservation_conflicts(&self.pod_sets, &tolerations, namespace, false, &self.snapshot), &alike);
        }
    }

    fn note(&mut self, conflicts: Vec<Conflict>, namespaces: &[usize]) {
        for conflict in conflicts.into_iter().filter(|it| it.values.iter().any(|one| one.from == self.source)) {
            self.found.entry(conflict.to_string()).or_insert((conflict, Vec::new())).1.extend(namespaces);
        }
    }

    fn clashes(self) -> Vec<Clash> {
        let clashes = self.found.into_values().map(|(conflict, namespaces)| {
            let namespaces = namespaces.into_iter().sorted_unstable().dedup();
            Clash { conflict, namespaces: namespaces.map(|place| self.tenancy.names[place].clone()).collect() }
        });
        clashes.collect()
    }
}
