//! Who holds the hardware, and who has.

mod ledger;
mod past;
mod views;

use std::ops::{AddAssign, Mul};

use serde::Serialize;
use utoipa::ToSchema;

pub use self::{
    ledger::{Account, Grain, Posting, Span, Tally},
    past::{Estimate, Outcome, PastRun, Sort},
    views::{Accuracy, Bar, GpuUse, Holding, IdleWorkload, Period, Usage, UsageRow},
};
use crate::price::tidy;

/// So much hardware, or so much for an hour.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, ToSchema)]
pub struct Amounts {
    /// A slice or a share of a card counts as one of its own model.
    pub gpus: f64,
    pub cpus: f64,
    /// Of memory.
    pub gibibytes: f64,
}

impl Amounts {
    pub fn is_zero(self) -> bool {
        self == Self::default()
    }

    #[must_use]
    pub fn tidied(self) -> Self {
        Self { gpus: tidy(self.gpus), cpus: tidy(self.cpus), gibibytes: tidy(self.gibibytes) }
    }
}

impl AddAssign for Amounts {
    fn add_assign(&mut self, other: Self) {
        self.gpus += other.gpus;
        self.cpus += other.cpus;
        self.gibibytes += other.gibibytes;
    }
}

impl Mul<f64> for Amounts {
    type Output = Self;

    fn mul(self, factor: f64) -> Self {
        Self { gpus: self.gpus * factor, cpus: self.cpus * factor, gibibytes: self.gibibytes * factor }
    }
}
