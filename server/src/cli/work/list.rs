use std::fmt;

use berth_model::{
    problem::Problem,
    words,
    workload::{WorkloadItem, WorkloadName},
};
use clap::Args;
use futures::future::join_all;
use itertools::Itertools;
use jiff::Timestamp;
use serde::Serialize;

use super::{Place, PlaceOptions};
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
        let place = self.place.open().await?;
        let lists = join_all(place.everywhere().await?.iter().map(all)).await;
        // The namespace need not be on every cluster.
        let (lists, problems): (Vec<_>, Vec<_>) = lists.into_iter().partition_result();
        let is_absent = |it: &Problem| !lists.is_empty() && matches!(it, Problem::NotFound(_) | Problem::Forbidden(_));
        if let Some(problem) = problems.into_iter().find(|problem| !is_absent(problem)) {
            return Err(problem.into());
        }
        self.output.print(&Report { items: lists.concat(), namespace: place.namespace })
    }
}

async fn all(place: &Place) -> Result<Vec<WorkloadItem>, Problem> {
    let mut items = Vec::new();
    loop {
        let page = place.list("", "", items.len()).await?;
        let is_last = page.more == 0 || page.items.is_empty();
        items.extend(page.items);
        if is_last {
            return Ok(items);
        }
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.items.is_empty() {
            return writeln!(f, "The namespace {} has no workloads. berth run starts one.", self.namespace);
        }
        let rows = self.items.iter().cloned().map(|item| {
            let WorkloadItem {
                workload: WorkloadName { kind, name },
                state,
                cause,
                owner,
                intent,
                hardware,
                created,
                ..
            } = item;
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
        let table = Table::new(["NAME", "KIND", "STATE", "HARDWARE", "OWNER", "AGE", "DETAILS"], rows);
        table.with_column(1, "CLUSTER", self.items.iter().map(|item| item.cluster.clone())).fmt(f)
    }
}
