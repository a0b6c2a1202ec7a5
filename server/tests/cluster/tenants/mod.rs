//! Several teams on one Berth, which runs with the role that it ships and takes people by their tokens.

mod day;
mod fleet;
mod history;
mod making_room;
mod opening;
mod overview;
mod placement;
mod routes;
mod waiting;
mod workloads;

use berth_sandbox::Contents;
use reqwest::Method;
use serde_json::{Value, json};
use tokio::process::Command;

use crate::support::{Cluster, Reply, Server, berth, eventually, send};

const ROLES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../deploy/rbac");

struct Tenancy {
    cluster: Cluster,
    server: Server,
}

impl Tenancy {
    async fn start() -> Self {
        Self::start_with(&[]).await
    }

    async fn start_with(variables: &[(&str, &str)]) -> Self {
        let cluster = Cluster::start(Contents::Sample).await;
        cluster.kubectl(&["apply", "-f", ROLES], "").await;
        let kubeconfig = cluster.account("berth", cluster.get("clusterrole berth-server").await["rules"].take()).await;
        let server = Server::start_with(&kubeconfig, &[variables, &[("BERTH_AUTH", "token")]].concat()).await;
        eventually("Berth is ready", async || (server.get("/readyz").await.status == 200).then_some(())).await;
        Self { cluster, server }
    }

    /// The token of a new account that has this role in one namespace.
    async fn member(&self, namespace: &str, role: &str) -> String {
        let kubectl = async |line: String| self.cluster.kubectl(&line.split(' ').collect::<Vec<_>>(), "").await;
        kubectl(format!("create serviceaccount {role} -n {namespace}")).await;
        kubectl(format!(
            "create rolebinding {role} -n {namespace} --clusterrole {role} --serviceaccount {namespace}:{role}"
        ))
        .await;
        kubectl(format!("create token {role} -n {namespace}")).await.trim().to_owned()
    }

    /// The command line, which knows only the server's address and a token.
    fn command(&self, token: &str, line: &str) -> Command {
        let mut command = berth();
        command.args(line.split(' ')).envs([
            ("BERTH_SERVER", &*self.server.url),
            ("BERTH_TOKEN", token),
            ("KUBECONFIG", "/none"),
        ]);
        command
    }

    async fn ask(&self, token: &str, method: Method, path: &str, body: &Value) -> Reply {
        send(self.server.request(method, path).bearer_auth(token).json(body)).await
    }
}

fn job(namespace: &str, template: &str) -> Value {
    json!({
        "apiVersion": "batch/v1", "kind": "Job", "metadata": { "name": "made", "namespace": namespace },
        "spec": { "template": {
            "metadata": { "annotations": { "berth.dev/template": template } },
            "spec": { "restartPolicy": "Never", "containers": [{ "name": "main", "image": "busybox" }] },
        }},
    })
}

#[tokio::test]
#[ignore = "needs a control plane; run scripts/test"]
async fn a_member_of_one_namespace_gets_a_full_forecast_and_writes_as_themselves() {
    let tenancy = Tenancy::start().await;
    let token = tenancy.member("team-data", "berth-user").await;
    let post = async |path: &str, body: &Value| tenancy.ask(&token, Method::POST, path, body).await;

    let forecast = post("/api/v1/namespaces/team-data/forecasts", &job("team-data", "a100")).await.ok();
    assert_eq!(
        (&forecast["podSets"][0]["feasible"], &forecast["warnings"]),
        (&json!(["a100-1", "a100-2"]), &json!([]))
    );
    post("/api/v1/namespaces/team-data/workloads", &job("team-data", "a100")).await.ok();
    let history = tenancy.ask(&token, Method::GET, "/api/v1/namespaces/team-data/history", &Value::Null).await.ok();
    assert_eq!(history["items"][0]["user"], "system:serviceaccount:team-data:berth-user");

    post("/api/v1/namespaces/team-data/templates/small/disable", &json!({}))
        .await
        .fails(403, &["berth-user", "cannot patch"]);
    for (page, is_denied) in [("launch", false), ("new-template", true), ("policy", true)] {
        let page = tenancy.ask(&token, Method::GET, &format!("/ns/team-data/{page}"), &Value::Null).await.ok();
        assert_eq!(page.to_string().contains("why not?"), is_denied, "{page}");
    }
    let [theirs, absent] = ["team-vision", "team-absent"].map(|name| format!("/api/v1/namespaces/{name}/forecasts"));
    let [theirs, absent] = [post(&theirs, &json!({})).await, post(&absent, &json!({})).await];
    assert_eq!((theirs.status, theirs.body.to_string().replace("vision", "absent")), (403, absent.body.to_string()));

    tenancy.cluster.kubectl(&["delete", "rolebinding", "berth-user", "-n", "team-data"], "").await;
    let is_refused = async || {
        (post("/api/v1/namespaces/team-data/forecasts", &job("team-data", "a100")).await.status == 403).then_some(())
    };
    eventually("the right is gone", is_refused).await;
}

#[tokio::test]
#[ignore = "needs a control plane; run scripts/test"]
async fn a_tenant_finds_only_their_own_workloads_on_a_pool_and_a_viewer_reads_no_log() {
    let tenancy = Tenancy::start().await;
    let (user, viewer) =
        (tenancy.member("team-data", "berth-user").await, tenancy.member("team-data", "berth-viewer").await);
    let get = async |token: &str, path: &str| tenancy.ask(token, Method::GET, path, &Value::Null).await;

    let on_general = "/api/v1/workloads-on?nodes=pool=general";
    let found = get(&user, on_general).await.ok()["items"].take();
    let namespaces: Vec<_> = found.as_array().unwrap().iter().map(|one| &one["namespace"]).collect();
    assert!(!namespaces.is_empty() && namespaces.iter().all(|name| *name == "team-data"), "{found}");
    get(&user, &format!("{on_general}&namespace=default")).await.fails(403, &["list pods"]);

    // The node has no address, so a request that is allowed gets no further than the API server.
    let node = json!({ "apiVersion": "v1", "kind": "Node", "metadata": { "name": "silent" } });
    let container =
        json!({ "name": "main", "image": "app", "resources": { "requests": { "cpu": "1", "memory": "1Mi" } } });
    let spec = json!({ "nodeName": "silent", "containers": [container] });
    let pod = json!({ "apiVersion": "v1", "kind": "Pod", "metadata": { "name": "talker", "namespace": "team-data" }, "spec": spec });
    tenancy.cluster.kubectl(&["create", "-f", "-"], &format!("{node}{pod}")).await;
    let log = "/api/v1/namespaces/team-data/pods/talker/log";
    get(&viewer, log).await.fails(403, &["pods/log"]);
    assert!(get(&user, log).await.body["message"].as_str().unwrap().contains("no preferred addresses"));
    get(&user, &format!("{log}?lines=0")).await.fails(400, &["lines: Use a number"]);
}

#[tokio::test]
#[ignore = "needs a control plane; run scripts/test"]
async fn the_picker_finds_a_persons_namespaces_among_two_thousand_with_a_few_reviews() {
    let tenancy = Tenancy::start().await;
    let namespaces: Vec<_> = (0..2000).map(|number| json!({ "apiVersion": "v1", "kind": "Namespace", "metadata": { "name": format!("many-{number}") } })).collect();
    let parts = namespaces
        .chunks(250)
        .map(|items| json!({ "apiVersion": "v1", "kind": "List", "items": items }).to_string())
        .collect::<Vec<_>>();
    futures::future::join_all(
        parts.iter().map(|list| tenancy.cluster.kubectl(&["create", "--validate=false", "-f", "-"], list)),
    )
    .await;
    let token = tenancy.member("many-1999", "berth-viewer").await;
    let reviews = async || {
        let metrics = tenancy.cluster.kubectl(&["get", "--raw", "/metrics"], "").await;
        let lines = metrics
            .lines()
            .filter(|line| line.starts_with("apiserver_request_total") && line.contains("selfsubjectaccessreviews"));
        lines.map(|line| line.rsplit(' ').next().unwrap().parse::<u32>().unwrap()).sum::<u32>()
    };

    for search in ["", "many-1"] {
        let page = tenancy
            .ask(&token, Method::GET, &format!("/ns/many-1999/namespaces?find={search}"), &Value::Null)
            .await
            .ok()
            .to_string();
        let found = page.split("data-fills").nth(1).unwrap().split("</nav>").next().unwrap();
        assert!(
            found.contains(">many-1999</a>") && found.matches("</a>").count() == 1 && !found.contains("Type to find"),
            "{found}"
        );
    }
    // Some fifty of them tell a page which controls to switch off, and are asked again every ten seconds.
    assert!((1..250).contains(&reviews().await));
}
