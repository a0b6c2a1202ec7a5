use berth_sandbox::Contents;
use reqwest::Method;
use serde_json::{Value, json};

use crate::support::{Cluster, Server, berth, eventually, run, send};

const DEFAULT: &str = "/api/v1/namespaces/default";

fn job(name: &str, template: &str, cpu: &str) -> Value {
    let container = json!({ "name": "main", "image": "busybox", "resources": { "requests": { "cpu": cpu } } });
    json!({
        "apiVersion": "batch/v1", "kind": "Job", "metadata": { "name": name },
        "spec": { "template": {
            "metadata": { "labels": { "test": name }, "annotations": { "berth.dev/template": template } },
            "spec": { "restartPolicy": "Never", "containers": [container] },
        }},
    })
}

#[tokio::test]
#[ignore = "needs a control plane; run scripts/test"]
async fn a_template_is_made_used_edited_restored_and_deleted() {
    let cluster = Cluster::start(Contents::Sample).await;
    let server = cluster.serve().await;
    let (all, own, workloads) =
        (format!("{DEFAULT}/templates"), format!("{DEFAULT}/templates/flex"), format!("{DEFAULT}/workloads"));
    let on = |pool: &str| {
        json!({
            "name": "flex", "resources": { "cpu": "500m", "memory": "1.5Gi" }, "ranges": { "cpu": { "min": "250m", "max": 4 } },
            "nodeAffinity": [{ "key": "pool", "operator": "In", "values": [pool] }], "priorityClass": "urgent",
        })
    };
    cluster.kubectl(&["create", "priorityclass", "urgent", "--value=10"], "").await;
    server.post(&all, &on("arm64")).await.ok();
    cluster.kubectl(&["patch", "configmap", "flex", "-p", r#"{"data": {"owner": "ml"}}"#], "").await;
    let first = server.get(&own).await;

    server
        .post(&workloads, &job("greedy", "flex", "5"))
        .await
        .fails(400, &["\"5\" in the manifest", "\"250m to 4\" in template flex"]);
    server.post(&workloads, &job("modest", "flex", "3")).await.ok();
    let pod = &cluster.bound_pods("test=modest", 1).await[0]["spec"];
    assert!(pod["nodeName"].as_str().unwrap().starts_with("arm64"));
    assert_eq!(
        (&pod["priority"], &pod["containers"][0]["resources"]["limits"]),
        (&json!(10), &json!({ "cpu": "3", "memory": "1536Mi" }))
    );

    let put = |query: &str, pool| {
        send(
            server
                .request(Method::PUT, &format!("{own}{query}"))
                .header("if-match", &first.headers["etag"])
                .json(&on(pool)),
        )
    };
    let preview = put("?dryRun=true", "high-memory").await.ok();
    assert_eq!(preview["edit"]["gained"]["first"], json!(["high-memory-1", "high-memory-2"]));
    assert_eq!(preview["edit"]["lost"]["first"], json!(["arm64-1", "arm64-2"]));
    assert_eq!(
        preview["users"]["first"],
        json!([{ "namespace": "default", "kind": "Job", "name": "modest", "standing": "current" }])
    );
    assert_eq!(put("", "high-memory").await.ok()["users"]["first"][0]["standing"], "outdated");
    put("", "general").await.fails(412, &["changed by someone else"]);

    server.post(&format!("{own}/duplicate"), &json!({ "name": "twin" })).await.ok();
    for name in ["flex", "twin"] {
        assert_eq!(cluster.get(&format!("configmap {name}")).await["data"]["owner"], "ml");
    }
    server.post(&format!("{all}/twin/disable"), &json!({})).await.ok();
    server.post(&workloads, &job("late", "twin", "1")).await.fails(400, &["twin is disabled"]);

    let revisions = server.get(&format!("{own}/revisions")).await.ok();
    let made_here: Vec<_> = revisions["items"].as_array().unwrap().iter().map(|one| one["at"].is_string()).collect();
    assert_eq!((made_here, &revisions["items"][1]["revision"]), (vec![true, false, true], &first.body["revision"]));

    server.delete(&own).await.fails(409, &["used by Job modest"]);
    assert_eq!(server.delete(&format!("{own}?force=true")).await.status, 204);
    let restore = format!("{own}/revisions/{}/restore", first.body["revision"].as_str().unwrap());
    let restored = server.post(&restore, &json!({})).await.ok();
    assert_eq!((&restored["template"], &restored["revision"]), (&first.body["template"], &first.body["revision"]));
    assert_eq!(restored["users"]["first"][0]["standing"], "current");
}

#[tokio::test]
#[ignore = "needs a control plane; run scripts/test"]
async fn an_exported_template_is_imported_into_the_catalog_and_offered_to_its_audience() {
    let cluster = Cluster::start(Contents::Sample).await;
    cluster.kubectl(&["create", "namespace", "common"], "").await;
    let server = Server::start_with(&cluster.sandbox.kubeconfig(), &[("BERTH_CATALOG_NAMESPACE", "common")]).await;
    let import = |query: &str, text: &str| {
        send(
            server
                .request(Method::POST, &format!("/api/v1/namespaces/common/template-import{query}"))
                .body(text.to_owned()),
        )
    };
    let mut proposal = server.get(&format!("{DEFAULT}/template-proposal?pool=a100")).await.ok();
    assert_eq!(proposal["resources"], json!({ "cpu": "12", "memory": "96Gi", "nvidia.com/gpu": "1" }));
    proposal["name"] = "cards".into();
    proposal["offeredTo"] =
        json!([{ "key": "kubernetes.io/metadata.name", "operator": "In", "values": ["team-data"] }]);
    let preview = server.post("/api/v1/namespaces/common/templates?dryRun=true", &proposal).await.ok();
    assert_eq!(preview["audience"]["gain"], json!({ "first": ["team-data"], "more": 0 }));
    server.post(&format!("{DEFAULT}/templates"), &proposal).await.ok();

    let exported = server.get(&format!("{DEFAULT}/template-export?name=cards")).await.ok();
    let exported = exported.as_str().unwrap();
    assert_eq!(import("", exported).await.ok()["items"][0]["effect"], "create");
    assert_eq!(import("", exported).await.ok()["items"][0]["effect"], "unchanged");
    let smaller = exported.replace("\"12\"", "\"1\"").replace("\"96\"", "\"1\"");
    import("", &smaller).await.fails(409, &["Template cards exists"]);
    import("?existing=update", &smaller).await.ok();

    // Four GPUs are free, and the quota has room for four; with one less of it, for three.
    let offered = async || server.get("/api/v1/namespaces/team-data/templates/cards").await.ok();
    assert_eq!(offered().await["provenance"], json!({ "type": "catalog", "catalog": "common" }));
    assert_eq!(offered().await["availability"], json!({ "type": "room", "detail": 4 }));
    let quota = cluster.get("quota -n team-data").await["items"][0]["metadata"]["name"].clone();
    let less = r#"{"spec": {"hard": {"requests.nvidia.com/gpu": "3"}}}"#;
    cluster.kubectl(&["patch", "quota", "-n", "team-data", quota.as_str().unwrap(), "-p", less], "").await;
    eventually("the quota counts", async || {
        (offered().await["availability"] == json!({ "type": "room", "detail": 3 })).then_some(())
    })
    .await;
    server.get("/api/v1/namespaces/team-edge/templates/cards").await.fails(404, &["Template cards"]);

    let snapshot = cluster.dir.path().join("snapshot.yaml");
    let taken = run(
        berth().args(["snapshot", "--catalog-namespace", "common", "--kubeconfig"]).arg(cluster.sandbox.kubeconfig()),
        "",
    )
    .await;
    std::fs::write(&snapshot, taken.stdout).unwrap();
    let offline = run(
        berth().args(["explain", "-n", "team-data", "-f", "-", "--cluster"]).arg(snapshot),
        &job("j", "cards", "1").to_string(),
    )
    .await;
    assert_eq!(offline.code, 0, "{}{}", offline.stdout, offline.stderr);
}

#[tokio::test]
#[ignore = "needs a control plane; run scripts/test"]
async fn a_slip_in_a_request_is_named_by_a_dry_run_too_and_a_byte_order_mark_is_none() {
    let cluster = Cluster::start(Contents::Sample).await;
    let server = cluster.serve().await;
    let ask = async |method, path: &str, body: &Value| {
        send(server.request(method, &format!("/api/v1/{path}")).body(format!("\u{feff}{body}\r\n"))).await
    };
    let template = |name| json!({ "name": name, "resources": { "cpu": "1", "memory": "1Gi" } });
    let mut misspelt = template("new");
    misspelt["nodeAffinity"] = json!([{ "key": "pool", "operator": "Exists", "value": "a" }]);
    for (method, path, body, status, words) in [
        (Method::POST, "namespaces/default/templates", template("small"), 409, "Template small already exists"),
        (Method::PUT, "namespaces/default/templates/none", template("none"), 404, "Template none does not exist"),
        (Method::POST, "namespaces/default/templates", misspelt, 400, "nodeAffinity.0.value"),
        (Method::PUT, "rules/Bad_Name", json!({ "updates": { "labels": { "a": "b" } } }), 400, "name: "),
    ] {
        for query in ["?dryRun=true", ""] {
            ask(method.clone(), &format!("{path}{query}"), &body).await.fails(status, &[words]);
        }
    }
    ask(Method::PUT, "namespaces/default/policy", &json!({ "nodeSelector": { "pool": "general" } })).await.ok();
    ask(Method::POST, "namespaces/default/templates/small/duplicate", &json!({ "name": "copy" })).await.ok();
    server.get("/api/v1/namespaces/missing/template-export").await.fails(404, &["missing"]);
}
