//! A walk through every operation, in which each reply must agree with its schema.

use std::{cell::RefCell, collections::BTreeSet};

use berth_sandbox::Contents;
use serde_json::{Value, json};

use super::schema::Schemas;
use crate::support::{Cluster, Server, cluster_request, eventually, operations, send};

const TEAM: &str = "team-research";

struct Walk {
    server: Server,
    document: Value,
    succeeded: RefCell<BTreeSet<String>>,
}

impl Walk {
    /// Calls an operation by its id. `rest` has the parameters of its path but the namespace, and then any query.
    async fn try_call(&self, id: &str, rest: &str, body: Value) -> (u16, Value) {
        let (method, template, operation) =
            operations(&self.document).find(|(.., one)| one["operationId"] == id).expect(id);
        let (parameters, query) = rest.split_once('?').unwrap_or((rest, ""));
        let mut parameters = parameters.split('/');
        let segments = template.split('/').map(|segment| match segment {
            "{namespace}" => TEAM,
            _ if segment.starts_with('{') => parameters.next().unwrap(),
            _ => segment,
        });
        let path = format!("{}?{query}", segments.collect::<Vec<_>>().join("/"));
        let request = self.server.request(method.parse().unwrap(), &path);
        let reply = send(match &body {
            Value::Null => request,
            Value::String(text) => request.body(text.clone()),
            json => request.json(json),
        })
        .await;

        let (schemas, responses) = (Schemas(&self.document), &operation["responses"]);
        let response = responses.get(reply.status.to_string()).or(responses.get(format!("{}XX", reply.status / 100)));
        let response = schemas.resolve(response.unwrap_or_else(|| panic!("{id} does not list {}", reply.status)));
        if let Some(media_type) = reply.headers.get("content-type") {
            let schema = &response["content"][media_type.to_str().unwrap().split(';').next().unwrap()]["schema"];
            assert!(schema.is_object(), "{id} does not list {media_type:?}");
            assert_eq!(schemas.check(schema, &reply.body, id), Ok(()));
        }
        self.succeeded.borrow_mut().extend((reply.status < 300).then(|| id.to_owned()));
        (reply.status, reply.body)
    }

    async fn call(&self, id: &str, rest: &str, body: Value) -> Value {
        let (status, body) = self.try_call(id, rest, body).await;
        assert!(status < 300, "{id} {rest}: {status} {body}");
        body
    }

    async fn each(&self, ids: &str, rest: &str) {
        for id in ids.split(' ') {
            self.call(id, rest, Value::Null).await;
        }
    }

    async fn problem(&self, id: &str, rest: &str, body: Value) -> Value {
        self.try_call(id, rest, body).await.1["problem"].take()
    }
}

fn job(name: &str, pods: u32, spec: Value) -> Value {
    let mut job = json!({
        "apiVersion": "batch/v1", "kind": "Job", "metadata": { "name": name },
        "spec": { "parallelism": pods, "template": { "spec": spec } },
    });
    job["spec"]["template"]["spec"]["restartPolicy"] = "Never".into();
    job["spec"]["template"]["spec"]["containers"] = json!([{ "name": "main", "image": "busybox" }]);
    job
}

#[tokio::test]
#[ignore = "needs a control plane; run scripts/test"]
async fn every_operation_answers_as_its_schema_says() {
    let cluster = Cluster::start(Contents::Sample).await;
    // Nothing is sent there.
    let server =
        Server::start_with(&cluster.sandbox.kubeconfig(), &[("BERTH_SERVICE_ADDRESS", "http://127.0.0.1:{port}")])
            .await;
    eventually("Berth is ready", async || (server.get("/readyz").await.status == 200).then_some(())).await;
    let document = server.get("/api/openapi.json").await.ok();
    let walk = Walk { server, document, succeeded: RefCell::default() };

    templates(&walk).await;
    workloads(&walk, &cluster).await;
    launches(&walk).await;
    settings(&walk).await;
    kuberay(&walk).await;
    walk.each("get_health get_readiness get_metrics get_overview get_reach list_queues list_pools list_rules", "")
        .await;
    walk.each("list_history export_history list_cluster_history export_cluster_history", "").await;
    walk.each("get_usage list_holdings get_accuracy list_notifications list_served_clusters", "").await;
    walk.each("export_history get_usage", "?format=csv").await;
    walk.each("get_fleet", "?template=a100&node=a100-1&colour=gpu").await;
    walk.each("get_what_if", "?remove=pool=general&add=a100-1").await;
    walk.each("list_workloads_on_nodes", "?nodes=pool=general").await;

    // Job submissions need a real Ray, and the program and the document have no schema.
    let ids = operations(&walk.document).filter_map(|(.., operation)| operation["operationId"].as_str());
    let missed = ids.filter(|id| !id.contains("submission") && !walk.succeeded.borrow().contains(*id));
    assert_eq!(missed.collect::<Vec<_>>(), ["get_openapi", "download_cli"]);
}

async fn templates(walk: &Walk) {
    let template = |cpu: u32| {
        json!({
            "name": "own", "resources": { "cpu": cpu, "memory": "1Gi" }, "ranges": { "cpu": { "min": 1, "max": 4 } },
            "nodeAffinity": [{ "key": "pool", "operator": "In", "values": ["general"] }],
        })
    };
    walk.call("create_template", "?dryRun=true", template(1)).await;
    let first = walk.call("create_template", "", template(1)).await;
    walk.call("replace_template", "own?dryRun=true", template(2)).await;
    walk.call("replace_template", "own", template(2)).await;
    walk.each("disable_template enable_template get_template list_template_revisions list_templates", "own").await;
    walk.each("restore_template", &format!("own/{}", first["revision"].as_str().unwrap())).await;
    walk.call("duplicate_template", "own", json!({ "name": "copy" })).await;
    let file = walk.call("export_templates", "?name=copy", Value::Null).await;
    walk.each("delete_template", "copy").await;
    walk.call("import_templates", "", file).await;
    walk.each("propose_template", "?pool=a100").await;
    let proposed = walk.call("list_proposals", "?pool=l40s", Value::Null).await;
    walk.call("publish_proposals", "?pool=l40s", json!({ "ids": [proposed["items"][0]["id"]] })).await;
    assert_eq!(walk.problem("publish_proposals", "", json!({ "ids": ["l4.outdated"] })).await, "changed");
    assert_eq!(walk.problem("create_template", "", json!({ "name": "Bad Name" })).await, "invalid");
    assert_eq!(walk.problem("get_template", "missing", Value::Null).await, "notFound");
    assert_eq!(walk.problem("get_template", "%FF", Value::Null).await, "invalid");
}

async fn workloads(walk: &Walk, cluster: &Cluster) {
    let nowhere = json!({ "nodeSelector": { "pool": "nowhere" } });
    let mut queued = job("queued", 1, json!({}));
    queued["metadata"]["labels"] = json!({ "kueue.x-k8s.io/queue-name": "research" });
    let several = json!({ "apiVersion": "v1", "kind": "List", "items": [queued, job("lost", 1, nowhere.clone())] });
    walk.call("place_manifest", "?template=small", several.clone()).await;
    for query in ["?template=small", "?template=a100&nodes=count"] {
        walk.call("forecast_manifest", query, job("wide", 40, json!({}))).await;
        walk.call("forecast_manifest", query, several.clone()).await;
    }
    walk.call("forecast_manifest", "?template=a100", job("grown", 1, json!({ "nodeSelector": { "pool": "h100" } })))
        .await;
    assert_eq!(walk.problem("submit_manifest", "", job("lost", 1, nowhere)).await, "refused");
    walk.call("submit_manifest", "?template=small&force=true", several).await;
    walk.call("submit_manifest", "?template=own", job("made", 1, json!({}))).await;
    assert_eq!(
        walk.problem("submit_manifest", "?template=own&existing=ask", job("made", 2, json!({}))).await,
        "needsConsent"
    );

    for name in ["made", "queued", "lost"] {
        let pod = eventually("the job has a pod", async || {
            let pods = cluster.get(&format!("pods -n {TEAM} -l job-name={name}")).await;
            pods["items"][0]["metadata"]["name"].as_str().map(str::to_owned)
        })
        .await;
        eventually("Berth sees the pod", async || {
            (walk.try_call("explain_pod", &pod, Value::Null).await.0 == 200).then_some(())
        })
        .await;
        walk.each("get_pod list_pod_events get_pod_log", &pod).await;
        walk.each("get_workload list_workload_events get_workload_placement", &format!("Job/{name}")).await;
    }
    walk.call("replace_template", "own", json!({ "resources": { "cpu": 2, "memory": "2Gi" } })).await;
    walk.each("get_workload_drift run_workload_again", "Job/made").await;
    walk.each("reapply_workload", "Job/made?existing=replace").await;
    assert_eq!(walk.problem("delete_template", "own", Value::Null).await, "inUse");
    walk.each("delete_template", "own?dryRun=true").await;
    walk.each("scale_workload", "Job/made?replicas=2&force=true").await;
    assert_eq!(walk.problem("delete_workload", "Job/made?plan=other", Value::Null).await, "planChanged");
    walk.each("delete_workload", "Job/made").await;
}

async fn launches(walk: &Walk) {
    walk.call("launch", "", json!({ "intent": "serve", "name": "api", "image": "app", "secrets": { "A": "b" } })).await;
    assert_eq!(walk.problem("launch", "", json!({ "name": "api", "gpus": "none" })).await, "invalid");
    walk.call("render_manifest", "?template=small", job("plain", 1, json!({}))).await;
    let has_pod = async || (walk.try_call("explain_workload", "deploy/api", Value::Null).await.0 == 200).then_some(());
    eventually("it has a pod", has_pod).await;
    walk.each("get_workload open_workload read_workload_logs stop_workload resume_workload", "Deployment/api").await;
    walk.each("open_workload", "Deployment/api?forward=true").await;
    walk.each("list_workloads list_gpus get_me", "").await;
}

async fn settings(walk: &Walk) {
    let undo = async |list, roll_back| {
        let history = walk.call(list, "", Value::Null).await;
        walk.each(roll_back, &history["items"][0]["id"].to_string()).await;
    };
    walk.call("replace_policy", "", json!({ "tolerations": [{ "key": "a", "operator": "Exists" }] })).await;
    walk.each("get_policy get_webhook", "").await;
    undo("list_history", "roll_back").await;
    walk.call("replace_webhook", "", json!({ "mode": "warn" })).await;

    let rule =
        json!({ "podSets": ["none"], "updates": { "labels": { "a": "b" } }, "reservedTaints": [{ "key": "a" }] });
    let pool = json!({ "labels": { "pool": "own" }, "allocatable": { "cpu": "1", "memory": "1Gi" }, "maxNodes": 1 });
    for (kind, spec) in [("rule", rule), ("pool", pool)] {
        walk.call(&format!("save_{kind}"), "own?dryRun=true", spec.clone()).await;
        walk.call(&format!("save_{kind}"), "own", spec).await;
        walk.each(&format!("get_{kind} delete_{kind}"), "own").await;
    }
    undo("list_cluster_history", "roll_back_in_cluster").await;
}

async fn kuberay(walk: &Walk) {
    walk.call("create_compute_template", "", json!({ "name": "ray", "namespace": TEAM, "cpu": 1, "memory": 2 })).await;
    let mut request = cluster_request(TEAM, "ray", "ray");
    request["environment"] = "STAGING".into();
    request["entrypoint"] = "true".into();
    request["serveConfigV2"] = "applications: []".into();
    for kind in ["service", "job", "cluster"] {
        request["name"] = kind.into();
        walk.call(&format!("create_ray_{kind}"), "", request.clone()).await;
        walk.each(&format!("get_ray_{kind} list_ray_{kind}s list_all_ray_{kind}s"), kind).await;
    }
    request["name"] = "service".into();
    walk.call("replace_ray_service", "service", request).await;
    for kind in ["service", "job", "cluster"] {
        walk.each(&format!("delete_ray_{kind}"), kind).await;
    }
    walk.each("get_compute_template list_compute_templates list_all_compute_templates delete_compute_template", "ray")
        .await;
    assert_eq!(walk.try_call("list_submissions", "missing", Value::Null).await.1["code"], 5);
}
