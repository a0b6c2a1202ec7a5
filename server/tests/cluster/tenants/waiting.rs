//! Start times, on the real scheduler and the real controller of Jobs, and what people are told meanwhile.

use jiff::{SignedDuration, Timestamp};
use reqwest::Method;
use serde_json::{Value, json};

use super::Tenancy;
use crate::{
    gpus::{Slack, create, furnish, pod_spec},
    support::eventually,
};

const LIMIT: i64 = 24;
const OWN: &str = "/api/v1/namespaces/default";

fn job(namespace: &str, name: &str, limit: Option<i64>) -> Value {
    let spec = json!({ "activeDeadlineSeconds": limit, "template": { "spec": pod_spec(8) } });
    json!({ "apiVersion": "batch/v1", "kind": "Job", "metadata": { "name": name, "namespace": namespace }, "spec": spec })
}

fn time(value: &Value) -> Timestamp {
    value.as_str().unwrap().parse().unwrap()
}

#[tokio::test(flavor = "multi_thread")]
#[ignore = "needs a control plane; run scripts/test"]
async fn a_job_starts_when_berth_said_and_each_team_hears_only_of_its_own() {
    let slack = Slack::start().await;
    let tenancy = Tenancy::start_with(&[("BERTH_NOTIFY_URL", &slack.url)]).await;
    let (cluster, tenant) = (&tenancy.cluster, tenancy.member("default", "berth-user").await);
    cluster.account("auditor", json!([{ "apiGroups": ["*"], "resources": ["*"], "verbs": ["list"] }])).await;
    let admin = cluster.run("create token auditor").await.trim().to_owned();
    let get = async |token: &str, path: &str| tenancy.ask(token, Method::GET, path, &Value::Null).await;
    let post = async |route: &str, body: &Value| {
        tenancy.ask(&tenant, Method::POST, &format!("{OWN}/{route}"), body).await.ok()
    };
    furnish(cluster).await;
    cluster.run("create namespace others").await;
    create(cluster, job("others", "holder", Some(LIMIT))).await;
    cluster.bound_pods("job-name=holder", 1).await;
    let deadline =
        time(&cluster.get("job -n others holder").await["status"]["startTime"]) + SignedDuration::from_secs(LIMIT);

    let own = job("default", "next", None);
    let before = eventually("it would wait", async || {
        Some(post("forecasts", &own).await).filter(|it| it["start"]["latest"].is_string())
    })
    .await;
    assert_eq!((time(&before["start"]["latest"]), &before["cost"]["perHour"]), (deadline, &json!(16.0)));
    assert!(before["start"]["hiddenWaitsFor"] == 1 && !before.to_string().contains("holder"), "{before}");
    post("workloads", &own).await;
    let why = format!("{OWN}/workloads/Job/next/why");
    let after =
        eventually("it waits", async || Some(get(&admin, &why).await.body).filter(|it| it["start"].is_object())).await;
    assert_eq!(time(&after["start"]["latest"]), deadline);
    assert_eq!(after["start"]["waitsFor"], json!([{ "namespace": "others", "kind": "Job", "name": "holder" }]));

    let pod = cluster.bound_pods("job-name=next", 1).await.remove(0);
    let bound = pod["status"]["conditions"].as_array().unwrap().iter().find(|it| it["type"] == "PodScheduled").unwrap();
    let delay = time(&bound["lastTransitionTime"]).duration_since(deadline).as_secs();
    assert!((0..LIMIT).contains(&delay), "it was bound {delay} s after the deadline");
    let is_judged = |it: &Value| it["withLatest"] == 1 && it["late"] == 0;
    eventually("the estimate is judged", async || {
        is_judged(&get(&admin, "/api/v1/usage/accuracy").await.ok()).then_some(())
    })
    .await;
    get(&tenant, "/api/v1/usage/accuracy").await.fails(403, &["history"]);

    // The scheduler gives the node to a pod of a higher priority, which runs as the first one did.
    eventually("it has started", async || (slack.count("Job default/next") == 1).then_some(())).await;
    cluster.run("create priorityclass urgent --value 1000").await;
    let mut urgent = job("others", "urgent", Some(LIMIT));
    urgent["spec"]["template"]["spec"]["priorityClassName"] = "urgent".into();
    create(cluster, urgent).await;
    let news = [
        "Job others/holder has started.",
        "Job others/holder is about to be stopped. Its time limit ends it at about",
        "Job others/holder has failed. Its time limit ran out.",
        "Job default/next, launched by system:serviceaccount:default:berth-user, has started.",
        "berth-user, was preempted.",
    ];
    eventually("all is told", async || news.iter().all(|words| slack.count(words) > 0).then_some(())).await;
    assert_eq!(news.map(|words| slack.count(words)), [1; 5]);
    let has_likely = async || get(&tenant, &why).await.body["start"]["likely"].as_str().map(drop);
    eventually("the first run gives the second a likely end", has_likely).await;

    for route in ["usage", "usage?format=csv", "usage/now", "notifications"] {
        let path = format!("/api/v1/{route}");
        let shows = async |token, word| Some(get(token, &path).await.ok().to_string()).filter(|it| it.contains(word));
        eventually("the admin sees the other team", async || shows(&admin, "others").await).await;
        let own = eventually("the tenant sees their own", async || shows(&tenant, "berth-user").await).await;
        assert!(!own.contains("others") && !own.contains("team-"), "{route}: {own}");
    }
    get(&tenant, "/api/v1/usage?namespace=others").await.fails(403, &["history"]);

    // A namespace of the same name is another.
    cluster.drop_namespace("others").await;
    cluster.run("create namespace others").await;
    let heir = tenancy.member("others", "berth-user").await;
    let is_clean =
        async || (!get(&heir, "/api/v1/notifications").await.ok().to_string().contains("holder")).then_some(());
    eventually("it has nothing of the old one", is_clean).await;
}
