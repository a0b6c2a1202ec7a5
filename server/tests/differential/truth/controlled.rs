//! Workloads whose pods the real controllers make.

use std::time::{Duration, Instant};

use futures::future::join_all;
use kube::api::{DeleteParams, ListParams, Patch, PatchParams};
use serde_json::{Value, json};

use super::{Truth, name, poll, text, why_waiting};
use crate::generate::Story;

/// How long nothing must change before a workload that shows why it is stuck is taken to be so.
const QUIET: Duration = Duration::from_millis(2500);
/// The same where the forecast says that it gets further. Controllers back off.
const PATIENCE: Duration = Duration::from_secs(25);

/// What has become of a workload.
#[derive(Debug, PartialEq)]
pub struct Observed {
    /// The name and the node of each running pod of its latest version.
    pub running: Vec<(String, String)>,
    /// The names of the pods that were there before it, and are gone.
    pub evicted: Vec<String>,
    pub is_complete: bool,
    /// Whether the scheduler has pods yet to try.
    is_busy: bool,
}

impl Truth {
    pub async fn set_up(&self, story: &Story) {
        self.create(&[json!({"apiVersion": "v1", "kind": "Namespace", "metadata": {"name": story.name}})]).await;
        self.until(story, "ServiceAccount", |accounts| !accounts.is_empty()).await;
        self.create(&story.objects).await;
        let is_available = |volume: &Value| volume["status"]["phase"] == "Available";
        self.until(story, "PersistentVolume", |volumes| volumes.iter().all(is_available)).await;
        if let Some(quota) = &story.quota {
            self.create(std::slice::from_ref(quota)).await;
            self.until(story, "ResourceQuota", |quotas| quotas[0]["status"]["used"].is_object()).await;
        }
    }

    /// All that is the story's own.
    pub async fn objects(&self, story: &Story) -> Vec<Value> {
        let kinds =
            ["Node", "PersistentVolume", "Pod", "PersistentVolumeClaim", "ResourceQuota"].map(|kind| ("v1", kind));
        let kinds = kinds.into_iter().chain([("apps/v1", "ReplicaSet")]);
        join_all(kinds.map(|(version, kind)| self.list(story, version, kind))).await.concat()
    }

    pub async fn apply(&self, manifest: &Value) {
        self.api(manifest).patch(name(manifest), &PatchParams::apply("test"), &Patch::Apply(manifest)).await.unwrap();
    }

    /// Watches a workload until it is complete or nothing changes. It waits longer for what `is_expected`.
    pub async fn observe(&self, story: &Story, manifest: &Value, is_expected: impl Fn(&Observed) -> bool) -> Observed {
        let (mut last, mut since) = (None, Instant::now());
        loop {
            let now = self.look(story, manifest).await;
            if last.as_ref() != Some(&now) {
                since = Instant::now();
            }
            let patience = if is_expected(&now) && !now.is_busy { QUIET } else { PATIENCE };
            if now.is_complete || since.elapsed() > patience {
                return now;
            }
            last = Some(now);
            tokio::time::sleep(Duration::from_millis(300)).await;
        }
    }

    /// Ends a Job's pods as they come to run. Returns whether as many succeed as it asks for.
    pub async fn finish_in_waves(&self, story: &Story, job: &Value) -> bool {
        let (mut left, mut since) = (job["spec"]["completions"].as_u64().unwrap(), Instant::now());
        let (pods, ended) =
            (self.api(&like(story, "v1", "Pod")), Patch::Merge(json!({"status": {"phase": "Succeeded"}})));
        while left > 0 && since.elapsed() < PATIENCE {
            for (pod, _) in self.look(story, job).await.running {
                pods.patch_status(&pod, &PatchParams::default(), &ended).await.unwrap();
                (left, since) = (left - 1, Instant::now());
            }
            tokio::time::sleep(Duration::from_millis(300)).await;
        }
        left == 0
    }

    pub async fn tear_down(&self, story: &Story) {
        let now = DeleteParams::background().grace_period(0);
        self.api(&story.versions[0]).delete_collection(&now, &ListParams::default()).await.unwrap();
        for kind in ["Pod", "PersistentVolumeClaim", "ResourceQuota", "PersistentVolume", "Node"] {
            self.api(&like(story, "v1", kind)).delete_collection(&now, &own(story, kind)).await.unwrap();
        }
    }

    async fn look(&self, story: &Story, manifest: &Value) -> Observed {
        let (pods, spec) = (self.list(story, "v1", "Pod").await, &manifest["spec"]);
        let members: Vec<_> = pods.iter().filter(|pod| pod["metadata"]["labels"]["app"] == "work").collect();
        let image = |pod: &Value| pod["spec"]["containers"][0]["image"].clone();
        let running =
            members.iter().filter(|pod| image(pod) == image(&spec["template"]) && pod["status"]["phase"] == "Running");
        let running: Vec<_> =
            running.map(|pod| (name(pod).to_owned(), text(&pod["spec"]["nodeName"]).to_owned())).collect();
        let residents = story.objects.iter().filter(|object| object["kind"] == "Pod").map(name);
        let wanted = spec["replicas"].as_u64().or(spec["parallelism"].as_u64()).unwrap() as usize;
        Observed {
            evicted: residents
                .filter(|resident| pods.iter().all(|pod| name(pod) != *resident))
                .map(str::to_owned)
                .collect(),
            is_complete: running.len() == wanted && members.len() == wanted,
            is_busy: members.iter().any(|pod| pod["status"]["phase"] == "Pending" && why_waiting(pod).is_none()),
            running,
        }
    }

    async fn list(&self, story: &Story, version: &str, kind: &str) -> Vec<Value> {
        let items = self.api(&like(story, version, kind)).list(&own(story, kind)).await.unwrap().items;
        let typed = items.into_iter().map(|item| {
            let mut item = json!(item);
            (item["apiVersion"], item["kind"]) = (version.into(), kind.into());
            item
        });
        typed.collect()
    }

    async fn until(&self, story: &Story, kind: &str, are_ready: impl Fn(&[Value]) -> bool) {
        poll(kind, async || are_ready(&self.list(story, "v1", kind).await).then_some(()).ok_or(story.name.clone()))
            .await;
    }
}

fn has_namespace(kind: &str) -> bool {
    !["Node", "PersistentVolume"].contains(&kind)
}

fn like(story: &Story, version: &str, kind: &str) -> Value {
    json!({"apiVersion": version, "kind": kind, "metadata": {"namespace": has_namespace(kind).then_some(&story.name)}})
}

fn own(story: &Story, kind: &str) -> ListParams {
    if has_namespace(kind) {
        ListParams::default()
    } else {
        ListParams::default().labels(&format!("story={}", story.name))
    }
}
