//! The pods that DaemonSets would have on new nodes.

use futures::future::join_all;
use kube::api::{DeleteParams, ListParams, Patch, PatchParams};
use serde_json::{Value, json};

use super::{Truth, name, poll, why_waiting};

impl Truth {
    /// Creates the nodes. Each DaemonSet offers each a pod, and the scheduler decides which of those stay.
    /// Until then the nodes are cordoned, so that no other pod comes first.
    pub async fn add_nodes(&self, nodes: &[Value], daemon_sets: &[Value], namespace: &str) {
        let cordoned = nodes.iter().cloned().map(|mut node| {
            node["spec"]["unschedulable"] = true.into();
            node
        });
        self.create(&cordoned.collect::<Vec<_>>()).await;
        let offer = async |node: &Value, set: &str, template: &Value| {
            let mut pod = json!({
                "apiVersion": "v1", "kind": "Pod", "spec": template["spec"],
                "metadata": {"name": format!("{set}-{}", name(node)), "namespace": namespace, "labels": {"daemon": set}},
            });
            pod["spec"]["nodeSelector"]["kubernetes.io/hostname"] = name(node).into();
            let own = pod["spec"]["tolerations"].as_array().cloned().unwrap_or_default();
            let cordon = json!({"key": "node.kubernetes.io/unschedulable", "operator": "Exists"});
            pod["spec"]["tolerations"] = own.into_iter().chain([cordon]).collect();
            self.post(&pod, false).await.unwrap();
            pod
        };
        let state = async |pod: &Value| json!(self.api(pod).get(name(pod)).await.unwrap());
        let is_bound = |pod: &Value| pod["spec"]["nodeName"].is_string();
        let anywhere = json!({"spec": {"tolerations": [{"operator": "Exists"}], "containers": [{"name": "main", "image": "none"}]}});
        let settle = async |node| {
            // Until the scheduler knows the node, it turns down every pod.
            let scout = offer(node, "scout", &anywhere).await;
            poll("the node is known", async || is_bound(&state(&scout).await).then_some(()).ok_or(scout.to_string()))
                .await;
            self.delete(&scout).await;
            for set in daemon_sets {
                let pod = offer(node, name(set), &set["spec"]["template"]).await;
                let judged = poll("a daemon is judged", async || {
                    let pod = state(&pod).await;
                    if is_bound(&pod) || why_waiting(&pod).is_some() { Ok(pod) } else { Err(pod.to_string()) }
                });
                if !is_bound(&judged.await) {
                    self.delete(&pod).await;
                }
            }
        };
        join_all(nodes.iter().map(settle)).await;
        let open = Patch::Merge(json!({"spec": {"unschedulable": false}}));
        for node in nodes {
            self.api(node).patch(name(node), &PatchParams::default(), &open).await.unwrap();
        }
    }

    pub async fn remove_nodes(&self, nodes: &[Value], namespace: &str) {
        let pods = self.api(&json!({"apiVersion": "v1", "kind": "Pod", "metadata": {"namespace": namespace}}));
        let daemons = ListParams::default().labels("daemon");
        pods.delete_collection(&DeleteParams::default().grace_period(0), &daemons).await.unwrap();
        join_all(nodes.iter().map(|node| self.delete(node))).await;
    }

    async fn delete(&self, object: &Value) {
        self.api(object).delete(name(object), &DeleteParams::default().grace_period(0)).await.unwrap();
    }
}
