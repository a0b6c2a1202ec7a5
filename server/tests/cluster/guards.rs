use reqwest::Method;

use crate::support::{Server, berth, run, send};

const TEMPLATES: &str = "/apis/v1/namespaces/default/compute_templates";

#[tokio::test]
async fn without_sign_in_berth_does_not_listen_beyond_loopback() {
    let output = run(berth().args(["serve", "--listen", "0.0.0.0:0"]), "").await;
    assert_eq!(output.code, 2);
    assert!(output.stderr.contains("refusing to listen on 0.0.0.0:0"), "{}", output.stderr);
}

#[tokio::test]
async fn only_loopback_hosts_are_answered() {
    let server = Server::without_cluster().await;
    for (host, status) in
        [("localhost:8888", 200), ("[::1]:8888", 200), ("berth.example", 403), ("localhost.example", 403)]
    {
        assert_eq!(send(server.request(Method::GET, "/healthz").header("host", host)).await.status, status, "{host}");
    }
}

#[tokio::test]
async fn a_write_from_another_site_is_refused_and_one_from_curl_is_not() {
    let server = Server::without_cluster().await;
    for (header, value) in
        [("origin", "https://berth.example"), ("sec-fetch-site", "cross-site"), ("sec-fetch-site", "same-site")]
    {
        assert_eq!(
            send(server.request(Method::POST, TEMPLATES).header(header, value).body("{}")).await.status,
            403,
            "{value}"
        );
    }
    send(server.request(Method::POST, TEMPLATES).body("{}")).await.fails(400, &["name: This is required."]);
}

#[tokio::test]
async fn a_name_cannot_reach_another_path_of_the_api_server() {
    let server = Server::without_cluster().await;
    server.get(&format!("{TEMPLATES}/..%2Fsecrets%2Fkey")).await.fails(404, &["does not exist"]);
}
