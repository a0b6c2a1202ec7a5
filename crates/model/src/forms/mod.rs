//! Forms hold what was typed, as text, so that a mistake loses nothing. `parse` gives the value or every mistake.
//!
//! A mistake is filed under its input's name, with brackets for nesting: `workers[0][replicas]`.

mod amounts;
mod placement;
mod policy;
mod ray_cluster;
mod template;

use serde::{Deserialize, Serialize};

pub use self::{
    amounts::parse_count,
    placement::PlacementForm,
    policy::PolicyForm,
    ray_cluster::{RayCluster, RayClusterForm, WorkerGroup, WorkerGroupForm},
    template::TemplateForm,
};

/// A row of two inputs. One that is left blank is ignored.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Pair {
    pub key: String,
    pub value: String,
}

/// The rows that hold something, trimmed, each with its position.
fn filled(rows: &[Pair]) -> impl Iterator<Item = (usize, &str, &str)> {
    let trimmed = rows.iter().enumerate().map(|(row, pair)| (row, pair.key.trim(), pair.value.trim()));
    trimmed.filter(|(_, key, value)| !key.is_empty() || !value.is_empty())
}
