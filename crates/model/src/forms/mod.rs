//! Forms hold what was typed, as text, so that a mistake loses nothing. `parse` gives the value or every mistake.
//!
//! A mistake is filed under its input's name, with brackets for nesting: `workers[0][replicas]`.

mod amounts;
mod job;
mod launch;
mod manifest;
mod placement;
mod policy;
mod ray_cluster;
mod ray_job;
mod runtime;
mod template;
mod workspace;

use serde::{Deserialize, Deserializer, Serialize};

pub use self::{
    amounts::parse_count,
    job::{Job, JobForm},
    launch::{LaunchForm, LaunchKind},
    manifest::ManifestForm,
    placement::PlacementForm,
    policy::PolicyForm,
    ray_cluster::{RayCluster, RayClusterForm, WorkerGroup, WorkerGroupForm},
    ray_job::{RayJob, RayJobForm},
    runtime::{Mount, Runtime, RuntimeForm},
    template::TemplateForm,
    workspace::{Workspace, WorkspaceForm},
};
use crate::{names::require, problem::FieldErrors};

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

/// The text, trimmed, unless it is blank.
fn optional(text: &str) -> Option<String> {
    Some(text.trim()).filter(|text| !text.is_empty()).map(str::to_owned)
}

fn image(text: &str, example: &str, errors: &mut FieldErrors) -> String {
    let image = text.trim();
    let is_image = !image.is_empty() && !image.contains(char::is_whitespace);
    errors.note("image", require(is_image, &format!("Enter an image, like {example}.")));
    image.to_owned()
}

fn chosen(field: &str, template: &str, errors: &mut FieldErrors) -> String {
    errors.note(field, require(!template.is_empty(), "Choose a template."));
    template.to_owned()
}

/// Reads a switch, which is text in a posted form and a boolean in JSON.
fn switch<'de, D: Deserializer<'de>>(deserializer: D) -> Result<bool, D::Error> {
    #[derive(Deserialize)]
    #[serde(untagged)]
    enum Switch {
        Json(bool),
        Posted(String),
    }
    Ok(match Switch::deserialize(deserializer)? {
        Switch::Json(is_on) => is_on,
        Switch::Posted(text) => text == "true",
    })
}
