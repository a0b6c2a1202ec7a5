//! Consent is to one plan.

use serde_json::{Value, json};

use super::{DEFAULT, Stage, digest_on, follows, job, list, replicated, says, with};

async fn launch(stage: &Stage, file: &[Value], plan: Option<&str>) -> String {
    let manifest = list(file).to_string();
    let press = plan.map_or_else(|| "submit".to_owned(), |plan| format!("confirm:{plan}"));
    stage.press("launch", &[("kind", "yaml"), ("manifest", &manifest), ("press", &press)]).await
}

#[tokio::test]
#[ignore = "needs a control plane; run scripts/test"]
async fn a_job_that_someone_makes_after_the_review_is_not_replaced() {
    let stage = Stage::start().await;
    stage.apply(&[job("train", "v1")]).await;
    let file = [job("train", "v2"), job("eval", "mine")];
    let review = launch(&stage, &file, None).await;
    stage.apply(&[job("eval", "theirs")]).await;
    let before = [stage.uid("job train").await, stage.uid("job eval").await];

    let second = launch(&stage, &file, Some(digest_on(&review))).await;
    assert!(second.contains("The plan has changed") && second.contains("theirs"), "{second}");
    // The same digest does not pass for another file either.
    let renamed = launch(&stage, &file[1..], Some(digest_on(&second))).await;
    assert!(renamed.contains("The plan has changed"));
    assert_eq!([stage.uid("job train").await, stage.uid("job eval").await], before);

    launch(&stage, &file, Some(digest_on(&second))).await;
    assert_ne!(stage.uid("job eval").await, before[1]);
}

#[tokio::test]
#[ignore = "needs a control plane; run scripts/test"]
async fn a_digest_outlives_a_change_of_status_and_no_other() {
    let stage = Stage::start().await;
    let web = replicated("Deployment", "web");
    stage.submit("", &[web.clone(), job("train", "v1")]).await.ok();
    let generated = with(job("x", "v1"), json!({ "metadata": { "name": null, "generateName": "run-" } }));
    let file = [with(web, json!({ "spec": { "replicas": 2 } })), job("train", "v2"), generated];
    let plan = stage.submit("dryRun=true", &file).await.ok();
    let (steps, digest) = (&plan["items"], plan["digest"].as_str().unwrap());
    assert_eq!([0, 1, 2].map(|index| steps[index]["effect"].as_str().unwrap()), ["update", "replace", "create"]);
    assert_eq!(steps[1]["read"]["uid"], stage.uid("job train").await);
    assert_eq!(stage.cluster.get("jobs").await["items"].as_array().unwrap().len(), 1);

    stage.cluster.run("label deployment web owner=other").await;
    let stale = stage.submit(&format!("plan={digest}&existing=replace&force=true"), &file).await;
    stale.fails(409, &["no longer holds", "Job train would have to be deleted"]);
    assert_eq!((&stale.body["problem"], &stale.body["detail"]), (&json!("planChanged"), &stale.body["plan"]["items"]));
    says(&stage.command(&["--replace", "--plan", digest], &file).await, 1, &["the plan has changed"]);
    assert_eq!(steps[1]["read"]["uid"], stage.uid("job train").await);

    let printed = stage.command(&["--dry-run"], &file).await;
    let digest = stale.body["plan"]["digest"].as_str().unwrap();
    says(&printed, 0, &["Job train would be replaced", &format!("--plan {digest}")]);
    let status = r#"{"status":{"collisionCount":7}}"#;
    stage.cluster.run(&format!("patch deployment web --subresource=status --type=merge -p {status}")).await;
    says(&stage.command(&["--plan", digest], &file).await, 0, &["Deployment web updated", "Job train replaced"]);
}

#[tokio::test]
#[ignore = "needs a control plane; run scripts/test"]
async fn a_deletion_is_of_the_workload_that_was_shown() {
    let stage = Stage::start().await;
    stage.apply(&[job("eval", "mine")]).await;
    stage.runs("Job/eval", 1).await;
    let route = format!("{DEFAULT}/workloads/Job/eval");
    assert_eq!(follows(&stage.server.delete(&format!("{route}?dryRun=true")).await.ok()["items"][0]), ["pods-stop"]);
    let button = "delete_workload?workload[kind]=Job&workload[name]=eval";
    let review = stage.call("workloads", button, None).await;
    assert!(review.contains("This stops 1 pod."), "{review}");

    stage.cluster.kubectl(&["replace", "--force", "-f", "-"], &job("eval", "theirs").to_string()).await;
    let second = stage.call("workloads", button, Some(&review)).await;
    assert!(second.contains("The plan has changed"));
    // KubeRay's routes have no dry run, and must not take one for a deletion.
    stage.server.delete("/apis/v1/namespaces/default/clusters/eval?dryRun=true").await.fails(400, &["no dry run"]);
    stage.uid("job eval").await;

    stage.server.delete(&format!("{route}?plan={}", digest_on(&second))).await.ok();
    assert_eq!(stage.cluster.get("jobs").await["items"], json!([]));
}

#[tokio::test]
#[ignore = "needs a control plane; run scripts/test"]
async fn launching_a_finished_job_again_says_that_nothing_runs() {
    let stage = Stage::start().await;
    let file = [job("once", "v1")];
    stage.submit("", &file).await.ok();
    stage.finish("once").await;

    let page = launch(&stage, &file, None).await;
    assert!(page.contains("It has already finished") && page.contains("/workloads/Job/once?tab=again"), "{page}");
    let printed = stage.command(&[], &file).await;
    says(&printed, 0, &["Job once unchanged", "It has already finished"]);
    assert!(!printed.stdout.contains("would start"));
    stage.post("workloads/Job/once/scale?replicas=2").await.fails(409, &["It has ended"]);
}
