//! Only the API server gets an answer.

use std::fs;

use berth_sandbox::{Contents, Sandbox, Tuning};
use reqwest::{Certificate, Client, ClientBuilder};
use serde_json::{Value, json};

use super::{Hooked, TEAM, pod};
use crate::support::{Cluster, Reply, certificates::Certificates, eventually, send};

const REFUSED: &[&str] = &["answers only the API server"];

impl Hooked {
    fn client(&self) -> ClientBuilder {
        let authority = Certificate::from_pem_bundle(&fs::read(&self.files[0]).unwrap()).unwrap();
        authority.into_iter().fold(Client::builder().no_proxy(), ClientBuilder::add_root_certificate)
    }

    async fn ask(&self, url: &str, namespace: &str, object: &Value) -> Reply {
        let review = json!({ "request": { "uid": "1", "namespace": namespace, "object": object } });
        send(self.client().build().unwrap().post(url).json(&review)).await
    }

    async fn secret_url(&self) -> String {
        self.cluster.run("get mutatingwebhookconfiguration berth -o=jsonpath={.webhooks[0].clientConfig.url}").await
    }
}

#[tokio::test]
#[ignore = "needs a control plane; run scripts/test"]
async fn a_caller_without_the_installed_secret_learns_no_policy() {
    let (hooked, probe) = (Hooked::start().await, pod("probe", json!({})));
    for path in ["mutate".to_owned(), format!("mutate/{}", "0".repeat(64)), format!("stamp/{}", "0".repeat(64))] {
        hooked.ask(&format!("{}/{path}", hooked.webhook), TEAM, &probe).await.fails(403, REFUSED);
    }
    let first = hooked.secret_url().await;
    assert!(hooked.ask(&first, TEAM, &probe).await.ok()["response"]["patch"].is_string());

    hooked.install("Ignore").await;
    hooked.ask(&hooked.secret_url().await, TEAM, &probe).await.ok();
    eventually("the old secret is void", async || (hooked.ask(&first, TEAM, &probe).await.status == 403).then_some(()))
        .await;
    hooked.until_pods_get(TEAM, "pool", json!("general")).await;
}

#[tokio::test]
#[ignore = "needs a control plane; run scripts/test"]
async fn failing_closed_shows_no_one_the_secret_and_leaves_no_stamp() {
    let mut hooked = Hooked::start().await;
    hooked.install("Fail").await;
    let (stamper, reviewer) = (hooked.secret_url().await, format!("{}/mutate", hooked.webhook));
    let counted = r#"route="/mutate",status="200""#;
    eventually("the API server makes both calls", async || {
        hooked.until_pods_get(TEAM, "pool", json!("general")).await;
        let metrics = send(hooked.client().build().unwrap().get(format!("{}/metrics", hooked.pages))).await;
        metrics.body.as_str()?.contains(counted).then_some(())
    })
    .await;
    let create = format!("create -n {TEAM}");
    let made = hooked.store(&create, &pod("made", json!({}))).await;
    assert!(made["spec"]["nodeSelector"]["pool"] == "general" && !made.to_string().contains("webhook-stamp"), "{made}");
    // The webhook has nothing to add to this one.
    let mut updated = made;
    updated["spec"]["containers"][0]["image"] = json!("simulated.invalid/app:2");
    updated["metadata"].as_object_mut().unwrap().remove("resourceVersion");
    let updated = hooked.store(&format!("apply --server-side --force-conflicts -n {TEAM}"), &updated).await;
    assert!(!updated.to_string().contains("webhook-stamp"), "{updated}");

    let mut probe = pod("probe", json!({}));
    let patch = hooked.ask(&stamper, "default", &probe).await.ok()["response"]["patch"].take();
    let patch = base64::Engine::decode(&base64::prelude::BASE64_STANDARD, patch.as_str().unwrap()).unwrap();
    probe["metadata"]["annotations"] = serde_json::from_slice::<Value>(&patch).unwrap()[0]["value"].take();
    hooked.ask(&reviewer, "default", &probe).await.ok();
    hooked.ask(&reviewer, TEAM, &probe).await.fails(403, REFUSED);

    hooked.berth.kill().await.unwrap();
    let denied = hooked.send(&create, &pod("late", json!({}))).await.stderr;
    assert!(denied.contains(&reviewer) && !denied.contains(stamper.rsplit('/').next().unwrap()), "{denied}");
}

#[tokio::test]
#[ignore = "needs a control plane; run scripts/test"]
async fn with_a_client_authority_the_secret_alone_is_not_enough() {
    let (own, dir) = (Certificates::new(), tempfile::tempdir().unwrap());
    let write = |name: &str, content: Value| {
        fs::write(dir.path().join(name), content.to_string()).unwrap();
        dir.path().join(name).display().to_string()
    };
    let user = json!({ "name": "*", "user": { "client-certificate": own.chain, "client-key": own.key } });
    let users = write("users", json!({ "apiVersion": "v1", "kind": "Config", "users": [user] }));
    let api = "apiserver.config.k8s.io/v1";
    let configuration = json!({ "apiVersion": api, "kind": "WebhookAdmissionConfiguration", "kubeConfigFile": users });
    let plugins = json!([{ "name": "MutatingAdmissionWebhook", "configuration": configuration }]);
    let file = write("admission", json!({ "apiVersion": api, "kind": "AdmissionConfiguration", "plugins": plugins }));
    let tuning =
        Tuning { api_server_flags: vec![format!("--admission-control-config-file={file}")], ..Tuning::default() };
    let home = tempfile::tempdir().unwrap();
    let cluster =
        Cluster { sandbox: Sandbox::start_with(home.path(), Contents::Sample, tuning).await.unwrap(), dir: home };

    // It starts only once the API server's pods get the policy.
    let hooked = Hooked::start_on(cluster, &[("BERTH_WEBHOOK_CLIENT_CA", &own.authority)]).await;
    let stranger = Certificates::new();
    let pem = [&stranger.chain, &stranger.key].map(|file| fs::read_to_string(file).unwrap()).concat();
    for client in [hooked.client(), hooked.client().identity(reqwest::Identity::from_pem(pem.as_bytes()).unwrap())] {
        assert!(client.build().unwrap().post(hooked.secret_url().await).send().await.is_err());
    }
}
