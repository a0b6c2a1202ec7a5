use std::fmt;

use berth_model::{
    words,
    workload::{WorkloadItem, WorkloadName},
};
use clap::Args;
use jiff::Timestamp;
use serde::Serialize;

use super::PlaceOptions;
use crate::cli::{output::ReportOutput, table::Table};

#[derive(Args)]
pub struct List {
    #[command(flatten)]
    output: ReportOutput,
    #[command(flatten)]
    place: PlaceOptions,
}

#[derive(Serialize)]
struct Report {
    items: Vec<WorkloadItem>,
    #[serde(skip)]
    namespace: String,
}

impl List {
    pub async fn run(self) -> anyhow::Result<()> {
        let (place, mut items) = (self.place.open().await?, Vec::new());
        loop {
            let page = place.list("", "", items.len()).await?;
            let is_last = page.more == 0 || page.items.is_empty();
            items.extend(page.items);
            if is_last {
                return self.output.print(&Report { items, namespace: place.namespace });
            }
        }
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.items.is_empty() {
            return writeln!(f, "The namespace {} has no workloads. berth run starts one.", self.namespace);
        }
        let rows = self.items.iter().cloned().map(|item| {
            let WorkloadItem { workload: WorkloadName { kind, name }, state, cause, owner, intent, hardware, created } =
                item;
            let age = created.map(|at| words::span(Timestamp::now().duration_since(at).as_secs()));
            let [hardware, owner, age] = [hardware, owner, age].map(Option::unwrap_or_default);
            [
                name,
                intent.map_or(kind, |intent| intent.slug().to_owned()),
                state.to_string(),
                hardware,
                owner,
                age,
                cause,
            ]
        });
        Table::new(["NAME", "KIND", "STATE", "HARDWARE", "OWNER", "AGE", "DETAILS"], rows).fmt(f)
    }
}
