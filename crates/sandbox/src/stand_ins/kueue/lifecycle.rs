//! What happens next to a queued job.

use serde_json::{Value, json};

use super::{conditions, job::Job, merge, queues::Queues, text, time_in, workload::Workload};

pub enum Step {
    Rest,
    /// Until its time to be queued again has come.
    Wait,
    /// Deletes the Workload, so that a new one is made.
    Discard,
    Deactivate,
    /// A merge patch for the Workload's status.
    Report(Value),
    /// Clears the job's start time.
    ForgetStart,
    /// The job as it is to be.
    Rewrite(Value),
}

pub fn next(job: &Job, workload: &Workload, queues: &Queues) -> Step {
    let report = |change| Step::Report(json!({"conditions": conditions(&workload.0, &[change])}));
    let check_in = |state: &str| workload.checks().find(|check| check["state"] == state);
    let is_admitted = workload.is("Admitted");
    if workload.is("Finished") {
        Step::Rest
    } else if let Some(reason) = job.outcome() {
        report(("Finished", true, reason, "The job has ended"))
    } else if !is_admitted && !job.is_suspended() {
        Step::Rewrite(job.suspended())
    } else if job.is_suspended() && job.has_start_time() {
        Step::ForgetStart
    } else if job.is_suspended() && job.was_started() {
        Step::Rewrite(job.placed(workload.pod_sets(), false))
    } else if job.is_suspended() && !workload.describes(job) {
        Step::Discard
    } else if !workload.holds_quota() {
        reserve(workload, queues)
    } else if !workload.is_active() {
        let rejection = check_in("Rejected");
        evict(workload, rejection.map_or("Deactivated", |_| "DeactivatedDueToAdmissionCheck"), rejection)
    } else if check_in("Rejected").is_some() {
        Step::Deactivate
    } else if let Some(check) = check_in("Retry") {
        evict(workload, "AdmissionCheck", Some(check))
    } else if check_in("Pending").is_some() || !job.is_suspended() {
        Step::Rest
    } else if !is_admitted {
        report(("Admitted", true, "Admitted", "The simulated Kueue admitted the workload"))
    } else {
        match merge::at_start(workload, queues) {
            Ok(pod_sets) => Step::Rewrite(job.placed(&pod_sets, true)),
            Err(conflict) => report(("Finished", true, "FailedToStart", &conflict)),
        }
    }
}

fn reserve(workload: &Workload, queues: &Queues) -> Step {
    if !workload.is_active() {
        return Step::Rest;
    }
    if text(&workload.0["status"]["requeueState"]["requeueAt"]) > text(&time_in(0)) {
        return Step::Wait;
    }
    Step::Report(match queues.admit(workload) {
        Ok((admission, checks)) => {
            let message = format!("The simulated Kueue reserved quota in {}", text(&admission["clusterQueue"]));
            let mut changes = vec![("QuotaReserved", true, "QuotaReserved", message.as_str())];
            changes.extend(workload.is("Evicted").then_some(("Evicted", false, "QuotaReserved", "")));
            json!({
                "admission": admission,
                "admissionChecks": checks.into_iter().map(|check| pending(check, "")).collect::<Value>(),
                "conditions": conditions(&workload.0, &changes),
                "requeueState": null,
            })
        }
        Err(cause) => json!({"conditions": conditions(&workload.0, &[("QuotaReserved", false, "Pending", &cause)])}),
    })
}

/// Releases the quota. The checks start over, so what `cause` said lives on in the condition `Evicted`.
fn evict(workload: &Workload, reason: &str, cause: Option<&Value>) -> Step {
    let message = cause.map_or("The workload is deactivated".to_owned(), |check| {
        format!(
            "Admission check {} answered {}: {}",
            text(&check["name"]),
            text(&check["state"]),
            text(&check["message"])
        )
    });
    let changes = [
        ("Evicted", true, reason, message.as_str()),
        ("QuotaReserved", false, "Pending", &message),
        ("Admitted", false, "NoReservation", "The workload has no reservation"),
    ];
    let reset = |check: &Value| {
        pending(text(&check["name"]), &format!("Pending again after an eviction. It was {}", text(&check["state"])))
    };
    let delay = workload.checks().filter_map(|check| check["requeueAfterSeconds"].as_i64()).max();
    Step::Report(json!({
        "admission": null,
        "admissionChecks": workload.checks().map(reset).collect::<Value>(),
        "conditions": conditions(&workload.0, &changes),
        "requeueState": delay.map(|seconds| json!({"requeueAt": time_in(seconds)})),
    }))
}

fn pending(check: &str, message: &str) -> Value {
    json!({"name": check, "state": "Pending", "message": message, "lastTransitionTime": time_in(0)})
}
