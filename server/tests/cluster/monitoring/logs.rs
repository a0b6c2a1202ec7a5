use reqwest::{Method, header::HeaderValue};
use serde_json::json;

use super::get_as;
use crate::support::{logged::Logged, send};

const PROXY: [(&str, &str); 3] =
    [("BERTH_AUTH", "proxy"), ("BERTH_PROXY_USER_HEADER", "x-user"), ("BERTH_PROXY_PEERS", "127.0.0.1")];

#[tokio::test]
async fn a_request_is_one_line_with_its_id_route_and_user() {
    let own = [("BERTH_LOG_FORMAT", "json"), ("BERTH_BASE_PATH", "/tools")];
    let server = Logged::without_cluster(&[&PROXY[..], &own].concat()).await;
    let request = server.request(Method::PUT, "/api/v1/namespaces/team-a/policy").body("{");
    let reply = send(request.header("x-user", "ada").header("x-request-id", "mine_1.a-b")).await;
    assert_eq!(reply.headers["x-request-id"], "mine_1.a-b");
    let [line] = &server.lines_of("mine_1.a-b")[..] else { panic!("{}", server.log()) };
    let said = json!([line["level"], line["method"], line["route"], line["status"], line["user"]]);
    assert_eq!(said, json!(["INFO", "PUT", "/api/v1/namespaces/{namespace}/policy", 400, "ada"]));
    assert!(line["duration_ms"].as_f64().unwrap() > 0.0);

    for unfit in ["", "two words", "\"", &"a".repeat(65)] {
        let reply = get_as(&server, unfit, "/api/v1/nothing").await;
        let made = reply.headers["x-request-id"].to_str().unwrap();
        assert_eq!((made.len(), server.lines_of(made).len()), (16, 1), "{unfit}");
    }

    get_as(&server, "alive", "/healthz").await.ok();
    assert_eq!(server.lines_of("alive").len(), 0);
    get_as(&server, "unready", "/readyz").await;
    assert_eq!(server.lines_of("unready")[0]["status"], 503);
}

#[tokio::test]
async fn no_credential_path_or_query_reaches_the_log() {
    let server = Logged::without_cluster(&[("BERTH_AUTH", "token"), ("BERTH_LOG", "debug")]).await;
    let requests = [
        server.request(Method::GET, "/api/v1/rules/hush?token=hush").bearer_auth("hush"),
        server.request(Method::GET, "/auth/callback?code=hush&state=hush").header("cookie", "berth=hush"),
        server.request(Method::POST, "/auth/sign-in").form(&[("token", "hush")]),
        server.request("HUSH".parse().unwrap(), "/hush"),
    ];
    for request in requests {
        let id = send(request).await.headers["x-request-id"].to_str().unwrap().to_owned();
        assert!(server.log().lines().any(|line| line.contains(&id) && line.contains("status=")));
    }
    assert!(!server.log().to_lowercase().contains("hush"), "{}", server.log());
}

#[tokio::test]
async fn a_users_name_cannot_pass_for_another_field_or_line() {
    let server = Logged::without_cluster(&PROXY).await;
    let name = HeaderValue::from_bytes("eve\" status=200\u{2028}INFO".as_bytes()).unwrap();
    send(server.request(Method::GET, "/api/v1/nothing").header("x-user", name).header("x-request-id", "odd")).await;
    let line = server.line_with(r#"request_id="odd""#).await;
    assert!(line.ends_with("user=\"eve\\\" status=200\\u{2028}INFO\"\n"), "{line}");
}
