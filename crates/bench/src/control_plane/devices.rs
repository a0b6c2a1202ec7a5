//! A forecast with a device selector beside the real scheduler's filters, and what the devices add to a server's memory.

use std::{path::PathBuf, time::Duration};

use anyhow::{Result, ensure};
use berth_k8s::Kind;
use berth_placement::{forecast::Detail, snapshot::Snapshot};
use berth_sandbox::Sandbox;
use clap::Args;
use futures::{StreamExt, TryStreamExt, stream};
use http::{Request, header};
use kube::Client;
use serde_json::{Value, json};
use tokio::time::sleep;

use super::{
    CONCURRENT_CREATES, collection, create,
    scheduler::{Attempt, attempt},
    start_empty,
};
use crate::{
    fleet::devices::{GPUS_PER_NODE, held_claims, nodes, probe, slices},
    forecasts::explain,
    probes::Probe,
    server,
    timing::{Samples, judge, millis, row, table, time},
};

const SAMPLES: usize = 300;
/// The scheduler is given the first few.
const SCHEDULED: usize = 20;
const TARGET: Duration = Duration::from_millis(5);
const LIMIT_MEGABYTES: u64 = 40;
/// For the scheduler to see that the last probe's devices are free again.
const SETTLING: Duration = Duration::from_millis(300);

#[derive(Args)]
pub struct Options {
    #[arg(long, default_value_t = 5000)]
    nodes: usize,
    /// Leave out the scheduler and the server's memory.
    #[arg(long)]
    no_control_plane: bool,
    /// The `berth` binary whose memory is measured. Without one, none is.
    #[arg(long, env = "BERTH_BINARY", value_name = "FILE")]
    berth: Option<PathBuf>,
}

pub async fn measure(options: &Options) -> Result<()> {
    let size = options.nodes;
    println!("The fleet is generated. It has {size} nodes, {} devices and {size} claims.", size * GPUS_PER_NODE);
    let dir = tempfile::tempdir()?;
    let mut sandbox = if options.no_control_plane { None } else { Some(start_empty(dir.path()).await?) };
    if let Some(sandbox) = &mut sandbox {
        load_and_weigh(sandbox, options).await?;
        sandbox.start_scheduler().await?;
        schedule(sandbox, "first", 1, 0).await?;
    }
    let objects = nodes(size).chain(slices(size)).chain(held_claims(size));
    let snapshot = objects.map(|(kind, object)| kind.read(object)).collect::<Result<Snapshot, _>>()?;
    // A server has these too, from the first forecast after a slice or a claim has changed.
    let first = forecast(&snapshot, 1, SAMPLES * 2)?.0;

    let columns = ["Selector", "Berth p50", "Berth p99", "Target p99", "Scheduler p50", "Same feasible count"];
    table("One pod with a claim", &columns);
    for (name, variants) in [("One of four", 4), ("A new one each time", SAMPLES)] {
        let asked = |turn: usize| ([1, 2, 4][turn % 3], turn % variants + variants);
        let ours = (0..SAMPLES).map(asked).map(|(count, variant)| forecast(&snapshot, count, variant));
        let ours = ours.collect::<Result<Vec<_>>>()?;
        let (mut theirs, mut agreements) = (Vec::new(), 0);
        for (sandbox, turn) in sandbox.iter().flat_map(|sandbox| (0..SCHEDULED).map(move |turn| (sandbox, turn))) {
            let (count, variant) = asked(turn);
            let Attempt { time, feasible } =
                schedule(sandbox, &format!("probe-{variants}-{turn}"), count, variant).await?;
            agreements += usize::from(feasible == ours[turn].1);
            theirs.push(time);
        }
        let (ours, scheduled) = (Samples::from_iter(ours.into_iter().map(|(time, _)| time)), theirs.len());
        let verdict = judge(millis(TARGET), ours.percentile(99) <= TARGET);
        let [p50, p99, theirs] =
            [ours.percentile(50), ours.percentile(99), Samples::from_iter(theirs).percentile(50)].map(millis);
        let theirs = if scheduled > 0 {
            [theirs, format!("{agreements} of {scheduled}")]
        } else {
            ["not run"; 2].map(Into::into)
        };
        row(name, &[&[p50, p99, verdict][..], &theirs].concat());
        ensure!(agreements == scheduled, "Berth and the scheduler disagree");
    }
    println!("\nThe first forecast, which also lists the devices, takes {}.", millis(first));
    if let Some(sandbox) = sandbox {
        sandbox.stop().await;
    }
    Ok(())
}

/// How long it takes, and how many nodes are feasible.
fn forecast(snapshot: &Snapshot, count: usize, variant: usize) -> Result<(Duration, usize)> {
    let [(_, claim), (_, pod)] = probe("probe", count, variant);
    let template = json!({"metadata": claim["metadata"], "spec": {"spec": claim["spec"]}});
    let mut sets = Probe(vec![(1, pod)]).pod_sets()?;
    // As in most manifests, the claim comes from a template. The scheduler sees no difference.
    for entry in sets.iter_mut().flat_map(|set| &mut set.pod.spec.resource_claims) {
        entry.resource_claim_template_name = std::mem::take(&mut entry.resource_claim_name);
    }
    let view = snapshot.with([Kind::ResourceClaimTemplate.read(template)?]);
    let mut feasible = 0;
    let took = time(|| feasible = explain(&view, &sets, Detail::Names).iter().map(|set| set.feasible.len()).sum());
    ensure!(feasible > 0, "no node suits a probe");
    Ok((took, feasible))
}

async fn schedule(sandbox: &Sandbox, name: &str, count: usize, variant: usize) -> Result<Attempt> {
    let (client, [(kind, claim), (_, pod)]) = (sandbox.client(), probe(name, count, variant));
    create(&client, kind.resource(), &claim).await?;
    let outcome = attempt(sandbox, Probe(vec![(1, pod)])).await?;
    // No controller runs that would free it.
    set_status(&client, kind, &claim, json!({"allocation": null, "reservedFor": null})).await?;
    sleep(SETTLING).await;
    Ok(outcome)
}

async fn load_and_weigh(sandbox: &Sandbox, Options { nodes: size, berth, .. }: &Options) -> Result<()> {
    let mut weights = Vec::new();
    for stage in [nodes(*size).collect::<Vec<_>>(), slices(*size).chain(held_claims(*size)).collect()] {
        eprintln!("Loading {} objects", stage.len());
        let client = &sandbox.client();
        let creates = stream::iter(stage).map(|(kind, object)| async move {
            create(client, kind.resource(), &object).await?;
            match kind {
                Kind::ResourceClaim => set_status(client, kind, &object, object["status"].clone()).await,
                _ => Ok(()),
            }
        });
        creates.buffered(CONCURRENT_CREATES).try_collect::<()>().await?;
        if let Some(berth) = berth {
            let server = server::start(berth, &sandbox.kubeconfig()).await?;
            // It counts the devices, and so has to list them.
            server.get("/api/v1/namespaces/default/fleet").await?;
            weights.push(server.memory()?);
        }
    }
    if let [without, with] = &weights[..] {
        table(
            "Resident memory of `berth serve`",
            &["", "Without devices", "With devices and claims", "Added", "Target"],
        );
        for (name, before, after) in
            [("Once ready", without.resident, with.resident), ("Peak", without.peak, with.peak)]
        {
            let added = after.saturating_sub(before);
            let verdict = judge(format!("{LIMIT_MEGABYTES} MB"), added <= LIMIT_MEGABYTES);
            row(name, &[format!("{before} MB"), format!("{after} MB"), format!("{added} MB"), verdict]);
        }
    }
    Ok(())
}

async fn set_status(client: &Client, kind: Kind, object: &Value, status: Value) -> Result<()> {
    let path = format!(
        "{}/{}/status",
        collection(kind.resource(), object),
        object["metadata"]["name"].as_str().unwrap_or_default()
    );
    let request = Request::patch(path).header(header::CONTENT_TYPE, "application/merge-patch+json");
    Ok(client.request_text(request.body(serde_json::to_vec(&json!({"status": status}))?)?).await.map(drop)?)
}
