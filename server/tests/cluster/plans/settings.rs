//! Imports, rollbacks and edits of templates and policies.

use futures::future::join_all;
use reqwest::Method;
use serde_json::{Value, json};

use super::{DEFAULT, Stage, digest_on, object};
use crate::support::send;

fn stored(data: Value) -> Value {
    let metadata = json!({ "labels": { "ray.io/config-type": "compute-template" } });
    object("v1", "ConfigMap", "gpu", json!({ "metadata": metadata, "data": data }))
}

async fn history(stage: &Stage) -> Vec<Value> {
    stage.server.get(&format!("{DEFAULT}/history")).await.ok()["items"].as_array().unwrap().clone()
}

#[tokio::test]
#[ignore = "needs a control plane; run scripts/test"]
async fn an_import_loses_neither_a_later_edit_nor_the_audience() {
    let stage = Stage::start().await;
    let own = json!({ "cpu": "1", "memory": "1", "berth.offered-to": "tier=gold", "berth.locked": "true", "berth.priority-class": "low" });
    stage.apply(&[stored(own)]).await;
    let data = async || stage.cluster.get("configmap gpu").await["data"].take();
    let identifiers = json!([{ "identifier": "cpu", "minCount": 1, "defaultCount": 4 }]);
    let profile = object(
        "infrastructure.opendatahub.io/v1",
        "HardwareProfile",
        "gpu",
        json!({ "spec": { "identifiers": identifiers } }),
    );
    let text = profile.to_string();
    let import = async |press: &str| stage.press("import-templates", &[("manifest", &text), ("press", press)]).await;

    let review = import("submit").await;
    stage.patch_as("kubectl-edit", "configmap/gpu", json!({ "data": { "cpu": "2" } })).await;
    let second = import(&format!("confirm:{}", digest_on(&review))).await;
    assert!(second.contains("The plan has changed"));
    assert_eq!(data().await["cpu"], "2");

    import(&format!("confirm:{}", digest_on(&second))).await;
    let kept = data().await;
    assert_eq!(
        json!([kept["cpu"], kept["berth.offered-to"], kept["berth.priority-class"]]),
        json!(["4", "tier=gold", "low"])
    );

    let route = format!("{DEFAULT}/template-import?existing");
    let export = stored(json!({ "cpu": "8", "memory": "1" }));
    stage.server.post(&format!("{route}=refuse"), &export).await.fails(409, &["Template gpu already exists"]);
    stage.server.post(&format!("{route}=update"), &export).await.ok();
    let kept = data().await;
    assert_eq!(json!([kept["cpu"], kept["berth.offered-to"], kept["berth.locked"]]), json!(["8", "tier=gold", "true"]));

    // A file that does speak of the audience has its way.
    let open = stored(json!({ "cpu": "8", "memory": "1", "berth.offered-to": "" }));
    assert_eq!(
        stage.server.post(&format!("{route}=update"), &open).await.ok()["items"][0]["template"]["offeredTo"],
        json!([])
    );
}

#[tokio::test]
#[ignore = "needs a control plane; run scripts/test"]
async fn rolling_back_a_creation_asks_first_and_is_offered_once() {
    let stage = Stage::start().await;
    let template = json!({ "name": "gpu", "resources": { "cpu": 1, "memory": "1Gi" } });
    let create = async || {
        stage.server.post(&format!("{DEFAULT}/templates"), &template).await.ok();
        history(&stage).await[0]["id"].to_string()
    };
    let id = create().await;
    let button = format!("roll_back?scope=namespace&id={id}");
    let review = stage.call("history", &button, None).await;
    stage.uid("configmap gpu").await;
    assert!(review.contains("Delete Template gpu?"), "{review}");
    stage.call("history", &button, Some(&review)).await;
    stage.server.get(&format!("{DEFAULT}/templates/gpu")).await.fails(404, &[]);
    stage.post(&format!("history/{id}/rollback?force=true")).await.fails(409, &["already rolled back"]);

    let id = create().await;
    stage.cluster.run("delete configmap gpu").await;
    stage.post(&format!("history/{id}/rollback?force=true")).await.fails(409, &["already as it was"]);
    assert_eq!(history(&stage).await.len(), 3);

    // What is deleted comes back whole.
    create().await;
    let marks = json!({ "labels": { "team": "a" }, "annotations": { "note": "b" } });
    stage.patch_as("other", "configmap/gpu", json!({ "metadata": marks })).await;
    assert_eq!(stage.server.delete(&format!("{DEFAULT}/templates/gpu")).await.status, 204);
    assert_eq!(stage.post(&format!("history/{}/rollback", history(&stage).await[0]["id"])).await.status, 204);
    let back = stage.cluster.get("configmap gpu").await["metadata"].take();
    assert_eq!([&back["labels"]["team"], &back["annotations"]["note"]], ["a", "b"]);
}

#[tokio::test(flavor = "multi_thread")]
#[ignore = "needs a control plane; run scripts/test"]
async fn berths_own_retries_leave_no_entry() {
    let stage = Stage::start().await;
    stage.apply(&[stored(json!({ "cpu": "99", "memory": "1" }))]).await;
    let put = |route: &str, body| send(stage.server.request(Method::PUT, &format!("{DEFAULT}/{route}")).json(&body));
    let templates = (1..=6).map(|cpu| put("templates/gpu", json!({ "resources": { "cpu": cpu, "memory": "1Gi" } })));
    let policies = (1..=6).map(|pool| put("policy", json!({ "nodeSelector": { "pool": pool.to_string() } })));
    let replies = join_all(templates.chain(policies)).await;
    assert!(replies.iter().all(|reply| reply.status == 200), "{replies:#?}");

    let entries = history(&stage).await;
    assert_eq!(entries.iter().map(|entry| &entry["outcome"]).collect::<Vec<_>>(), ["succeeded"; 12]);
    // Each write replaced what another had left, so none is lost to a rollback.
    for entry in &entries {
        let replaced = entries.iter().filter(|other| other["versions"]["before"] == entry["versions"]["before"]);
        assert_eq!(replaced.count(), 1, "{entry}");
    }
}
