//! Replacing an object loses no data.

use futures::future::join_all;
use serde_json::json;

use super::{DEFAULT, Stage, claim_spec, disks, follows, job, object, replicated, says, with};
use crate::support::eventually;

#[tokio::test]
#[ignore = "needs a control plane; run scripts/test"]
async fn what_holds_data_is_never_replaced() {
    let stage = Stage::start().await;
    let claim = object("v1", "PersistentVolumeClaim", "data", json!({ "spec": claim_spec("1Gi") }));
    let names = json!({ "kind": "Probe", "plural": "probes" });
    let schema = json!({ "openAPIV3Schema": { "type": "object" } });
    let versions = json!([{ "name": "v1", "served": true, "storage": true, "schema": schema }]);
    let spec = json!({ "group": "example.org", "scope": "Namespaced", "names": names, "versions": versions });
    let definition =
        object("apiextensions.k8s.io/v1", "CustomResourceDefinition", "probes.example.org", json!({ "spec": spec }));
    let disk = disks(1, "Filesystem").remove(0);
    stage.apply(&[claim.clone(), definition.clone(), disk.clone(), job("work", "v1")]).await;

    let work = stage.uid("job work").await;
    for (name, changed) in [
        ("pvc data", with(claim.clone(), json!({ "spec": { "accessModes": ["ReadWriteMany"] } }))),
        ("pv disk-0", with(disk, json!({ "spec": { "hostPath": { "path": "/elsewhere" } } }))),
        ("crd probes.example.org", with(definition, json!({ "spec": { "scope": "Cluster" } }))),
    ] {
        let before = stage.uid(name).await;
        says(&stage.command(&["--replace"], &[job("work", "v2"), changed]).await, 2, &["does not replace it"]);
        let after = &stage.cluster.get(name).await["metadata"];
        assert!(after["uid"] == before && after["deletionTimestamp"].is_null(), "{name}");
    }

    // Nor is what would take a claim with it.
    let owner = json!([{ "apiVersion": "batch/v1", "kind": "Job", "name": "work", "uid": work }]);
    stage.patch_as("operator", "pvc/data", json!({ "metadata": { "ownerReferences": owner } })).await;
    let deletion = async || stage.server.delete(&format!("{DEFAULT}/workloads/Job/work?dryRun=true")).await.ok();
    let loses_claim = async || follows(&deletion().await["items"][0]).contains(&"claims-deleted").then_some(());
    eventually("deleting the Job is said to delete its claim", loses_claim).await;
    stage.submit("existing=replace", &[job("work", "v2")]).await.fails(409, &["the data in data would be lost"]);
    assert_eq!(stage.uid("job work").await, work);

    // Or another object of the file.
    let settings = object("v1", "ConfigMap", "settings", json!({}));
    stage.apply(&[job("other", "v1"), settings.clone()]).await;
    let owner =
        json!([{ "apiVersion": "batch/v1", "kind": "Job", "name": "other", "uid": stage.uid("job other").await }]);
    stage.patch_as("operator", "configmap/settings", json!({ "metadata": { "ownerReferences": owner } })).await;
    stage.submit("existing=replace", &[job("other", "v2"), settings]).await.fails(409, &["it owns ConfigMap settings"]);
}

#[tokio::test]
#[ignore = "needs a control plane; run scripts/test"]
async fn a_stateful_set_is_replaced_without_its_claims() {
    let stage = Stage::start().await;
    let set = |size, replicas: u32, image: &str| {
        let claims = json!([{ "metadata": { "name": "data" }, "spec": claim_spec(size) }]);
        let policy = json!({ "whenDeleted": "Delete", "whenScaled": "Delete" });
        let spec = json!({ "replicas": replicas, "volumeClaimTemplates": claims, "persistentVolumeClaimRetentionPolicy": policy });
        let mut set = with(replicated("StatefulSet", "db"), json!({ "spec": spec }));
        set["spec"]["template"]["spec"]["containers"][0]["image"] = image.into();
        set
    };
    stage.apply(&[disks(4, "Filesystem"), vec![set("1Gi", 2, "v1")]].concat()).await;
    stage.runs("StatefulSet/db", 2).await;
    let before = [stage.uid("pvc data-db-0").await, stage.uid("pvc data-db-1").await];

    let asked = stage.post("workloads/StatefulSet/db/scale?replicas=1").await;
    asked.fails(409, &["This stops 1 pod", "These claims are deleted, with their data: data-db-1."]);
    says(&stage.command(&[], &[set("1Gi", 1, "v1")]).await, 1, &["data: data-db-1", "With --force"]);

    let replaced = stage.command(&["--replace"], &[set("2Gi", 1, "v2")]).await;
    says(&replaced, 0, &["Its claims stay: data-db-0 and data-db-1", "StatefulSet db replaced"]);
    let owner = stage.uid("statefulset db").await;
    eventually("the new set has a new pod, and has adopted its claim", async || {
        let pods = stage.cluster.get("pods").await["items"].take();
        let claim = stage.cluster.get("pvc data-db-0").await;
        let is_new = pods.as_array()?.len() == 1 && pods[0]["spec"]["containers"][0]["image"] == "v2";
        (is_new && claim["metadata"]["ownerReferences"][0]["uid"] == owner).then_some(())
    })
    .await;
    for (claim, uid) in ["pvc data-db-0", "pvc data-db-1"].into_iter().zip(before) {
        let after = &stage.cluster.get(claim).await["metadata"];
        assert!(after["uid"] == uid && after["deletionTimestamp"].is_null(), "{after}");
    }
}

#[tokio::test(flavor = "multi_thread")]
#[ignore = "needs a control plane; run scripts/test"]
async fn of_twenty_who_replace_one_job_the_losers_get_a_conflict() {
    let stage = Stage::start().await;
    stage.submit("", &[job("eval", "v0")]).await.ok();
    let files: Vec<_> = (1..=20).map(|caller| [job("eval", &format!("v{caller}"))]).collect();
    let replies = join_all(files.iter().map(|file| stage.submit("existing=replace", file))).await;
    assert!(replies.iter().all(|reply| [200, 409].contains(&reply.status)), "{replies:#?}");
    assert!(replies.iter().any(|reply| reply.status == 409));

    let image = stage.cluster.get("job eval").await["spec"]["template"]["spec"]["containers"][0]["image"].take();
    let winner: usize = image.as_str().unwrap()[1..].parse().unwrap();
    assert_eq!(replies[winner - 1].status, 200);
}
