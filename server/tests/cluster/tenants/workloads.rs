use reqwest::Method;
use serde_json::Value;

use super::Tenancy;
use crate::support::eventually;

#[tokio::test]
#[ignore = "needs a control plane; run scripts/test"]
async fn the_list_has_only_the_kinds_and_the_namespace_that_the_caller_may_list() {
    let tenancy = Tenancy::start().await;
    for line in [
        "create clusterrole jobs-only --verb=list --resource=pods,jobs,configmaps",
        "create job ours -n default --image=busybox",
        "create deployment hidden -n default --image=busybox --replicas=0",
        "create job theirs -n kube-public --image=busybox",
    ] {
        tenancy.cluster.run(line).await;
    }
    for (role, sees_deployments) in [("berth-viewer", true), ("jobs-only", false)] {
        let token = tenancy.member("default", role).await;
        let page = eventually("the list has the Job", async || {
            let page = tenancy.ask(&token, Method::GET, "/ns/default/workloads", &Value::Null).await.body.to_string();
            page.contains("Job ours").then_some(page)
        })
        .await;
        assert_eq!(
            (page.contains("Deployment hidden"), page.contains("Job theirs")),
            (sees_deployments, false),
            "{role}"
        );
    }
}
