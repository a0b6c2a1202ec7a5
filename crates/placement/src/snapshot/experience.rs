//! How long things have taken in this cluster.

use std::{collections::HashMap, hash::BuildHasher};

use berth_model::usage::{Outcome, PastRun, Sort};
use foldhash::fast::FixedState;

/// Of each sort. People's work changes, so older ones would only blur it.
const KEPT: usize = 20;

#[derive(Debug, Default)]
pub struct Experience {
    /// In seconds and in order, by a hash of their sort, so that a question allocates nothing.
    runs: foldhash::HashMap<u64, Vec<i64>>,
    /// By pool.
    growths: HashMap<String, Vec<i64>>,
}

impl Experience {
    /// Both come with the newest first.
    pub fn of<'a>(runs: impl IntoIterator<Item = &'a PastRun>, outcomes: &[Outcome]) -> Self {
        let note = |known: &mut Vec<i64>, seconds| {
            if known.len() < KEPT {
                known.insert(known.partition_point(|other| *other < seconds), seconds);
            }
        };
        let mut experience = Self::default();
        for run in runs {
            keys(run.sort.as_deref()).for_each(|key| note(experience.runs.entry(key).or_default(), run.seconds));
        }
        for Outcome { estimate, started } in outcomes {
            let seconds = started.duration_since(estimate.made).as_secs().max(0);
            estimate.pool.iter().for_each(|pool| note(experience.growths.entry(pool.clone()).or_default(), seconds));
        }
        experience
    }

    /// How long in all a workload will run: the median of the like ones that ran for longer than it has so far.
    pub(crate) fn run_time(&self, sort: Sort<&str>, elapsed: i64) -> Option<i64> {
        keys(sort).find_map(|key| median_above(self.runs.get(&key)?, elapsed))
    }

    /// How long it takes from when a pod asks a pool for a node until it runs.
    pub(crate) fn growth_time(&self, pool: &str) -> Option<i64> {
        median_above(self.growths.get(pool)?, -1)
    }
}

/// First with its size, and then at any size.
fn keys(Sort { namespace, kind, limit, gpus }: Sort<&str>) -> impl Iterator<Item = u64> {
    [Some(gpus), None].into_iter().map(move |gpus| FixedState::default().hash_one((namespace, kind, limit, gpus)))
}

fn median_above(sorted: &[i64], floor: i64) -> Option<i64> {
    let above = &sorted[sorted.partition_point(|seconds| *seconds <= floor)..];
    above.get(above.len() / 2).copied()
}
