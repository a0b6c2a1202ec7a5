use std::fs;

use berth_sandbox::Contents;
use serde_json::{Value, json};

use super::{Hooked, TEAM};
use crate::support::{Cluster, berth, run};

#[tokio::test]
#[ignore = "needs a control plane; run scripts/test"]
async fn a_renewed_certificate_is_served_without_a_restart() {
    let (hooked, other) = tokio::join!(Hooked::start(), Cluster::start(Contents::Bare));
    let renewed = other.sandbox.serving_certificate().unwrap();
    // The API server now trusts only the new certificate, whose key has not arrived.
    fs::copy(renewed.chain, &hooked.files[0]).unwrap();
    hooked.install("Ignore").await;
    hooked.until_pods_get(TEAM, "pool", Value::Null).await;
    fs::copy(renewed.key, &hooked.files[1]).unwrap();
    hooked.until_pods_get(TEAM, "pool", json!("general")).await;
}

#[tokio::test]
async fn the_configuration_leaves_out_the_system_and_berth_and_fails_open() {
    let printed = run(berth().args(["webhook-config", "--service", "tools/berth:8443", "-o", "json"]), "").await;
    let webhook = serde_json::from_str::<Value>(&printed.stdout).unwrap()["webhooks"][0].take();
    assert_eq!(webhook["namespaceSelector"]["matchExpressions"][1]["values"], json!(["kube-system", "berth", "tools"]));
    assert_eq!((&webhook["failurePolicy"], &webhook["timeoutSeconds"]), (&json!("Ignore"), &json!(3)));
    assert_eq!(webhook["clientConfig"]["service"]["port"], 8443);
}

#[tokio::test]
async fn a_mistake_in_the_webhooks_flags_is_named() {
    let serve = "serve --listen=127.0.0.1:0 --webhook-listen=127.0.0.1:0";
    for (arguments, words) in [
        ("webhook-config".to_owned(), "--url"),
        ("webhook-config --url http://127.0.0.1".to_owned(), "not like https://"),
        ("webhook-config --service a/b:0".to_owned(), "port"),
        ("webhook-config --service a/b --ca-bundle Cargo.toml".to_owned(), "Cargo.toml holds no certificate"),
        (serve.to_owned(), "--webhook-cert"),
        (format!("{serve} --webhook-cert Cargo.toml --webhook-key Cargo.toml"), "Cargo.toml holds no certificate"),
    ] {
        let output = run(berth().current_dir(env!("CARGO_MANIFEST_DIR")).args(arguments.split(' ')), "").await;
        assert!(output.code == 2 && output.stderr.contains(words), "{arguments}: {}", output.stderr);
    }
}
