//! A simulated autoscaler: it adds nodes of declared pools for pods that the scheduler cannot place, and removes them.

mod host;
mod plan;

use std::{
    collections::{BTreeMap, BTreeSet},
    hash::{DefaultHasher, Hash, Hasher},
    time::{Duration, Instant},
};

use futures::{FutureExt, StreamExt, stream};
use k8s_openapi::{
    api::core::v1::{Event, Node, Pod},
    apimachinery::pkg::apis::meta::v1::Time,
    jiff::Timestamp,
};
use kube::{
    Api, Client,
    api::{ApiResource, DeleteParams, DynamicObject},
    runtime::{WatchStreamExt, watcher},
};
use serde_json::json;

use self::plan::{Notice, Plan};
use super::{
    RETRY,
    json::{list, name, text},
};
use crate::{
    Result,
    objects::{create_if_absent, declared_pool},
};

/// Lets the pods of one workload arrive together.
const BATCH: Duration = Duration::from_secs(1);
/// How long a node stays once no pod needs it.
const GRACE: Duration = Duration::from_secs(20);

pub async fn run(client: Client) {
    let watched = [(declared_pool(), ""), (ApiResource::erase::<Pod>(&()), "spec.nodeName=")];
    let mut changes = stream::select_all(watched.map(|(resource, fields)| {
        let api = Api::<DynamicObject>::all_with(client.clone(), &resource);
        watcher(api, watcher::Config::default().fields(fields)).default_backoff().boxed()
    }));
    let mut autoscaler = Autoscaler { client, idle_since: BTreeMap::new(), told: BTreeSet::new() };
    loop {
        let is_busy = autoscaler.pass().await.unwrap_or_else(|error| {
            tracing::debug!(%error, "The simulated autoscaler will try again");
            true
        });
        if is_busy {
            let _ = tokio::time::timeout(RETRY, changes.next()).await;
        } else {
            changes.next().await;
        }
        tokio::time::sleep(BATCH).await;
        while let Some(Some(_)) = changes.next().now_or_never() {}
    }
}

struct Autoscaler {
    client: Client,
    idle_since: BTreeMap<String, Instant>,
    /// The events of the last pass, by name.
    told: BTreeSet<String>,
}

impl Autoscaler {
    /// Returns whether to look again though no pool and no pending pod changes.
    async fn pass(&mut self) -> Result<bool> {
        let client = &self.client;
        let pools = list(client, &declared_pool(), "").await?;
        if pools.is_empty() {
            return Ok(false);
        }
        let nodes = list(client, &ApiResource::erase::<Node>(&()), "").await?;
        let pods = list(client, &ApiResource::erase::<Pod>(&()), "").await?;
        let plan = Plan::new(&pools, &nodes, &pods, &client.apiserver_version().await?.git_version);

        let api = Api::<Node>::all(client.clone());
        self.tell(&plan.notices).await;
        for node in plan.add {
            create_if_absent(api.clone(), node).await?;
        }
        self.idle_since.retain(|node, _| plan.idle.contains(node));
        for node in plan.idle {
            if self.idle_since.entry(node.clone()).or_insert_with(Instant::now).elapsed() >= GRACE {
                api.delete(&node, &DeleteParams::default()).await?;
                self.idle_since.remove(&node);
            }
        }
        Ok(plan.is_busy)
    }

    /// Writes each event once. One that is refused keeps no node from being added.
    async fn tell(&mut self, notices: &[Notice<'_>]) {
        let before = std::mem::take(&mut self.told);
        for Notice { pod, reason, message } in notices {
            let (namespace, uid) = (text(&pod["metadata"]["namespace"]), text(&pod["metadata"]["uid"]));
            let mut hasher = DefaultHasher::new();
            message.hash(&mut hasher);
            let (id, now) = (format!("{uid}.{:x}", hasher.finish()), Time(Timestamp::now()));
            let event = json!({
                "metadata": {"name": id},
                "involvedObject": {
                    "apiVersion": "v1", "kind": "Pod", "namespace": namespace, "name": name(pod), "uid": uid,
                },
                "source": {"component": "cluster-autoscaler"},
                "type": "Normal",
                "reason": reason,
                "message": format!("{message} (simulated)"),
                "count": 1,
                "firstTimestamp": now,
                "lastTimestamp": now,
            });
            let events = Api::<Event>::namespaced(self.client.clone(), namespace);
            if before.contains(&id) || create_if_absent(events, event).await.is_ok() {
                self.told.insert(id);
            }
        }
    }
}
