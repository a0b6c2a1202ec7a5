//! The fleet on a real API server, for the real scheduler and the real `berth serve`.

pub mod scheduler;
pub mod server;

use std::{fs, path::Path};

use anyhow::{Context, Result, ensure};
use berth_placement::api::Kind;
use berth_sandbox::{Contents, Sandbox, Tuning};
use futures::{StreamExt, TryStreamExt, stream};
use http::{Request, header};
use kube::Client;
use serde_json::Value;

use crate::fleet::Fleet;

const CONCURRENT_CREATES: usize = 32;
const OBJECTS_PER_PROGRESS_LINE: usize = 10_000;

/// Starts a control plane that holds `fleet`, and does not run its scheduler yet.
pub async fn start(dir: &Path, fleet: &Fleet) -> Result<Sandbox> {
    let owned = |flags: &[&str]| flags.iter().map(|flag| (*flag).to_owned()).collect();
    // The flags only shorten the loading. None changes what the scheduler or Berth has to do.
    let tuning = Tuning {
        kueue: false,
        autoscaler: false,
        scheduler_config: Some(scheduler::config()),
        scheduler_metrics: true,
        scheduler: false,
        controller_manager: false,
        api_server_flags: owned(&[
            "--enable-priority-and-fairness=false",
            "--watch-cache=false",
            "--etcd-compaction-interval=0",
            "--disable-admission-plugins=LimitRanger,ResourceQuota,PodSecurity",
        ]),
        etcd_flags: owned(&["--unsafe-no-fsync", "--quota-backend-bytes=8589934592"]),
    };
    let sandbox = Sandbox::start_with(dir, Contents::Bare, tuning).await?;

    let (stamp, description) = (dir.join("fleet"), fleet.to_string());
    if let Ok(loaded) = fs::read_to_string(&stamp) {
        ensure!(loaded == description, "{} holds another fleet, or part of one", dir.display());
    } else {
        fs::write(&stamp, "")?;
        load(&sandbox.client(), fleet).await?;
        fs::write(&stamp, description)?;
    }
    Ok(sandbox)
}

async fn load(client: &Client, fleet: &Fleet) -> Result<()> {
    let creates = stream::iter(fleet.objects().zip(1_usize..)).map(|((kind, object), number)| async move {
        if number % OBJECTS_PER_PROGRESS_LINE == 0 {
            eprintln!("Loaded {number} objects");
        }
        create(client, kind, &object).await
    });
    // The nodes lie between the namespaces and their pods, so no pod overtakes its namespace.
    creates.buffered(CONCURRENT_CREATES).try_collect().await
}

fn collection(kind: Kind, object: &Value) -> String {
    let plural = kind.resource().plural;
    match object["metadata"]["namespace"].as_str() {
        Some(namespace) => format!("/api/v1/namespaces/{namespace}/{plural}"),
        None => format!("/api/v1/{plural}"),
    }
}

async fn create(client: &Client, kind: Kind, object: &Value) -> Result<()> {
    let request = Request::post(format!("{}?fieldValidation=Ignore", collection(kind, object)))
        .header(header::CONTENT_TYPE, "application/json")
        .body(serde_json::to_vec(object)?)?;
    let reply = client.request_text(request).await;
    reply.map(drop).with_context(|| format!("cannot create the {kind} {}", object["metadata"]["name"]))
}
