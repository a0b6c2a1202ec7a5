//! Reading a workload, with what other controllers say of it.

use berth_k8s::Resource;
use berth_model::{problem::Problem, workload::WorkloadName};
use berth_workloads::{kinds::KindSpec, stored::StoredWorkload};
use serde_json::Value;

use crate::{ClusterHandle, PodReader, Scope};

const AUTOSCALERS: &Resource = &Resource::new("autoscaling/v1", "HorizontalPodAutoscaler", "horizontalpodautoscalers");

impl PodReader {
    /// For a page, which has no use for its autoscaler.
    pub(super) async fn stored(&self, workload: &WorkloadName) -> Result<StoredWorkload, Problem> {
        let (kind, object) = self.cluster.read_workload(workload, self.scope()).await?;
        self.cluster.with_queue(kind, object).await
    }
}

impl ClusterHandle {
    pub(super) async fn read_workload(
        &self,
        workload: &WorkloadName,
        scope: Scope<&str>,
    ) -> Result<(KindSpec, Value), Problem> {
        let kind = self.kind_named(&workload.kind).await.ok_or_else(|| Problem::NotFound(workload.to_string()))?;
        let object = self.api().get(&self.served(kind.resource()).await?, scope, &workload.name).await?;
        Ok((kind, object))
    }

    /// For a write that may change its count.
    pub(crate) async fn with_controllers(&self, kind: KindSpec, object: Value) -> Result<StoredWorkload, Problem> {
        let workload = self.with_queue(kind, object).await?;
        let autoscalers = match self.api().list(AUTOSCALERS, Scope::Namespace(workload.namespace()), None).await {
            // One that has ever scaled it shows in the object itself.
            Err(Problem::Forbidden(_)) => Vec::new(),
            listed => listed?,
        };
        let WorkloadName { kind, name } = workload.name();
        let mut targets = autoscalers.iter().map(|autoscaler| &autoscaler["spec"]["scaleTargetRef"]);
        let has_autoscaler = targets.any(|target| target["kind"] == kind && target["name"] == name);
        Ok(StoredWorkload { has_autoscaler, ..workload })
    }

    pub(super) async fn with_queue(&self, kind: KindSpec, object: Value) -> Result<StoredWorkload, Problem> {
        let mut workload = StoredWorkload::new(kind, object);
        if workload.may_be_queued() {
            workload.queued = self.kueues_workload(workload.namespace(), &workload.object).await?;
        }
        Ok(workload)
    }
}
