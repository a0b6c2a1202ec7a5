//! What a policy would change, worked out on a copy of the snapshot that already has it.

use berth_k8s::{Namespace, Object};
use berth_model::{
    manager::Manager,
    paging::Sample,
    policy::{PolicyForm, PolicyPreview, Stray, TemplateAtRisk},
    problem::Problem,
    template::Availability,
    workload::{Occupant, WorkloadName},
};
use berth_placement::snapshot::{NodeSet, Snapshot};
use berth_workloads::{
    policy::{self, Policy},
    running,
    template::catalog,
};
use serde_json::json;

use super::draft;
use crate::{
    PodReader, compute,
    previews::{Openings, Reach},
};

impl PodReader {
    pub async fn preview_policy(&self, form: PolicyForm, manager: Option<Manager>) -> Result<PolicyPreview, Problem> {
        let (snapshot, namespace) = (self.member().await?.snapshot().await?, self.name.clone());
        compute(move || preview(&snapshot, &namespace, &form, manager)).await
    }
}

fn preview(now: &Snapshot, name: &str, form: &PolicyForm, manager: Option<Manager>) -> Result<PolicyPreview, Problem> {
    let stored = now.named::<Namespace>(name).ok_or_else(|| Problem::NotFound(format!("Namespace {name}")))?;
    let ((new, errors), old) = (draft(form), Policy::of(stored));
    let mut edited = stored.clone();
    edited.metadata.annotations = new.written_over(&stored.metadata.annotations);
    let is_unchanged = errors.is_empty() && edited.metadata.annotations == stored.metadata.annotations;

    let nodes = &now.nodes;
    let allowed = |policy: &Policy| Openings::for_placement(&policy.node_selector, &policy.tolerations, name, now);
    // A malformed policy lets nothing start.
    let (before, after) = (old.as_ref().map(allowed).unwrap_or_default(), allowed(&new));
    // A pod on a node whose taint neither policy tolerates brought its own toleration, and may keep it.
    let mut barred = nodes.all() - &nodes.selected(&new.node_selector);
    barred |= &(&before.nodes - &after.nodes);

    Ok(PolicyPreview {
        errors,
        revision: policy::revision(&stored.metadata.annotations),
        stored: old.map_or_else(|fault| fault.to_string(), |policy| policy.to_string()),
        is_unchanged,
        allowed: after.nodes.len(),
        pools: after.pools.len(),
        nodes: nodes.all().len(),
        gained: after.beyond(&before, nodes),
        lost: before.beyond(&after, nodes),
        templates: templates_at_risk(now, &now.with([Object::Namespace(edited.into())]), name),
        strays: strays(now, name, &barred),
        yaml: policy::manifest(name, &new)?,
        json: format!("{:#}", json!(new)),
        patch: json!({ "metadata": { "annotations": policy::annotation_patch(&new) } }).to_string(),
        change: manager.map(|manager| policy::change_for(manager, name, &new)).transpose()?,
    })
}

/// Those that the change itself puts at risk come first.
fn templates_at_risk(now: &Snapshot, then: &Snapshot, namespace: &str) -> Sample<TemplateAtRisk> {
    let at_risk = catalog::usable(namespace, now).filter_map(|template| {
        let trouble = |snapshot| {
            Some(Reach::of(&template, namespace, snapshot).availability)
                .filter(|it| matches!(it, Availability::Nowhere(_) | Availability::Blocked(_)))
        };
        let availability = trouble(then)?;
        Some(TemplateAtRisk { name: template.name.clone(), availability, already: trouble(now).is_some() })
    });
    let (old, new): (Vec<_>, Vec<_>) = at_risk.partition(|template| template.already);
    new.into_iter().chain(old).collect()
}

fn strays(snapshot: &Snapshot, namespace: &str, barred: &NodeSet) -> Sample<Stray> {
    let stray = |Occupant { workload: WorkloadName { kind, name }, pods, nodes, .. }| Stray { kind, name, pods, nodes };
    running::occupants(namespace, barred, snapshot).map(stray).collect()
}
