//! The fleet on a real API server, for the real scheduler and the real `berth serve`.

pub mod devices;
pub mod pages;
pub mod scheduler;
pub mod tabs;

use std::{fs, path::Path};

use anyhow::{Context, Result, ensure};
use berth_k8s::Resource;
use berth_sandbox::{Contents, Sandbox, Tuning};
use futures::{StreamExt, TryStreamExt, stream};
use http::{Request, header};
use kube::Client;
use serde_json::Value;

use crate::fleet::Fleet;

const CONCURRENT_CREATES: usize = 32;
const MOST_TRIES: usize = 10;
const OBJECTS_PER_PROGRESS_LINE: usize = 10_000;

/// Starts a control plane that holds `fleet`, and does not run its scheduler yet.
pub async fn start(dir: &Path, fleet: &Fleet) -> Result<Sandbox> {
    let sandbox = start_empty(dir).await?;
    let (stamp, description) = (dir.join("fleet"), fleet.to_string());
    let loaded = fs::read_to_string(&stamp).unwrap_or_else(|_| description.clone());
    ensure!(loaded == description, "{} holds another fleet", dir.display());
    fs::write(&stamp, description)?;
    load(&sandbox.client(), fleet, &dir.join("loaded")).await?;
    Ok(sandbox)
}

async fn start_empty(dir: &Path) -> Result<Sandbox> {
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
        ..Tuning::default()
    };
    Ok(Sandbox::start_with(dir, Contents::Bare, tuning).await?)
}

/// Goes on from the number of objects that the file `progress` holds.
async fn load(client: &Client, fleet: &Fleet, progress: &Path) -> Result<()> {
    let mut loaded: usize = fs::read_to_string(progress).ok().and_then(|text| text.parse().ok()).unwrap_or(0);
    let creates = stream::iter(fleet.objects().skip(loaded))
        .map(|(kind, object)| async move { create(client, kind.resource(), &object).await });
    // The nodes lie between the namespaces and their pods, so no pod overtakes its namespace.
    let mut creates = creates.buffered(CONCURRENT_CREATES);
    while creates.try_next().await?.is_some() {
        loaded += 1;
        if loaded.is_multiple_of(OBJECTS_PER_PROGRESS_LINE) {
            eprintln!("Loaded {loaded} objects");
            fs::write(progress, loaded.to_string())?;
        }
    }
    Ok(fs::write(progress, loaded.to_string())?)
}

fn collection(resource: &Resource, object: &Value) -> String {
    let root = if resource.group().is_empty() { "api" } else { "apis" };
    let within = object["metadata"]["namespace"]
        .as_str()
        .map(|namespace| format!("namespaces/{namespace}/"))
        .unwrap_or_default();
    format!("/{root}/{}/{within}{}", resource.api_version, resource.plural)
}

/// One that exists is left as it is. On a busy machine etcd times out now and then.
async fn create(client: &Client, resource: &Resource, object: &Value) -> Result<()> {
    let (path, body) =
        (format!("{}?fieldValidation=Ignore", collection(resource, object)), serde_json::to_vec(object)?);
    let mut tries = 1..MOST_TRIES;
    loop {
        let request = Request::post(&path).header(header::CONTENT_TYPE, "application/json").body(body.clone())?;
        match client.request_text(request).await {
            Err(kube::Error::Api(status)) if status.is_already_exists() => return Ok(()),
            Err(kube::Error::Api(status)) if status.code >= 500 && tries.next().is_some() => {}
            reply => {
                return reply
                    .map(drop)
                    .with_context(|| format!("cannot create the {} {}", resource.kind, object["metadata"]["name"]));
            }
        }
    }
}
