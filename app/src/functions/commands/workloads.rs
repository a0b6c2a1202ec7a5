use berth_browser::functions::{Done, Failure};
use berth_model::{problem::Problem, workload::WorkloadName};
use leptos::prelude::*;

use super::consent;
use crate::{
    components::{receipt, scale, setback},
    routes::Route,
    visit::Visit,
};

/// `replicas` comes from the form's input.
#[server(prefix = "/fn/do", endpoint = "scale_workload")]
pub async fn scale_workload(
    namespace: String,
    workload: WorkloadName,
    pod_set: String,
    replicas: Option<String>,
    plan: Option<String>,
) -> Result<Done, Failure> {
    let replicas = replicas.unwrap_or_default();
    let scaled = async {
        Visit::within(&namespace).await?.namespace.scale(&workload, Some(&pod_set), &replicas, &consent(plan)).await
    };
    match scaled.await {
        Ok(_) => Ok(Done::default()),
        Err(Problem::Invalid(errors)) if errors.message_for(scale::INPUT).is_some() => {
            Err(scale::mistake(&pod_set, replicas, errors))
        }
        Err(problem) => Err(setback::of_command(problem, "Scale workload")),
    }
}

#[server(prefix = "/fn/do", endpoint = "delete_workload")]
pub async fn delete_workload(namespace: String, workload: WorkloadName, plan: Option<String>) -> Result<Done, Failure> {
    let deleted = async { Visit::within(&namespace).await?.namespace.delete_workload(&workload, &consent(plan)).await };
    deleted.await.map_err(|problem| setback::of_command(problem, "Delete workload"))?;
    Ok(Done::going_to(Route::Workloads.url(&namespace)))
}

#[server(prefix = "/fn/do", endpoint = "reapply_workload")]
pub async fn reapply_workload(
    namespace: String,
    workload: WorkloadName,
    plan: Option<String>,
) -> Result<Done, Failure> {
    let written = async { Visit::within(&namespace).await?.namespace.reapply(&workload, &consent(plan)).await };
    let plan = written.await.map_err(|problem| {
        let answer = setback::answer_to(&problem);
        setback::of_command(problem, answer)
    })?;
    Ok(receipt::at(&namespace, &workload, &plan))
}

#[server(prefix = "/fn/do", endpoint = "stop_workload")]
pub async fn stop_workload(namespace: String, workload: WorkloadName, plan: Option<String>) -> Result<Done, Failure> {
    let stopped = async { Visit::within(&namespace).await?.namespace.stop(&workload, &consent(plan)).await };
    stopped.await.map(|_| Done::default()).map_err(|problem| setback::of_command(problem, "Stop workload"))
}

#[server(prefix = "/fn/do", endpoint = "resume_workload")]
pub async fn resume_workload(namespace: String, workload: WorkloadName, plan: Option<String>) -> Result<Done, Failure> {
    let resumed = async { Visit::within(&namespace).await?.namespace.resume(&workload, &consent(plan)).await };
    resumed.await.map(|_| Done::default()).map_err(|problem| setback::of_command(problem, "Resume workload"))
}
