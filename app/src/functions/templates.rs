use berth_browser::functions::{Client, Done, Failure, JsonText};
use berth_model::{manager::Manager, template::TemplateForm};
use leptos::prelude::*;
use server_fn::codec::Json;

use crate::forms::{Agreement, Preview};
#[cfg(not(target_arch = "wasm32"))]
use crate::{components::setback, previews, routes::Route, visit::Visit};

#[server(prefix = "/fn", endpoint = "preview_template", input = Json, output = JsonText, client = Client)]
pub async fn preview_template(
    namespace: String,
    form: TemplateForm,
    manager: Option<Manager>,
) -> Result<Preview, Failure> {
    let visit = previews::visit(&namespace).await?;
    Ok(previews::template::of(&visit, &form, manager, visit.namespace.preview_template(&form).await))
}

#[server(prefix = "/fn", endpoint = "save_template", input = Json, output = JsonText, client = Client)]
pub async fn save_template(namespace: String, form: TemplateForm) -> Result<Done, Failure> {
    let saved = async { Visit::within(&namespace).await?.namespace.save_template(&form).await };
    saved.await.map_err(setback::of_editor)?;
    let next = if form.basis.is_edit() { Route::Template { name: &form.name } } else { Route::Templates };
    Ok(Done::going_to(next.url(&namespace)))
}

#[server(prefix = "/fn", endpoint = "preview_import", input = Json, output = JsonText, client = Client)]
pub async fn preview_import(namespace: String, manifest: String) -> Result<Preview, Failure> {
    let visit = previews::visit(&namespace).await?;
    let member = visit.namespace.member().await.map_err(setback::outdated)?;
    let items = if manifest.trim().is_empty() { Ok(Vec::new()) } else { member.preview_import(&manifest).await };
    Ok(previews::import::of(&visit, items))
}

#[server(prefix = "/fn", endpoint = "import_templates", input = Json, output = JsonText, client = Client)]
pub async fn import_templates(namespace: String, manifest: String, agreement: Agreement) -> Result<Done, Failure> {
    let imported =
        async { Visit::within(&namespace).await?.namespace.import_templates(&manifest, &agreement.into()).await };
    imported.await.map_err(setback::of_editor)?;
    Ok(Done::going_to(Route::Templates.url(&namespace)))
}
