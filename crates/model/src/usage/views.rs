//! Usage, as the page and the API give it.

use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::{Amounts, Grain, Outcome, Span};
use crate::workload::NamespacedName;

/// A start counts as on time within this many seconds of the likely one.
const CLOSE: i64 = 600;
/// A time leaves out grace periods, of which the usual is 30 seconds, and the kubelet's own delay.
const GRACE: i64 = 60;

/// It ends now, and starts with a whole hour, day or month in UTC.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub enum Period {
    /// 24 hours.
    Day,
    /// 7 days.
    #[default]
    Week,
    /// 30 days.
    Month,
    /// 12 months.
    Year,
}

#[derive(Clone, Debug, PartialEq, Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct Usage {
    pub from: Timestamp,
    /// How far the ledger is written.
    pub to: Timestamp,
    /// Whether it covers all of the cluster's namespaces.
    pub sees_all: bool,
    /// Whether the caller has more namespaces than it covers. Naming one includes it.
    pub is_cut: bool,
    /// `None` without prices.
    pub currency: Option<String>,
    /// The most GPU hours first.
    pub items: Vec<UsageRow>,
    pub grain: Grain,
    pub series: Vec<Bar>,
    /// When no Berth was watching. Only the pods that ran from before the end of a gap until after it count in it.
    pub gaps: Vec<Span>,
}

#[derive(Clone, Debug, PartialEq, Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct UsageRow {
    pub namespace: String,
    /// Who launched the work through Berth.
    pub owner: Option<String>,
    /// `None` for pods without a GPU.
    pub model: Option<String>,
    pub gpu_hours: f64,
    pub cpu_hours: f64,
    /// In GiB.
    pub memory_hours: f64,
    /// The same for what was asked for and not yet had.
    pub waited_gpu_hours: f64,
    pub waited_cpu_hours: f64,
    pub waited_memory_hours: f64,
    /// `None` if any of the hours had no price.
    pub cost: Option<f64>,
    /// That of the hours which had one. `None` if none did.
    pub known_cost: Option<f64>,
}

/// One hour, day or month.
#[derive(Clone, Debug, PartialEq, Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct Bar {
    pub start: Timestamp,
    /// In hours.
    pub held: Amounts,
    pub waited: Amounts,
    /// How much of it was a gap.
    pub gap_seconds: i64,
}

/// The GPUs of one model that one owner has in one namespace now.
#[derive(Clone, Debug, PartialEq, Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct Holding {
    pub namespace: String,
    pub owner: Option<String>,
    pub model: String,
    pub held: f64,
    pub waiting: f64,
    /// Of those that are held. `None` where a price is missing.
    pub cost_per_hour: Option<f64>,
}

/// Whether held GPUs do any work.
#[derive(Clone, Debug, PartialEq, Serialize, ToSchema)]
#[serde(tag = "state", rename_all = "camelCase", rename_all_fields = "camelCase")]
pub enum GpuUse {
    Unknown {
        reason: String,
    },
    #[schema(rename_all = "camelCase")]
    Known {
        /// How long a GPU has to do nothing to count as idle.
        idle_after_seconds: u64,
        /// The most idle GPUs first.
        idle: Vec<IdleWorkload>,
        /// How many GPUs have been held for that long, and have no measurements.
        unmeasured: f64,
    },
}

#[derive(Clone, Debug, PartialEq, Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct IdleWorkload {
    #[serde(flatten)]
    pub name: NamespacedName,
    pub owner: Option<String>,
    pub model: String,
    pub held: f64,
    pub idle: f64,
    /// Of the idle ones. `None` where a price is missing.
    pub cost_per_hour: Option<f64>,
}

/// How the start times that Berth gave have turned out.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct Accuracy {
    /// The workloads that waited, and have started since.
    pub started: usize,
    /// How many of those were given a likely start.
    pub with_likely: usize,
    pub median_error_seconds: Option<i64>,
    pub within_ten_minutes: usize,
    pub with_latest: usize,
    /// How many started more than a minute after their latest start.
    pub late: usize,
}

impl Period {
    pub const ALL: [Self; 4] = [Self::Day, Self::Week, Self::Month, Self::Year];

    pub fn name(self) -> &'static str {
        match self {
            Self::Day => "day",
            Self::Week => "week",
            Self::Month => "month",
            Self::Year => "year",
        }
    }

    /// Its rows, up to the one that `now` is in.
    pub fn rows(self, now: Timestamp) -> (Grain, Span) {
        let (grain, count) = match self {
            Self::Day => (Grain::Hour, 24),
            Self::Week => (Grain::Day, 7),
            Self::Month => (Grain::Day, 30),
            Self::Year => (Grain::Month, 12),
        };
        (grain, Span { from: grain.step(now, 1 - count), to: grain.step(now, 1) })
    }
}

impl Accuracy {
    pub const DAYS: i32 = 30;

    /// From when on outcomes count.
    pub fn horizon(now: Timestamp) -> Timestamp {
        crate::usage::Grain::Day.step(now, -Self::DAYS)
    }

    pub fn of(outcomes: &[Outcome]) -> Self {
        let lateness = |said: fn(&Outcome) -> Option<Timestamp>| {
            outcomes.iter().filter_map(move |one| Some(one.started.as_second() - said(one)?.as_second()))
        };
        let mut errors: Vec<_> = lateness(|one| one.estimate.likely).map(i64::abs).collect();
        errors.sort_unstable();
        Self {
            started: outcomes.len(),
            with_likely: errors.len(),
            median_error_seconds: errors.get(errors.len() / 2).copied(),
            within_ten_minutes: errors.partition_point(|error| *error <= CLOSE),
            with_latest: lateness(|one| one.estimate.latest).count(),
            late: lateness(|one| one.estimate.latest).filter(|seconds| *seconds > GRACE).count(),
        }
    }
}
