use berth_browser::functions::{Client, Done, Failure, JsonText};
use berth_model::{
    forecast::Verdict,
    workload::{CopyForm, WorkloadName},
};
use leptos::prelude::*;
use server_fn::codec::Json;
#[cfg(not(target_arch = "wasm32"))]
use {
    crate::{
        components::{receipt, setback},
        previews,
        visit::Visit,
    },
    berth_model::{forecast::Amendment, problem::Problem},
};

use crate::forms::{Agreement, Preview};

#[server(prefix = "/fn", endpoint = "preview_copy", input = Json, output = JsonText, client = Client)]
pub async fn preview_copy(
    namespace: String,
    workload: WorkloadName,
    form: CopyForm,
    picked: String,
) -> Result<Preview<Option<Verdict>>, Failure> {
    let visit = previews::visit(&namespace).await?;
    let reader = visit.namespace.pod_reader().await.map_err(setback::outdated)?;
    let preview = async { reader.preview_copy(&workload, form.name.trim(), form.read_changes()?).await }.await;
    Ok(previews::copy::of(&visit, &workload, &form, preview, &picked))
}

/// It only rewrites what it was sent.
#[server(prefix = "/fn", endpoint = "apply_to_copy", input = Json, output = JsonText, client = Client)]
pub async fn apply_to_copy(form: CopyForm, amendment: String) -> Result<CopyForm, Failure> {
    let amendment = serde_json::from_str::<Amendment>(&amendment).map_err(|error| Problem::at("amendment", error));
    amendment.and_then(|amendment| Ok(form.with_changes(&amendment.changes)?)).map_err(setback::of_editor)
}

#[server(prefix = "/fn", endpoint = "run_again", input = Json, output = JsonText, client = Client)]
pub async fn run_again(
    namespace: String,
    workload: WorkloadName,
    form: CopyForm,
    agreement: Agreement,
) -> Result<Done, Failure> {
    let plan = async {
        let (visit, force) = (Visit::within(&namespace).await?, agreement == Agreement::Verdict);
        visit.namespace.run_again(&workload, form.name.trim(), &form.read_changes()?, force).await
    };
    Ok(receipt::of(&namespace, &plan.await.map_err(setback::of_editor)?))
}
