//! The Helm chart, installed in a real control plane.

mod job;
mod pod;
mod upgrade;
mod values;

use berth_sandbox::Contents;
use serde_json::{Value, json};
use tokio::process::Command;

use self::pod::Pod;
use crate::{
    postgres,
    support::{Cluster, eventually, run},
};

const CHART: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../deploy");
const FULL: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/cluster/chart/full.yaml");
const HOME: &str = "platform";
const PROXY_SECRET: &str = "a-secret-of-this-test";

async fn helm(cluster: &Cluster, arguments: &[&str]) -> String {
    let mut command = Command::new("helm");
    command.env("KUBECONFIG", cluster.sandbox.kubeconfig()).env("HELM_CACHE_HOME", cluster.dir.path());
    let output = run(command.args(arguments).args(["--namespace", HOME]), "").await;
    assert!(output.code == 0 && !output.stderr.contains("PodSecurity"), "helm {arguments:?}: {}", output.stderr);
    output.stdout
}

#[tokio::test]
#[ignore = "needs a control plane, Helm and PostgreSQL; run scripts/test"]
async fn berth_does_its_whole_job_with_only_what_the_chart_gives_it() {
    let cluster = Cluster::start(Contents::Bare).await;
    cluster.run(&format!("create namespace {HOME}")).await;
    let restricted = ["enforce", "warn"].map(|mode| format!("pod-security.kubernetes.io/{mode}=restricted")).join(" ");
    cluster.run(&format!("label namespace {HOME} {restricted}")).await;
    let node = json!({
        "apiVersion": "v1", "kind": "Node",
        "metadata": { "name": "only", "labels": { "pool": "general", "kubernetes.io/os": "linux" } },
        "status": { "allocatable": { "cpu": "8", "memory": "16Gi", "pods": "110" } },
    });
    cluster.kubectl(&["create", "-f", "-"], &node.to_string()).await;

    with_the_defaults(&cluster).await;
    helm(&cluster, &["uninstall", "berth"]).await;
    for kept in [&format!("pvc berth -n {HOME}"), "configmap small -n first", "placementrule first"] {
        assert_eq!(cluster.get(kept).await["metadata"]["deletionTimestamp"], Value::Null, "{kept}");
    }
    with_every_part(&cluster).await;
}

async fn with_the_defaults(cluster: &Cluster) {
    let notes = helm(cluster, &["install", "berth", CHART]).await;
    // KubeRay's and Kueue's kinds, whose absence would hide a missing right. Berth's own are there by now.
    cluster.get("crd placementrules.berth.dev declaredpools.berth.dev").await;
    cluster.sandbox.install_definitions().await.unwrap();
    let mut pod = Pod::start(cluster).await;
    for path in ["/api/v1/rules", "/metrics"] {
        assert_eq!(pod.get(path).await.status, 401, "{path}");
    }

    let mut token = String::new();
    for command in notes.lines().filter_map(|line| line.strip_prefix("  kubectl ")).filter(|it| it.contains("create")) {
        token = cluster.run(command).await;
    }
    pod.sign_in(token.trim()).await;
    job::do_all(cluster, &pod, "first", &format!("system:serviceaccount:{HOME}:admin")).await;

    for right in ["get secrets", "create pods", "impersonate users", "create leases"] {
        assert!(!pod.may(right).await, "{right}");
    }
}

async fn with_every_part(cluster: &Cluster) {
    let database = postgres::Server::start();
    let url = database.url(postgres::PASSWORD);
    let literals = format!("--from-literal=url={url} --from-literal=proxy-secret={PROXY_SECRET}");
    cluster.run(&format!("create secret generic berth-settings -n {HOME} {literals}")).await;
    cluster.run("create clusterrolebinding admins --clusterrole berth-admin --group admins").await;

    helm(cluster, &["install", "berth", CHART, "--values", FULL, "--set", "webhook.failurePolicy=Ignore"]).await;
    let secret = async || {
        let path = "-o=jsonpath={.webhooks[0].clientConfig.service.path}";
        cluster
            .run(&format!("get mutatingwebhookconfiguration berth {path}"))
            .await
            .rsplit('/')
            .next()
            .unwrap()
            .to_owned()
    };
    let certificate = async || cluster.get(&format!("secret berth-webhook -n {HOME}")).await["data"].take();
    let first = (certificate().await, secret().await);
    helm(cluster, &["upgrade", "berth", CHART, "--values", FULL, "--set", "replicas=3"]).await;
    assert_eq!((certificate().await, secret().await), first);
    cluster.get(&format!("ingress,poddisruptionbudget berth -n {HOME}")).await;

    let mut pod = Pod::start(cluster).await;
    pod.headers = vec![
        ("x-forwarded-user", "accounts:grace".to_owned()),
        ("x-forwarded-groups", "admins,unlisted".to_owned()),
        ("x-berth-proxy-secret", PROXY_SECRET.to_owned()),
    ];
    job::do_all(cluster, &pod, "second", "grace").await;
    assert!(cluster.get(&format!("lease berth -n {HOME}")).await["spec"]["holderIdentity"].is_string());
    assert!(pod.may("update leases/berth").await && !pod.may("update leases/other").await);
    assert!(pod.may("impersonate groups/admins").await && !pod.may("impersonate groups/system:masters").await);
    assert!(pod.may("impersonate users/grace").await && !pod.may("impersonate users/kubernetes-admin").await);
    the_api_server_calls_the_webhook(cluster, &pod).await;
}

/// No network joins the Service to the process, so it is made a name for loopback. TLS still checks the Service's name.
async fn the_api_server_calls_the_webhook(cluster: &Cluster, pod: &Pod) {
    let alias = json!({ "spec": { "type": "ExternalName", "externalName": "127.0.0.1" } });
    cluster.run(&format!("patch service berth-webhook -n {HOME} -p {alias}")).await;
    let paths = [0, 1].map(|at| format!("/webhooks/{at}/clientConfig/service/port"));
    let port = json!(paths.map(|path| json!({ "op": "replace", "path": path, "value": pod.webhook_port })));
    cluster.run(&format!("patch mutatingwebhookconfiguration berth --type json -p {port}")).await;
    let state = pod.put("/api/v1/namespaces/second/webhook", &json!({ "mode": "enforce" })).await;
    assert!(state.status < 300, "{}", state.body);
    assert_eq!(pod.get("/api/v1/namespaces/second/webhook").await.ok()["registration"]["failurePolicy"], "Fail");
    eventually("a pod made with kubectl gets the policy", async || {
        let mut kubectl = Command::new("kubectl");
        kubectl.env("KUBECONFIG", cluster.sandbox.kubeconfig());
        let made = run(kubectl.args("run web --image web -n second --dry-run=server -o json".split(' ')), "").await;
        (serde_json::from_str::<Value>(&made.stdout).ok()?["spec"]["nodeSelector"]["pool"] == "general").then_some(())
    })
    .await;
}
