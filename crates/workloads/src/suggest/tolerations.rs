//! Templates that have a toleration which a pod lacks.

use berth_model::{
    forecast::{Code, Finding, Verdict},
    words,
};
use berth_placement::{forecast::SetOutlook, snapshot::Snapshot};
use itertools::Itertools;

use crate::template::catalog;

const MOST_TAINTS: usize = 2;
const TEMPLATES_NAMED: usize = 3;

/// For a pod set that no node would ever take.
pub(crate) fn in_templates(set: &SetOutlook, namespace: &str, snapshot: &Snapshot) -> Vec<Finding> {
    if set.verdict != Verdict::Unschedulable || set.barring_taints().next().is_none() {
        return Vec::new();
    }
    let templates = catalog::usable(namespace, snapshot).collect_vec();
    let findings = set.barring_taints().filter_map(|taint| {
        let tolerant = templates.iter().filter(|template| template.tolerations.iter().any(|one| one.tolerates(taint)));
        let names = tolerant.map(|template| &template.name).collect_vec();
        let subject = match names.as_slice() {
            [] => return None,
            [only] => format!("The template {only} has"),
            _ => format!("The templates {} have", words::list(names, TEMPLATES_NAMED)),
        };
        let finding =
            Code::TolerationInTemplate.says(format!("{subject} the toleration that {} lacks, for {taint}.", set.name));
        Some(Finding { pod_set: Some(set.name.clone()), ..finding })
    });
    findings.take(MOST_TAINTS).collect()
}
