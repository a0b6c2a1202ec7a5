//! Pods with claims, which the scheduler really allocates.

use berth_sandbox::Tuning;
use kube::api::ListParams;
use serde_json::{Value, json};

use super::{Truth, name, poll, why_waiting};

const GATES: &str = "--feature-gates=DRADeviceTaints=true,DRAPartitionableDevices=true,DRAExtendedResource=true";

impl Truth {
    /// With what later releases have on by default.
    pub async fn with_device_gates() -> Self {
        // With taints on, the scheduler does not start until it can list their rules.
        let api_server_flags = vec![GATES.into(), "--runtime-config=resource.k8s.io/v1alpha3=true".into()];
        Self::start_with(Tuning { api_server_flags, scheduler_flags: vec![GATES.into()], ..Self::still().await }).await
    }

    /// Whether the scheduler binds a pod.
    pub async fn binds(&self, pod: &Value) -> bool {
        self.post(pod, false).await.unwrap();
        let pods = self.api(pod);
        let is_bound = poll("the pod is tried", async || {
            let stored = json!(pods.get(name(pod)).await.unwrap());
            let is_bound = stored["spec"]["nodeName"].is_string();
            // Its cache may not have the claim yet.
            let is_refused = why_waiting(&stored).is_some_and(|why| !why.contains("could not find"));
            if is_bound || is_refused { Ok(is_bound) } else { Err(stored.to_string()) }
        })
        .await;
        if !is_bound {
            pods.delete(name(pod), &Default::default()).await.unwrap();
        }
        is_bound
    }

    /// Every object of the kind and the namespace of this one.
    pub async fn all_like(&self, like: &Value) -> Vec<Value> {
        let listed = self.api(like).list(&ListParams::default()).await.unwrap().items.into_iter();
        let typed = listed.map(|object| {
            let mut object = json!(object);
            (object["apiVersion"], object["kind"]) = (like["apiVersion"].clone(), like["kind"].clone());
            object
        });
        typed.collect()
    }
}
