//! All that the stages found. It has no verdict yet.

use berth_model::forecast::{Finding, ScaleUp, Verdict, Victim};
use itertools::Itertools;

use super::{Aftermath, Reliance, SetOutlook};

/// What a forecast takes into account.
#[derive(Clone, Copy)]
pub struct Terms {
    /// Whether pods of a lower priority may be evicted.
    pub preempts: bool,
    /// Whether pods that already wait get their room first.
    pub yields: bool,
    /// Whether `landing` has to be the scheduler's own choice even where the verdict does not rest on it.
    pub lands: bool,
    pub pools: Pools,
}

/// Which pools are asked for nodes.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Pools {
    /// Those that cannot grow now tell `waits` from `unschedulable`.
    All,
    Growing,
    None,
}

pub(super) struct Assessment {
    pub sets: Vec<SetOutlook>,
    /// The sets that do not decide the verdict, each with its place among all.
    pub cleanups: Vec<(usize, SetOutlook)>,
    pub by_quota: Verdict,
    pub scale_up: Vec<ScaleUp>,
    pub victims: Vec<Victim>,
    pub errors: Vec<Finding>,
    pub warnings: Vec<Finding>,
    /// Each makes it `unknown`, unless it could never run.
    pub doubts: Vec<Finding>,
    pub reliance: Reliance,
    pub aftermath: Aftermath,
}

impl Terms {
    pub const REAL: Self = Self { preempts: true, yields: true, lands: true, pools: Pools::All };
    /// For a caller who wants only to know whether it starts, and how.
    pub const TRIAL: Self = Self { lands: false, pools: Pools::Growing, ..Self::REAL };
    /// For a caller who decides whose turn it is, and evicts no one.
    pub const IN_TURN: Self = Self { preempts: false, yields: false, ..Self::REAL };
}

impl Default for Terms {
    fn default() -> Self {
        Self::REAL
    }
}

impl Assessment {
    /// By quota and nodes alone.
    pub fn verdict(&self) -> Verdict {
        self.sets.iter().map(|set| set.verdict).fold(self.by_quota, Verdict::max)
    }

    /// Takes in what was found about the same workload at another time, and gives back the sets of that.
    pub fn absorb(&mut self, other: Self) -> Vec<SetOutlook> {
        let nodes = |all: &[ScaleUp]| all.iter().map(|one| one.nodes).sum::<u32>();
        if nodes(&other.scale_up) > nodes(&self.scale_up) {
            self.scale_up = other.scale_up;
        }
        let victims = self.victims.drain(..).chain(other.victims);
        self.victims = victims.unique_by(|victim| (victim.namespace.clone(), victim.name.clone())).collect();
        self.by_quota = self.by_quota.max(other.by_quota);
        self.errors.extend(other.errors);
        self.warnings.extend(other.warnings);
        self.doubts.extend(other.doubts);
        self.reliance.needs.extend(other.reliance.needs);
        self.reliance.defaults.extend(other.reliance.defaults);
        other.sets
    }
}
