//! Server functions. Each is a public endpoint that calls the portal once and decides nothing.

use berth_model::{
    forms::{ImportForm, LaunchForm, PolicyForm, PoolForm, RuleForm, TemplateForm},
    history::{FilterForm, Page},
    problem::Problem,
    submission::Step,
    views::{
        BrokenNamespace, ClusterInfo, Freshness, ImportItem, LaunchPreview, Manager, NamespaceChoices, NodeChoices,
        PolicyDetail, PolicyPreview, PoolEditor, PoolOverview, PoolPreview, QueueView, Revision, RuleEditor,
        RulePreview, RuleSummary, Start, TemplateCard, TemplateDetail, TemplateEditor, TemplatePreview, WorkloadName,
        WorkloadSummary,
    },
    webhook::WebhookState,
};
use leptos::{prelude::*, server_fn::codec::Json};

use crate::{
    embed::TokenClient,
    forms::{Intent, Rollback, TemplateAction, WebhookSwitch, WorkloadForm},
};

/// The portal's answer, if one arrived.
///
/// A [`Problem`] travels as an answer and not as a failed request, which the browser would log on every typo.
type Reply<T> = Result<Result<T, Problem>, ServerFnError>;

/// Awaits a server function, and counts a missing answer as one more problem.
pub(crate) fn ask<T>(call: impl Future<Output = Reply<T>>) -> impl Future<Output = Result<T, Problem>> {
    // On the server the call holds the portal's whole future, which Leptos would copy into frame after frame until a
    // debug build's stack overflows.
    let call = Box::pin(call);
    async { call.await.unwrap_or_else(|error| Err(Problem::Internal(format!("Berth did not answer ({error}).")))) }
}

#[cfg(feature = "ssr")]
fn session() -> Result<std::sync::Arc<berth_portal::Session>, ServerFnError> {
    use_context().ok_or_else(|| ServerFnError::new("the request has no session"))
}

#[server(prefix = "/ui", endpoint = "read_cluster", input = Json, client = TokenClient)]
pub async fn read_cluster(ns: String) -> Reply<ClusterInfo> {
    Ok(session()?.cluster_info(&ns).await)
}

#[server(prefix = "/ui", endpoint = "list_namespaces", input = Json, client = TokenClient)]
pub async fn list_namespaces(search: String) -> Reply<NamespaceChoices> {
    Ok(session()?.namespaces(&search).await)
}

#[server(prefix = "/ui", endpoint = "read_node_choices", input = Json, client = TokenClient)]
pub async fn read_node_choices(ns: String) -> Reply<NodeChoices> {
    Ok(session()?.node_choices(&ns).await)
}

#[server(prefix = "/ui", endpoint = "list_templates", input = Json, client = TokenClient)]
pub async fn list_templates(ns: String, freshness: Freshness) -> Reply<Vec<TemplateCard>> {
    Ok(session()?.template_cards(&ns, freshness).await)
}

#[server(prefix = "/ui", endpoint = "read_template", input = Json, client = TokenClient)]
pub async fn read_template(ns: String, name: String) -> Reply<TemplateDetail> {
    Ok(session()?.template_detail(&ns, &name).await)
}

#[server(prefix = "/ui", endpoint = "preview_template", input = Json, client = TokenClient)]
pub async fn preview_template(ns: String, form: TemplateForm) -> Reply<TemplatePreview> {
    Ok(session()?.preview_template(&ns, &form).await)
}

#[server(prefix = "/ui", endpoint = "open_template_editor", input = Json, client = TokenClient)]
pub async fn open_template_editor(ns: String, start: Start) -> Reply<TemplateEditor> {
    Ok(session()?.template_editor(&ns, &start).await)
}

#[server(prefix = "/ui", endpoint = "save_template", input = Json, client = TokenClient)]
pub async fn save_template(ns: String, form: TemplateForm) -> Reply<()> {
    Ok(session()?.save_template(&ns, &form).await.map(drop))
}

#[server(prefix = "/ui", endpoint = "act_on_template", input = Json, client = TokenClient)]
pub async fn act_on_template(ns: String, name: String, action: TemplateAction, intent: Intent) -> Reply<()> {
    Ok(action.carry_out(intent, &*session()?, &ns, &name).await)
}

#[server(prefix = "/ui", endpoint = "list_template_revisions", input = Json, client = TokenClient)]
pub async fn list_template_revisions(ns: String, name: String) -> Reply<Vec<Revision>> {
    Ok(session()?.template_revisions(&ns, &name).await)
}

#[server(prefix = "/ui", endpoint = "preview_import", input = Json, client = TokenClient)]
pub async fn preview_import(ns: String, form: ImportForm) -> Reply<Vec<ImportItem>> {
    Ok(session()?.preview_import(&ns, &form.manifest).await)
}

#[server(prefix = "/ui", endpoint = "import_templates", input = Json, client = TokenClient)]
pub async fn import_templates(ns: String, form: ImportForm, intent: Intent) -> Reply<()> {
    Ok(session()?.import_templates(&ns, &form.manifest, intent.existing()).await.map(drop))
}

#[server(prefix = "/ui", endpoint = "preview_launch", input = Json, client = TokenClient)]
pub async fn preview_launch(ns: String, form: LaunchForm) -> Reply<LaunchPreview> {
    Ok(session()?.preview_launch(&ns, &form).await)
}

#[server(prefix = "/ui", endpoint = "launch", input = Json, client = TokenClient)]
pub async fn launch(ns: String, form: LaunchForm, intent: Intent) -> Reply<Vec<Step>> {
    Ok(session()?.launch(&ns, &form, intent.consent(), intent.existing()).await.map(|receipt| receipt.items))
}

#[server(prefix = "/ui", endpoint = "list_workloads", input = Json, client = TokenClient)]
pub async fn list_workloads(ns: String) -> Reply<Vec<WorkloadSummary>> {
    Ok(session()?.workloads(&ns).await)
}

#[server(prefix = "/ui", endpoint = "scale", input = Json, client = TokenClient)]
pub async fn scale(ns: String, form: WorkloadForm) -> Reply<()> {
    Ok(session()?.scale(&ns, &form.workload(), &form.pod_set, &form.replicas).await)
}

#[server(prefix = "/ui", endpoint = "delete_workload", input = Json, client = TokenClient)]
pub async fn delete_workload(ns: String, workload: WorkloadName) -> Reply<()> {
    Ok(session()?.delete_workload(&ns, &workload).await)
}

#[server(prefix = "/ui", endpoint = "read_policy", input = Json, client = TokenClient)]
pub async fn read_policy(ns: String) -> Reply<PolicyDetail> {
    Ok(session()?.policy_detail(&ns).await)
}

#[server(prefix = "/ui", endpoint = "preview_policy", input = Json, client = TokenClient)]
pub async fn preview_policy(ns: String, form: PolicyForm, manager: Option<Manager>) -> Reply<PolicyPreview> {
    Ok(session()?.preview_policy(&ns, form, manager).await)
}

#[server(prefix = "/ui", endpoint = "save_policy", input = Json, client = TokenClient)]
pub async fn save_policy(ns: String, form: PolicyForm) -> Reply<()> {
    Ok(session()?.save_policy(&ns, &form).await)
}

#[server(prefix = "/ui", endpoint = "list_broken_namespaces", input = Json, client = TokenClient)]
pub async fn list_broken_namespaces() -> Reply<Vec<BrokenNamespace>> {
    Ok(session()?.broken_namespaces().await)
}

#[server(prefix = "/ui", endpoint = "read_history", input = Json, client = TokenClient)]
pub async fn read_history(ns: String, filter: FilterForm) -> Reply<Page> {
    Ok(session()?.history(&ns, &filter).await)
}

#[server(prefix = "/ui", endpoint = "roll_back", input = Json, client = TokenClient)]
pub async fn roll_back(ns: String, form: Rollback, intent: Intent) -> Reply<()> {
    Ok(form.carry_out(intent, &*session()?, &ns).await)
}

#[server(prefix = "/ui", endpoint = "list_rules", input = Json, client = TokenClient)]
pub async fn list_rules() -> Reply<Vec<RuleSummary>> {
    Ok(session()?.rules().await)
}

#[server(prefix = "/ui", endpoint = "open_rule_editor", input = Json, client = TokenClient)]
pub async fn open_rule_editor(name: Option<String>) -> Reply<RuleEditor> {
    Ok(session()?.rule_editor(name.as_deref()).await)
}

#[server(prefix = "/ui", endpoint = "preview_rule", input = Json, client = TokenClient)]
pub async fn preview_rule(form: RuleForm) -> Reply<RulePreview> {
    Ok(session()?.preview_rule(&form).await)
}

#[server(prefix = "/ui", endpoint = "save_rule", input = Json, client = TokenClient)]
pub async fn save_rule(form: RuleForm) -> Reply<()> {
    Ok(session()?.save_rule(&form).await)
}

#[server(prefix = "/ui", endpoint = "delete_rule", input = Json, client = TokenClient)]
pub async fn delete_rule(name: String) -> Reply<()> {
    Ok(session()?.delete::<berth_model::rule::Rule>(&name).await)
}

#[server(prefix = "/ui", endpoint = "list_pools", input = Json, client = TokenClient)]
pub async fn list_pools() -> Reply<PoolOverview> {
    Ok(session()?.pool_overview().await)
}

#[server(prefix = "/ui", endpoint = "open_pool_editor", input = Json, client = TokenClient)]
pub async fn open_pool_editor(name: Option<String>) -> Reply<PoolEditor> {
    Ok(session()?.pool_editor(name.as_deref()).await)
}

#[server(prefix = "/ui", endpoint = "preview_pool", input = Json, client = TokenClient)]
pub async fn preview_pool(form: PoolForm) -> Reply<PoolPreview> {
    Ok(session()?.preview_pool(&form).await)
}

#[server(prefix = "/ui", endpoint = "save_pool", input = Json, client = TokenClient)]
pub async fn save_pool(form: PoolForm) -> Reply<()> {
    Ok(session()?.save_pool(&form).await)
}

#[server(prefix = "/ui", endpoint = "declare_pool", input = Json, client = TokenClient)]
pub async fn declare_pool(node: String) -> Reply<String> {
    Ok(session()?.declare_pool_like(&node).await)
}

#[server(prefix = "/ui", endpoint = "delete_pool", input = Json, client = TokenClient)]
pub async fn delete_pool(name: String) -> Reply<()> {
    Ok(session()?.delete::<berth_model::pool::Declaration>(&name).await)
}

#[server(prefix = "/ui", endpoint = "list_queues", input = Json, client = TokenClient)]
pub async fn list_queues(ns: String) -> Reply<Vec<QueueView>> {
    Ok(session()?.queues(&ns).await)
}

#[server(prefix = "/ui", endpoint = "list_queue_names", input = Json, client = TokenClient)]
pub async fn list_queue_names(ns: String) -> Reply<Vec<String>> {
    Ok(session()?.queue_names(&ns).await)
}

#[server(prefix = "/ui", endpoint = "read_webhook", input = Json, client = TokenClient)]
pub async fn read_webhook(ns: String) -> Reply<WebhookState> {
    Ok(session()?.webhook_state(&ns).await)
}

#[server(prefix = "/ui", endpoint = "switch_webhook", input = Json, client = TokenClient)]
pub async fn switch_webhook(switch: WebhookSwitch) -> Reply<()> {
    Ok(session()?.set_webhook_mode(&switch.namespace, switch.mode).await)
}
