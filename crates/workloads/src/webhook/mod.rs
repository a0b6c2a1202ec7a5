//! What the admission webhook answers. It places workloads through [`render`], as a submission does.
//!
//! - `review` is the API server's request, and the reply.
//! - `sender` tells a controller from someone who only claims to be one.
//! - `update` tells an update that changes placement from one that does not.
//! - `made_pod` is for the pods that controllers make.
//! - `defaults` is what built-in admission has given a pod already.
//! - `held` is for the workloads that cannot be rewritten.
//! - `configuration` has the API server call the webhook.
//! - `proof` tells the API server from other callers.

pub mod configuration;
mod defaults;
mod held;
mod made_pod;
pub mod proof;
mod review;
mod sender;
mod update;

use berth_k8s::{BadField, Namespace};
use berth_model::{
    layers::{Conflict, Field},
    problem::Problem,
    webhook::Mode,
};
use berth_placement::snapshot::Snapshot;
use serde::Deserialize;
use serde_json::Value;
use utoipa::ToSchema;

use self::sender::{Ownership, owner_of};
pub use self::{
    review::{Answer, Request, Review, User},
    sender::{Claims, SenderRights},
};
use crate::{
    kinds::{self, KindSpec, apps::DAEMON_SET, job::JOB, pod::POD},
    reading::read_strictly,
    render::{Rendered, Treatment, applied, render},
};

const SYSTEM_NAMESPACE: &str = "kube-system";

/// Fails if the snapshot does not have the namespace yet.
pub fn decide(
    request: &Request,
    rights: SenderRights,
    own_namespace: &str,
    snapshot: &Snapshot,
) -> Result<Answer, Problem> {
    let passes = is_exempt(&request.namespace, own_namespace)
        || request.is_berths_trial()
        || request.old_object.as_ref().is_some_and(|old| old["metadata"]["deletionTimestamp"].is_string());
    let Some(kind) = &kinds::of(&request.object, snapshot).filter(|_| !passes) else { return Ok(Answer::default()) };
    let namespace = snapshot.named::<Namespace>(&request.namespace).ok_or(Problem::Loading)?;
    let Some(mode) = namespace.webhook_mode() else { return Ok(Answer::default()) };
    let (ownership, is_from_kueue) = (request.ownership(rights, snapshot), request.is_from_kueue(rights));
    let mut answer = WorkloadRequest { request, kind, ownership, is_from_kueue, snapshot }.answer();
    answer.object.take_if(|object| *object == request.object);
    Ok(match mode {
        Mode::Enforce => answer,
        Mode::Warn => only_warn(answer),
    })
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
    read_strictly(body, "setting").map(|WebhookChoice { mode }| mode)
}

/// A request about a workload in a namespace that has opted in.
struct WorkloadRequest<'a> {
    request: &'a Request,
    kind: &'a KindSpec,
    ownership: Ownership,
    is_from_kueue: bool,
    snapshot: &'a Snapshot,
}

impl WorkloadRequest<'_> {
    fn answer(&self) -> Answer {
        let old = self.request.old_object.as_ref();
        match (old, self.ownership) {
            _ if self.kind == &DAEMON_SET => self.daemon_set(old),
            (None, Ownership::None) => self.place(),
            (None, ownership) if self.kind == &POD => made_pod::place(self.request, ownership, self.snapshot),
            // Its owner would only write it back.
            (_, Ownership::Reviewed) => Answer::default(),
            (None, _) => self.hold(self.request.object.clone(), None),
            (Some(old), _) => self.update(old),
        }
    }

    fn place(&self) -> Answer {
        let sent = &self.request.object;
        let own = (self.kind == &POD).then(|| defaults::without_defaults(sent, self.snapshot));
        match self.render(own.as_ref().unwrap_or(sent)) {
            Ok(rendered) if rendered.has_conflict() => Answer::deny(causes(&rendered)),
            Ok(mut rendered) => {
                if self.kind == &POD {
                    defaults::forget_stale_priority(&mut rendered.object, sent);
                }
                Answer::store(rendered.object)
            }
            // The declaration may be what is wrong. Its pods still get the layers.
            Err(fault) if !self.kind.hooks().answers_for_its_pods() => {
                Answer { warnings: vec![format!("Berth has not placed it. {fault}")], ..Answer::default() }
            }
            Err(fault) => Answer::deny(vec![fault.to_string()]),
        }
    }

    fn update(&self, old: &Value) -> Answer {
        let kept = update::with_dropped_values(self.kind, self.request, old, self.snapshot);
        if update::is_placed_alike(self.kind, &kept, old, self.snapshot) {
            return Answer::store(kept);
        }
        let is_owned = owner_of(old).is_some() && owner_of(&self.request.object).is_some();
        // Kueue also starts a workload's pods one by one.
        let is_as_kueues =
            update::is_as_kueues(self.kind, self.request, old, self.snapshot) || (is_owned && self.kind == &POD);
        if self.is_from_kueue && is_as_kueues {
            return Answer::default();
        }
        if self.kind == &POD || self.kind == &JOB || is_owned { self.hold(kept, Some(old)) } else { self.place() }
    }

    /// Today's layers cannot be written here, so only a conflict that this very request brings stands in its way.
    fn hold(&self, object: Value, old: Option<&Value>) -> Answer {
        let mut brought = match self.render(&held::without_record(object.clone())) {
            Ok(rendered) if rendered.has_conflict() => causes(&rendered),
            Ok(_) if self.kind == &POD => Vec::new(),
            Ok(rendered) => return Answer::store(held::confined(object, old, &rendered)),
            Err(fault) => vec![fault.to_string()],
        };
        let known = old.map(|old| self.causes_in(&held::without_record(old.clone()))).unwrap_or_default();
        brought.retain(|cause| !known.contains(cause));
        if brought.is_empty() { Answer::store(object) } else { Answer::deny(brought) }
    }

    fn daemon_set(&self, old: Option<&Value>) -> Answer {
        let placed = self.place();
        if placed.denial.is_empty() {
            return placed;
        }
        let kept = old.map(|old| update::with_dropped_values(self.kind, self.request, old, self.snapshot));
        let is_unrelated = kept
            .as_ref()
            .zip(old)
            .is_some_and(|(kept, old)| update::is_placed_alike(self.kind, kept, old, self.snapshot));
        if !is_unrelated && self.ownership != Ownership::Reviewed {
            return placed;
        }
        // To tolerate a reserved taint puts none of the layers' values in doubt.
        let merged = self.render(&self.request.object).ok().filter(|rendered| {
            rendered.errors.is_empty() && rendered.conflicts.iter().all(|one| one.field == Field::Tolerations)
        });
        Answer { object: merged.map(|rendered| rendered.object).or(kept), ..Answer::despite(placed.denial) }
    }

    fn render(&self, object: &Value) -> Result<Rendered, BadField> {
        // An operator repeats what a template gave its workload, and must be able to after the template has changed.
        let is_made =
            self.ownership != Ownership::None && self.kind != &DAEMON_SET && self.request.old_object.is_none();
        let treatment = if is_made { Treatment::Imposed } else { Treatment::Layered };
        render(self.kind, object.clone(), &self.request.namespace, treatment, self.snapshot)
    }

    fn causes_in(&self, object: &Value) -> Vec<String> {
        self.render(object).map_or_else(|fault| vec![fault.to_string()], |rendered| causes(&rendered))
    }
}

fn causes(rendered: &Rendered) -> Vec<String> {
    let errors = rendered.errors.iter().map(|error| error.message.clone());
    rendered.conflicts.iter().map(Conflict::to_string).chain(errors).collect()
}

fn only_warn(enforced: Answer) -> Answer {
    let record = enforced.object.and_then(|object| applied::recorded(&object).ok()).unwrap_or_default();
    let additions = record.into_iter().map(|one| {
        format!("Berth would give {} the {} {}: {}, from {}.", one.pod_set, one.field, one.key, one.value, one.source)
    });
    let denials = enforced.denial.into_iter().map(|cause| format!("Berth would deny this. {cause}"));
    Answer { warnings: denials.chain(enforced.warnings).chain(additions).collect(), ..Answer::default() }
}
