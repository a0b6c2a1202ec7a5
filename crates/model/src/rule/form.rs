use serde::{Deserialize, Serialize};

use super::{Rule, Updates, When};
use crate::{
    cluster::TaintChoice,
    form::{Basis, Form, Pair, PlacementForm, comma_list, optional, parse_count, read_annotations, read_labels, rows},
    names::{self, require},
    problem::FieldErrors,
    selector::AllOf,
    taints::Toleration,
};

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct RuleForm {
    pub basis: Basis,
    pub name: String,
    /// As `kubectl --selector` spells it. Blank means every namespace.
    pub namespace_selector: String,
    /// Names, set apart by commas. Blank means all.
    pub pod_sets: String,
    /// Whether it applies only through a Kueue check.
    #[serde(deserialize_with = "crate::form::switch")]
    pub at_admission: bool,
    #[serde(flatten)]
    pub placement: PlacementForm,
    pub labels: Vec<Pair>,
    pub annotations: Vec<Pair>,
    /// Each spelt as its toleration is: `key`, `key=value` or `key=value:NoSchedule`.
    pub reserved_taints: Vec<String>,
    #[serde(deserialize_with = "crate::form::switch")]
    pub exempt_daemon_sets: bool,
    #[serde(deserialize_with = "crate::form::switch")]
    pub require_room: bool,
    /// Blank means a minute.
    pub retry_after_seconds: String,
}

impl RuleForm {
    /// Makes it a rule that keeps a taint for one namespace.
    pub fn reserve(&mut self, taint: &str, namespace: &str) {
        self.name = format!("{namespace}-nodes");
        self.namespace_selector = format!("kubernetes.io/metadata.name={namespace}");
        self.reserved_taints = vec![taint.to_owned()];
        self.exempt_daemon_sets = true;
    }

    /// `offered` are the taints that the form has ticks for.
    pub fn of(name: &str, rule: &Rule, offered: &[TaintChoice]) -> Self {
        Self {
            name: name.to_owned(),
            namespace_selector: AllOf::from(&rule.namespace_selector).to_string(),
            pod_sets: rule.pod_sets.join(", "),
            at_admission: rule.when == When::Admission,
            placement: PlacementForm::of(&rule.updates.node_selector, &rule.updates.tolerations, offered),
            labels: rows(&rule.updates.labels),
            annotations: rows(&rule.updates.annotations),
            reserved_taints: rule.reserved_taints.iter().map(ToString::to_string).collect(),
            exempt_daemon_sets: rule.exempt_daemon_sets,
            require_room: rule.require_room,
            retry_after_seconds: rule.retry_after_seconds.map(|seconds| seconds.to_string()).unwrap_or_default(),
            ..Self::default()
        }
    }

    /// What can be read so far, and the mistakes in the rest.
    pub fn draft(&self) -> (Rule, FieldErrors) {
        let mut errors = FieldErrors::default();
        errors.note("name", names::subdomain(self.name.trim()));
        let (node_selector, tolerations) = self.placement.read(&mut errors);
        let (labels, annotations) =
            (read_labels("labels", &self.labels, &mut errors), read_annotations(&self.annotations, &mut errors));
        let typed = self.reserved_taints.iter().enumerate().filter(|(_, text)| !text.trim().is_empty());
        let reserved_taints = typed.filter_map(|(row, text)| {
            let taints = text
                .parse()
                .and_then(|one: Toleration| require(!one.key.is_empty(), "Name the taint's key.").map(|()| one));
            errors.note(format!("reserved_taints[{row}]"), taints).map(Into::into)
        });
        let rule = Rule {
            reserved_taints: reserved_taints.collect(),
            namespace_selector: errors
                .note("namespace_selector", self.namespace_selector.parse::<AllOf>())
                .unwrap_or_default()
                .into(),
            pod_sets: comma_list(&self.pod_sets),
            when: if self.at_admission { When::Admission } else { When::Submit },
            updates: Updates { labels, annotations, node_selector, tolerations },
            exempt_daemon_sets: self.exempt_daemon_sets,
            require_room: self.require_room,
            retry_after_seconds: optional(&self.retry_after_seconds)
                .and_then(|text| errors.note("retry_after_seconds", parse_count(&text))),
        };
        // Rows were checked as they were read, so only these can still be at fault.
        for fault in rule.faults().iter() {
            let field = match fault.field.as_str() {
                "namespaceSelector" => "namespace_selector",
                "retryAfterSeconds" => "retry_after_seconds",
                _ => "ticked",
            };
            errors.add(field, &fault.message);
        }
        (rule, errors)
    }
}

impl Form for RuleForm {
    fn mistakes_so_far(&self) -> FieldErrors {
        self.draft().1.except(|field| field == "name" && self.name.is_empty())
    }
}
