//! Job submissions to a running cluster.

use axum::{Router, extract::Path, routing::get};
use berth_model::problem::Problem;
use berth_portal::Portal;
use berth_workloads::kuberay::{Submission, SubmissionInfo};
use serde_json::{Value, json};

use super::{
    Caller, Message,
    reply::{Code, Failure, Reply},
};

type OfCluster = Path<(String, String)>;
type OfJob = Path<(String, String, String)>;

pub(super) fn router() -> Router<Portal> {
    Router::new()
        .route("/namespaces/{namespace}/jobsubmissions/{cluster}", get(list).post(submit))
        .route("/namespaces/{namespace}/jobsubmissions/{cluster}/{id}", get(read).post(stop).delete(delete))
        .route("/namespaces/{namespace}/jobsubmissions/{cluster}/log/{id}", get(log))
}

async fn submit(
    Caller(session): Caller,
    Path((namespace, cluster)): OfCluster,
    Message(job): Message<Submission>,
) -> Result<Reply<Value>, Failure> {
    Ok(Reply::of([("submissionId", session.submit_ray_job(&namespace, &cluster, &job).await.map_err(failure)?.into())]))
}

async fn list(Caller(session): Caller, Path((namespace, cluster)): OfCluster) -> Result<Reply<Value>, Failure> {
    Ok(Reply::of([("submissions", json!(session.submissions(&namespace, &cluster).await.map_err(failure)?))]))
}

async fn read(
    Caller(session): Caller,
    Path((namespace, cluster, id)): OfJob,
) -> Result<Reply<SubmissionInfo>, Failure> {
    Ok(session.submission(&namespace, &cluster, &id).await.map_err(failure)?.into())
}

async fn log(Caller(session): Caller, Path((namespace, cluster, id)): OfJob) -> Result<Reply<Value>, Failure> {
    Ok(Reply::of([("log", session.submission_log(&namespace, &cluster, &id).await.map_err(failure)?.into())]))
}

async fn stop(Caller(session): Caller, Path((namespace, cluster, id)): OfJob) -> Result<Reply<Value>, Failure> {
    session.stop_submission(&namespace, &cluster, &id).await.map_err(failure)?;
    Ok(Reply::of([]))
}

async fn delete(Caller(session): Caller, Path((namespace, cluster, id)): OfJob) -> Result<Reply<Value>, Failure> {
    session.delete_submission(&namespace, &cluster, &id).await.map_err(failure)?;
    Ok(Reply::of([]))
}

/// KubeRay has one code for a head that is not ready, is silent, or fails.
fn failure(problem: Problem) -> Failure {
    match problem {
        Problem::Unreachable(_) | Problem::Internal(_) => Failure::coded(Code::Unknown, problem),
        other => other.into(),
    }
}
