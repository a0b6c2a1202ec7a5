//! What is wrong with a declaration, whatever else the cluster has.

use berth_model::{
    StringMap,
    limits::MOST_POD_SETS,
    names::{self, Checked, require},
};
use itertools::Itertools;

use super::{Declaration, DeclaredSet, Holds, NAME, POD_SET, WorkloadKind};
use crate::{BadField, Kind, is_custom_group};

const MOST_CASES: usize = 32;

type Check = (String, Checked);

impl WorkloadKind {
    /// The first.
    pub fn fault(&self) -> Option<BadField> {
        let (spec, resource) = (&self.spec, self.resource());
        let is_read = |kind: &Kind| (kind.resource().group(), &kind.resource().kind) == (&spec.group, &resource.kind);
        let is_word = spec.kind.starts_with(|c: char| c.is_ascii_uppercase())
            && spec.kind.chars().all(|c| c.is_ascii_alphanumeric());
        let own = [
            ("spec.group", names::subdomain(&spec.group)),
            ("spec.group", require(is_custom_group(&spec.group), "Name the group of a custom resource.")),
            ("spec.version", names::dns_label(&spec.version, 63)),
            ("spec.kind", require(is_word, "Name a kind, such as Simulation.")),
            ("spec.kind", require(!Kind::ALL.iter().any(is_read), "Berth knows this kind already.")),
            ("metadata.name", names::dns_label(&resource.plural, 63)),
        ];
        let own = own.into_iter().map(|(path, checked)| (path.to_owned(), checked));
        let parts = spec.checks().map(|(field, checked)| (format!("spec.{field}"), checked));
        own.chain(parts).find_map(|(path, checked)| Some(BadField { path, cause: checked.err()?.to_string() }))
    }
}

impl Declaration {
    fn checks(&self) -> impl Iterator<Item = Check> {
        let Self { pod_sets, stop, invalid, unknown, .. } = self;
        let has_stop = self.kueue.as_ref().is_none_or(|kueue| kueue.holds == Holds::Pods || !stop.field.is_empty());
        let is_whole = self.exclusive.as_ref().is_none_or(|it| it.topology_key.is_some() && it.groups.is_some());
        let mut cases = invalid.iter().chain(unknown);
        let unconditional = pod_sets.iter().filter(|set| set.when.is_none() && !set.template.contains('*'));
        let own = [
            ("podSets", require((1..=MOST_POD_SETS).contains(&pod_sets.len()), "List from 1 to 128 pod sets.")),
            ("podSets", require(unconditional.map(|set| &set.name).all_unique(), "Give each a name of its own.")),
            ("podLabels", labels(&self.pod_labels)),
            ("volumeClaimTemplates", pointer(&self.volume_claim_templates, 0)),
            ("stop.field", pointer(&stop.field, 0)),
            ("stop.field", require(has_stop, "Name the field by which Kueue holds it back.")),
            ("exclusive", require(is_whole, "Give a topologyKey and groups.")),
            ("exclusive.label", self.exclusive.as_ref().map_or(Ok(()), |it| names::label_key(&it.label))),
            ("invalid", require(invalid.len() + unknown.len() <= MOST_CASES, "List at most 32 cases in all.")),
            (
                "invalid",
                require(
                    cases.all(|case| case.when.is_some() && !case.message.is_empty()),
                    "Give each case a when and a message.",
                ),
            ),
        ];
        let of_sets = pod_sets.iter().enumerate().flat_map(|(index, set)| {
            self.checks_of(set).map(|(field, checked)| (format!("podSets[{index}].{field}"), checked))
        });
        let expressions = self.expressions().filter_map(|((item, field), expression)| {
            let fault = Err(format!("{}.", expression.fault()?));
            Some((item.map_or_else(|| field.to_owned(), |(list, index)| format!("{list}[{index}].{field}")), fault))
        });
        own.into_iter().map(|(field, checked)| (field.to_owned(), checked)).chain(of_sets).chain(expressions)
    }

    fn checks_of(&self, set: &DeclaredSet) -> [(&'static str, Checked); 7] {
        let stars = set.template.matches("/*").count();
        let labels_of = || self.pod_labels.values().chain(set.pod_labels.values());
        let is_specific = labels_of().next().is_none() || labels_of().any(|value| value == NAME);
        [
            ("name", if set.name.is_empty() { Ok(()) } else { names::label_value(&set.name) }),
            ("template", require(!set.template.is_empty(), "Point to a pod template, as in /spec/template.")),
            ("template", pointer(&set.template, 2)),
            ("metadata", pointer(&set.metadata, stars)),
            ("replicas", pointer(&set.replicas, stars)),
            ("podLabels", labels(&set.pod_labels)),
            ("podLabels", require(is_specific, "Give one label the value $(name), here or for the whole kind.")),
        ]
    }
}

/// It may be empty.
fn pointer(text: &str, most_stars: usize) -> Checked {
    let steps = || text.split('/').skip(1);
    let is_pointer = text.is_empty() || text.starts_with('/') && steps().all(|step| !step.is_empty());
    require(is_pointer, "Write a JSON pointer, as in /spec/template.")?;
    require(steps().filter(|step| *step == "*").count() <= most_stars, "Use fewer * here.")
}

fn labels(labels: &StringMap) -> Checked {
    labels.iter().try_for_each(|(key, value)| {
        names::label_key(key)?;
        if [NAME, POD_SET].contains(&value.as_str()) { Ok(()) } else { names::label_value(value) }
    })
}
