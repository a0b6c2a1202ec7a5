//! Job submissions to a running cluster.

use berth_kuberay::{Submission, SubmissionInfo};
use berth_model::problem::Problem;
use serde::Serialize;
use utoipa::ToSchema;
use utoipa_axum::routes;

use super::{
    extract::{At, Caller, Message, Named},
    reply::{Answer, Code, Empty, Failure},
};
use crate::web::section::Route;

type OfJob = At<(String, String, String)>;

pub fn routes() -> Vec<Route> {
    vec![
        routes!(list_submissions, create_submission),
        routes!(get_submission, stop_submission, delete_submission),
        routes!(get_submission_log),
    ]
}

#[derive(Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
#[schema(as = kuberay::SubmissionReceipt)]
struct Receipt {
    submission_id: String,
}

#[derive(Serialize, ToSchema)]
#[schema(as = kuberay::SubmissionList)]
struct List {
    #[serde(skip_serializing_if = "Vec::is_empty")]
    submissions: Vec<SubmissionInfo>,
}

#[derive(Serialize, ToSchema)]
#[schema(as = kuberay::SubmissionLog)]
struct Log {
    #[serde(skip_serializing_if = "String::is_empty")]
    log: String,
}

/// Submit a job to a Ray cluster
#[utoipa::path(post, path = "/namespaces/{namespace}/jobsubmissions/{cluster}",
    request_body = Submission, responses((status = 200, body = Receipt)))]
async fn create_submission(
    Caller(cluster): Caller,
    At((namespace, ray_cluster)): Named,
    Message(job): Message<Submission>,
) -> Answer<Receipt> {
    let submitted = cluster.namespace(&namespace).submit_ray_job(&ray_cluster, &job).await;
    Ok(Receipt { submission_id: submitted.map_err(failure)? }.into())
}

/// List a Ray cluster's job submissions
#[utoipa::path(get, path = "/namespaces/{namespace}/jobsubmissions/{cluster}", responses((status = 200, body = List)))]
async fn list_submissions(Caller(cluster): Caller, At((namespace, ray_cluster)): Named) -> Answer<List> {
    Ok(List { submissions: cluster.namespace(&namespace).submissions(&ray_cluster).await.map_err(failure)? }.into())
}

/// Read a job submission
#[utoipa::path(get, path = "/namespaces/{namespace}/jobsubmissions/{cluster}/{id}",
    responses((status = 200, body = SubmissionInfo)))]
async fn get_submission(Caller(cluster): Caller, At((namespace, ray_cluster, id)): OfJob) -> Answer<SubmissionInfo> {
    Ok(cluster.namespace(&namespace).submission(&ray_cluster, &id).await.map_err(failure)?.into())
}

/// Read a job submission's log
#[utoipa::path(get, path = "/namespaces/{namespace}/jobsubmissions/{cluster}/log/{id}",
    responses((status = 200, body = Log)))]
async fn get_submission_log(Caller(cluster): Caller, At((namespace, ray_cluster, id)): OfJob) -> Answer<Log> {
    Ok(Log { log: cluster.namespace(&namespace).submission_log(&ray_cluster, &id).await.map_err(failure)? }.into())
}

/// Stop a job submission
#[utoipa::path(post, path = "/namespaces/{namespace}/jobsubmissions/{cluster}/{id}",
    responses((status = 200, body = Empty)))]
async fn stop_submission(Caller(cluster): Caller, At((namespace, ray_cluster, id)): OfJob) -> Answer<Empty> {
    cluster.namespace(&namespace).stop_submission(&ray_cluster, &id).await.map_err(failure)?;
    Ok(Empty {}.into())
}

/// Delete a job submission
#[utoipa::path(delete, path = "/namespaces/{namespace}/jobsubmissions/{cluster}/{id}",
    responses((status = 200, body = Empty)))]
async fn delete_submission(Caller(cluster): Caller, At((namespace, ray_cluster, id)): OfJob) -> Answer<Empty> {
    cluster.namespace(&namespace).delete_submission(&ray_cluster, &id).await.map_err(failure)?;
    Ok(Empty {}.into())
}

/// KubeRay has one code for a head that is not ready, is silent, or fails.
fn failure(problem: Problem) -> Failure {
    match problem {
        Problem::Unreachable(_) | Problem::Internal(_) => Failure::coded(Code::Unknown, &problem),
        other => other.into(),
    }
}
