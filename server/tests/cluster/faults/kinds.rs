//! One of Kueue's kinds cannot be listed, because its conversion webhook is down.

use std::net::TcpListener;

use berth_sandbox::Contents;
use serde_json::{Value, json};

use super::{DEFAULT, add_node, job};
use crate::support::{Cluster, Server, berth, eventually, run};

/// The queue is stored in the older version, and nothing answers at the address that would convert it.
async fn break_queues(cluster: &Cluster, port: u16) {
    let version = |name: &str| {
        let schema = json!({ "type": "object", "x-kubernetes-preserve-unknown-fields": true });
        let spec = json!({ "type": "object", "properties": { "spec": schema } });
        json!({ "name": name, "served": true, "storage": name == "v1beta1", "schema": { "openAPIV3Schema": spec } })
    };
    let client = json!({ "url": format!("https://127.0.0.1:{port}/convert") });
    let definition = json!({
        "apiVersion": "apiextensions.k8s.io/v1", "kind": "CustomResourceDefinition",
        "metadata": { "name": "localqueues.kueue.x-k8s.io" },
        "spec": {
            "group": "kueue.x-k8s.io", "scope": "Namespaced",
            "names": { "kind": "LocalQueue", "plural": "localqueues" },
            "versions": [version("v1beta1"), version("v1beta2")],
            "conversion": {
                "strategy": "Webhook", "webhook": { "conversionReviewVersions": ["v1"], "clientConfig": client },
            },
        },
    });
    cluster.kubectl(&["create", "-f", "-"], &definition.to_string()).await;
    cluster.run("wait --for condition=Established crd --all").await;
    let queue = json!({
        "apiVersion": "kueue.x-k8s.io/v1beta1", "kind": "LocalQueue", "metadata": { "name": "main" },
        "spec": { "clusterQueue": "shared" },
    });
    cluster.kubectl(&["create", "-f", "-"], &queue.to_string()).await;
}

fn codes(findings: &Value) -> Vec<&Value> {
    findings.as_array().unwrap().iter().map(|finding| &finding["code"]).collect()
}

#[tokio::test]
#[ignore = "needs a control plane; run scripts/test"]
async fn a_kind_that_cannot_be_listed_affects_only_the_forecasts_that_need_it() {
    let cluster = Cluster::start(Contents::Bare).await;
    add_node(&cluster, "first").await;
    cluster.run("patch node first -p {\"spec\":{\"taints\":null}}").await;
    let port = TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().port();
    break_queues(&cluster, port).await;
    let (plain, mut queued) = (job("plain", "first"), job("queued", "first"));
    queued["metadata"]["labels"] = json!({ "kueue.x-k8s.io/queue-name": "main" });
    let daemon = json!({
        "apiVersion": "apps/v1", "kind": "DaemonSet", "metadata": { "name": "agent" },
        "spec": {
            "selector": { "matchLabels": { "app": "agent" } },
            "template": { "metadata": { "labels": { "app": "agent" } }, "spec": { "containers": [{ "name": "c", "image": "i" }] } },
        },
    });

    let server = Server::start(&cluster.sandbox.kubeconfig()).await;
    eventually("Berth is ready", async || (server.get("/readyz").await.status == 200).then_some(())).await;
    let served = async |workload: &Value| server.post(&format!("{DEFAULT}/forecasts"), workload).await.ok();
    // A Job without a label would join a queue named `default`, and a DaemonSet joins none.
    for (workload, exit, verdict, warnings, errors) in [
        (&daemon, 0, "fits", &[][..], &[][..]),
        (&plain, 0, "fits", &["stale-snapshot"], &[]),
        (&queued, 1, "unknown", &["stale-snapshot"], &["kind-unreadable"]),
    ] {
        let mut explain = berth();
        explain.args(["explain", "-f", "-", "-o", "json", "--kubeconfig"]).arg(cluster.sandbox.kubeconfig());
        let output = run(&mut explain, &workload.to_string()).await;
        assert_eq!(output.code, exit, "{}{}", output.stdout, output.stderr);
        for forecast in [serde_json::from_str(&output.stdout).unwrap(), served(workload).await] {
            assert_eq!(forecast["verdict"], verdict, "{forecast}");
            assert_eq!(json!([codes(&forecast["warnings"]), codes(&forecast["errors"])]), json!([warnings, errors]));
        }
    }
    assert!(served(&queued).await["errors"][0]["message"].as_str().unwrap().contains("cannot list localqueues"));
    server.post(&format!("{DEFAULT}/workloads"), &plain).await.ok();

    let mended = r#"{"spec":{"conversion":{"strategy":"None","webhook":null}}}"#;
    cluster.run(&format!("patch crd localqueues.kueue.x-k8s.io --type merge -p {mended}")).await;
    let is_known = async || Some(served(&queued).await).filter(|forecast| forecast["verdict"] != "unknown");
    assert_eq!(codes(&eventually("the queue is seen", is_known).await["errors"]), ["queue-inactive"]);
}
