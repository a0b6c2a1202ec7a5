//! The objects that Berth makes for one workload, and deletes with it: its Service, its Secrets and its claim templates.
//!
//! They have no owner reference. The garbage collector would take them when a Job is replaced or a notebook resumed, and
//! from under a copy that shares them. Volumes are no companions: they outlive a workload.

use berth_k8s::{Kind, Resource};
use berth_model::{launch::Intent, problem::Problem};
use itertools::Itertools;
use serde_json::Value;

use crate::{intent, json};

pub const SECRETS: &Resource = &Resource::new("v1", "Secret", "secrets");
pub const SERVICES: &Resource = &Resource::new("v1", "Service", "services");
/// On a companion: the kind of the workload that it was made for. The chart's admission policy goes by it.
const LABEL: &str = "berth.dev/companion-of";
/// On the workload: each as `Kind/name`.
const ANNOTATION: &str = "berth.dev/companions";

/// The workload after those that it needs, and before its Service.
pub(crate) fn accompany(mut workload: Value, mut needs: Vec<Value>) -> Vec<Value> {
    let mut service = intent::service(&workload);
    let kept = of(&workload).into_iter().filter(|(resource, _)| *resource != SERVICES);
    let mut names = kept.map(|(resource, name)| format!("{}/{name}", resource.kind)).collect_vec();
    for companion in needs.iter_mut().chain(&mut service) {
        companion["metadata"]["labels"][LABEL] = workload["kind"].clone();
        names.push(format!("{}/{}", json::text(&companion["kind"]), json::text(&companion["metadata"]["name"])));
    }
    if !names.is_empty() {
        json::object_at(&mut workload, "/metadata/annotations")
            .map(|it| it.insert(ANNOTATION.into(), names.join(" ").into()));
    }
    needs.into_iter().chain([workload]).chain(service).collect()
}

/// Gives a copy what has to be its own, and returns the objects to write after it. It shares the original's Secrets.
pub fn for_copy(copy: &mut Value) -> Result<Vec<Value>, Problem> {
    match intent::of(copy) {
        Some(Intent::Notebook) => {
            return Err(Problem::Inapplicable(
                "A notebook has a home of its own. Resume it, or launch another.".into(),
            ));
        }
        Some(Intent::Train) => intent::rendezvous(copy, None),
        Some(Intent::Serve) | None => {}
    }
    let mut objects = accompany(copy.take(), Vec::new());
    *copy = objects.remove(0);
    Ok(objects)
}

/// Leaves a workload the companions of the one that it updates or replaces, so that they too go with it in the end.
/// Until then its old pods, or a rollback, may need them.
pub fn inherit(workload: &mut Value, stored: &Value) {
    if entries(stored).next().is_none() {
        return;
    }
    let all = entries(stored).chain(entries(workload)).unique().join(" ");
    json::object_at(workload, "/metadata/annotations").map(|it| it.insert(ANNOTATION.into(), all.into()));
}

fn entries(workload: &Value) -> impl Iterator<Item = &str> {
    workload["metadata"]["annotations"][ANNOTATION].as_str().unwrap_or_default().split_whitespace()
}

/// Those that a workload names.
pub fn of(workload: &Value) -> Vec<(&'static Resource, String)> {
    let resources = [SECRETS, SERVICES, Kind::ResourceClaimTemplate.resource()];
    let read = |entry: &str| {
        let (kind, name) = entry.split_once('/')?;
        Some((resources.into_iter().find(|resource| resource.kind == kind)?, name.to_owned()))
    };
    entries(workload).filter_map(read).collect()
}

/// The kind of the workload that an object was made for.
pub fn made_for(object: &Value) -> Option<&str> {
    object["metadata"]["labels"][LABEL].as_str()
}

/// A notebook and a training run are both Jobs, but only the run's Service is headless, which no update can change.
pub fn may_become(stored: &Value, new: &Value) -> bool {
    let is_headless = |service: &Value| service["spec"]["clusterIP"] == "None";
    made_for(stored) == made_for(new) && is_headless(stored) == is_headless(new)
}
