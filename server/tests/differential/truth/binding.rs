//! Whole workloads, which the scheduler really binds.

use futures::future::join_all;
use kube::{
    Api,
    api::{DeleteParams, DynamicObject, ListParams, Patch, PatchParams, Preconditions},
};
use serde_json::{Value, json};

use super::{Truth, name, poll, text, why_waiting};
use crate::generate::Workload;

/// A workload that was created.
pub struct Running<'a> {
    truth: &'a Truth,
    stored: Value,
    count: usize,
    pods: Api<DynamicObject>,
}

impl Truth {
    pub async fn run(&self, workload: &Workload) -> Running<'_> {
        let stored = self.post(&workload.manifest, false).await.unwrap();
        let pods = self.api(&pod_of(&stored));
        Running { truth: self, stored, count: workload.pods, pods }
    }
}

impl Running<'_> {
    /// How many pods the scheduler binds in the end.
    ///
    /// It does not try a waiting pod again after every event, so these are replaced until that changes nothing.
    pub async fn bound(&self) -> usize {
        let mut waited = None;
        loop {
            let waiting = self.waiting().await;
            if waiting.is_empty() || waited.replace(waiting.len()) == Some(waiting.len()) {
                return self.count - waiting.len();
            }
            join_all(waiting.iter().map(|pod| self.delete_unless_changed(pod))).await;
        }
    }

    pub async fn delete(self) {
        let (workloads, name) = (self.truth.api(&self.stored), name(&self.stored));
        if self.is_job() {
            self.pods.delete_collection(&DeleteParams::default(), &members()).await.unwrap();
        } else {
            // There is no garbage collector, and the operator would replace pods that someone else deleted.
            let suspend = Patch::Merge(json!({"spec": {"suspend": true}}));
            workloads.patch(name, &PatchParams::default(), &suspend).await.unwrap();
            poll("the cluster is suspended", async || {
                let status = &workloads.get(name).await.unwrap().data["status"];
                if status["state"] == "suspended" { Ok(()) } else { Err(status.to_string()) }
            })
            .await;
        }
        workloads.delete(name, &DeleteParams::background()).await.unwrap();
    }

    /// The pods that were turned down, once the scheduler has tried them all.
    async fn waiting(&self) -> Vec<Value> {
        poll("every pod was tried", async || {
            let pods = self.pods.list(&members()).await.unwrap().items;
            if self.is_job() {
                // What the Job controller would do.
                let pod = pod_of(&self.stored);
                join_all((pods.len()..self.count).map(|_| async { self.truth.post(&pod, false).await.unwrap() })).await;
            }
            let waiting: Vec<_> =
                pods.iter().filter(|pod| pod.data["spec"]["nodeName"].is_null()).map(|pod| json!(pod)).collect();
            let is_settled = pods.len() == self.count && waiting.iter().all(|pod| why_waiting(pod).is_some());
            if is_settled { Ok(waiting) } else { Err(format!("{} of {} pods exist", pods.len(), self.count)) }
        })
        .await
    }

    async fn delete_unless_changed(&self, pod: &Value) {
        let resource_version = Some(text(&pod["metadata"]["resourceVersion"]).to_owned());
        let unchanged = DeleteParams::default().preconditions(Preconditions { resource_version, uid: None });
        match self.pods.delete(name(pod), &unchanged).await {
            Err(kube::Error::Api(status)) if status.code == 409 => {}
            deleted => drop(deleted.unwrap()),
        }
    }

    fn is_job(&self) -> bool {
        self.stored["kind"] == "Job"
    }
}

/// Only the pods of generated workloads have this label.
fn members() -> ListParams {
    ListParams::default().labels("set")
}

fn pod_of(job: &Value) -> Value {
    let template = &job["spec"]["template"];
    json!({
        "apiVersion": "v1", "kind": "Pod", "spec": template["spec"],
        "metadata": {"generateName": "job-", "namespace": job["metadata"]["namespace"], "labels": template["metadata"]["labels"]},
    })
}
