use std::fmt;

use berth_k8s::Kind;
use berth_model::accelerator::AcceleratorOffer;
use berth_placement::pools;
use clap::Args;
use itertools::Itertools;
use serde::Serialize;

use super::{output::ReportOutput, source::Source};

#[derive(Args)]
pub struct Gpus {
    #[command(flatten)]
    source: Source,
    #[command(flatten)]
    output: ReportOutput,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Report {
    items: Vec<AcceleratorOffer>,
    /// No node has these, and a pool could add one.
    on_demand: Vec<AcceleratorOffer>,
}

impl Gpus {
    pub async fn run(self) -> anyhow::Result<()> {
        let (snapshot, _) = self.source.load().await?;
        if let Some(cause) = snapshot.staleness().or_else(|| snapshot.ignorance(Kind::ResourceSlice)) {
            eprintln!("warning: {cause}");
        }
        let (items, on_demand) = pools::accelerators(&snapshot).into_iter().partition(|offer| offer.supply.total > 0);
        self.output.print(&Report { items, on_demand })
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let rows = self.items.iter().chain(&self.on_demand).map(|offer @ AcceleratorOffer { supply, .. }| {
            let [free, total] = [supply.free, supply.total].map(|count| count.to_string());
            [supply.model.clone(), supply.resource.clone(), free, total, offer.notes().join(", ")]
        });
        let rows =
            [["MODEL", "RESOURCE", "FREE", "TOTAL", "NOTES"].map(str::to_owned)].into_iter().chain(rows).collect_vec();
        if rows.len() == 1 {
            return writeln!(f, "The cluster has no GPUs, and no pool would add any.");
        }
        let [a, b, c, d] =
            [0, 1, 2, 3].map(|column| rows.iter().map(|row| row[column].chars().count()).max().unwrap_or_default());
        rows.iter().try_for_each(|[model, resource, free, total, notes]| {
            writeln!(f, "{}", format!("{model:a$}  {resource:b$}  {free:>c$}  {total:>d$}  {notes}").trim_end())
        })
    }
}
