//! A dry run of one pod of each set. A controller's object is accepted even when its pods will be refused.

use berth_cluster::{Api, Mode};
use berth_k8s::Kind;
use berth_model::{forecast::Code, problem::Problem};
use berth_placement::pod_set::Origin;
use berth_workloads::render::Rendered;
use serde_json::Value;

use super::prerequisites::{self, Prerequisite};

/// The fields by which a pod names a class, with the class's kind.
const CLASSES: [(&str, &str); 2] = [("priorityClassName", "PriorityClass"), ("runtimeClassName", "RuntimeClass")];
const NO_ACCOUNT: &str = "error looking up service account";

pub(super) struct Trial<'a> {
    pub api: &'a Api,
    /// What the file has yet to write.
    pub pending: &'a [Prerequisite],
    /// The workload's position in the file.
    pub index: usize,
}

impl Trial<'_> {
    /// The workload adopts each pod that comes back, and notes each denial.
    /// Returns the pods that can be tried only once the objects before it are written.
    pub async fn run(&self, rendered: &mut Rendered) -> Result<Vec<Value>, Problem> {
        let mut deferred = Vec::new();
        for set in 0..rendered.pod_sets.len() {
            if let Some(pod) = rendered.trial_pod(set).filter(|_| !rendered.has_conflict()) {
                deferred.extend(self.try_pod(rendered, set, pod).await?);
            }
        }
        Ok(deferred)
    }

    /// What does not exist yet is left out of the pod, so that Pod Security and the webhooks still have their say.
    async fn try_pod(&self, rendered: &mut Rendered, set: usize, mut pod: Value) -> Result<Option<Value>, Problem> {
        let (name, origin) = (rendered.pod_sets[set].name.clone(), rendered.pod_sets[set].origin);
        let mut is_whole = true;
        for (field, kind) in CLASSES {
            if pod["spec"][field].as_str().is_some_and(|class| self.brings(kind, class)) {
                take(&mut pod, field);
                is_whole = false;
            }
        }
        let (mut reply, mut is_controlled) = (dry_run(self.api, &pod).await, true);
        if says(&reply, NO_ACCOUNT) {
            let account = take(&mut pod, "serviceAccountName").or(take(&mut pod, "serviceAccount"));
            let account = account.as_ref().and_then(Value::as_str).unwrap_or("default");
            // A bare pod's own dry run reports this.
            if origin == Origin::Controller && !self.brings("ServiceAccount", account) {
                let message =
                    format!("The service account {account} does not exist. The pods of {name} start once it does.");
                rendered.delays.push(Code::ServiceAccountNotFound.says(message));
            }
            reply = dry_run(self.api, &pod).await;
        }
        // A webhook may look the controller up, as Kueue's does.
        let misses_owner = says(&reply, &format!("\"{}\" not found", rendered.workload.name));
        if let Some(flag) = pod.pointer_mut("/metadata/ownerReferences/0/controller").filter(|_| misses_owner) {
            (*flag, is_controlled) = (false.into(), false);
            reply = dry_run(self.api, &pod).await;
        }

        let unasked = |why: &str| {
            let question = format!("whether Pod Security or a webhook would refuse those of {name}");
            Code::DryRunSkipped.says(format!("{why}, so Berth could not ask {question}."))
        };
        let earlier = &self.pending[..self.pending.partition_point(|one| one.index < self.index)];
        // To pass today says nothing of the level that the file is about to enforce.
        let is_provisional = matches!(reply, Ok(_) | Err(Problem::NotFound(_)))
            && earlier.iter().any(|one| one.sets_pod_security_for(&pod));
        if !matches!(reply, Err(Problem::Forbidden(_) | Problem::NotFound(_))) && !says(&reply, NO_ACCOUNT) {
            rendered.defer_to_dry_run(Some(set));
        }
        match reply {
            // Without its class it would be judged at another priority, or for other nodes.
            Ok(admitted) if is_whole => rendered.adopt(set, admitted)?,
            // The workload's own dry run reports a missing namespace where it matters.
            Ok(_) | Err(Problem::NotFound(_)) => {}
            _ if is_judged_elsewhere(&reply) => {}
            _ if !is_controlled && says(&reply, "controller") => {
                rendered.warnings.push(unasked("Its pods are refused until their controller exists"));
            }
            Err(ref refusal @ Problem::Rejected(ref message)) => {
                if let Some(Prerequisite { kind, name, .. }) = prerequisites::explaining(earlier, refusal, &pod) {
                    rendered.warnings.push(unasked(&format!("Its pods may rest on {kind} {name}")));
                    return Ok(Some(pod));
                }
                let message = format!("The pods of {name} would be refused: {}", cause(message));
                rendered.rejections.push(Code::DryRunFailed.says(message));
            }
            Err(Problem::Forbidden(_)) => rendered.warnings.push(unasked("You may not create pods here")),
            Err(problem) => return Err(problem),
        }
        rendered.warnings.extend(is_provisional.then(|| unasked("The file sets its namespace's Pod Security")));
        Ok(is_provisional.then_some(pod))
    }

    fn brings(&self, kind: &str, name: &str) -> bool {
        self.pending.iter().any(|one| one.kind == kind && one.name == name)
    }
}

/// Tries a pod that was deferred.
pub(super) async fn retry(api: &Api, pod: &Value) -> Result<(), Problem> {
    match dry_run(api, pod).await {
        reply if is_judged_elsewhere(&reply) => Ok(()),
        reply => reply.map(drop),
    }
}

/// An account comes with its namespace, and the forecast judges quotas for all the pods together.
fn is_judged_elsewhere(reply: &Result<Value, Problem>) -> bool {
    [NO_ACCOUNT, "exceeded quota: ", "status unknown for quota"].iter().any(|words| says(reply, words))
}

/// Without the name that was generated for the trial.
fn cause(message: &str) -> &str {
    let parts = ["is forbidden: ", "is invalid: "].iter().find_map(|words| message.split_once(words));
    parts.map_or(message, |(_, cause)| cause)
}

async fn dry_run(api: &Api, pod: &Value) -> Result<Value, Problem> {
    api.create(Kind::Pod.resource(), pod, Mode::DryRun).await
}

fn says(reply: &Result<Value, Problem>, words: &str) -> bool {
    matches!(reply, Err(Problem::Rejected(message)) if message.contains(words))
}

fn take(pod: &mut Value, field: &str) -> Option<Value> {
    pod.get_mut("spec")?.as_object_mut()?.remove(field)
}
