//! The labels that a pool would give a node that it makes for a pod.
//! Whether the pod takes it is for the filters to say.

use berth_k8s::Pod;
use berth_model::{
    StringMap,
    pool::PoolSource,
    selector::{Relation, Requirement},
};
use itertools::Itertools;

use super::Pool;
use crate::{filters::Claimed, snapshot::Snapshot, well_known};

const MOST_VALUES: usize = 8;
const MOST_LABELLINGS: usize = 16;
/// For a label that must be there, and whose value nothing tells.
const SOME_VALUE: &str = "any";

/// What a pod asks of a node's labels, under one term of its affinity.
pub(super) struct Wishes {
    requirements: Vec<Requirement>,
    /// The keys on which other pods or volumes decide, so that several values have to be tried.
    topologies: Vec<String>,
    /// Where its volumes are, or can be made.
    places: Vec<Requirement>,
}

#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub(super) struct Labelling {
    pub labels: StringMap,
    /// As `key=value`: those that neither the pool nor any node vouches for.
    pub assumed: Vec<String>,
}

impl Wishes {
    pub fn of(pod: &Pod, snapshot: &Snapshot) -> Vec<Self> {
        let one_of = |key: &String, values: &[String]| Requirement {
            key: key.clone(),
            operator: Relation::In,
            values: values.to_vec(),
        };
        let mut places = Vec::new();
        for Claimed { volume, class, .. } in Claimed::by(pod, snapshot) {
            let terms = volume
                .iter()
                .flat_map(|volume| &volume.spec.node_affinity.required)
                .flat_map(|one| &one.node_selector_terms);
            places.extend(terms.flat_map(|term| &term.match_expressions).cloned());
            let zone = volume.and_then(|volume| volume.metadata.labels.get_key_value(well_known::ZONE));
            places.extend(zone.map(|(key, value)| one_of(key, std::slice::from_ref(value))));
            let allowed =
                class.iter().flat_map(|class| &class.allowed_topologies).flat_map(|term| &term.match_label_expressions);
            places.extend(allowed.map(|label| one_of(&label.key, &label.values)));
        }
        let spec = &pod.spec;
        let near = spec.pod_affinity().iter().chain(spec.anti_affinity()).map(|term| &term.topology_key);
        let topologies =
            spec.hard_spread().map(|spread| &spread.topology_key).chain(near).chain(places.iter().map(|one| &one.key));
        let topologies = topologies.cloned().collect_vec();

        let selector =
            spec.node_selector.iter().map(|(key, value)| one_of(key, std::slice::from_ref(value))).collect_vec();
        let terms = spec.node_affinity().into_iter().flat_map(|affinity| &affinity.node_selector_terms);
        let terms = terms.map(|term| &term.match_expressions[..]).pad_using(1, |_| &[]).take(MOST_VALUES);
        let wishes = terms.map(|term| Self {
            requirements: [&selector[..], term].concat(),
            topologies: topologies.clone(),
            places: places.clone(),
        });
        wishes.collect()
    }

    pub fn requirements(&self) -> &[Requirement] {
        &self.requirements
    }

    pub fn accept(&self, key: &str, value: Option<&str>) -> bool {
        on(&self.requirements, key).all(|one| one.holds(value))
    }

    /// As the pod spells them.
    fn keys(&self) -> impl Iterator<Item = &str> {
        self.requirements.iter().map(|one| &one.key).chain(&self.topologies).map(String::as_str)
    }
}

fn on<'a>(requirements: &'a [Requirement], key: &'a str) -> impl Iterator<Item = &'a Requirement> {
    requirements.iter().filter(move |one| well_known::canonical(&one.key) == key)
}

impl Pool {
    /// Whether one of its nodes may have this value for a label, or with `None` lack it.
    pub(super) fn allows(&self, key: &str, value: Option<&str>) -> bool {
        let mut choices = on(&self.choices, key).peekable();
        match self.labels.get(key) {
            Some(own) => value == Some(own),
            None if choices.peek().is_some() => choices.all(|choice| choice.holds(value)),
            None => value.is_none() || (self.source == PoolSource::Karpenter && well_known::contains(key)),
        }
    }

    /// `given` are the labels of the node's size.
    pub(super) fn labellings(&self, given: &StringMap, wishes: &Wishes, snapshot: &Snapshot) -> Vec<Labelling> {
        let labels: StringMap = given.clone().into_iter().chain(self.labels.clone()).collect();
        let keys = wishes.keys().chain(self.choices.iter().map(|choice| choice.key.as_str()));
        let keys = keys.chain(well_known::USUAL.map(|(key, _)| key)).map(well_known::canonical).unique();

        let mut labellings = vec![Labelling { labels: labels.clone(), assumed: Vec::new() }];
        for key in keys.filter(|key| !labels.contains_key(*key) && *key != well_known::HOSTNAME) {
            let values = self.values(key, wishes, snapshot);
            let combined =
                labellings.iter().cartesian_product(&values).take(MOST_LABELLINGS).map(|(labelling, value)| {
                    let mut labelling = labelling.clone();
                    if let Some(value) = value {
                        labelling
                            .assumed
                            .extend(self.is_assumed(key, value, snapshot).then(|| format!("{key}={value}")));
                        labelling.labels.insert(key.to_owned(), value.clone());
                    }
                    labelling
                });
            labellings = combined.collect();
        }
        for Labelling { labels, .. } in &mut labellings {
            for alias in wishes.keys() {
                let value = labels.get(well_known::canonical(alias)).cloned();
                value.map(|value| labels.entry(alias.to_owned()).or_insert(value));
            }
        }
        labellings
    }

    /// The values to try for one label. If none pleases the pod, one that does not, which gets it its reason.
    fn values(&self, key: &str, wishes: &Wishes, snapshot: &Snapshot) -> Vec<Option<String>> {
        let spoken_of = || on(&wishes.requirements, key).chain(on(&wishes.places, key)).chain(on(&self.choices, key));
        let listed =
            spoken_of().filter(|one| one.operator == Relation::In).flat_map(|one| &one.values).map(String::as_str);
        let usual = well_known::USUAL.into_iter().filter(|(own, _)| *own == key).map(|(_, value)| value);
        let column = snapshot.nodes.column(key);
        let known = usual.chain(listed).chain(column.values().map(|(value, _)| value)).unique();
        let known =
            known.map(|value| Some(value.to_owned())).filter(|value| self.allows(key, value.as_deref())).collect_vec();

        // Of a run of numbers from a bound, one more than can be ruled out by name.
        let run = spoken_of().map(|one| one.values.len()).sum::<usize>().min(MOST_LABELLINGS) as i64;
        let near_bounds = spoken_of().cartesian_product(1..=run).filter_map(|(one, step)| {
            match (one.operator, one.values.first()?.parse::<i64>().ok()?) {
                (Relation::Gt, bound) => bound.checked_add(step),
                (Relation::Lt, bound) => bound.checked_sub(step),
                _ => None,
            }
        });
        let made_up = near_bounds.map(|number| Some(number.to_string())).chain([Some(SOME_VALUE.to_owned()), None]);
        let made_up = made_up.filter(|value| self.allows(key, value.as_deref())).collect_vec();

        let pleases = |value: &&Option<String>| wishes.accept(key, value.as_deref());
        let is_topology = wishes.topologies.iter().any(|own| well_known::canonical(own) == key);
        let values =
            known.iter().filter(pleases).take(if is_topology { MOST_VALUES } else { 1 }).cloned().collect_vec();
        if values.is_empty() {
            return vec![made_up.iter().find(pleases).or(known.first()).or(made_up.first()).cloned().flatten()];
        }
        values
    }

    fn is_assumed(&self, key: &str, value: &str, snapshot: &Snapshot) -> bool {
        well_known::contains(key)
            && value != SOME_VALUE
            && !well_known::USUAL.contains(&(key, value))
            && !on(&self.choices, key).any(|choice| choice.operator == Relation::In)
            && snapshot.nodes.column(key).domain_named(value).is_none()
    }
}
