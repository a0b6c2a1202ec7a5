//! Pods that are replaced without end, as in a rollout.

use std::collections::VecDeque;

use serde_json::{Value, json};

use crate::fleet::{Fleet, pools::HOSTNAME};

/// Each new pod has a value of its own, so that an index that never forgets one grows.
const GENERATION: &str = "example.com/generation";
/// One in so many of the fleet's pods takes part.
const STRIDE: usize = 30;

pub struct Churn {
    running: VecDeque<Value>,
    coming: VecDeque<Value>,
    generation: u64,
    /// How many events have been given out.
    pub sent: u64,
}

impl Churn {
    pub fn of(fleet: &Fleet) -> Self {
        // The follower may not tolerate the taint that a rule reserves.
        let pods = fleet.pods().step_by(STRIDE).filter(|pod| pod["spec"]["tolerations"] == json!([]));
        Self { running: pods.collect(), coming: VecDeque::new(), generation: 0, sent: 0 }
    }

    pub fn next_event(&mut self) -> Option<Value> {
        if self.coming.is_empty() {
            self.coming = self.replace_oldest()?.into();
        }
        self.sent += 1;
        let mut event = self.coming.pop_front()?;
        event["object"]["metadata"]["resourceVersion"] = (self.sent + 1).to_string().into();
        Some(event)
    }

    /// A pod that fits only for someone who has heard of the latest replacement.
    pub fn follower(&self) -> Value {
        let latest = json!({ "matchLabels": { GENERATION: self.generation.to_string() } });
        let term = json!({ "topologyKey": HOSTNAME, "namespaceSelector": {}, "labelSelector": latest });
        let tolerations = ["node.kubernetes.io/unschedulable", "example.com/repair"]
            .map(|key| json!({ "key": key, "operator": "Exists" }));
        // A quota wants them stated, and the node may be full.
        let resources = json!({ "requests": { "cpu": "0", "memory": "0" } });
        let spec = json!({
            "containers": [{ "name": "main", "image": "example.com/probe:1", "resources": resources }],
            "tolerations": tolerations,
            "affinity": { "podAffinity": { "requiredDuringSchedulingIgnoredDuringExecution": [term] } },
        });
        json!({ "apiVersion": "v1", "kind": "Pod", "metadata": { "name": "follower" }, "spec": spec })
    }

    /// A pod is deleted; its successor is created, is bound to the same node, and starts.
    fn replace_oldest(&mut self) -> Option<[Value; 4]> {
        let old = self.running.pop_front()?;
        self.generation += 1;
        let mut running = old.clone();
        let owner = old["metadata"]["ownerReferences"][0]["name"].as_str()?;
        running["metadata"]["name"] = format!("{owner}-g{}", self.generation).into();
        running["metadata"]["labels"][GENERATION] = self.generation.to_string().into();
        let mut bound = running.clone();
        bound["status"] = json!({ "phase": "Pending" });
        let mut created = bound.clone();
        created["spec"]["nodeName"].take();
        self.running.push_back(running.clone());
        let events = [("DELETED", old), ("ADDED", created), ("MODIFIED", bound), ("MODIFIED", running)];
        Some(events.map(|(change, pod)| json!({ "type": change, "object": pod })))
    }
}
