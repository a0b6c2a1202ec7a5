use reqwest::Method;

use super::{PAGE, TEMPLATES, cluster, get, serve};
use crate::support::send;

const PROXY_MODE: (&str, &str) = ("BERTH_AUTH", "proxy");
const UNTRUSTED: &[&str] = &["did not come through the proxy"];

#[tokio::test]
#[ignore = "needs a control plane; run scripts/test"]
async fn a_listed_peer_names_the_user_and_their_groups() {
    let cluster = cluster().await;
    let from = |peers| {
        [
            PROXY_MODE,
            ("BERTH_PROXY_PEERS", peers),
            ("BERTH_PROXY_USER_HEADER", "X-Forwarded-User"),
            ("BERTH_PROXY_GROUPS_HEADER", "X-Forwarded-Groups"),
        ]
    };
    let server = serve(&cluster, &from("127.0.0.1")).await;
    let (user, groups) = (("x-forwarded-user", "grace"), ("x-forwarded-groups", "readers, makers"));

    get(&server, TEMPLATES, &[user, groups]).await.ok();
    for (headers, status, words) in [
        (vec![user], 403, ""),
        (vec![user, ("x-forwarded-groups", "system:masters")], 403, ""),
        (vec![user, ("x_forwarded_groups", "makers")], 403, ""),
        (vec![("x_forwarded_user", "grace"), groups], 401, "x-forwarded-user is missing"),
        (vec![("x-forwarded-user", "system:admin"), groups], 401, "system:"),
        (vec![user, user, groups], 401, "more than once"),
        (vec![user, groups, groups], 401, "more than once"),
    ] {
        get(&server, TEMPLATES, &headers).await.fails(status, &[words]);
    }
    get(&server, PAGE, &[]).await.fails(401, &["Sign in to Berth", "x-forwarded-user is missing"]);
    let write = server.request(Method::POST, TEMPLATES).header(user.0, user.1).header("sec-fetch-site", "cross-site");
    assert_eq!(send(write.header(groups.0, groups.1).body("{}")).await.status, 403);

    let elsewhere = serve(&cluster, &from("127.0.0.2")).await;
    get(&elsewhere, TEMPLATES, &[user, groups, ("x-forwarded-for", "127.0.0.2")]).await.fails(401, UNTRUSTED);
}

#[tokio::test]
#[ignore = "needs a control plane; run scripts/test"]
async fn a_shared_secret_vouches_for_kubeflows_headers() {
    let cluster = cluster().await;
    let secret = ("x-berth-proxy-secret", "a-secret-of-this-test");
    let variables = [
        PROXY_MODE,
        ("BERTH_PROXY_SECRET", secret.1),
        ("BERTH_PROXY_USER_HEADER", "kubeflow-userid"),
        ("BERTH_PROXY_USER_PREFIX", "accounts.example:"),
        ("BERTH_PROXY_GROUPS_HEADER", "kubeflow-groups"),
    ];
    let server = serve(&cluster, &variables).await;
    let (user, groups) = (("kubeflow-userid", "accounts.example:grace"), ("kubeflow-groups", "makers"));

    let page = get(&server, PAGE, &[user, groups, secret]).await.ok();
    assert!(page.as_str().unwrap().contains("<b>grace</b>"));
    get(&server, TEMPLATES, &[user, groups]).await.fails(401, UNTRUSTED);
    get(&server, TEMPLATES, &[user, groups, (secret.0, "a-secret")]).await.fails(401, UNTRUSTED);
    get(&server, TEMPLATES, &[(user.0, "grace"), groups, secret]).await.fails(401, &["lacks its prefix"]);
}
