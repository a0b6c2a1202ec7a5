//! What the chart makes of its values, without a cluster.

use berth_workloads::documents;
use serde_json::{Value, json};
use tokio::process::Command;

use super::{CHART, FULL, HOME};
use crate::support::{Output, berth, run};

/// `values` are laid over the files that `arguments` name.
async fn template(arguments: &[&str], values: &Value) -> Output {
    let mut helm = Command::new("helm");
    helm.args(["template", "berth", CHART, "--namespace", HOME, "--kube-version", "1.34.0"]);
    run(helm.args(arguments).args(["--values", "-"]), &values.to_string()).await
}

async fn objects(arguments: &[&str], values: &Value) -> Vec<Value> {
    let output = template(arguments, values).await;
    assert_eq!(output.code, 0, "{}", output.stderr);
    documents::read(&output.stdout).unwrap().into_iter().map(|document| document.value).collect()
}

fn of_kind<'a>(objects: &'a [Value], kind: &str) -> Option<&'a Value> {
    objects.iter().find(|object| object["kind"] == kind)
}

fn pod_spec(objects: &[Value]) -> &Value {
    &of_kind(objects, "Deployment").unwrap()["spec"]["template"]["spec"]
}

#[tokio::test]
#[ignore = "needs Helm; run scripts/test"]
async fn the_webhooks_configuration_is_the_one_that_berth_prints() {
    let pem = "-----BEGIN CERTIFICATE-----\nAAAA\n-----END CERTIFICATE-----\n";
    let certificate = json!({ "secretName": "own-tls", "caBundle": pem });
    for (mut webhook, flags) in [
        (json!({}), vec![]),
        (json!({ "failurePolicy": "Fail", "timeoutSeconds": 9 }), vec!["--failure-policy=Fail", "--timeout=9"]),
    ] {
        (webhook["enabled"], webhook["certificate"]) = (json!(true), certificate.clone());
        let chart = objects(&[], &json!({ "webhook": webhook })).await;
        let service = format!("--service={HOME}/berth-webhook");
        let mut command = berth();
        command.args(["webhook-config", &service, "--own-namespace", HOME, "--ca-bundle=-", "-o", "json"]).args(flags);
        let printed: Value = serde_json::from_str(&run(&mut command, pem).await.stdout).unwrap();
        let configuration = of_kind(&chart, "MutatingWebhookConfiguration").unwrap();
        for part in ["/metadata/name", "/webhooks"] {
            assert_eq!(configuration.pointer(part), printed.pointer(part));
        }
        assert_eq!(of_kind(&chart, "Secret"), None);
        assert_eq!(pod_spec(&chart)["volumes"][1]["secret"]["secretName"], "own-tls");
    }
}

#[tokio::test]
#[ignore = "needs Helm; run scripts/test"]
async fn cert_manager_is_asked_for_the_secret_that_the_pod_mounts() {
    let webhook = json!({ "enabled": true, "certificate": { "issuerRef": { "name": "internal" } } });
    let chart = objects(&[], &json!({ "webhook": webhook })).await;
    let [certificate, configuration] =
        ["Certificate", "MutatingWebhookConfiguration"].map(|kind| of_kind(&chart, kind).unwrap());
    assert_eq!(certificate["spec"]["secretName"], pod_spec(&chart)["volumes"][1]["secret"]["secretName"]);
    assert_eq!(certificate["spec"]["dnsNames"], json!([format!("berth-webhook.{HOME}.svc")]));
    let source = format!("{HOME}/{}", certificate["metadata"]["name"].as_str().unwrap());
    assert_eq!(configuration["metadata"]["annotations"]["cert-manager.io/inject-ca-from"], source);
    assert_eq!((of_kind(&chart, "Secret"), configuration.pointer("/webhooks/0/clientConfig/caBundle")), (None, None));
}

#[tokio::test]
#[ignore = "needs Helm; run scripts/test"]
async fn every_variable_that_the_chart_sets_is_one_that_berth_reads() {
    let oidc = json!({
        "issuerUrl": "https://id.example", "clientId": "berth", "clientSecret": { "name": "oidc" }, "scopes": ["email"],
        "usernameClaim": "email", "usernamePrefix": "-", "groupsClaim": "groups", "groupsPrefix": "oidc:",
    });
    let help = run(berth().args(["serve", "--help"]), "").await.stdout;
    for (auth, count) in [(json!({ "mode": "oidc", "oidc": oidc }), 8), (json!({ "mode": "proxy" }), 5)] {
        let chart = objects(&["--values", FULL], &json!({ "auth": auth, "extraEnv": [] })).await;
        let variables = pod_spec(&chart)["containers"][0]["env"].as_array().unwrap();
        let names: Vec<_> = variables.iter().map(|variable| variable["name"].as_str().unwrap()).collect();
        for name in &names {
            assert!(help.contains(&format!("[env: {name}")) || help.contains(&format!("${name}")), "{name}");
        }
        let prefix = format!("BERTH_{}_", auth["mode"].as_str().unwrap().to_uppercase());
        assert_eq!(names.iter().filter(|name| name.starts_with(&prefix)).count(), count, "{names:?}");
    }
}

#[tokio::test]
#[ignore = "needs Helm; run scripts/test"]
async fn values_that_could_not_work_are_refused_by_name() {
    let certificate = |certificate| json!({ "webhook": { "certificate": certificate } });
    for (values, words) in [
        (json!({ "replicas": 2 }), "Several replicas cannot share SQLite"),
        (json!({ "image": { "repository": "registry.example:5000/berth:0.1.0" } }), "put that in image.tag"),
        (json!({ "replica": 2 }), "replica"),
        (json!({ "auth": { "mode": "none" } }), "mode"),
        (json!({ "auth": { "mode": "oidc" } }), "needs publicUrl, auth.oidc.issuerUrl"),
        (json!({ "auth": { "mode": "proxy", "proxy": { "userHeader": "X-User" } } }), "auth.proxy.peers or"),
        (json!({ "ingress": { "enabled": true } }), "takes its host from publicUrl"),
        (json!({ "publicUrl": "http://berth.example" }), "publicUrl"),
        (json!({ "basePath": "berth" }), "basePath"),
        (json!({ "frameAncestors": ["*"] }), "frameAncestors"),
        (json!({ "historyRetention": "6m" }), "historyRetention"),
        (certificate(json!({ "secretName": "tls" })), "go together"),
        (certificate(json!({ "secretName": "tls", "issuerRef": { "name": "ca" } })), "not both"),
        (certificate(json!({ "secretName": "tls", "caBundle": "-----BEGIN PRIVATE KEY-----" })), "private key"),
    ] {
        let output = template(&[], &values).await;
        assert!(output.code != 0 && output.stderr.contains(words), "{values}: {}", output.stderr);
    }
}
