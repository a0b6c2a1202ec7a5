//! A file's workloads are placed in order, each in the room that those before it left.

use berth_model::{forecast::Forecast, workload::WorkloadName};
use berth_placement::{
    effort,
    forecast::{Detail, Outlook},
    snapshot::Snapshot,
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
        effort::budgeted(&self.snapshot, BUDGETS, || {
            let mut past = Past { cluster: self.snapshot.clone(), workloads: Vec::new() };
            self.earlier.iter().for_each(|one| past.add(one, one.outlook(&past.cluster)));
            let workloads = self.workloads().collect_vec();
            let told = workloads.iter().zip(1..).map(|(rendered, number)| {
                let (outlook, earlier) =
                    (rendered.outlook(&past.cluster), Earlier { workloads: &past.workloads, today: &self.snapshot });
                let told = tell(rendered, &outlook, rendered.report_after(earlier, &outlook, &past.cluster, detail));
                if number < workloads.len() {
                    past.add(rendered, outlook);
                }
                told
            });
            told.collect()
        })
    }
}

/// The workloads that have been placed so far, and the cluster with their pods.
struct Past<'a> {
    cluster: Snapshot,
    workloads: Vec<&'a Rendered>,
}

impl<'a> Past<'a> {
    fn add(&mut self, rendered: &'a Rendered, outlook: Outlook) {
        if outlook.verdict.blocks() || !rendered.lines_up() {
            return;
        }
        if rendered.starts_at_once() {
            // Several may share a `generateName`.
            let WorkloadName { kind, name } = &rendered.workload;
            let namesakes = self.workloads.iter().filter(|one| one.workload == rendered.workload).count();
            self.cluster = outlook.aftermath.settled(&format!("{kind}/{name}{}", "+".repeat(namesakes)));
        }
        self.workloads.push(rendered);
    }
}
