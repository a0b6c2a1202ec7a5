//! The admission webhook of a real `berth serve`, beside a handler that does nothing on the same listener.

use std::{
    fs::{self, File},
    path::PathBuf,
    process::Stdio,
    time::{Duration, Instant},
};

use anyhow::{Context, Result, bail, ensure};
use berth_model::webhook::{LABEL, Mode};
use berth_sandbox::{Contents, Sandbox, ServingCertificate};
use berth_workloads::webhook::{
    configuration::{Address, Configuration, DEFAULT_OWN_NAMESPACE, DEFAULT_TIMEOUT_SECONDS},
    proof::Secret,
};
use clap::{Args, value_parser};
use futures::future::try_join_all;
use http::{Request, header};
use kube::{Client, Config};
use serde_json::{Value, json};
use tokio::{
    io::{AsyncBufReadExt, BufReader},
    process::Command,
    time::{interval, sleep, timeout},
};

use crate::{
    server::LOG,
    timing::{Samples, judge, millis, row, table},
};

const PER_SECOND: u32 = 200;
const TARGET: Duration = Duration::from_millis(5);
const PATIENCE: Duration = Duration::from_secs(60);
const NAMESPACE: &str = "team-platform";
const NOTHING: &str = "/healthz";

#[derive(Args)]
pub struct Options {
    /// The `berth` binary to time.
    #[arg(long, env = "BERTH_BINARY", value_name = "FILE")]
    berth: PathBuf,
    /// For how long each row is measured.
    #[arg(long, default_value_t = 10, value_parser = value_parser!(u16).range(1..))]
    seconds: u16,
}

pub async fn measure(options: &Options) -> Result<()> {
    let dir = tempfile::tempdir()?;
    let sandbox = Sandbox::start(dir.path(), Contents::Sample).await?;
    let ServingCertificate { chain, key, .. } = sandbox.serving_certificate()?;
    let log = dir.path().join(LOG);
    let mut server = Command::new(&options.berth)
        .args(["serve", "--listen=127.0.0.1:0", "--webhook-listen=127.0.0.1:0"])
        .arg(format!("--database=sqlite://{}/berth.db", dir.path().display()))
        .env("BERTH_KUBECONFIG", sandbox.kubeconfig())
        .envs([("BERTH_WEBHOOK_CERT", &chain), ("BERTH_WEBHOOK_KEY", &key)])
        .stderr(File::create(&log)?)
        .stdout(Stdio::piped())
        .kill_on_drop(true)
        .spawn()
        .with_context(|| format!("cannot start {}", options.berth.display()))?;
    let mut output = BufReader::new(server.stdout.take().context("the server has no output")?).lines();
    let url = loop {
        let Some(line) = output.next_line().await? else { bail!("the server ended: {}", fs::read_to_string(log)?) };
        if let Some(url) = line.split_whitespace().find(|word| word.starts_with("https://")) {
            break url.to_owned();
        }
    };
    let path = install(&sandbox, &url).await?;
    let mut config = Config::new(url.parse()?);
    config.root_cert_file = Some(chain);
    let client = Client::try_from(config)?;

    let (pod, deployment) = (review(pod()), review(deployment()));
    let rows = [
        ("A handler that does nothing", NOTHING, &deployment),
        ("A ReplicaSet's pod", &path, &pod),
        ("A Deployment with a template", &path, &deployment),
    ];
    for review in [&pod, &deployment] {
        let placing = timeout(PATIENCE, wait_until_placed(&client, &path, review)).await;
        placing.with_context(|| format!("{NAMESPACE} lacks {LABEL}={}, or the server is not ready", Mode::Enforce))?;
    }

    eprintln!("Timing; keep the machine quiet from here on");
    // The rows take turns by the second, so that other work on the machine weighs on them alike.
    let mut times = rows.map(|_| Vec::new());
    for _ in 0..options.seconds {
        for ((_, path, review), times) in rows.iter().zip(&mut times) {
            times.extend(one_second(&client, path, review).await?);
        }
    }
    table(&format!("The webhook at {PER_SECOND} requests a second"), &["Request", "p50", "p99", "Longest", "Target"]);
    for ((name, path, _), times) in rows.into_iter().zip(times) {
        let samples = Samples::from_iter(times);
        let mut cells = [50, 99, 100].map(|percent| millis(samples.percentile(percent))).to_vec();
        cells.push(if path != NOTHING { judge("5 ms", samples.percentile(99) < TARGET) } else { String::new() });
        row(name, &cells);
    }
    server.kill().await?;
    sandbox.stop().await;
    Ok(())
}

/// Returns the path that the API server would post to.
async fn install(sandbox: &Sandbox, url: &str) -> Result<String> {
    let configuration = Configuration {
        address: Address::Url(url.to_owned()),
        secret: Secret::new(std::array::from_fn(|_| fastrand::u8(..))),
        ca_bundle: Some(sandbox.serving_certificate()?.authority),
        fails_closed: false,
        timeout_seconds: DEFAULT_TIMEOUT_SECONDS,
        own_namespace: DEFAULT_OWN_NAMESPACE.to_owned(),
        declared: Vec::new(),
    };
    let manifest = configuration.manifest();
    sandbox.install_webhook(&manifest).await?;
    let path = manifest["webhooks"][0]["clientConfig"]["url"].as_str().and_then(|full| full.strip_prefix(url));
    Ok(path.context("the configuration has no address")?.to_owned())
}

/// Each request is sent on time, whether or not the one before has its answer.
async fn one_second(client: &Client, path: &str, review: &str) -> Result<Vec<Duration>> {
    let (mut ticks, mut requests) = (interval(Duration::from_secs(1) / PER_SECOND), Vec::new());
    for _ in 0..PER_SECOND {
        ticks.tick().await;
        let (client, path, review, start) = (client.clone(), path.to_owned(), review.to_owned(), Instant::now());
        requests.push(tokio::spawn(async move {
            let reply = post(&client, &path, review).await?;
            let time = start.elapsed();
            ensure!(path == NOTHING || has_patch(&reply), "the webhook placed nothing: {reply}");
            Ok(time)
        }));
    }
    try_join_all(requests).await?.into_iter().collect()
}

async fn wait_until_placed(client: &Client, path: &str, review: &str) {
    while !post(client, path, review.to_owned()).await.is_ok_and(|reply| has_patch(&reply)) {
        sleep(Duration::from_millis(200)).await;
    }
}

async fn post(client: &Client, path: &str, review: String) -> Result<String> {
    let request = Request::post(path).header(header::CONTENT_TYPE, "application/json").body(review.into_bytes())?;
    Ok(client.request_text(request).await?)
}

fn has_patch(reply: &str) -> bool {
    reply.contains(r#""patchType":"JSONPatch""#)
}

fn review(object: Value) -> String {
    let request = json!({
        "uid": "0", "operation": "CREATE", "namespace": NAMESPACE, "object": object,
        "userInfo": { "username": "system:kube-controller-manager" },
    });
    json!({ "apiVersion": "admission.k8s.io/v1", "kind": "AdmissionReview", "request": request }).to_string()
}

fn pod() -> Value {
    let owner = json!({ "kind": "ReplicaSet", "name": "web-1", "controller": true });
    let metadata = json!({ "generateName": "web-1-", "labels": { "app": "web" }, "ownerReferences": [owner] });
    json!({ "apiVersion": "v1", "kind": "Pod", "metadata": metadata, "spec": pod_spec() })
}

fn deployment() -> Value {
    let metadata = json!({ "labels": { "app": "web" }, "annotations": { "berth.dev/template": "small" } });
    let template = json!({ "metadata": metadata, "spec": pod_spec() });
    let spec = json!({ "replicas": 3, "selector": { "matchLabels": { "app": "web" } }, "template": template });
    json!({ "apiVersion": "apps/v1", "kind": "Deployment", "metadata": { "name": "web" }, "spec": spec })
}

fn pod_spec() -> Value {
    let env: Vec<_> = (0..10).map(|n| json!({ "name": format!("SETTING_{n}"), "value": "a value" })).collect();
    let container = |name| json!({ "name": name, "image": "simulated.invalid/web:1", "env": env });
    json!({ "containers": [container("web"), container("proxy")], "restartPolicy": "Always" })
}
