//! The manifests that the launch page's forms stand for.

mod hardware;
mod pod;
mod ray;
mod supplies;
mod work;
mod workspace;

use berth_model::{
    form::optional,
    launch::{Launch, LaunchRequest},
    problem::Problem,
};
use berth_placement::snapshot::Snapshot;
use itertools::Itertools;

pub use self::hardware::{models_without_template, plain_size};
use crate::{
    reading::read_strictly,
    render::{Options, TemplateChoice, Treatment},
};

/// Where a form is launched.
pub struct Context<'a> {
    pub namespace: &'a str,
    pub snapshot: &'a Snapshot,
    /// A digest of a Secret's content that tells nothing about it. It ends the Secret's name.
    pub fingerprint: &'a dyn Fn(&str) -> String,
    /// For [`password_seed`](crate::intent::password_seed).
    pub salt: &'a str,
    /// A notebook's password, from its seed.
    pub password: &'a dyn Fn(&str) -> String,
}

/// A launch as the text and options that every other entry point gives.
pub fn manifest(launch: &Launch, context: &Context) -> Result<(String, Options), Problem> {
    let mut options = Options::new(context.namespace);
    let objects = match launch {
        Launch::Work(work) => work::objects(work, context)?,
        Launch::RayCluster(cluster, guards) => {
            options.head_guards = *guards;
            ray::cluster(cluster, context)?
        }
        Launch::RayJob(job, guards) => {
            options.head_guards = *guards;
            ray::job(job, context)?
        }
        Launch::Workspace(workspace) => vec![workspace::manifest(workspace)],
        Launch::Yaml(form) => {
            options.templates.extend(optional(&form.template).map(|name| TemplateChoice { pod_set: None, name }));
            (options.queue, options.head_guards) = (optional(&form.queue), form.head_guards);
            if form.resize {
                options.treatment = Treatment::Resized;
            }
            return Ok((form.manifest.clone(), options));
        }
    };
    // With `---` between them they would be YAML, which refuses some characters that JSON takes.
    Ok((objects.iter().join("\n"), options))
}

pub fn from_request(body: &str, usual_queue: &str) -> Result<Launch, Problem> {
    Ok(read_strictly::<LaunchRequest>(body, "launch")?.parse(usual_queue)?)
}
