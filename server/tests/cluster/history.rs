use berth_model::history::{Action, EntryPoint, Write};
use berth_sandbox::Contents;
use berth_store::Store;
use jiff::{SignedDuration, Timestamp};
use reqwest::Method;
use serde_json::{Value, json};

use crate::support::{Cluster, Server, eventually, send};

const DEFAULT: &str = "/api/v1/namespaces/default";

/// A server on a database that the test can reach too.
async fn serve(cluster: &Cluster, variables: &[(&str, &str)]) -> Server {
    let url = format!("sqlite://{}/history.db", cluster.dir.path().display());
    Server::start_with(&cluster.sandbox.kubeconfig(), &[variables, &[("BERTH_DATABASE", &url)]].concat()).await
}

fn deployment(token: &str, cpu: &str) -> Value {
    let container = json!({
        "name": "main", "image": "app:1", "args": ["--key=hush-argument"], "env": [{ "name": "TOKEN", "value": token }],
        "resources": { "requests": { "cpu": cpu } },
    });
    let labels = json!({ "app": "web" });
    json!({
        "apiVersion": "apps/v1", "kind": "Deployment", "metadata": { "name": "web" },
        "spec": { "selector": { "matchLabels": labels }, "template": { "metadata": { "labels": labels }, "spec": { "containers": [container] } } },
    })
}

#[tokio::test]
#[ignore = "needs a control plane; run scripts/test"]
async fn entries_show_diffs_forecasts_and_failures_while_the_database_holds_no_secret() {
    let cluster = Cluster::start(Contents::Sample).await;
    let server = serve(&cluster, &[]).await;
    let submit = async |object: Value| server.post(&format!("{DEFAULT}/workloads"), &object).await;
    // This leaves the value in the annotation last-applied-configuration too.
    cluster.kubectl(&["apply", "-f", "-"], &deployment("hush-first", "100m").to_string()).await;
    submit(deployment("hush-second", "200m")).await.ok();
    submit(deployment("hush-third", "9000")).await.fails(400, &["can never be placed"]);
    let named = |kind: &str| json!({ "apiVersion": "v1", "kind": kind, "metadata": { "name": "keys" } });
    for (kind, field, value) in [
        ("Secret", "stringData", "hush-secret"),
        ("ConfigMap", "data", "hush-setting"),
        ("Secret", "stringData", "hush-other"),
    ] {
        let mut object = named(kind);
        object[field] = json!({ "name": value });
        submit(object).await.ok();
    }
    let mut service = named("Service");
    service["spec"] = json!({ "type": "ExternalName", "externalName": "hush quoted" });
    submit(service).await.fails(400, &["hush quoted"]);
    let head = json!({ "rayStartParams": { "redis-password": "hush-ray" }, "template": { "spec": { "containers": [{ "name": "head", "image": "ray" }] } } });
    let job = json!({ "entrypoint": "run hush-entry", "runtimeEnvYAML": "env_vars:\n  KEY: hush-runtime\n", "rayClusterSpec": { "headGroupSpec": head } });
    submit(json!({ "apiVersion": "ray.io/v1", "kind": "RayJob", "metadata": { "name": "train" }, "spec": job }))
        .await
        .ok();

    let history = server.get(&format!("{DEFAULT}/history?kind=deployment")).await.ok();
    let [refused, updated] = [0, 1].map(|index| &history["items"][index]);
    assert_eq!(
        [&refused["action"], &refused["outcome"], &refused["forecast"]["verdict"]],
        ["update", "failed", "unschedulable"]
    );
    assert_eq!([&updated["action"], &updated["via"], &updated["forecast"]["verdict"]], ["update", "api", "fits"]);
    assert_eq!(updated["forecast"]["podSets"][0]["placed"], 1);
    let diff = updated["diff"].as_str().unwrap();
    assert!(diff.contains("cpu: 200m") && diff.contains("(changed)"), "{diff}");
    let failures = server.get(&format!("{DEFAULT}/history?outcome=failed&name=key")).await.ok();
    assert!(failures["items"][0]["error"].as_str().unwrap().contains("spec.externalName"), "{failures}");
    server
        .get(&format!("{DEFAULT}/history?action=burn&since=today"))
        .await
        .fails(400, &["action: Use one of", "since: Use a date"]);

    let files =
        ["history.db", "history.db-wal"].map(|name| std::fs::read(cluster.dir.path().join(name)).unwrap_or_default());
    let raw = String::from_utf8_lossy(&files.concat()).into_owned();
    assert!(raw.contains("TOKEN") && raw.contains("runtimeEnvYAML"), "the search must be able to find what is stored");
    // The second is how "hush-" starts in base64.
    assert!(!raw.contains("hush") && !raw.contains("aHVzaC"));
}

#[tokio::test]
#[ignore = "needs a control plane; run scripts/test"]
async fn templates_policies_and_rules_roll_back_unless_they_have_changed_since() {
    let cluster = Cluster::start(Contents::Sample).await;
    let server = serve(&cluster, &[]).await;
    let own = format!("{DEFAULT}/history");
    let rule: fn(&str) -> Value = |pool| json!({ "updates": { "nodeSelector": { "pool": pool } } });
    let placed: fn(&str) -> Value = |pool| json!({ "nodeSelector": { "pool": pool } });
    let template: fn(&str) -> Value = |pool| json!({ "name": "tiny", "resources": { "cpu": "1", "memory": "1Gi" }, "nodeSelector": { "pool": pool } });
    server.post(&format!("{DEFAULT}/templates"), &template("zeroth")).await.ok();
    for (object, history, body, can_be_deleted) in [
        (format!("{DEFAULT}/templates/tiny"), own.as_str(), template, true),
        (format!("{DEFAULT}/policy"), own.as_str(), placed, false),
        ("/api/v1/rules/pools".to_owned(), "/api/v1/cluster-history", rule, true),
    ] {
        let latest = async || server.get(history).await.ok()["items"][0].take();
        let holds =
            async |pool: &str| server.get(&object).await.ok().to_string().contains(&format!(r#""pool":"{pool}""#));
        let undo = async |entry: &Value, query: &str| {
            server.post(&format!("{history}/{}/rollback{query}", entry["id"]), &json!({})).await
        };
        let mut entries = Vec::new();
        for pool in ["first", "second", "third"] {
            let reply = send(server.request(Method::PUT, &object).json(&body(pool))).await;
            assert!(reply.status < 300, "{object}: {}", reply.body);
            entries.push(latest().await);
        }
        let elsewhere = format!("/api/v1/namespaces/team-edge/history/{}/rollback", entries[2]["id"]);
        server.post(&elsewhere, &json!({})).await.fails(404, &["Entry"]);
        undo(&entries[1], "").await.fails(409, &["changed"]);
        assert!(holds("third").await, "{object}");
        assert_eq!(undo(&entries[1], "?force=true").await.status, 204);
        assert!(holds("first").await, "{object}");

        let rollback = latest().await;
        assert_eq!(rollback["rollsBack"], entries[1]["id"]);
        assert!(rollback["diff"].as_str().unwrap().contains("pool: third"), "{rollback}");
        assert_eq!(undo(&rollback, "").await.status, 204);
        if can_be_deleted {
            assert!(server.delete(&object).await.status < 300);
            assert_eq!(undo(&latest().await, "").await.status, 204);
        }
        assert!(holds("third").await, "{object}");
        if can_be_deleted {
            assert_eq!(undo(&latest().await, "").await.status, 204);
            assert_eq!(server.get(&object).await.status, 404);
        }
    }

    let (policy, broken) = (format!("{DEFAULT}/policy"), r#"controller.devfile.io/node-selector={"pool" "a"}"#);
    cluster.kubectl(&["annotate", "--overwrite", "namespace", "default", broken], "").await;
    send(server.request(Method::PUT, &policy).json(&placed("mended"))).await.ok();
    let mending = server.get(&own).await.ok()["items"][0]["id"].take();
    server.post(&format!("{own}/{mending}/rollback?force=true"), &json!({})).await.fails(400, &["beyond repair"]);
    assert_eq!(server.get(&policy).await.ok()["nodeSelector"]["pool"], "mended");
}

#[tokio::test]
#[ignore = "needs a control plane; run scripts/test"]
async fn an_export_holds_every_page_of_what_has_not_expired() {
    let cluster = Cluster::start(Contents::Bare).await;
    let store = Store::open_file(&cluster.dir.path().join("history.db")).await.unwrap();
    let scope = cluster.history_of("default").await;
    let formula = "=HYPERLINK(\"x\",\n\"<b>\")";
    for age in (0..130).rev() {
        let write = Write {
            user: formula.to_owned(),
            via: EntryPoint::Cli,
            action: Action::Delete,
            namespace: "default".to_owned(),
            kind: "Job".to_owned(),
            name: age.to_string(),
            detail: String::new(),
            diff: None,
            forecast: None,
            versions: None,
            rolls_back: None,
        };
        store.begin(&scope, &write, Timestamp::now() - SignedDuration::from_hours(24 * age + 1)).await.unwrap();
    }
    let server = serve(&cluster, &[("BERTH_HISTORY_RETENTION", "120d")]).await;
    let export = async |query: &str| server.get(&format!("{DEFAULT}/history/export?{query}")).await.ok();
    eventually("the ten oldest are pruned", async || {
        (export("format=json").await.as_array()?.len() == 120).then_some(())
    })
    .await;
    assert_eq!(export("name=119").await[0]["user"], formula);
    assert_eq!(export("name=120").await, json!([]));

    let table = export("format=csv").await;
    let rows: Vec<_> =
        csv::Reader::from_reader(table.as_str().unwrap().as_bytes()).into_records().map(Result::unwrap).collect();
    assert_eq!(rows.iter().map(|row| row[7].parse().unwrap()).collect::<Vec<u32>>(), Vec::from_iter(0..120));
    assert_eq!(rows[0][2], format!("'{formula}"));
}
