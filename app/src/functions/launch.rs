use berth_browser::functions::{Client, Done, Failure, JsonText};
use berth_model::launch::LaunchForm;
use leptos::prelude::*;
use server_fn::codec::Json;
#[cfg(not(target_arch = "wasm32"))]
use {
    super::commands::webhook,
    crate::{
        appearance::Appearance,
        components::{self, receipt, setback},
        previews::launch as views,
        visit::Visit,
    },
    berth_model::{cluster::AUTO, problem::Problem, template::Freshness},
    berth_portal::Work,
};

use crate::forms::{Agreement, LaunchFacts, Preview};

#[server(prefix = "/fn", endpoint = "preview_launch", input = Json, output = JsonText, client = Client)]
pub async fn preview_launch(
    namespace: String,
    form: LaunchForm,
    picked: String,
) -> Result<Preview<LaunchFacts>, Failure> {
    let asked = Visit::anywhere(&namespace).await.map_err(setback::outdated)?;
    asked.info.clone().map_err(setback::outdated)?;
    let preview = async {
        let (visit, ranking) = views::best(&asked, &form).await;
        let preview = visit.namespace.member().await?.preview_launch(&form).await;
        Ok((visit, ranking, preview))
    };
    let (preview, choices) = futures::join!(preview, views::choices(&asked, form.kind(), Freshness::Watched));
    let (visit, ranking, preview) = preview.map_err(setback::outdated)?;
    let offer = match preview.as_ref().ok().and_then(views::submariners_namespace).filter(|_| !asked.spans_clusters) {
        Some(namespace) => Some(webhook::read(&visit, namespace).await.submariner_offer()),
        None => None,
    };
    let above = (offer, (!ranking.is_empty()).then(|| components::ranking(&ranking))).into_any();
    Ok(views::of(&visit, &form, preview, choices.unwrap_or_default(), &picked, above))
}

#[server(prefix = "/fn", endpoint = "apply_suggestion", input = Json, output = JsonText, client = Client)]
pub async fn apply_suggestion(namespace: String, form: LaunchForm, amendment: String) -> Result<LaunchForm, Failure> {
    let (visit, _) = views::best(&Visit::anywhere(&namespace).await.map_err(setback::of_editor)?, &form).await;
    let amended = async {
        let amendment = serde_json::from_str(&amendment).map_err(|error| Problem::at("amendment", error))?;
        visit.namespace.member().await?.amend_launch(form, amendment).await
    };
    amended.await.map_err(setback::of_editor)
}

#[server(prefix = "/fn", endpoint = "launch", input = Json, output = JsonText, client = Client)]
pub async fn launch(namespace: String, form: LaunchForm, agreement: Agreement) -> Result<Done, Failure> {
    let visit = Visit::anywhere(&namespace).await.map_err(setback::of_editor)?;
    let (session, cluster) = (visit.cluster.session(), if visit.spans_clusters { AUTO } else { visit.cluster.name() });
    let launched =
        async { session.submit(cluster, &namespace, Work::Form(form.parse()?.into()), &agreement.into()).await };
    let plan = launched.await.map_err(setback::of_editor)?;
    Appearance::on(plan.cluster.as_deref(), || {
        views::ended::setback(&plan).map_or_else(|| Ok(receipt::of(&namespace, &plan)), Err)
    })
}
