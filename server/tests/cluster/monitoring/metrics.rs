use std::collections::BTreeSet;

use reqwest::Method;

use super::scrape;
use crate::support::{Server, send};

#[tokio::test]
async fn strange_paths_and_methods_add_no_series() {
    for base in ["", "/tools/berth"] {
        let server = Server::without_cluster_with(&[("BERTH_BASE_PATH", &format!("{base}/"))]).await;
        let root = server.url.strip_suffix(base).unwrap();
        let series_after = async |word: &str| {
            for path in ["/X", "/api/v1/X", "/apis/v1/X/X", "/api/v1/rules/X?X=X", "/assets/X"] {
                let path = path.replace('X', word);
                for url in [format!("{root}{path}"), format!("{}{path}", server.url)] {
                    send(server.http.request(word.parse().unwrap(), &url)).await;
                    send(server.http.request(Method::PUT, &url)).await;
                }
            }
            send(server.http.get(format!("{root}/metrics"))).await.ok();
            scrape(&server).await.into_keys().collect::<BTreeSet<_>>()
        };
        let series = series_after("ONE").await;
        assert_eq!(series, series_after("OTHER").await);
        let routes: BTreeSet<_> =
            series.iter().filter_map(|one| one.split("route=\"").nth(1)?.split('"').next()).collect();
        assert_eq!(Vec::from_iter(routes), ["/api/v1/rules/{name}", "/assets/{name}", "/metrics", "other"]);
        assert!(series.iter().all(|one| one.starts_with("berth_")));
        assert_eq!(scrape(&server).await["berth_snapshot_ready"], 0.0);
    }
}

#[tokio::test]
async fn with_sign_in_only_their_own_listener_gives_metrics_to_a_stranger() {
    for base in ["", "/tools/berth"] {
        let open = std::net::TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().to_string();
        let variables = [
            ("BERTH_BASE_PATH", &*format!("{base}/")),
            ("BERTH_METRICS_LISTEN", &open),
            ("BERTH_AUTH", "proxy"),
            ("BERTH_PROXY_PEERS", "127.0.0.1"),
            ("BERTH_PROXY_USER_HEADER", "x-forwarded-user"),
        ];
        let server = Server::without_cluster_with(&variables).await;
        let has_metrics = |body: serde_json::Value| body.to_string().contains("berth_snapshot_ready");
        for origin in [server.url.strip_suffix(base).unwrap(), &server.url] {
            let scrape = || server.http.get(format!("{origin}/metrics"));
            let refused = send(scrape()).await;
            assert!(refused.status == 401 && !has_metrics(refused.body), "{origin}");
            assert!(has_metrics(send(scrape().header("x-forwarded-user", "ann")).await.ok()));
            send(server.http.get(format!("{origin}/healthz"))).await.ok();
        }
        assert!(has_metrics(send(server.http.get(format!("http://{open}/metrics"))).await.ok()));
        for path in ["/", "/api/v1/rules", "/api/openapi.json"] {
            assert_eq!(send(server.http.get(format!("http://{open}{path}"))).await.status, 404);
        }
    }
}
