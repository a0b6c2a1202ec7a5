//! How Berth acts for someone whom a provider or a proxy has signed in, with only the role that it ships.

use std::path::PathBuf;

use berth_sandbox::{Contents, Sandbox, Tuning};
use serde_json::json;

use super::{TEMPLATES, get, provider::Provider};
use crate::support::{Cluster, Server, eventually};

const ROLES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../deploy/rbac");

/// Its API server takes the provider's tokens for the client `trusted`. Also gives the kubeconfig of Berth's account.
async fn trusting(provider: &Provider) -> (Cluster, PathBuf) {
    let flags = [
        format!("--oidc-issuer-url={}", provider.issuer),
        format!("--oidc-ca-file={}", provider.certificates.authority),
    ];
    let more =
        "--oidc-client-id=trusted --oidc-username-claim=email --oidc-groups-claim=groups --oidc-signing-algs=ES256";
    let api_server_flags = flags.into_iter().chain(more.split(' ').map(str::to_owned)).collect();
    let dir = tempfile::tempdir().unwrap();
    let sandbox = Sandbox::start_with(dir.path(), Contents::Empty, Tuning { api_server_flags, ..Tuning::default() });
    let cluster = Cluster { sandbox: sandbox.await.unwrap(), dir };
    cluster.kubectl(&["apply", "-f", ROLES], "").await;
    cluster.run("create rolebinding makers --clusterrole berth-admin --group makers").await;
    let account = cluster.account("berth", cluster.get("clusterrole berth-server").await["rules"].take()).await;
    eventually("the API server has the provider's keys", async || {
        let spec = json!({ "token": provider.id_token("trusted") });
        let review = json!({ "apiVersion": "authentication.k8s.io/v1", "kind": "TokenReview", "spec": spec });
        let user = cluster.kubectl(&["create", "-f", "-", "-o=jsonpath={.status.user}"], &review.to_string()).await;
        user.contains("grace").then_some(())
    })
    .await;
    (cluster, account)
}

#[tokio::test]
#[ignore = "needs a control plane; run scripts/test"]
async fn a_token_reaches_a_second_cluster_only_if_the_admin_passes_it_on() {
    let provider = Provider::start().await;
    let ((west, first), (_east, second)) = tokio::join!(trusting(&provider), trusting(&provider));
    let token = format!("Bearer {}", provider.id_token("trusted"));
    for (is_passed, status) in [(true, 200), (false, 404)] {
        let east = json!({ "kubeconfig": second, "passToken": is_passed });
        let server = crate::clusters::serve(&west, &first, east, &[("BERTH_AUTH", "token")]).await;
        let on = async |name| get(&server, &format!("{TEMPLATES}?cluster={name}"), &[("authorization", &token)]).await;
        eventually("both have answered", async || {
            (on("west").await.status == 200 && on("east").await.status == status).then_some(())
        })
        .await;
    }
}

#[tokio::test]
#[ignore = "needs a control plane; run scripts/test"]
async fn a_token_that_the_api_server_trusts_is_passed_on_and_otherwise_only_listed_names_are_impersonated() {
    let provider = Provider::start().await;
    let (cluster, account) = trusting(&provider).await;
    let [trusted, other] = ["trusted", "other"].map(|client| format!("Bearer {}", provider.id_token(client)));
    let serve = async |variables: &[(&str, &str)]| {
        let server = Server::start_with(&account, variables).await;
        eventually("Berth is ready", async || (server.get("/readyz").await.status == 200).then_some(())).await;
        server
    };
    let with_oidc = async |client: &str, more: &[(&str, &str)]| {
        let variables = [
            ("BERTH_AUTH", "oidc"),
            ("BERTH_PUBLIC_URL", "https://berth.example"),
            ("BERTH_OIDC_ISSUER_URL", &provider.issuer),
            ("BERTH_OIDC_CLIENT_ID", client),
            ("BERTH_OIDC_USERNAME_CLAIM", "email"),
            ("BERTH_OIDC_GROUPS_CLAIM", "groups"),
            ("SSL_CERT_FILE", &provider.certificates.authority),
        ];
        serve(&[&variables, more].concat()).await
    };
    let ask = async |server: &Server, token: &str| get(server, TEMPLATES, &[("authorization", token)]).await;
    let pass = |choice| [("BERTH_OIDC_PASS_TOKEN", choice)];

    let by_default = with_oidc("trusted", &[]).await;
    ask(&by_default, &trusted).await.ok();
    let page = get(&by_default, super::PAGE, &[("authorization", &trusted)]).await.ok();
    assert!(page.as_str().unwrap().contains("<b>grace@id.example</b>"));
    ask(&with_oidc("trusted", &pass("false")).await, &trusted).await.fails(403, &["cannot impersonate"]);

    let behind_a_proxy =
        |peers| [("BERTH_AUTH", "proxy"), ("BERTH_PROXY_PEERS", peers), ("BERTH_PROXY_TOKEN_HEADER", "Authorization")];
    let proxied = serve(&behind_a_proxy("127.0.0.1")).await;
    ask(&proxied, &trusted).await.ok();
    ask(&proxied, &other).await.fails(401, &["does not accept"]);
    ask(&serve(&behind_a_proxy("127.0.0.2")).await, &trusted).await.fails(401, &["did not come through the proxy"]);

    let names = "--resource users,groups --resource-name grace@id.example --resource-name makers";
    cluster.run(&format!("create clusterrole listed --verb impersonate {names}")).await;
    cluster.run("create clusterrolebinding listed --clusterrole listed --serviceaccount default:berth").await;
    let listed = with_oidc("other", &[("BERTH_IMPERSONATE_GROUP", "makers\nCN=a,OU=b")]).await;
    eventually("she is impersonated", async || (ask(&listed, &other).await.status == 200).then_some(())).await;
    ask(&with_oidc("other", &pass("true")).await, &other).await.fails(401, &["Kubernetes does not accept its token"]);
}
