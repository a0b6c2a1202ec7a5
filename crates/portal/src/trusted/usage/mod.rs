//! Who holds what, and who has. The leader's `bookkeeper` writes it down, and a [`UsageReader`] reads it.

mod bookkeeper;
mod informed;
mod owners;
mod prometheus;
mod reading;
mod slack;

use std::{collections::HashMap, sync::Arc, time::Duration};

use berth_model::{notification::Notification, problem::Problem, usage::Period};
use berth_store::{Extract, Namespaces};
use berth_workloads::tracking::{GpuReading, Survey};
use moka::future::Cache;
use tokio::sync::watch;

use self::owners::Owners;
pub use self::{prometheus::Prometheus, reading::UsageReader};

/// Every open page asks again every two seconds.
const SHARED_FOR: Duration = Duration::from_secs(2);
const MEASURED_FOR: Duration = Duration::from_secs(10);
const MOST_EXTRACTS: u64 = 64;

/// By namespace and pod.
type Readings = HashMap<(String, String), GpuReading>;

/// The answers that callers share.
pub(super) struct Recent {
    owners: Owners,
    extracts: Cache<(Period, Namespaces), Arc<Extract>>,
    gpu_holders: Cache<(), Arc<Vec<Survey>>>,
    readings: Cache<(), Result<Arc<Readings>, String>>,
    notifications: watch::Sender<Vec<Notification>>,
}

impl Default for Recent {
    fn default() -> Self {
        Self {
            owners: Owners::default(),
            extracts: Cache::builder().max_capacity(MOST_EXTRACTS).time_to_live(SHARED_FOR).build(),
            gpu_holders: Cache::builder().time_to_live(SHARED_FOR).build(),
            readings: Cache::builder().time_to_live(MEASURED_FOR).build(),
            notifications: watch::Sender::default(),
        }
    }
}

fn unreadable(error: berth_store::Error) -> Problem {
    crate::internal("The ledger cannot be read from the database", error)
}
