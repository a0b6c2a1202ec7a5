//! A dry run of one pod of each set. A controller's object is accepted even when its pods will be refused.

use berth_cluster::{Api, Mode};
use berth_model::{forecast::Code, problem::Problem};
use berth_placement::{api::Kind, forecast::Origin};
use berth_workloads::render::Rendered;
use serde_json::Value;

use super::prerequisites::Prerequisites;

/// The fields by which a pod names a class, with the class's kind.
const CLASSES: [(&str, &str); 2] = [("priorityClassName", "PriorityClass"), ("runtimeClassName", "RuntimeClass")];

/// The workload adopts each pod that comes back, and notes each denial. `pending` is what its file has yet to write.
pub(super) async fn try_pods(api: &Api, rendered: &mut Rendered, pending: &Prerequisites) -> Result<(), Problem> {
    for set in (0..rendered.pod_sets.len()).filter(|_| !rendered.has_conflict()).collect::<Vec<_>>() {
        if let Some(pod) = rendered.trial_pod(set) {
            try_pod(api, rendered, set, pod, pending).await?;
        }
    }
    Ok(())
}

/// What does not exist yet is left out of the pod, so that Pod Security and the webhooks still have their say.
async fn try_pod(
    api: &Api,
    rendered: &mut Rendered,
    set: usize,
    mut pod: Value,
    pending: &Prerequisites,
) -> Result<(), Problem> {
    let (name, origin) = (rendered.pod_sets[set].name.clone(), rendered.pod_sets[set].origin);
    let mut is_whole = true;
    for (field, kind) in CLASSES {
        if pod["spec"][field].as_str().is_some_and(|class| pending.has(kind, class)) {
            take(&mut pod, field);
            is_whole = false;
        }
    }
    let (mut reply, mut is_controlled) = (dry_run(api, &pod).await, true);
    if says(&reply, NO_ACCOUNT) {
        let account = take(&mut pod, "serviceAccountName").or(take(&mut pod, "serviceAccount"));
        let account = account.as_ref().and_then(Value::as_str).unwrap_or("default");
        // A bare pod's own dry run reports this.
        if origin == Origin::Controller && !pending.has("ServiceAccount", account) {
            let message =
                format!("The service account {account} does not exist. The pods of {name} start once it does.");
            rendered.warnings.push(Code::ServiceAccountNotFound.says(message));
        }
        reply = dry_run(api, &pod).await;
    }
    // A webhook may look the controller up, as Kueue's does.
    let misses_owner = says(&reply, "not found") && says(&reply, &format!("\"{}\"", rendered.workload.name));
    if let Some(flag) = pod.pointer_mut("/metadata/ownerReferences/0/controller").filter(|_| misses_owner) {
        (*flag, is_controlled) = (false.into(), false);
        reply = dry_run(api, &pod).await;
    }

    let unasked = |why: String| {
        Code::DryRunSkipped.says(format!(
            "{why}, so Berth could not ask whether Pod Security or a webhook would refuse those of {name}."
        ))
    };
    match reply {
        // Without its class it would be judged at another priority, or for other nodes.
        Ok(admitted) if is_whole => rendered.adopt(set, admitted)?,
        // The workload's own dry run reports a missing namespace or account where it matters.
        Ok(_) | Err(Problem::NotFound(_)) => {}
        _ if says(&reply, NO_ACCOUNT) => {}
        // The forecast judges quotas itself, for all the pods together.
        _ if says(&reply, "exceeded quota: ") || says(&reply, "status unknown for quota") => {}
        _ if !is_controlled && says(&reply, "controller") => {
            rendered.warnings.push(unasked("Its pods are refused until their controller exists".to_owned()));
        }
        Err(ref refusal @ Problem::Rejected(ref message)) => match pending.explain(refusal, &pod) {
            Some(it) => rendered.warnings.push(unasked(format!("Its pods rest on {} {}", it.kind, it.name))),
            None => {
                let cause = ["is forbidden: ", "is invalid: "].iter().find_map(|words| message.split_once(words));
                let cause = cause.map_or(message.as_str(), |(_, cause)| cause);
                let message = format!("The pods of {name} would be refused: {cause}");
                rendered.rejections.push(Code::DryRunFailed.says(message));
            }
        },
        Err(Problem::Forbidden(_)) => rendered.warnings.push(unasked("You may not create pods here".to_owned())),
        Err(problem) => return Err(problem),
    }
    Ok(())
}

const NO_ACCOUNT: &str = "error looking up service account";

async fn dry_run(api: &Api, pod: &Value) -> Result<Value, Problem> {
    api.create(Kind::Pod.resource(), pod, Mode::DryRun).await
}

fn says(reply: &Result<Value, Problem>, words: &str) -> bool {
    matches!(reply, Err(Problem::Rejected(message)) if message.contains(words))
}

fn take(pod: &mut Value, field: &str) -> Option<Value> {
    pod.get_mut("spec")?.as_object_mut()?.remove(field)
}
