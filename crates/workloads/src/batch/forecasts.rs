//! A file's workloads are placed in order, each in the room that those before it left.

use berth_model::forecast::Forecast;
use berth_placement::{
    effort,
    forecast::{Detail, Outlook},
    snapshot::Snapshot,
};
use itertools::Itertools;

use super::Batch;
use crate::render::Rendered;

/// The work that a whole file may take, in budgets of one forecast.
const BUDGETS: u64 = 6;

impl Batch {
    /// One for each workload, and then one for each object that is unread.
    pub fn forecasts(&self, detail: Detail) -> Vec<Forecast> {
        let mut forecasts = self.judge(|rendered, outlook, cluster| rendered.report(outlook, cluster, detail));
        forecasts.extend_from_slice(&self.unread);
        forecasts
    }

    /// `tell` gets each workload with its outlook, and the cluster that it meets.
    pub fn judge<T>(&self, tell: impl Fn(&Rendered, &Outlook, &Snapshot) -> T) -> Vec<T> {
        let (workloads, mut cluster) = (self.workloads().collect_vec(), self.snapshot.clone());
        let told = workloads.iter().zip(1..).map(|(rendered, number)| {
            let outlook = rendered.outlook(&cluster);
            let told = tell(rendered, &outlook, &cluster);
            if number < workloads.len() && rendered.starts_at_once() && !outlook.verdict.blocks() {
                cluster = outlook.aftermath.settled(&format!("{}/{}", rendered.workload.kind, rendered.workload.name));
            }
            told
        });
        effort::budgeted(&self.snapshot, BUDGETS, || told.collect())
    }
}
