use futures::future::join_all;
use reqwest::Method;

use super::{PAGE, TEMPLATES, cluster, get, serve};
use crate::support::{Reply, Server, send};

const TOKEN_MODE: (&str, &str) = ("BERTH_AUTH", "token");

async fn paste(server: &Server, token: &str, next: &str) -> Reply {
    send(server.request(Method::POST, "/auth/sign-in").form(&[("token", token), ("next", next)])).await
}

fn cookie(reply: &Reply) -> &str {
    reply.headers["set-cookie"].to_str().unwrap().split(';').next().unwrap()
}

#[tokio::test]
#[ignore = "needs a control plane; run scripts/test"]
async fn only_a_token_that_kubernetes_accepts_opens_the_apis() {
    let cluster = cluster().await;
    let server = serve(&cluster, &[TOKEN_MODE]).await;
    let bearer = format!("Bearer {}", cluster.kubectl(&["create", "token", "ada"], "").await.trim());
    let good = ("authorization", bearer.as_str());

    for path in [TEMPLATES, "/api/v1/rules", PAGE, "/"] {
        let reply = get(&server, path, &[("x-forwarded-user", "ada"), ("kubeflow-userid", "ada")]).await;
        assert_eq!(reply.status, 401, "{path}");
        assert_eq!(reply.headers["www-authenticate"], "Bearer");
    }
    get(&server, TEMPLATES, &[good, ("host", "berth.example")]).await.ok();
    get(&server, TEMPLATES, &[good, good]).await.fails(401, &["more than once"]);
    let foreign = cluster.kubectl(&["create", "token", "ada", "--audience", "another"], "").await;
    let foreign = format!("Bearer {}", foreign.trim());
    get(&server, TEMPLATES, &[("authorization", foreign.as_str())]).await.fails(401, &["does not accept"]);

    let login = paste(&server, bearer.trim_start_matches("Bearer "), PAGE).await;
    let guesses: Vec<_> = (0..200).map(|guess| format!("Bearer guess-{guess}")).collect();
    let replies =
        join_all(guesses.iter().map(async |guess| get(&server, TEMPLATES, &[("authorization", guess.as_str())]).await));
    let replies = replies.await;
    assert!(replies.iter().all(|reply| [401, 429].contains(&reply.status)));
    assert!(replies.iter().any(|reply| reply.status == 429 && reply.headers.contains_key("retry-after")));
    get(&server, TEMPLATES, &[("cookie", cookie(&login))]).await.ok();
}

#[tokio::test]
#[ignore = "needs a control plane; run scripts/test"]
async fn a_login_holds_on_every_replica_until_it_is_ended_on_one() {
    let cluster = cluster().await;
    let folder = tempfile::tempdir().unwrap();
    let database = format!("sqlite://{}", folder.path().join("berth.db").display());
    let variables = [TOKEN_MODE, ("BERTH_DATABASE", database.as_str())];
    let first = serve(&cluster, &variables).await;
    let token = cluster.kubectl(&["create", "token", "ada"], "").await;

    let refused = paste(&first, "wrong", "//elsewhere.example").await;
    assert_eq!(refused.headers["location"], "/");
    get(&first, PAGE, &[("cookie", cookie(&refused))]).await.fails(401, &["does not accept this token"]);

    let login = paste(&first, &token, PAGE).await;
    assert_eq!(login.headers["location"], PAGE);
    let attributes: Vec<_> = login.headers["set-cookie"].to_str().unwrap().split("; ").skip(1).collect();
    assert_eq!(attributes, ["HttpOnly", "SameSite=Lax", "Secure", "Path=/"]);
    let cookie = cookie(&login);
    let files = std::fs::read_dir(folder.path()).unwrap().flat_map(|file| std::fs::read(file.unwrap().path()).unwrap());
    let stored = String::from_utf8_lossy(&files.collect::<Vec<_>>()).into_owned();
    assert!(stored.contains("token="), "the sealed login is in these files");
    assert!(!stored.contains(token.trim()) && !stored.contains(cookie.trim_start_matches("berth-login=")));

    let second = serve(&cluster, &variables).await;
    let page = get(&second, PAGE, &[("cookie", cookie)]).await;
    assert_eq!(page.headers["cache-control"], "no-store");
    assert!(page.ok().as_str().unwrap().contains("system:serviceaccount:default:ada"));

    let sign_out = || second.request(Method::POST, "/auth/sign-out").header("cookie", cookie);
    assert_eq!(send(sign_out().header("sec-fetch-site", "cross-site")).await.status, 403);
    get(&first, TEMPLATES, &[("cookie", cookie)]).await.ok();
    assert_eq!(send(sign_out()).await.status, 303);
    get(&first, TEMPLATES, &[("cookie", cookie)]).await.fails(401, &["session has ended"]);
}

#[tokio::test]
#[ignore = "needs a control plane; run scripts/test"]
async fn over_plain_http_a_token_signs_in_on_loopback_and_elsewhere_is_told_why_not() {
    let cluster = cluster().await;
    let server = serve(&cluster, &[TOKEN_MODE]).await;
    let token = cluster.kubectl(&["create", "token", "ada"], "").await;
    let paste_at = async |origin: &str| {
        let request = server.request(Method::POST, "/auth/sign-in").form(&[("token", &token)]);
        send(request.header("origin", origin).header("host", origin.rsplit('/').next().unwrap())).await
    };
    let is_secure = |reply: &Reply| reply.headers["set-cookie"].to_str().unwrap().contains("; Secure");

    let refused = paste_at("http://berth.example").await;
    assert!(!is_secure(&refused), "the browser would drop it");
    get(&server, PAGE, &[("cookie", cookie(&refused))]).await.fails(401, &["plain HTTP", "https"]);
    for (origin, has_tls) in [("https://berth.example", true), ("http://localhost:8888", false)] {
        let login = paste_at(origin).await;
        assert_eq!(is_secure(&login), has_tls);
        get(&server, TEMPLATES, &[("cookie", cookie(&login))]).await.ok();
    }
}
