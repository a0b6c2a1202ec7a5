//! A dry run of one pod of each set. A controller's object is accepted even when its pods will be refused.

use berth_cluster::{Api, Mode};
use berth_model::{forecast::Code, problem::Problem};
use berth_placement::{api::Kind, forecast::Origin};
use berth_workloads::render::Rendered;
use serde_json::Value;

/// The workload adopts each pod that comes back, and notes each denial.
pub(super) async fn try_pods(api: &Api, rendered: &mut Rendered) -> Result<(), Problem> {
    if rendered.has_conflict() {
        return Ok(());
    }
    for set in 0..rendered.pod_sets.len() {
        let Some(mut pod) = rendered.trial_pod(set) else { continue };
        let (name, retries) =
            (rendered.pod_sets[set].name.clone(), rendered.pod_sets[set].origin == Origin::Controller);
        let lacks_account = |reply: &Result<Value, Problem>| matches!(reply, Err(Problem::Rejected(message)) if is_about_account(message));
        let mut reply = api.create(Kind::Pod.resource(), &pod, Mode::DryRun).await;
        if retries && lacks_account(&reply) {
            let account = pod["spec"]
                .as_object_mut()
                .and_then(|spec| spec.remove("serviceAccountName").or(spec.remove("serviceAccount")));
            let account = account.as_ref().and_then(Value::as_str).unwrap_or("default");
            let message =
                format!("The service account {account} does not exist. The pods of {name} start once it does.");
            rendered.warnings.push(Code::ServiceAccountNotFound.says(message));
            // That check comes before Pod Security's and the webhooks', which should still have their say.
            reply = api.create(Kind::Pod.resource(), &pod, Mode::DryRun).await;
        }
        match reply {
            Ok(admitted) => rendered.adopt(set, admitted)?,
            // The workload's own dry run reports these where they matter.
            _ if lacks_account(&reply) => {}
            Err(Problem::NotFound(_)) => {}
            // The forecast judges quotas itself, for all the pods together.
            Err(Problem::Rejected(message)) if message.contains("exceeded quota: ") || message.contains("status unknown for quota") => {}
            Err(Problem::Rejected(message)) => {
                let cause = message.split_once("is forbidden: ").or(message.split_once("is invalid: ")).map_or(&*message, |(_, cause)| cause);
                rendered.rejections.push(Code::DryRunFailed.says(format!("The pods of {name} would be refused: {cause}")));
            }
            Err(Problem::Forbidden(_)) => rendered.warnings.push(Code::DryRunSkipped.says(format!(
                "You may not create pods here, so Berth could not ask whether Pod Security or a webhook would refuse those of {name}."
            ))),
            Err(problem) => return Err(problem),
        }
    }
    Ok(())
}

pub(super) fn is_about_account(message: &str) -> bool {
    message.contains("error looking up service account")
}
