//! Server functions. Each is a public endpoint that calls the portal once and decides nothing.

use berth_model::{
    forms::{LaunchForm, PolicyForm, TemplateForm},
    history::Page,
    problem::Problem,
    template::Template,
    views::{
        BrokenNamespace, ClusterInfo, LaunchPreview, Manager, NodeChoices, PolicyDetail, PolicyPreview, TemplateCard,
        TemplateDetail, TemplatePreview, WorkloadName, WorkloadSummary,
    },
};
use leptos::{prelude::*, server_fn::codec::Json};

use crate::forms::{Intent, WorkloadForm};

/// The portal's answer, if one arrived.
///
/// A [`Problem`] travels as an answer and not as a failed request, which the browser would log on every typo.
type Reply<T> = Result<Result<T, Problem>, ServerFnError>;

/// Awaits a server function, and counts a missing answer as one more problem.
pub(crate) async fn ask<T>(call: impl Future<Output = Reply<T>>) -> Result<T, Problem> {
    call.await.unwrap_or_else(|error| Err(Problem::Internal(format!("Berth did not answer ({error})."))))
}

#[cfg(feature = "ssr")]
fn session() -> Result<std::sync::Arc<berth_portal::Session>, ServerFnError> {
    use_context().ok_or_else(|| ServerFnError::new("the request has no session"))
}

#[server(prefix = "/ui", endpoint = "read_cluster", input = Json)]
pub async fn read_cluster() -> Reply<ClusterInfo> {
    Ok(session()?.cluster_info().await)
}

#[server(prefix = "/ui", endpoint = "read_node_choices", input = Json)]
pub async fn read_node_choices() -> Reply<NodeChoices> {
    Ok(session()?.node_choices().await)
}

#[server(prefix = "/ui", endpoint = "list_templates", input = Json)]
pub async fn list_templates(ns: String) -> Reply<Vec<TemplateCard>> {
    Ok(session()?.template_cards(&ns).await)
}

#[server(prefix = "/ui", endpoint = "read_template", input = Json)]
pub async fn read_template(ns: String, name: String) -> Reply<TemplateDetail> {
    Ok(session()?.template_detail(&ns, &name).await)
}

#[server(prefix = "/ui", endpoint = "preview_template", input = Json)]
pub async fn preview_template(ns: String, form: TemplateForm) -> Reply<TemplatePreview> {
    Ok(session()?.preview_template(&ns, &form).await)
}

#[server(prefix = "/ui", endpoint = "create_template", input = Json)]
pub async fn create_template(ns: String, form: TemplateForm) -> Reply<Template> {
    Ok(session()?.create_template(&ns, &form).await)
}

#[server(prefix = "/ui", endpoint = "delete_template", input = Json)]
pub async fn delete_template(ns: String, name: String) -> Reply<()> {
    Ok(session()?.delete_template(&ns, &name).await)
}

#[server(prefix = "/ui", endpoint = "preview_launch", input = Json)]
pub async fn preview_launch(ns: String, form: LaunchForm) -> Reply<LaunchPreview> {
    Ok(session()?.preview_launch(&ns, &form).await)
}

#[server(prefix = "/ui", endpoint = "launch", input = Json)]
pub async fn launch(ns: String, form: LaunchForm, intent: Intent) -> Reply<()> {
    Ok(session()?.launch(&ns, &form, intent.consent(), intent.existing()).await.map(drop))
}

#[server(prefix = "/ui", endpoint = "list_workloads", input = Json)]
pub async fn list_workloads(ns: String) -> Reply<Vec<WorkloadSummary>> {
    Ok(session()?.workloads(&ns).await)
}

#[server(prefix = "/ui", endpoint = "scale", input = Json)]
pub async fn scale(ns: String, form: WorkloadForm) -> Reply<()> {
    Ok(session()?.scale(&ns, &form.workload(), &form.pod_set, &form.replicas).await)
}

#[server(prefix = "/ui", endpoint = "delete_workload", input = Json)]
pub async fn delete_workload(ns: String, workload: WorkloadName) -> Reply<()> {
    Ok(session()?.delete_workload(&ns, &workload).await)
}

#[server(prefix = "/ui", endpoint = "read_policy", input = Json)]
pub async fn read_policy(ns: String) -> Reply<PolicyDetail> {
    Ok(session()?.policy_detail(&ns).await)
}

#[server(prefix = "/ui", endpoint = "preview_policy", input = Json)]
pub async fn preview_policy(ns: String, form: PolicyForm, manager: Option<Manager>) -> Reply<PolicyPreview> {
    Ok(session()?.preview_policy(&ns, form, manager).await)
}

#[server(prefix = "/ui", endpoint = "save_policy", input = Json)]
pub async fn save_policy(ns: String, form: PolicyForm) -> Reply<()> {
    Ok(session()?.save_policy(&ns, &form).await)
}

#[server(prefix = "/ui", endpoint = "list_broken_namespaces", input = Json)]
pub async fn list_broken_namespaces() -> Reply<Vec<BrokenNamespace>> {
    Ok(session()?.broken_namespaces().await)
}

#[server(prefix = "/ui", endpoint = "read_history", input = Json)]
pub async fn read_history(ns: String, before: Option<i64>) -> Reply<Page> {
    Ok(session()?.history(&ns, before).await)
}
