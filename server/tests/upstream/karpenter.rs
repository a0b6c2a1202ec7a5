//! Forecasts from NodePools that Karpenter's own schema accepted. Karpenter does not run, so the test writes their status.

use serde_json::{Value, json};

use crate::{
    cluster_with,
    support::{Cluster, Server, eventually},
};

const NODE_POOL: &str = "karpenter.sh/nodepool";
const INSTANCE_TYPE: &str = "node.kubernetes.io/instance-type";
const GENERATION: &str = "example.com/generation";

struct Stage {
    cluster: Cluster,
    server: Server,
}

impl Stage {
    async fn start() -> Self {
        let cluster = cluster_with(&["karpenter"]).await;
        Self { server: cluster.serve().await, cluster }
    }

    async fn apply(&self, object: Value) {
        self.cluster.kubectl(&["apply", "--validate=strict", "-f", "-"], &object.to_string()).await;
    }

    /// A ready pool. `node` is the spec of its template.
    async fn pool(&self, name: &str, mut node: Value, limits: Value) {
        node["nodeClassRef"] = json!({ "group": "karpenter.k8s.aws", "kind": "EC2NodeClass", "name": "default" });
        let spec = json!({ "template": { "spec": node }, "limits": limits });
        self.apply(
            json!({ "apiVersion": "karpenter.sh/v1", "kind": "NodePool", "metadata": { "name": name }, "spec": spec }),
        )
        .await;
        let ready = json!({ "type": "Ready", "status": "True", "reason": "Ready", "message": "", "lastTransitionTime": "2026-01-01T00:00:00Z" });
        self.report(name, json!({ "conditions": [ready] })).await;
    }

    async fn report(&self, pool: &str, status: Value) {
        let patch = json!({ "status": status }).to_string();
        self.cluster
            .kubectl(&["patch", "nodepool", pool, "--subresource=status", "--type=merge", "-p", &patch], "")
            .await;
    }

    /// A node of 8 CPU, which shows the pool's size, and a pod that fills it.
    async fn full_node(&self, pool: &str) {
        let labels = json!({ NODE_POOL: pool, "kubernetes.io/os": "linux" });
        let size = json!({ "cpu": "8", "memory": "32Gi", "pods": "110" });
        let status = json!({ "capacity": size, "allocatable": size });
        self.apply(json!({ "apiVersion": "v1", "kind": "Node", "metadata": { "name": pool, "labels": labels }, "status": status })).await;
        let spec = json!({ "nodeName": pool, "containers": [container("8")] });
        self.apply(json!({ "apiVersion": "v1", "kind": "Pod", "metadata": { "name": pool }, "spec": spec })).await;
    }

    async fn forecast(&self, pods: u32, cpu: &str, selector: &Value) -> Value {
        let pod = json!({ "restartPolicy": "Never", "nodeSelector": selector, "containers": [container(cpu)] });
        let spec = json!({ "parallelism": pods, "template": { "spec": pod } });
        let job = json!({ "apiVersion": "batch/v1", "kind": "Job", "metadata": { "name": "train" }, "spec": spec });
        self.server.post("/api/v1/namespaces/default/forecasts", &job).await.body
    }

    /// Waits for the verdict, the pool's outcome and the number of new nodes.
    async fn expect(&self, pods: u32, cpu: &str, selector: Value, expected: (&str, &str, u64)) {
        eventually(&format!("{pods} pods of {cpu} CPU on {selector} give {expected:?}"), async || {
            let forecast = self.forecast(pods, cpu, &selector).await;
            let answer =
                forecast["podSets"][0]["pools"].as_array()?.iter().find(|one| one["pool"] == selector[NODE_POOL])?;
            let nodes = forecast["scaleUp"].as_array().into_iter().flatten().filter_map(|one| one["nodes"].as_u64());
            ((forecast["verdict"].as_str()?, answer["outcome"].as_str()?, nodes.sum()) == expected).then_some(())
        })
        .await;
    }
}

fn container(cpu: &str) -> Value {
    json!({ "name": "main", "image": "none", "resources": { "requests": { "cpu": cpu } } })
}

const GROWS: (&str, &str, u64) = ("scales", "grows", 1);
const UNSUITED: (&str, &str, u64) = ("unschedulable", "unsuited", 0);

#[tokio::test]
async fn each_operator_of_a_requirement_decides_which_labels_a_new_node_may_have() {
    let stage = Stage::start().await;
    // The values that a pod may then ask for, and those that it may not.
    let cases: [(&str, &[&str], &[&str], &[&str]); 8] = [
        ("In", &["4", "5"], &["4", "5"], &["6"]),
        ("NotIn", &["5"], &["4"], &["5"]),
        ("Exists", &[], &["5", "any"], &[]),
        ("DoesNotExist", &[], &[], &["5"]),
        ("Gt", &["5"], &["6"], &["5", "any"]),
        ("Gte", &["5"], &["5", "6"], &["4"]),
        ("Lt", &["5"], &["4"], &["5"]),
        ("Lte", &["5"], &["4", "5"], &["6"]),
    ];
    for (operator, values, allowed, refused) in cases {
        let pool = operator.to_lowercase();
        let requirement = json!({ "key": GENERATION, "operator": operator, "values": values });
        stage.pool(&pool, json!({ "requirements": [requirement] }), json!({})).await;
        stage.expect(1, "1", json!({ NODE_POOL: pool }), GROWS).await;
        for (values, expected) in [(allowed, GROWS), (refused, UNSUITED)] {
            for value in values {
                stage.expect(1, "1", json!({ NODE_POOL: pool, GENERATION: value }), expected).await;
            }
        }
    }

    stage.expect(1, "1", json!({ NODE_POOL: "in", "example.com/undefined": "a" }), UNSUITED).await;
    stage.expect(1, "1", json!({ NODE_POOL: "in", "topology.kubernetes.io/zone": "a" }), ("unknown", "grows", 1)).await;
    let forecast = stage.forecast(1, "1", &json!({ NODE_POOL: "in", "topology.kubernetes.io/zone": "a" })).await;
    assert_eq!(forecast["errors"][0]["code"], "label-not-checked", "{forecast}");
}

#[tokio::test]
async fn limits_taints_and_daemon_sets_hold_a_pool_back_and_startup_taints_do_not() {
    let stage = Stage::start().await;
    let on = |pool: &str| json!({ NODE_POOL: pool });
    let taints = json!([{ "key": "example.com/starting", "effect": "NoSchedule" }]);
    stage.pool("starting", json!({ "requirements": [], "startupTaints": taints }), json!({})).await;
    stage.pool("tainted", json!({ "requirements": [], "taints": taints }), json!({})).await;
    stage.expect(1, "1", on("starting"), GROWS).await;
    stage.expect(1, "1", on("tainted"), UNSUITED).await;

    stage.pool("limited", json!({ "requirements": [] }), json!({ "cpu": 24 })).await;
    stage.full_node("limited").await;
    stage.report("limited", json!({ "resources": { "cpu": "8" } })).await;
    stage.expect(4, "4", on("limited"), ("scales", "grows", 2)).await;
    stage.report("limited", json!({ "resources": { "cpu": "24" } })).await;
    stage.expect(1, "4", on("limited"), ("waits", "atLimit", 0)).await;

    // A declared pool tells the size of a type that no node has, and whose name does not tell it.
    stage.expect(1, "9", on("starting"), GROWS).await;
    let one_type = json!({ "key": INSTANCE_TYPE, "operator": "In", "values": ["special"] });
    stage.pool("starting", json!({ "requirements": [one_type] }), json!({})).await;
    let labels = json!({ NODE_POOL: "starting", INSTANCE_TYPE: "special" });
    let spec = json!({ "labels": labels, "allocatable": { "cpu": "8", "memory": "32Gi" }, "maxNodes": 9 });
    stage.apply(json!({ "apiVersion": "berth.dev/v1alpha1", "kind": "DeclaredPool", "metadata": { "name": "size" }, "spec": spec })).await;
    stage.expect(1, "9", on("starting"), ("unschedulable", "tooSmall", 0)).await;
    stage.expect(1, "7500m", on("starting"), GROWS).await;
    let labels = json!({ "app": "agent" });
    let template = json!({ "metadata": { "labels": labels }, "spec": { "nodeSelector": on("starting"), "containers": [container("1")] } });
    let spec = json!({ "selector": { "matchLabels": labels }, "template": template });
    stage
        .apply(json!({ "apiVersion": "apps/v1", "kind": "DaemonSet", "metadata": { "name": "agent" }, "spec": spec }))
        .await;
    stage.expect(1, "7500m", on("starting"), ("unschedulable", "tooSmall", 0)).await;
    stage.expect(1, "7", on("starting"), GROWS).await;
}
