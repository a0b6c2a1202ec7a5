//! Rules and declared pools. They hold across the cluster, so `namespace` is only where the person is.

use berth_browser::functions::{Client, Done, Failure, JsonText};
use berth_model::{manager::Manager, pool::PoolForm, rule::RuleForm};
use leptos::prelude::*;
use server_fn::codec::Json;

use crate::forms::Preview;
#[cfg(not(target_arch = "wasm32"))]
use crate::{components::setback, previews, routes::Route, visit::Visit};

#[server(prefix = "/fn", endpoint = "preview_rule", input = Json, output = JsonText, client = Client)]
pub async fn preview_rule(namespace: String, form: RuleForm, manager: Option<Manager>) -> Result<Preview, Failure> {
    let visit = previews::visit(&namespace).await?;
    let reader = visit.cluster.rule_reader().await.map_err(setback::outdated)?;
    Ok(previews::rule::of(&visit, &form, manager, reader.preview_rule(&form).await))
}

#[server(prefix = "/fn", endpoint = "save_rule", input = Json, output = JsonText, client = Client)]
pub async fn save_rule(namespace: String, form: RuleForm) -> Result<Done, Failure> {
    async { Visit::within(&namespace).await?.cluster.save_rule(&form).await }.await.map_err(setback::of_editor)?;
    Ok(Done::going_to(Route::Rules.url(&namespace)))
}

#[server(prefix = "/fn", endpoint = "preview_pool", input = Json, output = JsonText, client = Client)]
pub async fn preview_pool(namespace: String, form: PoolForm, manager: Option<Manager>) -> Result<Preview, Failure> {
    let visit = previews::visit(&namespace).await?;
    let reader = visit.cluster.pool_reader().await.map_err(setback::outdated)?;
    Ok(previews::spec::of_pool(&visit, &form, manager, reader.preview_pool(&form).await))
}

#[server(prefix = "/fn", endpoint = "save_pool", input = Json, output = JsonText, client = Client)]
pub async fn save_pool(namespace: String, form: PoolForm) -> Result<Done, Failure> {
    async { Visit::within(&namespace).await?.cluster.save_pool(&form).await }.await.map_err(setback::of_editor)?;
    Ok(Done::going_to(Route::Pools.url(&namespace)))
}
