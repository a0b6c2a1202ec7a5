//! Manifests as text.

use std::{
    collections::BTreeSet,
    sync::{Arc, OnceLock},
};

use berth_k8s::Object;
use berth_model::{consent::Consent, forecast::Forecast, history::EntryPoint, plan::Plan, problem::Problem};
use berth_placement::{forecast::Detail, snapshot::Snapshot};
use berth_workloads::{
    batch::Batch,
    render::{Options, Rendered},
};

use crate::{ClusterHandle, compute, submit::Submission, trusted::require_namespace};

impl ClusterHandle {
    /// One forecast for each workload in the text.
    pub async fn forecasts(&self, text: &str, options: &Options, detail: Detail) -> Result<Vec<Forecast>, Problem> {
        let batch = self.rendered(text, options).await?;
        batch.require_workloads()?;
        self.forecasting(move || Ok(batch.forecasts(detail)), |forecasts| forecasts.iter_mut().collect()).await
    }

    /// The same with what only dry runs can tell, as a submission would judge it.
    pub async fn tried_forecasts(
        &self,
        text: &str,
        options: &Options,
        detail: Detail,
    ) -> Result<Vec<Forecast>, Problem> {
        let batch = self.rendered(text, options).await?;
        batch.require_workloads()?;
        let batch = self.rehearsed(batch, &options.namespace).await?;
        self.forecasting(move || Ok(batch.forecasts(detail)), |forecasts| forecasts.iter_mut().collect()).await
    }

    /// With today's layers. Nothing is sent to the cluster.
    pub async fn rendered(&self, text: &str, options: &Options) -> Result<Batch, Problem> {
        let snapshot = self.namespace(&options.namespace).member().await?.snapshot().await?;
        self.render(text, options, Snapshot::clone(&snapshot)).await
    }

    pub async fn submit_manifest(&self, text: &str, options: &Options, consent: &Consent) -> Result<Plan, Problem> {
        let sender = OnceLock::new();
        let plan = || async {
            let batch = self.render_for_writing(text, options).await?;
            if !consent.is_dry_run {
                sender.get_or_init(|| self.sending(&batch));
            }
            self.plan_submission(Submission { batch, namespace: &options.namespace, basis: None }, consent).await
        };
        let outcome = self.write(consent, plan).await;
        sender.get().into_iter().for_each(|sender| sender.has_sent(&outcome));
        outcome
    }

    pub(crate) async fn render_for_writing(&self, text: &str, options: &Options) -> Result<Batch, Problem> {
        let snapshot = self.namespace(&options.namespace).member().await?.any_fresh_snapshot().await?;
        self.render_to_send(Vec::new(), text, options, snapshot).await
    }

    /// The file may make its own namespace.
    pub(crate) async fn render_to_send(
        &self,
        earlier: Vec<Arc<Rendered>>,
        text: &str,
        options: &Options,
        snapshot: Snapshot,
    ) -> Result<Batch, Problem> {
        let (namespace, batch) = (&options.namespace, self.render_after(earlier, text, options, snapshot).await?);
        // Otherwise the first complaint would be about a missing template.
        let is_needed = batch.workloads().any(|rendered| rendered.namespace == *namespace);
        if is_needed {
            require_namespace(&batch.snapshot, namespace)?;
        }
        Ok(batch)
    }

    pub(crate) async fn render(&self, text: &str, options: &Options, snapshot: Snapshot) -> Result<Batch, Problem> {
        self.render_after(Vec::new(), text, options, snapshot).await
    }

    async fn render_after(
        &self,
        earlier: Vec<Arc<Rendered>>,
        text: &str,
        options: &Options,
        snapshot: Snapshot,
    ) -> Result<Batch, Problem> {
        let (text, own) = (text.to_owned(), options.clone());
        let mut batch = compute(move || Batch::render_after(earlier, &text, &own, &snapshot)).await?;
        // A workload may name a namespace of its own, and so may its kind.
        let elsewhere: BTreeSet<_> = batch.workloads().map(|rendered| rendered.namespace.clone()).collect();
        for namespace in elsewhere {
            self.namespace(&namespace).member().await?;
        }
        // Berth's own account may not be allowed the dry run that tells. One caller's answer is not kept for others.
        if batch.may_earn_tolerations()
            && let Some(facts) = self.api().facts_in(&options.namespace).await
        {
            batch.snapshot = batch.snapshot.with([Object::ClusterFacts(facts.into())]);
        }
        // A request to one namespace stays in it, as in the Kubernetes API.
        // People mean theirs as a default, as with `-n`.
        match batch.namespaces.iter().find(|name| **name != options.namespace && self.via() == EntryPoint::Api) {
            Some(stray) => {
                Err(Problem::at("manifest", format!("It names the namespace {stray}, not {}.", options.namespace)))
            }
            None => Ok(batch),
        }
    }
}
