//! A file's workloads are placed in order, each in the room that those before it left.

use berth_model::forecast::Forecast;
use berth_placement::{
    effort,
    forecast::{Detail, Outlook},
};
use itertools::Itertools;

use super::Batch;
use crate::render::{Earlier, Rendered};

/// The work that a whole file may take, in budgets of one forecast.
const BUDGETS: u64 = 6;

impl Batch {
    /// One for each workload, and then one for each object that is unread.
    pub fn forecasts(&self, detail: Detail) -> Vec<Forecast> {
        let mut forecasts = self.judge(detail, |_, _, forecast| forecast);
        forecasts.extend_from_slice(&self.unread);
        forecasts
    }

    /// `tell` gets each workload with its outlook and its forecast.
    pub fn judge<T>(&self, detail: Detail, tell: impl Fn(&Rendered, &Outlook, Forecast) -> T) -> Vec<T> {
        let (workloads, mut cluster, mut before) = (self.workloads().collect_vec(), self.snapshot.clone(), Vec::new());
        let told = workloads.iter().zip(1..).map(|(rendered, number)| {
            let (outlook, earlier) =
                (rendered.outlook(&cluster), Earlier { workloads: &before, today: &self.snapshot });
            let told = tell(rendered, &outlook, rendered.report_after(earlier, &outlook, &cluster, detail));
            if number < workloads.len() && !outlook.verdict.blocks() {
                if rendered.starts_at_once() {
                    cluster =
                        outlook.aftermath.settled(&format!("{}/{}", rendered.workload.kind, rendered.workload.name));
                }
                before.extend((rendered.starts_at_once() || rendered.queued.is_some()).then_some(*rendered));
            }
            told
        });
        effort::budgeted(&self.snapshot, BUDGETS, || told.collect())
    }
}
