//! Clusters, jobs and services.

use berth_cluster::{Page, Paging};
use berth_model::{forecast::Forecast, problem::Problem, submission::Existing, views::WorkloadName};
use berth_workloads::{
    batch::{Batch, Item, Options},
    kuberay::{self, Events, MANAGED_BY, Service, Workload},
};
use itertools::Itertools;
use jiff::Timestamp;
use serde_json::Value;

use crate::{Consent, Session};

/// What a replacement takes over from the stored object's metadata. With a `resourceVersion` it is written whole.
const INHERITED: [&str; 3] = ["resourceVersion", "finalizers", "ownerReferences"];
/// The operator writes a service's status every few seconds, which may fall between a read and a write.
const MOST_RETRIES: usize = 3;

impl Session {
    pub async fn ray_workload<W: Workload>(&self, namespace: &str, name: &str) -> Result<W, Problem> {
        Ok(self.message(namespace, &self.managed::<W>(namespace, name).await?).await)
    }

    /// An empty `namespace` means all of them.
    pub async fn ray_workloads<W: Workload>(&self, namespace: &str, paging: Paging) -> Result<Page<W>, Problem> {
        let Page { items, next } = self.api().page(W::resource(), namespace, MANAGED_BY, paging).await?;
        let events = self.events::<W>(namespace, &items).await;
        Ok(Page { items: items.iter().map(|object| W::read(object, &events)).collect(), next })
    }

    pub async fn create_ray_workload<W: Workload>(
        &self,
        namespace: &str,
        message: &W,
    ) -> Result<(W, Forecast), Problem> {
        let batch = self.layered(namespace, &message.manifest(namespace, Timestamp::now())?).await?;
        self.submit_message(batch, namespace, Existing::Refuse).await
    }

    pub async fn replace_ray_service(
        &self,
        namespace: &str,
        name: &str,
        message: &Service,
    ) -> Result<(Service, Forecast), Problem> {
        let manifest = message.replacement(namespace, name, Timestamp::now())?;
        for _ in 0..MOST_RETRIES {
            match self.replace_once(namespace, name, &manifest).await {
                Err(Problem::Changed(_)) => {}
                settled => return settled,
            }
        }
        self.replace_once(namespace, name, &manifest).await
    }

    pub async fn delete_ray_workload<W: Workload>(&self, namespace: &str, name: &str) -> Result<(), Problem> {
        self.managed::<W>(namespace, name).await?;
        let workload = WorkloadName { kind: W::resource().kind.to_owned(), name: name.to_owned() };
        self.delete_workload(namespace, &workload).await
    }

    /// A stored object, if it is one of this API's.
    pub(super) async fn managed<W: Workload>(&self, namespace: &str, name: &str) -> Result<Value, Problem> {
        let ((key, value), kind) = (MANAGED_BY, W::resource().kind);
        let foreign = || Problem::NotFound(format!("{kind} {name} with the label {key}={value}"));
        Some(self.api().get(W::resource(), namespace, name).await?).filter(kuberay::is_managed).ok_or_else(foreign)
    }

    async fn replace_once(
        &self,
        namespace: &str,
        name: &str,
        manifest: &Value,
    ) -> Result<(Service, Forecast), Problem> {
        let stored = self.managed::<Service>(namespace, name).await?;
        let mut batch = self.layered(namespace, manifest).await?;
        if let Some(Item::Workload(rendered)) = batch.items.first_mut() {
            for field in INHERITED {
                if let Some(value) = stored["metadata"].get(field) {
                    rendered.object["metadata"][field] = value.clone();
                }
            }
        }
        self.submit_message(batch, namespace, Existing::Update).await
    }

    async fn layered(&self, namespace: &str, manifest: &Value) -> Result<Batch, Problem> {
        let options = Options::new(namespace);
        self.render_for_writing(&manifest.to_string(), &options).await
    }

    /// Scripts expect a workload to be accepted whether or not it fits, so only a conflict or a rejection stops it.
    async fn submit_message<W: Workload>(
        &self,
        batch: Batch,
        namespace: &str,
        existing: Existing,
    ) -> Result<(W, Forecast), Problem> {
        let (mut receipt, mut stored) = self.submit(batch, namespace, Consent::EvenIfUnschedulable, existing).await?;
        let written = stored.pop().zip(receipt.forecasts.pop());
        let (object, forecast) = written.ok_or_else(|| Problem::Internal("Nothing was submitted.".to_owned()))?;
        Ok((self.message(namespace, &object).await, forecast))
    }

    async fn message<W: Workload>(&self, namespace: &str, object: &Value) -> W {
        W::read(object, &self.events::<W>(namespace, std::slice::from_ref(object)).await)
    }

    /// One request for each kind, however many objects there are. Events that cannot be read are left out.
    async fn events<W: Workload>(&self, namespace: &str, objects: &[Value]) -> Events {
        let by_kind = objects.iter().flat_map(W::subjects).into_group_map_by(|subject| subject.kind.clone());
        let mut stored = Vec::new();
        for (kind, subjects) in by_kind {
            let mut fields = vec![("regarding.kind", kind.as_str())];
            if let [only] = subjects.as_slice() {
                fields.push(("regarding.name", &only.name));
            }
            match self.api().list_where(Events::RESOURCE, namespace, &fields).await {
                Ok(events) => stored.extend(events),
                Err(problem) => tracing::warn!("cannot read the events of a {kind}: {problem}"),
            }
        }
        Events::new(stored)
    }
}
