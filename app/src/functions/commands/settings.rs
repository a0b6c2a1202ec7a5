//! Deleting, switching and going back to an earlier template, policy, rule or pool.

use berth_browser::functions::{Done, Failure};
use berth_model::{pool::Declaration, rule::Rule};
use leptos::prelude::*;

use super::consent;
use crate::{
    components::setback::of_command,
    routes::{HistoryTab, Route},
    visit::Visit,
};

#[server(prefix = "/fn/do", endpoint = "delete_template")]
pub async fn delete_template(namespace: String, name: String, plan: Option<String>) -> Result<Done, Failure> {
    let deleted = async { Visit::within(&namespace).await?.namespace.delete_template(&name, &consent(plan)).await };
    deleted.await.map_err(|problem| of_command(problem, "Delete template"))?;
    Ok(Done::going_to(Route::Templates.url(&namespace)))
}

#[server(prefix = "/fn/do", endpoint = "switch_template")]
pub async fn switch_template(namespace: String, name: String, disabled: bool) -> Result<Done, Failure> {
    let switched = async { Visit::within(&namespace).await?.namespace.set_template_disabled(&name, disabled).await };
    switched.await.map(|_| Done::default()).map_err(|problem| of_command(problem, "Switch template"))
}

#[server(prefix = "/fn/do", endpoint = "restore_template")]
pub async fn restore_template(
    namespace: String,
    name: String,
    revision: String,
    plan: Option<String>,
) -> Result<Done, Failure> {
    let restored =
        async { Visit::within(&namespace).await?.namespace.restore_template(&name, &revision, &consent(plan)).await };
    restored.await.map(|_| Done::default()).map_err(|problem| of_command(problem, "Restore template"))
}

#[server(prefix = "/fn/do", endpoint = "publish_templates")]
pub async fn publish_templates(
    namespace: String,
    pool: Option<String>,
    #[server(default)] ids: Vec<String>,
) -> Result<Done, Failure> {
    let published = async {
        Visit::within(&namespace).await?.namespace.publish_templates(&ids, pool.as_deref(), &consent(None)).await
    };
    published.await.map_err(|problem| of_command(problem, "Publish"))?;
    Ok(Done::going_to(Route::Overview.url(&namespace)))
}

#[server(prefix = "/fn/do", endpoint = "delete_rule")]
pub async fn delete_rule(namespace: String, name: String, plan: Option<String>) -> Result<Done, Failure> {
    let deleted = async { Visit::within(&namespace).await?.cluster.delete::<Rule>(&name, &consent(plan)).await };
    deleted.await.map(|_| Done::default()).map_err(|problem| of_command(problem, "Delete rule"))
}

#[server(prefix = "/fn/do", endpoint = "delete_pool")]
pub async fn delete_pool(namespace: String, name: String, plan: Option<String>) -> Result<Done, Failure> {
    let deleted = async { Visit::within(&namespace).await?.cluster.delete::<Declaration>(&name, &consent(plan)).await };
    deleted.await.map(|_| Done::default()).map_err(|problem| of_command(problem, "Delete declaration"))
}

/// `id` is that of an entry in the history.
#[server(prefix = "/fn/do", endpoint = "roll_back")]
pub async fn roll_back(namespace: String, scope: HistoryTab, id: i64, plan: Option<String>) -> Result<Done, Failure> {
    let undone = async {
        Visit::within(&namespace).await?.cluster.roll_back(scope.within(&namespace), id, &consent(plan)).await
    };
    undone.await.map(|_| Done::default()).map_err(|problem| of_command(problem, "Roll back now"))
}
