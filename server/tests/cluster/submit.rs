//! `berth submit` and `berth render`, with whole files.

use berth_sandbox::Contents;
use serde_json::{Value, json};

use crate::support::{Cluster, Output, berth, run};

async fn command(cluster: &Cluster, arguments: &str, objects: &[Value]) -> Output {
    let mut command = berth();
    command.env("KUBECONFIG", cluster.sandbox.kubeconfig()).env("XDG_DATA_HOME", cluster.dir.path());
    run(command.args(arguments.split(' ')), &json!({ "kind": "List", "items": objects }).to_string()).await
}

fn workload(kind: &str, image: &str) -> Value {
    let labels = json!({ "app": kind.to_lowercase() });
    let mut spec = json!({ "template": { "metadata": { "labels": labels }, "spec": { "containers": [{ "name": "c", "image": image }] } } });
    match kind {
        "Job" => spec["template"]["spec"]["restartPolicy"] = "Never".into(),
        _ => spec["selector"] = json!({ "matchLabels": labels }),
    }
    json!({ "apiVersion": if kind == "Job" { "batch/v1" } else { "apps/v1" }, "kind": kind, "metadata": { "name": "app" }, "spec": spec })
}

#[track_caller]
fn says(output: Output, code: i32, words: &[&str]) {
    let text = output.stdout + &output.stderr;
    assert!(
        output.code == code && words.iter().all(|word| text.contains(word)) && !text.contains("hunter"),
        "{}: {text}",
        output.code
    );
}

#[tokio::test]
#[ignore = "needs a control plane; run scripts/test"]
async fn a_file_is_tried_whole_and_a_name_that_exists_is_updated_or_replaced() {
    let cluster = Cluster::start(Contents::Sample).await;
    let policy = json!({ "controller.devfile.io/node-selector": r#"{"pool":"arm64"}"# });
    let namespace =
        json!({ "apiVersion": "v1", "kind": "Namespace", "metadata": { "name": "new", "annotations": policy } });
    let secret = |word: &str| json!({ "apiVersion": "v1", "kind": "Secret", "metadata": { "name": "key" }, "stringData": { "word": word } });
    let invalid = json!({ "apiVersion": "v1", "kind": "Service", "metadata": { "name": "bad" }, "spec": {} });

    says(command(&cluster, "submit -f -", &[secret("hunter1"), invalid.clone()]).await, 2, &["spec.ports"]);
    assert_eq!(cluster.get("secrets").await["items"], json!([]));

    // In a namespace that the file makes, an object can only be tried just before its own write.
    let file = [namespace, secret("hunter1"), workload("Deployment", "v1"), workload("Job", "v1"), invalid];
    says(
        command(&cluster, "submit -f - -n new", &file).await,
        2,
        &["Written before that: Namespace new, Secret key, Deployment app, Job app."],
    );
    for pod in [cluster.bound_pods("app=deployment", 1).await, cluster.bound_pods("app=job", 1).await].concat() {
        assert!(pod["spec"]["nodeName"].as_str().unwrap().starts_with("arm64-"));
    }

    let changed = [secret("hunter2"), workload("Deployment", "v2"), workload("Job", "v2")];
    says(
        command(&cluster, "submit -f - -n new", &file[1..4]).await,
        0,
        &["Deployment app unchanged", "Job app unchanged"],
    );
    says(
        command(&cluster, "submit -f - -n new", &changed).await,
        1,
        &["image: v2", "because spec.template cannot be changed", "Nothing was written"],
    );
    says(
        command(&cluster, "submit -f - -n new --replace", &changed).await,
        0,
        &["Secret key updated", "Deployment app updated", "Job app replaced"],
    );

    // What was read back from the cluster moves to today's policy.
    cluster
        .kubectl(
            &[
                "annotate",
                "--overwrite",
                "namespace",
                "new",
                r#"controller.devfile.io/node-selector={"pool":"general"}"#,
            ],
            "",
        )
        .await;
    let exported = [cluster.get("deployment app -n new").await];
    says(command(&cluster, "render -f -", &exported).await, 0, &["pool: general"]);
    says(
        command(&cluster, "render -f - --template a100 -n team-edge", &changed).await,
        1,
        &["conflict: Deployment app"],
    );
}
