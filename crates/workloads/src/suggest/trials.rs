//! Forecasts of a workload with changes. Searches cross each other's paths, so none is made twice.

use std::cell::RefCell;

use berth_model::{
    forecast::{Change, Verdict},
    price::Cost,
};
use berth_placement::{effort, snapshot::Snapshot};

use super::changes;
use crate::render::Rendered;

/// The forecasts that searches may take, times the pod sets in each.
const MOST_WORK: usize = 320;

pub(super) struct Trials<'a> {
    rendered: &'a Rendered,
    snapshot: &'a Snapshot,
    made: RefCell<Vec<Trial>>,
}

struct Trial {
    changes: Vec<Change>,
    verdicts: Option<Verdicts>,
}

#[derive(Clone)]
pub(super) struct Verdicts {
    pub whole: Verdict,
    pub sets: Vec<Verdict>,
    pub gpus: i64,
    pub cost: Option<Cost>,
}

impl<'a> Trials<'a> {
    pub fn new(rendered: &'a Rendered, snapshot: &'a Snapshot) -> Self {
        Self { rendered, snapshot, made: RefCell::default() }
    }

    pub fn are_used_up(&self) -> bool {
        effort::is_spent() || self.made.borrow().len() >= MOST_WORK / self.rendered.pod_sets.len().max(1)
    }

    /// `None` if the changes cannot be made.
    pub fn verdicts_after(&self, changes: &[Change]) -> Option<Verdicts> {
        let mut made = self.made.borrow_mut();
        if let Some(earlier) = made.iter().find(|trial| trial.changes == changes) {
            return earlier.verdicts.clone();
        }
        let verdicts = changes::after(self.rendered, changes, self.snapshot).map(|(changed, outlook)| Verdicts {
            gpus: changed.gpus(),
            cost: outlook.verdict.starts().then(|| changed.cost(&outlook, self.snapshot)).flatten(),
            whole: outlook.verdict,
            sets: outlook.sets.iter().map(|set| set.verdict).collect(),
        });
        made.push(Trial { changes: changes.to_vec(), verdicts: verdicts.clone() });
        verdicts
    }
}
