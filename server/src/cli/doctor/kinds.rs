//! Whether each declared kind is right, and has the rights and the webhook rule that it needs.

use berth_cluster::{Api, Right, Scope};
use berth_k8s::{Kind, WorkloadKind};
use berth_model::{problem::Problem, words};
use berth_placement::snapshot::Snapshot;
use berth_workloads::{kinds::declared, webhook::configuration};
use serde_json::Value;

use super::finding::{Check, Finding};

pub async fn check(api: &Api, has_webhook: bool) -> Vec<Finding> {
    let kind = Kind::WorkloadKind;
    // Other checks tell why they cannot be listed.
    let stored = api.list(kind.resource(), Scope::Cluster, None).await.unwrap_or_default();
    let snapshot: Snapshot = stored.into_iter().filter_map(|one| kind.read(one).ok()).collect();
    let webhook = if has_webhook {
        api.get(configuration::RESOURCE, Scope::Cluster, configuration::NAME).await.ok()
    } else {
        None
    };
    let mut findings = Vec::new();
    for declared in snapshot.declarations() {
        let finding = judge(api, declared, webhook.as_ref(), &snapshot).await;
        findings.push(finding.unwrap_or_else(|problem| Check::Kinds.interrupted(problem)));
    }
    findings
}

async fn judge(
    api: &Api,
    declared: &WorkloadKind,
    webhook: Option<&Value>,
    snapshot: &Snapshot,
) -> Result<Finding, Problem> {
    let (name, resource) = (&declared.metadata.name, declared.resource());
    if let Some(fault) = declared::fault(declared, snapshot) {
        return Ok(Check::Kinds
            .failure(format!("{name} is wrong at {fault}"), format!("Run `kubectl edit workloadkind {name}`.")));
    }
    let full = format!("{}.{}", resource.plural, resource.group());
    if let Err(Problem::NotInstalled(_)) = api.check_installed(resource).await {
        let message =
            format!("{name} is right, and the cluster serves no {} in {}.", resource.plural, resource.api_version);
        return Ok(
            Check::Kinds.note(message, "Install its operator, or name it as the CustomResourceDefinition is named.")
        );
    }
    let mut denied = Vec::new();
    for verb in ["list", "watch"] {
        let right = Right { verb, group: resource.group(), resource: &resource.plural, ..Right::default() };
        denied.extend((!api.may(right).await?).then_some(right));
    }
    let add = format!("Add {full} to the chart's declaredKinds");
    Ok(if !denied.is_empty() {
        let message = format!("For {name} the account must also {}.", words::list(denied, 2));
        Check::Kinds.failure(message, format!("{add}, or grant that with a ClusterRole."))
    } else if webhook.is_some_and(|stored| !configuration::covers(stored, resource)) {
        let message = format!("The webhook is sent the pods of {name}, and not the workloads themselves.");
        Check::Kinds.failure(message, format!("{add}, or apply what `berth webhook-config --kind {full}` prints."))
    } else {
        Check::Kinds.ok(format!("{name} is right, and the account may watch it."))
    })
}
