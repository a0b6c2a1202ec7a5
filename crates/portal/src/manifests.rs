//! Manifests as text.

use berth_model::{forecast::Forecast, problem::Problem};
use berth_placement::forecast::Detail;
use berth_workloads::batch::{Batch, Item, Options};

use crate::{Consent, Session, compute};

impl Session {
    /// One forecast for each workload in the text.
    pub async fn forecasts(&self, text: String, options: Options, detail: Detail) -> Result<Vec<Forecast>, Problem> {
        let snapshot = self.snapshot_of(&options.namespace).await?;
        compute(move || {
            let batch = Batch::render(&text, &options, &snapshot)?;
            batch.require_workloads()?;
            confine(&batch, &options.namespace)?;
            Ok(batch.workloads().map(|rendered| rendered.forecast(&snapshot, detail)).collect())
        })
        .await
    }

    pub async fn submit_manifest(&self, text: &str, options: &Options, consent: Consent) -> Result<Forecast, Problem> {
        let snapshot = self.snapshot_for_writing(&options.namespace).await?;
        let batch = Batch::render(text, options, &snapshot)?;
        confine(&batch, &options.namespace)?;
        match <[Item; 1]>::try_from(batch.items) {
            Ok([Item::Workload(rendered)]) => Ok(self.submit_rendered(*rendered, snapshot, consent).await?.forecast),
            _ => Err(Problem::at("manifest", "Submit one workload at a time.")),
        }
    }
}

/// A request to one namespace stays in it, as in the Kubernetes API.
fn confine(batch: &Batch, namespace: &str) -> Result<(), Problem> {
    match batch.workloads().find(|rendered| rendered.namespace != namespace) {
        Some(stray) => Err(Problem::at(
            "manifest",
            format!("{} names the namespace {}, not {namespace}.", stray.workload, stray.namespace),
        )),
        None => Ok(()),
    }
}
