use berth_browser::functions::{Client, Done, Failure, JsonText};
use berth_model::launch::LaunchForm;
use leptos::prelude::*;
use server_fn::codec::Json;
#[cfg(not(target_arch = "wasm32"))]
use {
    super::commands::webhook,
    crate::{
        components::{receipt, setback},
        previews::{self, launch as views},
        visit::Visit,
    },
    berth_model::{problem::Problem, template::Freshness},
};

use crate::forms::{Agreement, LaunchFacts, Preview};

#[server(prefix = "/fn", endpoint = "preview_launch", input = Json, output = JsonText, client = Client)]
pub async fn preview_launch(
    namespace: String,
    form: LaunchForm,
    picked: String,
) -> Result<Preview<LaunchFacts>, Failure> {
    let visit = previews::visit(&namespace).await?;
    let member = visit.namespace.member().await.map_err(setback::outdated)?;
    let choices =
        async { member.hardware_choices(form.kind(), &member.template_cards(Freshness::Watched).await?).await };
    let (preview, choices) = futures::join!(member.preview_launch(&form), choices);
    let offer = match preview.as_ref().ok().and_then(views::submariners_namespace) {
        Some(namespace) => Some(webhook::read(&visit, namespace).await.submariner_offer()),
        None => None,
    };
    Ok(views::of(&visit, &form, preview, choices.unwrap_or_default(), &picked, offer))
}

#[server(prefix = "/fn", endpoint = "apply_suggestion", input = Json, output = JsonText, client = Client)]
pub async fn apply_suggestion(namespace: String, form: LaunchForm, amendment: String) -> Result<LaunchForm, Failure> {
    let visit = Visit::within(&namespace).await.map_err(setback::of_editor)?;
    let amended = async {
        let amendment = serde_json::from_str(&amendment).map_err(|error| Problem::at("amendment", error))?;
        visit.namespace.member().await?.amend_launch(form, amendment).await
    };
    amended.await.map_err(setback::of_editor)
}

#[server(prefix = "/fn", endpoint = "launch", input = Json, output = JsonText, client = Client)]
pub async fn launch(namespace: String, form: LaunchForm, agreement: Agreement) -> Result<Done, Failure> {
    let visit = Visit::within(&namespace).await.map_err(setback::of_editor)?;
    let launched = async { visit.namespace.launch(form.parse()?, &agreement.into()).await };
    let plan = launched.await.map_err(setback::of_editor)?;
    views::ended::setback(&plan).map_or_else(|| Ok(receipt::of(&namespace, &plan)), Err)
}
