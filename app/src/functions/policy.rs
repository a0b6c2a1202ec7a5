use berth_browser::functions::{Client, Done, Failure, JsonText};
use berth_model::{manager::Manager, policy::PolicyForm};
use leptos::prelude::*;
use server_fn::codec::Json;

use crate::forms::Preview;
#[cfg(not(target_arch = "wasm32"))]
use crate::{components::setback, functions::commands::webhook, previews, routes::Route, visit::Visit};

#[server(prefix = "/fn", endpoint = "preview_policy", input = Json, output = JsonText, client = Client)]
pub async fn preview_policy(
    namespace: String,
    form: PolicyForm,
    manager: Option<Manager>,
) -> Result<Preview<bool>, Failure> {
    let visit = previews::visit(&namespace).await?;
    let preview = async { visit.namespace.pod_reader().await?.preview_policy(form.clone(), manager).await };
    let (preview, webhook) = futures::join!(preview, webhook::read(&visit, &namespace));
    Ok(previews::policy::of(&visit, &form, manager, preview, webhook.settings()))
}

/// `pool` is the one that is being given to the namespace, whose next step the page then shows.
#[server(prefix = "/fn", endpoint = "save_policy", input = Json, output = JsonText, client = Client)]
pub async fn save_policy(namespace: String, form: PolicyForm, pool: String) -> Result<Done, Failure> {
    let saved = async { Visit::within(&namespace).await?.namespace.save_policy(&form).await };
    saved.await.map_err(setback::of_editor)?;
    Ok(Done::going_to(Route::Policy.url_with(&namespace, &[("saved", "true"), ("pool", &pool)])))
}
