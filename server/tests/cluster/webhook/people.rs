use berth_workloads::policy::NODE_SELECTOR;
use reqwest::Client;
use serde_json::{Value, json};

use super::{Hooked, TEAM, app, pod};
use crate::support::{berth, eventually, run, send};

const CREATE: &str = "create -n team-platform";
const APPLY: &str = "apply -n team-platform";
const CONFLICT: &str = r#"the node selector pool is "arm64" in the manifest and "general" in namespace team-platform."#;

#[tokio::test]
#[ignore = "needs a control plane; run scripts/test"]
async fn what_kubectl_makes_gets_the_layers_or_is_denied_with_the_portals_words() {
    let hooked = Hooked::start().await;
    let cluster = &hooked.cluster;
    assert_eq!(cluster.get("pods -n team-platform").await["items"], json!([]), "a dry run stored a pod");
    hooked.store(CREATE, &pod("plain", json!({}))).await;
    assert_eq!(hooked.pool_of("plain").await, "general");

    let mut stray = pod("stray", json!({ "nodeSelector": { "pool": "arm64" } }));
    let mut explain = berth();
    explain.args(["explain", "-f", "-", "-n", TEAM, "-o", "json", "--kubeconfig"]).arg(cluster.sandbox.kubeconfig());
    let forecast = run(&mut explain, &stray.to_string()).await.stdout;
    let forecast: berth_model::forecast::Forecast = serde_json::from_str(&forecast).unwrap();
    let message = forecast.causes().next().unwrap();
    stray["metadata"]["ownerReferences"] =
        json!([{ "apiVersion": "apps/v1", "kind": "ReplicaSet", "name": "none", "uid": "0", "controller": true }]);
    let denied = hooked.send(CREATE, &stray).await;
    assert!(denied.code != 0 && denied.stderr.contains(&message) && message.ends_with(CONFLICT), "{}", denied.stderr);

    // A template's priority class arrives after the API server has worked out the pod's priority.
    cluster.kubectl(&["create", "priorityclass", "urgent", "--value=1000"], "").await;
    let http = Client::builder().no_proxy().build().unwrap();
    let routes = format!("{}/api/v1/namespaces/{TEAM}", hooked.pages);
    let mut template = send(http.get(format!("{routes}/templates/small"))).await.ok()["template"].take();
    template["priorityClass"] = "urgent".into();
    send(http.put(format!("{routes}/templates/small")).json(&template)).await.ok();
    // So do its size and class after the defaults of the namespace and of the cluster.
    cluster.run("create priorityclass usual --value=1 --global-default").await;
    let limits = json!([{ "type": "Container", "default": { "cpu": "100m", "ephemeral-storage": "1Mi" } }]);
    let range = json!({
        "apiVersion": "v1", "kind": "LimitRange", "metadata": { "name": "usual" }, "spec": { "limits": limits },
    });
    hooked.store(CREATE, &range).await;
    eventually("the defaults are given", async || {
        let spec =
            hooked.store("create --dry-run=server -n team-platform", &pod("probe", json!({}))).await["spec"].take();
        (spec["priority"] == 1 && spec["containers"][0]["resources"]["limits"].is_object()).then_some(())
    })
    .await;
    let mut sized = pod("sized", json!({}));
    sized["metadata"]["annotations"] = json!({ "berth.dev/template": "small" });
    let spec = hooked.store(CREATE, &sized).await["spec"].take();
    assert_eq!(
        (&spec["priority"], &spec["containers"][0]["resources"]["requests"]["cpu"]),
        (&json!(1000), &json!("2"))
    );
    assert_eq!(spec["containers"][0]["resources"]["limits"]["ephemeral-storage"], "1Mi");
    cluster.run("delete -n team-platform limitrange/usual priorityclass/usual").await;

    // No pod slips through while a new namespace is on its way to Berth.
    let policy = json!({ NODE_SELECTOR: r#"{"pool":"general"}"# });
    let items = (0..20).flat_map(|number| {
        let name = format!("new-{number}");
        let metadata = json!({ "name": name, "labels": { "berth.dev/webhook": "enforce" }, "annotations": policy });
        let mut first = app("ReplicaSet", "first", json!({}));
        (first["metadata"]["namespace"], first["spec"]["replicas"]) = (json!(name), json!(0));
        [json!({ "apiVersion": "v1", "kind": "Namespace", "metadata": metadata }), first]
    });
    let list = json!({ "apiVersion": "v1", "kind": "List", "items": items.collect::<Vec<_>>() });
    cluster.kubectl(&["create", "-f", "-"], &list.to_string()).await;
    for set in cluster.get("replicasets -A --field-selector metadata.name=first").await["items"].as_array().unwrap() {
        assert_eq!(set["spec"]["template"]["spec"]["nodeSelector"]["pool"], "general");
    }

    // `apply` writes the manifest's list over the stored one, and a Job's template may not change.
    let tolerations = r#"controller.devfile.io/pod-tolerations=[{"key":"spot","operator":"Exists"}]"#;
    cluster.kubectl(&["annotate", "--overwrite", "namespace", TEAM, tolerations], "").await;
    hooked.set_pool("high-memory").await;
    let own = pod("once", json!({ "restartPolicy": "Never", "tolerations": [{ "key": "own", "operator": "Exists" }] }));
    let spec = json!({ "template": { "spec": own["spec"] } });
    let job = json!({ "apiVersion": "batch/v1", "kind": "Job", "metadata": { "name": "once" }, "spec": spec });
    let first = [hooked.store(APPLY, &job).await, hooked.store(APPLY, &own).await];
    assert_eq!(first[0]["spec"]["template"]["spec"]["tolerations"][1]["key"], "spot");
    hooked.set_pool("general").await;
    assert_eq!(hooked.store(APPLY, &job).await["spec"], first[0]["spec"]);
    assert_eq!(hooked.store(APPLY, &own).await["spec"]["tolerations"], first[1]["spec"]["tolerations"]);

    let choose = async |body: Value| send(http.put(format!("{routes}/webhook")).json(&body)).await;
    let state = choose(json!({ "mode": "warn" })).await.ok();
    assert_eq!(state, json!({ "mode": "warn", "registration": { "failurePolicy": "Ignore", "timeoutSeconds": 20 } }));
    let warned = hooked.send(CREATE, &pod("stray", json!({ "nodeSelector": { "pool": "arm64" } }))).await;
    assert!(warned.code == 0 && warned.stderr.contains("Warning:") && warned.stderr.contains(CONFLICT));
    assert_eq!(hooked.store(CREATE, &pod("free", json!({}))).await["spec"]["nodeSelector"], Value::Null);

    choose(json!({ "mode": "loud" })).await.fails(400, &["mode", "enforce"]);
    choose(json!({})).await.fails(400, &["mode"]);
    for _ in 0..2 {
        assert_eq!(choose(json!({ "mode": null })).await.ok()["mode"], Value::Null);
    }
    let history = send(http.get(format!("{routes}/history"))).await.ok();
    assert_eq!((&history["items"][0]["detail"], &history["items"][2]["detail"]), (&json!("to off"), &json!("to warn")));
    let system = http.put(format!("{}/api/v1/namespaces/kube-system/webhook", hooked.pages));
    send(system.json(&json!({ "mode": "enforce" }))).await.fails(400, &["never touches"]);
}
