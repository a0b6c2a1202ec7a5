//! Pools that can grow, as Berth reads them from a real API server. The sample's `h100` has no nodes.

use berth_sandbox::Contents;
use serde_json::{Value, json};

use crate::support::{Cluster, Server, berth, eventually, run};

const ON_H100: &str = "/api/v1/namespaces/team-vision/forecasts?template=h100";

fn job(pods: u32) -> Value {
    let template = json!({ "spec": { "restartPolicy": "Never", "containers": [{ "name": "main", "image": "none" }] } });
    json!({ "apiVersion": "batch/v1", "kind": "Job", "metadata": { "name": "train" }, "spec": { "parallelism": pods, "template": template } })
}

fn declared(spec: Value) -> Value {
    json!({ "apiVersion": "berth.dev/v1alpha1", "kind": "DeclaredPool", "metadata": { "name": "racks" }, "spec": spec })
}

/// The forecast, once it has this verdict.
async fn becomes(server: &Server, route: &str, manifest: &Value, verdict: &str) -> Value {
    eventually(&format!("the verdict is {verdict}"), async || {
        Some(server.post(route, manifest).await.body).filter(|forecast| forecast["verdict"] == verdict)
    })
    .await
}

fn new_nodes(forecast: &Value) -> u64 {
    forecast["scaleUp"].as_array().into_iter().flatten().map(|one| one["nodes"].as_u64().unwrap()).sum()
}

#[tokio::test]
#[ignore = "needs a control plane; run scripts/test"]
async fn a_snapshot_carries_pools_and_daemon_sets_and_the_autoscalers_maximum_and_back_off() {
    let cluster = Cluster::start(Contents::Sample).await;
    let server = cluster.serve().await;
    let apply = async |object: Value| cluster.kubectl(&["apply", "-f", "-"], &object.to_string()).await;
    let file = cluster.dir.path().join("snapshot.yaml");
    let agreed = async |pods, verdict| {
        let live = becomes(&server, ON_H100, &job(pods), verdict).await;
        let snapshot = run(berth().env("KUBECONFIG", cluster.sandbox.kubeconfig()).arg("snapshot"), "").await.stdout;
        assert!(!snapshot.contains("secret-value"));
        std::fs::write(&file, snapshot).unwrap();
        let arguments = "explain -f - -n team-vision --template h100 -o json --cluster".split(' ');
        let output = run(berth().args(arguments).arg(&file), &job(pods).to_string()).await;
        let offline: Value = serde_json::from_str(&output.stdout).expect(&output.stderr);
        for field in ["/verdict", "/scaleUp", "/podSets/0/pools"] {
            assert_eq!(offline.pointer(field), live.pointer(field), "{field}");
        }
        live
    };
    let answer = |forecast: Value| forecast["podSets"][0]["pools"][0].clone();
    let report = async |target: u32, max: u32, scale_up: &str| {
        let status = format!(
            "autoscalerStatus: Running\nnodeGroups:\n- name: h100\n  health:\n    status: Healthy\n    \
             cloudProviderTarget: {target}\n    minSize: 0\n    maxSize: {max}\n  scaleUp: {scale_up}\n"
        );
        let metadata = json!({ "name": "cluster-autoscaler-status", "namespace": "kube-system" });
        apply(json!({ "apiVersion": "v1", "kind": "ConfigMap", "metadata": metadata, "data": { "status": status } }))
            .await;
    };

    assert_eq!(new_nodes(&agreed(10, "scales").await), 2);
    assert_eq!(new_nodes(&agreed(32, "scales").await), 4);

    // It leaves a node of 96 CPU room for 4 pods of 8.
    let container = json!({ "name": "main", "image": "none", "env": [{ "name": "KEY", "value": "secret-value" }], "resources": { "requests": { "cpu": "60" } } });
    let pod = json!({ "nodeSelector": { "pool": "h100" }, "tolerations": [{ "operator": "Exists" }], "containers": [container] });
    let labels = json!({ "app": "agent" });
    let spec =
        json!({ "selector": { "matchLabels": labels }, "template": { "metadata": { "labels": labels }, "spec": pod } });
    apply(json!({ "apiVersion": "apps/v1", "kind": "DaemonSet", "metadata": { "name": "agent" }, "spec": spec })).await;
    let needs_three = async || (new_nodes(&server.post(ON_H100, &job(10)).await.ok()) == 3).then_some(());
    eventually("the DaemonSet is counted", needs_three).await;
    agreed(10, "scales").await;

    report(0, 1, "{status: NoActivity}").await;
    assert!(agreed(10, "waits").await["podSets"][0]["shortage"].to_string().contains("4 at a time"));
    report(3, 3, "{status: InProgress}").await;
    assert_eq!(answer(agreed(1, "waits").await)["outcome"], "atLimit");
    report(0, 4, "{status: NoActivity}").await;
    agreed(10, "scales").await;
    report(0, 4, "{status: Backoff, backoffInfo: {errorCode: QUOTA_EXCEEDED, errorMessage: no GPUs are left}}").await;
    let paused = answer(agreed(10, "waits").await);
    assert!(paused["outcome"] == "paused" && paused["reason"].to_string().contains("QUOTA_EXCEEDED"), "{paused}");
}

#[tokio::test]
#[ignore = "needs a control plane; run scripts/test"]
async fn pools_that_may_not_be_listed_are_named_only_where_they_could_matter() {
    let cluster = Cluster::start(Contents::Sample).await;
    let groups =
        ["", "apps", "batch", "scheduling.k8s.io", "node.k8s.io", "storage.k8s.io", "ray.io", "kueue.x-k8s.io"];
    let rules = json!([
        { "apiGroups": groups, "resources": ["*"], "verbs": ["*"] },
        { "apiGroups": ["berth.dev"], "resources": ["placementrules"], "verbs": ["*"] },
    ]);
    let server = Server::start(&cluster.account("no-pools", rules).await).await;

    let forecast = becomes(&server, ON_H100, &job(10), "unknown").await;
    assert!(forecast["errors"].to_string().contains("cannot list declaredpools"), "{forecast}");
    let forecast = becomes(&server, &ON_H100.replace("h100", "a100"), &job(1), "fits").await;
    assert_eq!(forecast["warnings"], json!([]));
}

#[tokio::test]
#[ignore = "needs a control plane; run scripts/test"]
async fn a_pool_is_checked_by_its_schema_and_the_kueue_check_passes_a_job_that_needs_it() {
    let cluster = Cluster::start(Contents::Sample).await;
    let server = cluster.serve().await;
    let spec = json!({ "labels": { "pool": "general", "rack": "new" }, "allocatable": { "cpu": 8, "memory": "8Gi" }, "maxNodes": 20 });
    for (field, value, complaint) in [
        ("labels", json!({ "a b": "c" }), "each key must be"),
        ("labels", json!({ "kubernetes.io/hostname": "a" }), "belongs to one node"),
        ("allocatable", json!({ "memory": "8GB" }), "spec.allocatable.memory"),
        ("taints", json!([{ "key": "a b", "effect": "NoSchedule" }]), "spec.taints[0].key"),
        ("maxNodes", json!(-1), "spec.maxNodes"),
    ] {
        let mut bad = declared(spec.clone());
        bad["spec"][field] = value;
        server.post("/api/v1/namespaces/default/workloads", &bad).await.fails(400, &[complaint]);
    }
    cluster.kubectl(&["create", "-f", "-"], &declared(spec).to_string()).await;

    let mut job = job(3);
    let pod = &mut job["spec"]["template"]["spec"];
    pod["nodeSelector"] = json!({ "rack": "new" });
    pod["containers"][0]["resources"] = json!({ "requests": { "cpu": "4" } });
    assert_eq!(new_nodes(&becomes(&server, "/api/v1/namespaces/default/forecasts", &job, "scales").await), 2);
    job["metadata"]["labels"] = json!({ "kueue.x-k8s.io/queue-name": "research" });
    job["spec"]["suspend"] = true.into();
    cluster.kubectl(&["create", "-n", "team-research", "-f", "-"], &job.to_string()).await;

    for pod in cluster.bound_pods("job-name=train", 3).await {
        assert!(pod["spec"]["nodeName"].as_str().unwrap().starts_with("racks-"), "{pod}");
    }
    let status = cluster.get("workloads -n team-research").await["items"][0]["status"].take();
    assert_eq!(status["admissionChecks"][0]["state"], "Ready");
    assert!(!status["conditions"].to_string().contains("Evicted"), "a Retry evicts: {status}");
}

#[tokio::test]
#[ignore = "needs a control plane; run scripts/test"]
async fn a_size_of_node_that_a_pool_has_had_is_known_after_a_restart() {
    let cluster = Cluster::start(Contents::Empty).await;
    let apply = async |object: Value| cluster.kubectl(&["apply", "-f", "-"], &object.to_string()).await;
    let schema = json!({ "openAPIV3Schema": { "type": "object", "x-kubernetes-preserve-unknown-fields": true } });
    let spec = json!({
        "group": "karpenter.sh", "scope": "Cluster", "names": { "kind": "NodePool", "plural": "nodepools" },
        "versions": [{ "name": "v1", "served": true, "storage": true, "schema": schema }],
    });
    let metadata = json!({ "name": "nodepools.karpenter.sh" });
    apply(json!({ "apiVersion": "apiextensions.k8s.io/v1", "kind": "CustomResourceDefinition", "metadata": metadata, "spec": spec })).await;
    cluster.run("wait crd/nodepools.karpenter.sh --for=condition=Established").await;
    let ready = json!({ "conditions": [{ "type": "Ready", "status": "True" }] });
    apply(
        json!({ "apiVersion": "karpenter.sh/v1", "kind": "NodePool", "metadata": { "name": "main" }, "status": ready }),
    )
    .await;
    let metadata = json!({ "name": "old", "labels": { "karpenter.sh/nodepool": "main" } });
    apply(json!({ "apiVersion": "v1", "kind": "Node", "metadata": metadata, "status": { "capacity": { "cpu": 7, "pods": 9 } } })).await;

    let url = format!("sqlite://{}", cluster.dir.path().join("berth.db").display());
    let start = async || Server::start_with(&cluster.sandbox.kubeconfig(), &[("BERTH_DATABASE", &url)]).await;
    let (mut first, store) = (start().await, berth_store::Store::connect(&url).await.unwrap());
    eventually("the size is kept", async || store.node_sizes().await.unwrap().contains("main").then_some(())).await;
    first.process.kill().await.unwrap();
    cluster.run("delete node old").await;
    let forecast = becomes(&start().await, "/api/v1/namespaces/default/forecasts", &job(1), "scales").await;
    assert_eq!(forecast["scaleUp"][0]["allocatable"]["cpu"], "7");
}
