//! Every route, as people who may not use them.

use std::{collections::BTreeSet, process::Stdio};

use berth_sandbox::Contents;
use reqwest::{Method, RequestBuilder};
use serde_json::{Value, json};
use tokio::io::{AsyncBufReadExt, BufReader};

use super::{Tenancy, job};
use crate::{
    clusters,
    support::{Cluster, berth, cluster_request, eventually, send},
};

const VICTIM: &str = "team-vision";
/// In the victim's template, policy, workload, pod, rule and history, and in no request.
const MARK: &str = "hush";
const KINDS: &str =
    "configmaps,secrets,services,jobs,rayclusters,rayjobs,rayservices,namespaces,placementrules,declaredpools";

#[tokio::test]
#[ignore = "needs a control plane; run scripts/test"]
async fn no_route_leaks_or_writes_for_nobody_another_tenant_or_a_viewer() {
    let tenancy = Tenancy::start().await;
    furnish(&tenancy).await;
    let routes = routes(&tenancy).await;
    assert!(routes.len() > 60 && routes.contains("/ns/{namespace}/launch"), "{routes:?}");
    let functions: Vec<_> = routes.iter().filter(|route| route.starts_with("/fn/")).collect();
    assert!(functions.len() > 20 && functions.iter().any(|route| *route == "/fn/do/roll_back"), "{functions:?}");
    let (stranger, viewer) =
        (tenancy.member("team-data", "berth-admin").await, tenancy.member(VICTIM, "berth-viewer").await);
    tenancy.cluster.account("auditor", json!([{ "apiGroups": ["*"], "resources": ["*"], "verbs": ["list"] }])).await;
    let before = state(&tenancy).await;

    let (mut understood, mut called, mut seen_by_viewer) = (BTreeSet::new(), BTreeSet::new(), 0);
    for (who, token) in [("nobody", None), ("another tenant", Some(&stranger)), ("a viewer", Some(&viewer))] {
        // It gives whoever is signed in the whole program.
        for route in routes.iter().filter(|route| token.is_none() || *route != "/api/v1/cli") {
            for request in requests(&tenancy, route) {
                let reply = send(token.into_iter().fold(request, RequestBuilder::bearer_auth)).await;
                let body = reply.body.to_string();
                if route.starts_with("/fn/") && reply.status != 405 && !body.contains("Unanswered") {
                    called.insert(route);
                    // It reads nothing but its arguments.
                    let is_open = route == "/fn/apply_to_copy";
                    assert!(is_open || token.is_some() || reply.status == 401, "{route} answers {who}: {body}");
                }
                if who == "a viewer" {
                    seen_by_viewer += usize::from(body.contains(MARK));
                    understood.extend((reply.status == 200).then_some(route));
                } else {
                    assert!(!body.contains(MARK), "{route} leaks to {who}: {body}");
                }
                if token.is_none() {
                    // The router also lists the fallbacks for paths that are no route.
                    let is_refused =
                        [401, 405, 501].contains(&reply.status) || body.contains("This route does not exist");
                    let is_api = route.starts_with("/api") && route != "/api/openapi.json";
                    assert!(is_refused || !is_api, "{route} answers {who} with {}", reply.status);
                    assert!(!body.contains("general-1"), "{route} shows nodes to {who}");
                }
            }
        }
    }
    let proposals = format!("/api/v1/namespaces/{VICTIM}/template-proposals?pool=l40s");
    let ids =
        json!({ "ids": [tenancy.ask(&viewer, Method::GET, &proposals, &Value::Null).await.ok()["items"][0]["id"]] });
    for token in [&stranger, &viewer] {
        assert_eq!(tenancy.ask(token, Method::POST, &proposals, &ids).await.status, 403);
    }
    // A manifest may name another namespace than the page that it is pasted into.
    let manifest = job(VICTIM, "target").to_string();
    for press in ["preview", "submit-anyway"] {
        let form = [("kind", "yaml"), ("manifest", &manifest), ("press", press)];
        let page =
            send(tenancy.server.request(Method::POST, "/ns/team-data/launch").form(&form).bearer_auth(&stranger))
                .await
                .body;
        assert!(page.to_string().contains("Not allowed") && !page.to_string().contains(MARK), "{page}");
    }

    assert_eq!(state(&tenancy).await, before);
    let auditor = tenancy.cluster.run("create token auditor").await;
    let by_stranger = format!("/api/v1/namespaces/{VICTIM}/history?user=system:serviceaccount:team-data:berth-admin");
    for path in [by_stranger, "/api/v1/cluster-history".to_owned()] {
        let entries = tenancy.ask(auditor.trim(), Method::GET, &path, &Value::Null).await.ok()["items"].take();
        assert_eq!(entries, json!([]), "someone without rights there got into {path}");
    }
    assert_eq!(Vec::from_iter(called), functions, "each server function must have understood a call");
    assert!(seen_by_viewer > 20, "the requests must be ones that could leak");
    assert!(understood.iter().any(|route| route.ends_with("/why")), "a viewer may ask why a pod waits");
}

#[tokio::test]
#[ignore = "needs a control plane; run scripts/test"]
async fn no_route_leaks_or_writes_for_the_admin_of_another_cluster() {
    let (mut tenancy, own) = tokio::join!(Tenancy::start(), Cluster::start(Contents::Empty));
    furnish(&tenancy).await;
    let (routes, before) = (routes(&tenancy).await, state(&tenancy).await);
    let (victim, theirs) = (tenancy.cluster.sandbox.kubeconfig(), own.sandbox.kubeconfig());
    own.run("create clusterrolebinding admin --clusterrole cluster-admin --user west:admin --user admin").await;
    let variables =
        [("BERTH_AUTH", "proxy"), ("BERTH_PROXY_PEERS", "127.0.0.1"), ("BERTH_PROXY_USER_HEADER", "X-Forwarded-User")];

    for (first, second, [of_victim, of_theirs]) in
        [(&victim, &theirs, ["west", "east"]), (&theirs, &victim, ["east", "west"])]
    {
        let entry = json!({ "kubeconfig": second, "impersonate": { "userPrefix": "west:" } });
        tenancy.server = clusters::serve(&own, first, entry, &variables).await;
        let ask = async |request: RequestBuilder, cluster: &str| {
            let (client, request) = request.header("x-forwarded-user", "admin").build_split();
            let mut request = request.unwrap();
            request.url_mut().query_pairs_mut().append_pair("cluster", cluster);
            send(RequestBuilder::from_parts(client, request)).await
        };
        let list = async || {
            let reply =
                ask(tenancy.server.request(Method::GET, "/api/v1/namespaces/default/workloads"), of_theirs).await;
            (reply.status == 200).then_some(())
        };
        eventually("they can use their own cluster", list).await;
        for route in routes.iter().filter(|route| *route != "/api/v1/cli") {
            let every = if route.starts_with("/api") { "auto" } else { "all" };
            for cluster in [of_victim, every] {
                for request in requests(&tenancy, route) {
                    let body = ask(request, cluster).await.body.to_string();
                    assert!(!body.contains(MARK) && !body.contains("general-1"), "{route} on {cluster} leaks: {body}");
                }
            }
        }
    }
    assert_eq!(state(&tenancy).await, before);
}

/// From the router itself, which the server logs. It has every server function of Leptos's registry.
async fn routes(tenancy: &Tenancy) -> BTreeSet<String> {
    let mut command = berth();
    command
        .args(["serve", "--listen", "127.0.0.1:0", "--auth", "token", "--kubeconfig"])
        .arg(tenancy.cluster.sandbox.kubeconfig());
    command.env("XDG_DATA_HOME", tenancy.cluster.dir.path()).env("BERTH_LOG", "routes=trace");
    let mut process = command.stdout(Stdio::null()).stderr(Stdio::piped()).spawn().unwrap();
    let line = BufReader::new(process.stderr.as_mut().unwrap()).lines().next_line().await.unwrap().unwrap();
    line.split('"').filter(|text| text.starts_with('/') && !text.contains("__private__")).map(str::to_owned).collect()
}

/// Things named `target`, which every request names, and others that none does.
async fn furnish(tenancy: &Tenancy) {
    let admin = tenancy.member(VICTIM, "berth-admin").await;
    let write = async |method, path: &str, body: Value| {
        tenancy.ask(&admin, method, &path.replace("NS", VICTIM), &body).await.ok()
    };
    for name in [MARK, "target"] {
        let template = json!({ "name": name, "description": MARK, "resources": { "cpu": 1, "memory": "1Gi" }, "labels": { MARK: "x" } });
        write(Method::POST, "/api/v1/namespaces/NS/templates", template).await;
        write(Method::POST, "/apis/v1/namespaces/NS/clusters", cluster_request(VICTIM, name, MARK)).await;
    }
    write(
        Method::PUT,
        "/api/v1/namespaces/NS/policy",
        json!({ "tolerations": [{ "key": MARK, "operator": "Exists" }] }),
    )
    .await;
    let rule = json!({
        "apiVersion": "berth.dev/v1alpha1", "kind": "PlacementRule", "metadata": { "name": "target" },
        "spec": { "namespaceSelector": { "matchLabels": { MARK: "x" } } },
    });
    let broken = json!({ "apiVersion": "v1", "kind": "Namespace", "metadata": { "name": MARK, "annotations": { "controller.devfile.io/node-selector": "{" } } });
    let waiting = json!({
        "apiVersion": "v1", "kind": "Pod", "metadata": { "name": "target", "namespace": VICTIM },
        "spec": { "nodeSelector": { MARK: "x" }, "containers": [{ "name": "main", "image": "app" }] },
    });
    tenancy.cluster.kubectl(&["create", "-f", "-"], &format!("{rule}{broken}{waiting}")).await;
}

/// What the cluster holds, less what its controllers write.
async fn state(tenancy: &Tenancy) -> Vec<Value> {
    let objects = tenancy.cluster.get(&format!("{KINDS} -A")).await["items"].take();
    let content = |object: &Value| {
        let metadata = &object["metadata"];
        json!([
            metadata["uid"],
            metadata["labels"],
            metadata["annotations"],
            metadata["deletionTimestamp"],
            object["spec"],
            object["data"]
        ])
    };
    objects.as_array().unwrap().iter().map(content).collect()
}

fn requests(tenancy: &Tenancy, route: &str) -> Vec<RequestBuilder> {
    let fill = |segment| match segment {
        "{namespace}" => VICTIM,
        "{id}" => "1",
        "{kind}" => "Pod",
        _ if segment.starts_with('{') => "target",
        _ => segment,
    };
    let path = route.split('/').map(fill).collect::<Vec<_>>().join("/");
    let request = |method| tenancy.server.request(method, &path);
    let queries = [
        "find=h",
        "template=target&namespace=team-vision&pod=target&node=a100-1",
        "remove=pool=general&nodes=pool=general",
    ];
    let searches = queries.map(|query| tenancy.server.request(Method::GET, &format!("{path}?{query}")));
    let mut requests = vec![request(Method::GET), request(Method::DELETE)];
    requests.extend(searches.into_iter().filter(|_| route.starts_with("/ns/")));
    if route.starts_with("/api") {
        requests.extend(
            bodies().iter().flat_map(|body| [Method::POST, Method::PUT].map(|method| request(method).json(body))),
        );
    } else if route.starts_with("/fn/") && !route.starts_with("/fn/do/") {
        requests.extend(calls().iter().map(|call| request(Method::POST).json(call)));
    } else {
        let arguments = format!(
            "namespace={VICTIM}&workload[kind]=RayCluster&workload[name]=target&pod_set=small-wg&replicas=0&name=target\
             &id=1&scope=namespace&revision=old&disabled=true&mode=enforce"
        );
        let buttons = ["delete_template", "switch_webhook"].map(|function| format!("call={function}&{arguments}"));
        let forms = [
            "name=target&resources[0][name]=cpu&resources[0][default]=1&press=submit",
            "kind=job&name=made&image=busybox&template=target&pods=1&press=submit",
            "kind=job&template=target&pods=1",
            "name=target&basis[revision]=old",
        ];
        let posts = forms.map(str::to_owned).into_iter().chain(buttons).chain([arguments]);
        requests.extend(
            posts.map(|body| {
                request(Method::POST).header("content-type", "application/x-www-form-urlencoded").body(body)
            }),
        );
    }
    requests
}

/// Between them, valid arguments for each function that an editor calls.
fn calls() -> Vec<Value> {
    let amounts = json!([{ "name": "cpu", "default": "1" }, { "name": "memory", "default": "1" }]);
    let forms = [
        json!({ "kind": "job", "name": "made", "image": "busybox", "template": "target", "pods": "1" }),
        json!({ "kind": "yaml", "manifest": job(VICTIM, "target").to_string() }),
        json!({ "name": "made", "resources": amounts }),
        json!({ "name": "target", "basis": { "revision": "old" }, "resources": amounts }),
        json!({
            "name": "made", "max_nodes": "1", "labels": [{ "key": "pool", "value": "made" }],
            "resources": [{ "key": "cpu", "value": "1" }, { "key": "memory", "value": "1" }],
        }),
    ];
    let call = |form| {
        json!({
            "namespace": VICTIM, "form": form, "picked": "", "pool": "", "agreement": "Verdict",
            "workload": { "kind": "RayCluster", "name": "target" }, "manifest": template_file().to_string(),
            "amendment": json!({ "workload": 0, "changes": [] }).to_string(),
        })
    };
    forms.map(call).into()
}

/// Between them, a valid body for each route of the two APIs.
fn bodies() -> Vec<Value> {
    let mut ray = cluster_request(VICTIM, "made", "target");
    ray["entrypoint"] = "true".into();
    vec![
        job(VICTIM, "target"),
        ray,
        template_file(),
        json!({}),
        json!({ "name": "made" }),
        json!({ "name": "made", "image": "app", "template": "target", "secrets": { "A": "b" } }),
        json!({ "mode": "enforce" }),
        json!({ "labels": { "pool": "made" }, "allocatable": { "cpu": "1", "memory": "1Gi" }, "maxNodes": 1 }),
        json!({ "resources": { "cpu": 2, "memory": "2Gi" } }),
        json!({ "name": "made", "resources": { "cpu": 2, "memory": "2Gi" } }),
        json!({ "name": "made", "namespace": VICTIM, "cpu": 1, "memory": 1 }),
    ]
}

fn template_file() -> Value {
    let metadata = json!({ "name": "made", "labels": { "ray.io/config-type": "compute-template" } });
    json!({ "apiVersion": "v1", "kind": "ConfigMap", "metadata": metadata, "data": { "cpu": "1", "memory": "1" } })
}
