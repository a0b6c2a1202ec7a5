//! Groups of pods that each keep a topology domain to themselves.

use berth_k8s::{LabelSelector, PodTerm, Relation, Requirement};
use berth_placement::pod_set::{Part, PodSet};

use super::labels;

pub(super) struct Exclusive<'a> {
    pub topology_key: &'a str,
    /// The pod label that tells the groups apart.
    pub label: &'a str,
    pub spans_namespaces: bool,
}

impl Exclusive<'_> {
    /// One for each group, of `size` pods. The values of their labels begin with `stem`.
    pub fn parts(&self, stem: &str, groups: u32, size: u32) -> Vec<Part> {
        // One more than can be told apart, so that the forecast knows.
        (0..groups).take(PodSet::MOST_PARTS + 1).map(|group| self.part(format!("{stem}-{group}"), size)).collect()
    }

    fn part(&self, key: String, count: u32) -> Part {
        let is =
            |operator, values: &[String]| Requirement { key: self.label.to_owned(), operator, values: values.to_vec() };
        let term = |match_expressions| PodTerm {
            label_selector: Some(LabelSelector { match_expressions, ..LabelSelector::default() }),
            namespace_selector: self.spans_namespaces.then(LabelSelector::default),
            topology_key: self.topology_key.to_owned(),
            ..PodTerm::default()
        };
        let own = std::slice::from_ref(&key);
        Part {
            count,
            labels: labels([(self.label, &key)]),
            affinity: vec![term(vec![is(Relation::In, own)])],
            anti_affinity: vec![term(vec![is(Relation::Exists, &[]), is(Relation::NotIn, own)])],
            ..Part::default()
        }
    }
}
