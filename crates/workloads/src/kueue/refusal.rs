//! Whether an admission check stands between a Workload and its start.

use berth_k8s::kueue::Workload;
use berth_model::{overview::Concern, workload::CheckState};

/// Named after the job that the Workload stands for.
pub fn refusal(workload: &Workload) -> Option<Concern> {
    let answered = workload.status.admission_checks.iter().find_map(|check| match check.state {
        CheckState::Rejected => Some(format!("The check {} rejected it: {}", check.name, check.message)),
        CheckState::Retry => Some(format!("The check {} will try again: {}", check.name, check.message)),
        CheckState::Pending | CheckState::Ready => None,
    });
    // Kueue sets the checks back to Pending as it evicts, and only this condition remembers why.
    let eviction =
        workload.condition("Evicted").filter(|it| it.status == "True" && it.reason.ends_with("AdmissionCheck"));
    let reason = answered.or_else(|| eviction.map(|it| it.message.clone())).filter(|_| !workload.is("Finished"))?;
    Some(Concern { namespace: workload.metadata.namespace.clone(), name: workload.job().1.to_owned(), reason })
}
