//! What the admission webhook answers. It places workloads through [`render`], as a submission does.
//!
//! - `review` is the API server's request, and the reply.
//! - `update` tells an update that changes placement from one that does not.
//! - `made_pod` is for the pods that controllers make.
//! - `configuration` has the API server call the webhook.
//! - `proof` tells the API server from other callers.

pub mod configuration;
mod made_pod;
pub mod proof;
mod review;
mod update;

use berth_model::{
    layers::{Conflict, Field},
    problem::Problem,
    webhook::{LABEL, Mode},
};
use berth_placement::{
    api::{BadField, Namespace},
    snapshot::Snapshot,
};
use serde::Deserialize;
use serde_json::Value;
use utoipa::ToSchema;

pub use self::review::{Answer, Request, Review};
use crate::{
    json,
    kinds::{self, Kind, apps::DaemonSet, job::Job, pod::BarePod},
    render::{Rendered, Treatment, applied, render},
};

const SYSTEM_NAMESPACE: &str = "kube-system";

/// Fails if the snapshot does not have the namespace yet.
pub fn decide(request: &Request, own_namespace: &str, snapshot: &Snapshot) -> Result<Answer, Problem> {
    let passes = is_exempt(&request.namespace, own_namespace)
        || request.is_berths_trial()
        || request.object["metadata"]["deletionTimestamp"].is_string();
    let Some(kind) = kinds::of(&request.object).filter(|_| !passes) else { return Ok(Answer::default()) };
    let namespace = snapshot.named::<Namespace>(&request.namespace).ok_or(Problem::Loading)?;
    let case = Case { request, kind, snapshot };
    Ok(match mode_of(namespace) {
        None => Answer::default(),
        Some(Mode::Enforce) => case.answer(),
        Some(Mode::Warn) => only_warn(case.answer(), &request.object),
    })
}

/// `None` if it has not opted in.
pub fn mode_of(namespace: &Namespace) -> Option<Mode> {
    Mode::named(namespace.metadata.labels.get(LABEL)?)
}

/// Whether the webhook leaves a namespace alone, whatever its labels say.
pub fn is_exempt(namespace: &str, own_namespace: &str) -> bool {
    [SYSTEM_NAMESPACE, own_namespace].contains(&namespace)
}

#[derive(Deserialize, ToSchema)]
pub struct WebhookChoice {
    /// With `null` the namespace opts out.
    // This way it may be null, but not missing.
    #[serde(deserialize_with = "Option::deserialize")]
    #[schema(required)]
    mode: Option<Mode>,
}

pub fn mode_from_request(body: &str) -> Result<Option<Mode>, Problem> {
    json::read_strictly(body, "setting").map(|WebhookChoice { mode }| mode)
}

/// A request about a workload in a namespace that has opted in.
struct Case<'a> {
    request: &'a Request,
    kind: &'static dyn Kind,
    snapshot: &'a Snapshot,
}

impl Case<'_> {
    fn answer(&self) -> Answer {
        let old = self.request.old_object.as_ref();
        match (old, self.request.believed_owner()) {
            _ if self.is(&DaemonSet) => self.daemon_set(old),
            (None, None) => self.place(),
            (None, Some(owner)) if self.is(&BarePod) => made_pod::place(self.request, owner, self.snapshot),
            // Its owner would only write it back.
            (_, Some(_)) => Answer::default(),
            (Some(old), None) => self.update(old),
        }
    }

    fn place(&self) -> Answer {
        match self.render(&self.request.object) {
            Ok(rendered) if rendered.has_conflict() => Answer::deny(causes(&rendered)),
            Ok(mut rendered) => {
                if self.is(&BarePod) {
                    forget_stale_priority(&mut rendered.object, &self.request.object);
                }
                Answer::store(rendered.object)
            }
            Err(fault) => Answer::deny(vec![fault.to_string()]),
        }
    }

    fn update(&self, old: &Value) -> Answer {
        let kept = update::with_dropped_values(self.kind, self.request, old);
        if update::is_placed_alike(self.kind, &kept, old) {
            return Answer::store(kept);
        }
        if update::is_kueues(self.kind, self.request, old) {
            return Answer::default();
        }
        let is_owned = review::owner_of(old).is_some() && review::owner_of(&self.request.object).is_some();
        if !(self.is(&BarePod) || self.is(&Job) || is_owned) {
            return self.place();
        }
        // Today's layers cannot be written here, so only a conflict that this very update brings stands in its way.
        let (known, mut brought) = (self.causes_in(old), self.causes_in(&kept));
        brought.retain(|cause| !known.contains(cause));
        if brought.is_empty() { Answer::store(kept) } else { Answer::deny(brought) }
    }

    fn daemon_set(&self, old: Option<&Value>) -> Answer {
        let placed = self.place();
        if placed.denial.is_empty() {
            return placed;
        }
        let kept = old.map(|old| update::with_dropped_values(self.kind, self.request, old));
        let is_unrelated =
            kept.as_ref().zip(old).is_some_and(|(kept, old)| update::is_placed_alike(self.kind, kept, old));
        if !is_unrelated && self.request.believed_owner().is_none() {
            return placed;
        }
        // To tolerate a reserved taint puts none of the layers' values in doubt.
        let merged = self.render(&self.request.object).ok().filter(|rendered| {
            rendered.errors.is_empty() && rendered.conflicts.iter().all(|one| one.field == Field::Tolerations)
        });
        Answer { object: merged.map(|rendered| rendered.object).or(kept), ..Answer::despite(placed.denial) }
    }

    fn render(&self, object: &Value) -> Result<Rendered, BadField> {
        render(self.kind, object.clone(), &self.request.namespace, Treatment::Layered, self.snapshot)
    }

    fn causes_in(&self, object: &Value) -> Vec<String> {
        self.render(object).map_or_else(|fault| vec![fault.to_string()], |rendered| causes(&rendered))
    }

    fn is(&self, kind: &dyn Kind) -> bool {
        self.kind.resource().kind == kind.resource().kind
    }
}

fn causes(rendered: &Rendered) -> Vec<String> {
    let errors = rendered.errors.iter().map(|error| error.message.clone());
    rendered.conflicts.iter().map(Conflict::to_string).chain(errors).collect()
}

/// The Priority plugin has filled these in for the old class. It runs again, and refuses values that do not match.
fn forget_stale_priority(pod: &mut Value, before: &Value) {
    let is_stale = pod["spec"]["priorityClassName"] != before["spec"]["priorityClassName"];
    if let Some(spec) = pod["spec"].as_object_mut().filter(|_| is_stale) {
        spec.retain(|field, _| field != "priority" && field != "preemptionPolicy");
    }
}

fn only_warn(enforced: Answer, sent: &Value) -> Answer {
    let changed = enforced.object.filter(|object| object != sent);
    let record = changed.and_then(|object| applied::recorded(&object).ok()).unwrap_or_default();
    let additions = record.into_iter().map(|one| {
        format!("Berth would give {} the {} {}: {}, from {}.", one.pod_set, one.field, one.key, one.value, one.source)
    });
    let denials = enforced.denial.into_iter().map(|cause| format!("Berth would deny this. {cause}"));
    Answer { warnings: denials.chain(enforced.warnings).chain(additions).collect(), ..Answer::default() }
}
