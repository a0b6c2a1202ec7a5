use std::fmt;

use axum::http::Method;
use berth_k8s::Kind;
use berth_model::accelerator::{AcceleratorOffer, AcceleratorSupply, Accelerators};
use berth_placement::pools;
use clap::Args;
use itertools::Itertools;
use serde::Serialize;

use super::{output::ReportOutput, remote::ServerOption, source::Source, table::Table};

#[derive(Args)]
pub struct Gpus {
    #[command(flatten)]
    server: ServerOption,
    #[command(flatten)]
    source: Source,
    #[command(flatten)]
    output: ReportOutput,
}

#[derive(Serialize)]
struct Report(Accelerators);

impl Gpus {
    pub async fn run(self) -> anyhow::Result<()> {
        if let Some(client) = self.source.through(&self.server)? {
            let path = ["namespaces", &client.namespace(None).await?, "gpus"];
            return self.output.print(&Report(client.call(Method::GET, &path).json().await?));
        }
        let (snapshot, _) = self.source.load().await?;
        if let Some(cause) = snapshot.staleness().or_else(|| snapshot.ignorance(Kind::ResourceSlice)) {
            eprintln!("warning: {cause}");
        }
        self.output.print(&Report(pools::accelerators(&snapshot).into()))
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self(Accelerators { items, on_demand }) = self;
        if items.is_empty() && on_demand.is_empty() {
            return writeln!(f, "The cluster has no GPUs, and no pool would add any.");
        }
        let rows = items.iter().chain(on_demand).map(|offer @ AcceleratorOffer { supply, .. }| {
            let AcceleratorSupply { model, resource, free, total, .. } = supply.clone();
            [model, resource, free.to_string(), total.to_string(), offer.notes().join(", ")]
        });
        Table::new(["MODEL", "RESOURCE", "FREE", "TOTAL", "NOTES"], rows).fmt(f)
    }
}
