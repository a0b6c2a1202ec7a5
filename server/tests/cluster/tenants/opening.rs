//! The proxy to a workload's pages, with a server on loopback in the workload's place.

use std::process::Stdio;

use axum::{Json, Router, extract::Request, response::AppendHeaders};
use reqwest::{Client, Method, RequestBuilder, Url, redirect};
use serde_json::{Value, json};
use tokio::{
    io::{AsyncBufReadExt, BufReader},
    net::TcpListener,
};

use super::Tenancy;
use crate::support::{eventually, run, send};

const LAB: &str = "/api/v1/namespaces/default/workloads/Job/lab";

/// It tells what it was sent, and tries to set cookies beyond itself.
async fn workload() -> String {
    let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
    let pattern = format!("http://{}/{{namespace}}/{{service}}/{{port}}", listener.local_addr().unwrap());
    let echo = |request: Request| async move {
        let headers: Value =
            request.headers().iter().map(|(name, value)| (name.as_str(), value.to_str().unwrap())).collect();
        let cookies = ["own=1", "wide=1; Domain=apps.example", "berth-pass=1"].map(|cookie| ("set-cookie", cookie));
        (AppendHeaders(cookies), Json(json!({ "uri": request.uri().to_string(), "headers": headers })))
    };
    tokio::spawn(async move { axum::serve(listener, Router::new().fallback(echo)).await });
    pattern
}

/// A browser that has opened one workload. Its requests go to Berth's port, whatever the host.
struct Visitor {
    berth: String,
    host: String,
    cookie: String,
}

impl Visitor {
    async fn open(tenancy: &Tenancy, token: &str, workload: &str) -> Self {
        let opening = tenancy.ask(token, Method::POST, &format!("{workload}/open"), &Value::Null).await.ok();
        let url: Url = opening["url"].as_str().unwrap().parse().unwrap();
        let mut visitor =
            Self { berth: tenancy.server.url.clone(), host: url.authority().to_owned(), cookie: String::new() };
        let enter = format!("{}?{}", url.path(), url.query().unwrap());
        let cookie =
            send(visitor.request(Method::GET, &enter)).await.headers["set-cookie"].to_str().unwrap().to_owned();
        assert!(cookie.starts_with("__Host-") && cookie.contains("HttpOnly") && cookie.contains("Secure"), "{cookie}");
        assert_eq!(send(visitor.request(Method::GET, &enter)).await.status, 401, "a ticket is good once");
        visitor.cookie = cookie.split(';').next().unwrap().to_owned();
        visitor
    }

    fn request(&self, method: Method, path: &str) -> RequestBuilder {
        let request = client().request(method, format!("{}{path}", self.berth)).header("host", &self.host);
        request.header("cookie", format!("{}; berth-login=mine; theme=dark", self.cookie))
    }

    async fn until(&self, status: u16) {
        let is_there = async || (send(self.request(Method::GET, "/")).await.status == status).then_some(());
        eventually(&format!("{} answers {status}", self.host), is_there).await;
    }
}

fn client() -> Client {
    Client::builder().no_proxy().redirect(redirect::Policy::none()).build().unwrap()
}

#[tokio::test]
#[ignore = "needs a control plane; run scripts/test"]
async fn a_workloads_pages_are_for_its_team_and_learn_nothing_of_their_visitor() {
    let tenancy =
        Tenancy::start_with(&[("BERTH_SERVICE_ADDRESS", &workload().await), ("BERTH_OPEN_DOMAIN", "apps.example")])
            .await;
    let (cluster, token) = (&tenancy.cluster, tenancy.member("default", "berth-user").await);
    for line in ["run lab --as notebook --wait", "run api --as serve --image app"] {
        let output = run(&mut tenancy.command(&token, line), "").await;
        assert_eq!(output.code, 0, "{}{}", output.stdout, output.stderr);
    }
    for other in [tenancy.member("team-data", "berth-admin").await, tenancy.member("default", "berth-viewer").await] {
        for (method, route) in [(Method::POST, "open"), (Method::POST, "stop"), (Method::GET, "logs")] {
            assert_eq!(
                tenancy.ask(&other, method, &format!("{LAB}/{route}"), &Value::Null).await.status,
                403,
                "{route}"
            );
        }
    }

    let (lab, api) =
        (Visitor::open(&tenancy, &token, LAB).await, "/api/v1/namespaces/default/workloads/Deployment/api");
    let endpoint = Visitor::open(&tenancy, &token, api).await;
    let reply =
        send(endpoint.request(Method::POST, "/api/v1/me?a=b").bearer_auth(&token).header("x-forwarded-user", "me"))
            .await;
    assert_eq!(Vec::from_iter(reply.headers.get_all("set-cookie")), ["own=1"]);
    let Value::Object(seen) = reply.ok() else { panic!("no echo") };
    assert_eq!(
        (&seen["uri"], &seen["headers"]["cookie"]),
        (&json!("/default/api/8000/api/v1/me?a=b"), &json!("theme=dark"))
    );
    assert!(["authorization", "x-forwarded-user"].iter().all(|name| seen["headers"][name].is_null()), "{seen:?}");
    let password = cluster
        .kubectl(
            &[
                "get",
                "secrets",
                "-l",
                "berth.dev/companion-of",
                "-o",
                "go-template={{range .items}}{{.data.password | base64decode}}{{end}}",
            ],
            "",
        )
        .await;
    assert_eq!(send(lab.request(Method::GET, "/")).await.ok()["headers"]["authorization"], format!("token {password}"));

    // One workload's page, and its visitor's pass, get nowhere else.
    let stolen = Visitor { cookie: endpoint.cookie.clone(), berth: lab.berth.clone(), host: lab.host.clone() };
    assert_eq!(send(stolen.request(Method::GET, "/")).await.status, 401);
    for (name, value) in [("origin", &*format!("https://{}", endpoint.host)), ("sec-fetch-site", "same-site")] {
        assert_eq!(send(lab.request(Method::GET, "/").header(name, value)).await.status, 403);
    }
    let pass = endpoint.cookie.split_once('=').unwrap().1;
    for credential in [pass.to_owned(), format!("berth_{pass}")] {
        assert_eq!(tenancy.ask(&credential, Method::GET, "/api/v1/me", &Value::Null).await.status, 401);
    }

    forwarding(&tenancy, &token).await;

    cluster.run(r#"patch service api -p {"spec":{"selector":null}}"#).await;
    endpoint.until(400).await;
    cluster.run(r#"patch service api -p {"spec":{"type":"ExternalName","externalName":"a.example"}}"#).await;
    tenancy
        .ask(&token, Method::POST, &format!("{api}/open"), &Value::Null)
        .await
        .fails(400, &["alias for another host"]);
    cluster.run("delete rolebinding berth-user").await;
    lab.until(403).await;
}

async fn forwarding(tenancy: &Tenancy, token: &str) {
    let mut process =
        tenancy.command(token, "open lab --port 0").stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
    let address = BufReader::new(process.stdout.as_mut().unwrap()).lines().next_line().await.unwrap().unwrap();
    let page = format!("{}lab?a=b", address.split('?').next().unwrap());
    assert_eq!(send(client().get(&page)).await.status, 403, "others on this machine lack the key");
    let cookie = send(client().get(&address)).await.headers["set-cookie"]
        .to_str()
        .unwrap()
        .split(';')
        .next()
        .unwrap()
        .to_owned();
    let seen = send(client().put(&page).header("cookie", &cookie).body("text")).await.ok();
    assert_eq!((&seen["uri"], &seen["headers"]["content-length"]), (&json!("/default/lab/8888/lab?a=b"), &json!("4")));
    assert!(!seen.to_string().contains(token) && !seen.to_string().contains("berth-"), "{seen}");
    assert_eq!(send(client().get(&page).header("cookie", &cookie).header("host", "rebound.example")).await.status, 403);
}
