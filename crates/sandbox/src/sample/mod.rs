//! The sample fleet and what runs on it, as `sample.yaml` describes them.

mod devices;
mod fleet;
mod queues;
mod templates;
mod tenants;

use std::{collections::BTreeMap, fmt::Debug};

use fleet::Pool;
use futures::future::try_join_all;
use k8s_openapi::{
    NamespaceResourceScope,
    api::{
        core::v1::{ConfigMap, Namespace, Node, Pod, ResourceQuota},
        storage::v1::StorageClass,
    },
};
use kube::{
    Api, Client, Resource,
    api::{DynamicObject, ListParams},
};
use serde::{Deserialize, Serialize, de::DeserializeOwned};
use serde_json::{Value, json};
pub use templates::CATALOG;
use templates::{Template, config_maps};
use tenants::{App, Tenant};

use crate::{
    Result,
    objects::{PROVISIONER, SIMULATED, create_if_absent, declared_pool, from_yaml, price_list},
    wait,
};

/// The names of the further clusters.
pub const SIBLINGS: [&str; 2] = ["training", "inference"];

type Labels = BTreeMap<String, String>;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Sample {
    pools: Vec<Pool>,
    templates: BTreeMap<String, Template>,
    catalog: BTreeMap<String, Template>,
    namespaces: Vec<Tenant>,
    apps: Vec<App>,
    prices: Value,
    /// For each, how many nodes it has of each pool.
    siblings: BTreeMap<String, BTreeMap<String, u32>>,
}

impl Sample {
    fn read() -> Result<Self> {
        from_yaml(include_str!("sample.yaml"))
    }

    fn turn_into(&mut self, sibling: &str) {
        let counts = self.siblings.remove(sibling).unwrap_or_default();
        self.pools.retain_mut(|pool| pool.resize(&counts));
        let has_pool = |selector: &Labels| selector.get("pool").is_none_or(|pool| counts.contains_key(pool));
        self.templates.retain(|_, template| has_pool(&template.shape.node_selector));
        self.catalog
            .retain(|_, template| template.shape.node_selector.get("pool").is_some_and(|it| counts.contains_key(it)));
        self.namespaces.retain(|tenant| has_pool(&tenant.node_selector));
        self.apps.clear();
    }
}

/// Creates what is missing of the sample, and returns when those of its pods that have a node are Running.
pub async fn load(client: &Client, sibling: Option<&str>) -> Result<()> {
    tracing::info!("Loading the sample of simulated nodes and pods");
    let mut sample = Sample::read()?;
    sibling.into_iter().for_each(|name| sample.turn_into(name));
    let version = client.apiserver_version().await?.git_version;
    let nodes = sample.pools.iter().flat_map(|pool| pool.nodes(&version));
    try_join_all(nodes.map(|node| create_if_absent(Api::<Node>::all(client.clone()), node))).await?;
    devices::load(client, sample.pools.iter().flat_map(Pool::slices).collect()).await?;
    create_if_absent(Api::<StorageClass>::all(client.clone()), default_class()).await?;
    let pools = Api::<DynamicObject>::all_with(client.clone(), &declared_pool());
    let declarations = sample.pools.iter().filter_map(Pool::declaration);
    try_join_all(declarations.map(|pool| create_if_absent(pools.clone(), pool))).await?;
    let prices = json!({
        "apiVersion": price_list().api_version, "kind": "PriceList", "metadata": {"name": "simulated"}, "spec": sample.prices,
    });
    create_if_absent(Api::<DynamicObject>::all_with(client.clone(), &price_list()), prices).await?;
    try_join_all(sample.namespaces.iter().map(|tenant| load_tenant(client, &sample, tenant))).await?;
    create_if_absent(Api::<Namespace>::all(client.clone()), json!({"metadata": {"name": CATALOG}})).await?;
    create_all::<ConfigMap>(client, CATALOG, config_maps(&sample.catalog, CATALOG)).await?;
    if sibling.is_none() {
        queues::load(client).await?;
    }

    let pods = Api::<Pod>::all(client.clone());
    let pending = ListParams::default().labels(SIMULATED).fields("status.phase=Pending,spec.nodeName!=");
    wait::until("the sample's pods", || async { pods.list(&pending).await.is_ok_and(|pods| pods.items.is_empty()) })
        .await?;
    // Any sooner, the scheduler could give these the room that is meant for the others.
    try_join_all(sample.apps.iter().map(|app| create_all::<Pod>(client, &app.namespace, app.waiting_pods())))
        .await
        .map(drop)
}

fn default_class() -> Value {
    json!({
        "metadata": {"name": "simulated", "annotations": {"storageclass.kubernetes.io/is-default-class": "true"}},
        "provisioner": PROVISIONER,
        "volumeBindingMode": "WaitForFirstConsumer",
    })
}

async fn load_tenant(client: &Client, sample: &Sample, tenant: &Tenant) -> Result<()> {
    let namespace = tenant.name.as_str();
    create_if_absent(Api::<Namespace>::all(client.clone()), tenant.namespace()).await?;
    create_all::<ConfigMap>(client, namespace, config_maps(&sample.templates, namespace)).await?;

    wait::for_service_account(client, namespace).await?;
    let pods = sample.apps.iter().filter(|app| app.namespace == namespace).flat_map(App::pods).collect();
    create_all::<Pod>(client, namespace, pods).await?;

    let Some(quota) = tenant.quota() else { return Ok(()) };
    create_all::<ResourceQuota>(client, namespace, vec![quota]).await?;
    // Until its usage is counted, a quota either refuses every pod or is not applied.
    let quotas = Api::<ResourceQuota>::namespaced(client.clone(), namespace);
    wait::until("the sample's quota", || async {
        quotas.get(tenants::QUOTA).await.is_ok_and(|quota| quota.status.is_some_and(|status| status.used.is_some()))
    })
    .await
}

async fn create_all<K>(client: &Client, namespace: &str, manifests: Vec<Value>) -> Result<()>
where
    K: Resource<Scope = NamespaceResourceScope, DynamicType = ()> + Clone + Debug + DeserializeOwned + Serialize,
{
    let api = Api::<K>::namespaced(client.clone(), namespace);
    try_join_all(manifests.into_iter().map(|manifest| create_if_absent(api.clone(), manifest))).await?;
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::{fleet::Size, *};

    /// The sample's pods name their nodes, so no scheduler checks this.
    #[test]
    fn every_sample_pod_is_on_a_node_that_matches_and_has_room() {
        let sample = Sample::read().unwrap();
        let mut free = BTreeMap::new();
        for pool in &sample.pools {
            for node in pool.nodes("v1.34.0") {
                free.insert(node["metadata"]["name"].as_str().unwrap().to_owned(), (node, pool.size));
            }
        }
        for app in &sample.apps {
            let tenant = sample.namespaces.iter().find(|tenant| tenant.name == app.namespace).unwrap();
            for (name, &count) in &app.nodes {
                let (node, room) = free.get_mut(name).unwrap();
                for (key, value) in app.shape.node_selector.iter().chain(&tenant.node_selector) {
                    assert_eq!(node["metadata"]["labels"][key], *value, "{name}");
                }
                let take = |room: u32, each: u32| room.checked_sub(each * count).expect(name);
                let Size { cpu, memory, gpu } = app.shape.size;
                *room = Size { cpu: take(room.cpu, cpu), memory: take(room.memory, memory), gpu: take(room.gpu, gpu) };
            }
        }
        assert_eq!(["a100-1", "a100-2", "a100-3", "a100-4"].map(|name| free[name].1.gpu), [3, 1, 0, 0]);
    }
}
