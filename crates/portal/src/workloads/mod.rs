//! Workloads that exist.

mod detail;
mod glance;
mod list;
mod occupants;
mod pods;
mod resubmit;
mod stored;
mod summary;
mod why;
mod write;

use berth_model::{problem::Problem, workload::WorkloadName};
use berth_workloads::kinds::{self, KindSpec};

pub use self::{
    list::{Row, Whose},
    why::why_with,
};

fn kind_of(workload: &WorkloadName) -> Result<&'static KindSpec, Problem> {
    kinds::named(&workload.kind).ok_or_else(|| Problem::NotFound(workload.to_string()))
}
