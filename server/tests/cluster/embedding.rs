use reqwest::Method;

use crate::support::{Reply, Server, berth, run, send};

fn policy(reply: &Reply) -> &str {
    reply.headers["content-security-policy"].to_str().unwrap()
}

#[tokio::test]
async fn a_page_may_run_only_its_own_scripts_and_by_default_cannot_be_framed() {
    let server = Server::without_cluster().await;
    let page = server.get("/nowhere").await;
    assert!(policy(&page).starts_with("default-src 'none';") && policy(&page).ends_with("frame-ancestors 'none'"));
    assert!(!policy(&page).contains("'unsafe-"), "{}", policy(&page));
    assert!(policy(&server.get("/api/v1/nothing").await).ends_with("frame-ancestors 'none'"));
}

#[tokio::test]
async fn under_a_base_path_only_the_probes_stay_at_the_root() {
    let server = Server::without_cluster_with(&[("BERTH_BASE_PATH", "/tools/berth/")]).await;
    let root = server.url.strip_suffix("/tools/berth").unwrap();
    let at_root = async |path: &str| send(server.http.get(format!("{root}{path}"))).await.status;
    assert_eq!((at_root("/healthz").await, at_root("/readyz").await), (200, 503));
    assert_eq!((at_root("/ns/default/launch").await, at_root("/tools/berthx/healthz").await), (404, 404));
    assert_eq!(server.get("/healthz").await.status, 200);
    let templates = server.request(Method::POST, "/apis/v1/namespaces/default/compute_templates");
    send(templates.body("{}")).await.fails(400, &["name: This is required."]);
}

#[tokio::test]
async fn a_wildcard_cannot_be_a_frame_ancestor() {
    let output = run(berth().args(["serve", "--frame-ancestors", "*"]), "").await;
    assert_eq!(output.code, 2);
    assert!(output.stderr.contains("--frame-ancestors") && output.stderr.contains("origin like"), "{}", output.stderr);
}
