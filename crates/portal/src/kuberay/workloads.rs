//! Clusters, jobs and services.

use berth_cluster::{Page, Paging};
use berth_kuberay::{Events, MANAGED_BY, Service, Workload};
use berth_model::{
    consent::{Consent, Existing},
    forecast::Forecast,
    problem::Problem,
};
use berth_workloads::{batch::Item, render::Options, stored::StoredWorkload};
use itertools::Itertools;
use jiff::Timestamp;
use serde_json::Value;

use crate::{ClusterHandle, NamespaceHandle, Scope, plan::Planned, submit::Submission};

/// What a replacement takes over from the stored object's metadata. With a `resourceVersion` it is written whole.
const INHERITED: [&str; 3] = ["resourceVersion", "finalizers", "ownerReferences"];

impl NamespaceHandle {
    pub async fn ray_workload<W: Workload>(&self, name: &str) -> Result<W, Problem> {
        Ok(self.message(&self.managed::<W>(name).await?).await)
    }

    pub async fn create_ray_workload<W: Workload>(&self, message: &W) -> Result<(W, Forecast), Problem> {
        self.submit_message(&message.manifest(self.name(), Timestamp::now())?, None).await
    }

    pub async fn replace_ray_service(&self, name: &str, message: &Service) -> Result<(Service, Forecast), Problem> {
        self.submit_message(&message.replacement(self.name(), name, Timestamp::now())?, Some(name)).await
    }

    pub async fn delete_ray_workload<W: Workload>(&self, name: &str) -> Result<(), Problem> {
        let plan = || async {
            let object = self.managed::<W>(name).await?;
            let kind = self.cluster.kind_named(&W::resource().kind).await;
            let kind = kind.ok_or_else(|| Problem::NotFound(format!("{} {name}", W::resource().kind)))?;
            self.cluster.plan_deletion(StoredWorkload::new(kind, object)).await
        };
        self.cluster.write(&Consent::GIVEN, plan).await.map(drop)
    }

    /// A stored object, if it is one of this API's.
    pub(super) async fn managed<W: Workload>(&self, name: &str) -> Result<Value, Problem> {
        let ((key, value), kind) = (MANAGED_BY, &*W::resource().kind);
        let foreign = || Problem::NotFound(format!("{kind} {name} with the label {key}={value}"));
        Some(self.api().get(W::resource(), self.scope(), name).await?)
            .filter(berth_kuberay::is_managed)
            .ok_or_else(foreign)
    }

    /// Scripts expect a workload to be accepted whether or not it fits, so only a conflict or a rejection stops it.
    async fn submit_message<W: Workload>(
        &self,
        manifest: &Value,
        replaces: Option<&str>,
    ) -> Result<(W, Forecast), Problem> {
        let consent = Consent::up_to(if replaces.is_some() { Existing::Update } else { Existing::Refuse }, true);
        let plan = || self.plan_message::<W>(manifest, replaces, &consent);
        let (mut plan, mut stored) = self.cluster.write_and_read(&consent, plan).await?;
        let written = stored.pop().zip(plan.forecasts.pop());
        let (object, forecast) = written.ok_or_else(|| Problem::Internal("Nothing was submitted.".to_owned()))?;
        Ok((self.message(&object).await, forecast))
    }

    async fn plan_message<W: Workload>(
        &self,
        manifest: &Value,
        replaces: Option<&str>,
        consent: &Consent,
    ) -> Result<Planned, Problem> {
        let namespace = self.name();
        let basis = match replaces {
            Some(name) => Some(self.managed::<W>(name).await?),
            None => None,
        };
        let mut batch = self.cluster.render_for_writing(&manifest.to_string(), &Options::new(namespace)).await?;
        if let (Some(Item::Workload(rendered)), Some(stored)) = (batch.items.first_mut(), &basis) {
            for field in INHERITED {
                if let Some(value) = stored["metadata"].get(field) {
                    rendered.object["metadata"][field] = value.clone();
                }
            }
        }
        self.cluster.plan_submission(Submission { batch, namespace, basis }, consent).await
    }

    async fn message<W: Workload>(&self, object: &Value) -> W {
        W::read(object, &self.cluster.events::<W>(self.scope(), std::slice::from_ref(object)).await)
    }
}

impl ClusterHandle {
    pub async fn ray_workloads<W: Workload>(&self, scope: Scope<&str>, paging: Paging) -> Result<Page<W>, Problem> {
        let Page { items, next } = self.api().page(W::resource(), scope, MANAGED_BY, paging).await?;
        let events = self.events::<W>(scope, &items).await;
        Ok(Page { items: items.iter().map(|object| W::read(object, &events)).collect(), next })
    }

    /// One request for each kind, however many objects there are. Events that cannot be read are left out.
    async fn events<W: Workload>(&self, scope: Scope<&str>, objects: &[Value]) -> Events {
        let by_kind = objects.iter().flat_map(W::subjects).into_group_map_by(|subject| subject.kind.clone());
        let mut stored = Vec::new();
        for (kind, subjects) in by_kind {
            let mut fields = vec![("regarding.kind", kind.as_str())];
            if let [only] = subjects.as_slice() {
                fields.push(("regarding.name", &only.name));
            }
            match self.api().list_where(Events::RESOURCE, scope, &fields).await {
                Ok(events) => stored.extend(events),
                Err(problem) => tracing::warn!("cannot read the events of a {kind}: {problem}"),
            }
        }
        Events::new(stored)
    }
}
