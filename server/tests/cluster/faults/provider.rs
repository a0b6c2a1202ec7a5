//! The OpenID provider is down when Berth starts. The test plays the provider.

use axum::{Json, Router, extract::State, http::StatusCode, routing::get};
use reqwest::redirect::Policy;
use serde_json::json;
use tokio::{net::TcpListener, sync::watch};

use crate::support::{Server, berth, eventually, run};

#[tokio::test]
async fn berth_starts_while_its_provider_is_down_but_not_with_a_wrong_issuer() {
    let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
    let issuer = format!("http://{}", listener.local_addr().unwrap());
    let metadata = json!({
        "issuer": issuer, "authorization_endpoint": format!("{issuer}/authorize"), "jwks_uri": format!("{issuer}/keys"),
        "response_types_supported": ["code"], "subject_types_supported": ["public"], "id_token_signing_alg_values_supported": ["RS256"],
    });
    let (switch, is_up) = watch::channel(false);
    let discovery = async |State((is_up, metadata)): State<(watch::Receiver<bool>, serde_json::Value)>| {
        if *is_up.borrow() { Ok(Json(metadata)) } else { Err(StatusCode::SERVICE_UNAVAILABLE) }
    };
    let provider = Router::new()
        .route("/.well-known/openid-configuration", get(discovery))
        .route("/keys", get(Json(json!({ "keys": [] }))));
    tokio::spawn(axum::serve(listener, provider.with_state((is_up, metadata))).into_future());

    let flags =
        [("BERTH_AUTH", "oidc"), ("BERTH_OIDC_CLIENT_ID", "berth"), ("BERTH_PUBLIC_URL", "https://berth.example")];
    let mistyped = run(berth().args(["serve", "--oidc-issuer-url", &format!("{issuer}/typo")]).envs(flags), "").await;
    assert!(mistyped.code == 2 && mistyped.stderr.contains("cannot read the OpenID provider"), "{}", mistyped.stderr);

    let mut server = Server::without_cluster_with(&[&flags[..], &[("BERTH_OIDC_ISSUER_URL", &issuer)]].concat()).await;
    server.http = reqwest::Client::builder().no_proxy().redirect(Policy::none()).build().unwrap();
    let header = async |name: &str| server.get("/auth/sign-in").await.headers[name].to_str().unwrap().to_owned();
    assert!(header("set-cookie").await.starts_with("berth-notice=Berth%20cannot%20check"));
    switch.send_replace(true);
    eventually("a sign-in leads to the provider", async || header("location").await.starts_with(&issuer).then_some(()))
        .await;
}
