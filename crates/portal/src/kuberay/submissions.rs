//! Job submissions, relayed to the head of a Ray cluster.
//!
//! They run code, and Kubernetes never sees them. So the caller needs the right that would let them reach the same
//! service through the API server.

use berth_cluster::{Dashboard, Right};
use berth_kuberay::{Cluster, Submission, SubmissionInfo};
use berth_model::{history::Action, problem::Problem};
use berth_workloads::companions::SERVICES;

use crate::{
    NamespaceHandle,
    trusted::{Evidence, Target},
};

const READ: &str = "get";
const WRITE: &str = "create";

impl NamespaceHandle {
    /// Gives the submission's id.
    pub async fn submit_ray_job(&self, cluster: &str, job: &Submission) -> Result<String, Problem> {
        let request = job.request()?;
        let evidence = Evidence::withholding(&request);
        let submit = |head: Dashboard, _| async move { head.submit(&request).await };
        self.change_submission(evidence, Action::Create, "", (cluster, &job.submission_id), submit).await
    }

    pub async fn submissions(&self, cluster: &str) -> Result<Vec<SubmissionInfo>, Problem> {
        Ok(self.head(READ, cluster).await?.jobs().await?.iter().map(SubmissionInfo::read).collect())
    }

    pub async fn submission(&self, cluster: &str, id: &str) -> Result<SubmissionInfo, Problem> {
        Ok(SubmissionInfo::read(&self.head(READ, cluster).await?.job(id).await?))
    }

    pub async fn submission_log(&self, cluster: &str, id: &str) -> Result<String, Problem> {
        self.head(READ, cluster).await?.log(id).await
    }

    /// Succeeds too for a job that has ended.
    pub async fn stop_submission(&self, cluster: &str, id: &str) -> Result<(), Problem> {
        let stop = |head: Dashboard, id: String| async move {
            if head.stop(&id).await? || SubmissionInfo::read(&head.job(&id).await?).has_ended() {
                return Ok(());
            }
            Err(Problem::Internal(format!("Ray did not stop the job submission {id}.")))
        };
        self.change_submission(Evidence::default(), Action::Update, "stop", (cluster, id), stop).await
    }

    /// Succeeds too for a job that is gone, as KubeRay does.
    pub async fn delete_submission(&self, cluster: &str, id: &str) -> Result<(), Problem> {
        let delete = |head: Dashboard, id: String| async move {
            match head.delete(&id).await {
                Err(Problem::NotFound(_)) => Ok(()),
                other => other,
            }
        };
        self.change_submission(Evidence::default(), Action::Delete, "", (cluster, id), delete).await
    }

    /// The history names the job and not its command or environment, which may hold secrets.
    async fn change_submission<T: Send + 'static, F: Future<Output = Result<T, Problem>> + Send + 'static>(
        &self,
        evidence: Evidence,
        action: Action,
        detail: &str,
        (cluster, id): (&str, &str),
        change: impl FnOnce(Dashboard, String) -> F,
    ) -> Result<T, Problem> {
        let attempt = self.head(WRITE, cluster).await.map(|head| change(head, id.to_owned()));
        let name = if id.is_empty() { cluster.to_owned() } else { format!("{cluster}/{id}") };
        let target = Target { scope: self.scope(), kind: "JobSubmission", name: &name };
        self.cluster.recorded_with(evidence, action, target, detail.to_owned(), async { attempt?.await }).await
    }

    /// The dashboard of a ready cluster, for a caller who may use `verb` on its head service.
    async fn head(&self, verb: &str, cluster: &str) -> Result<Dashboard, Problem> {
        let namespace = self.name();
        let name = &format!("{cluster}-head-svc");
        let right = Right::to_proxy(verb, namespace, name);
        if !self.api().may(right).await? {
            return Err(Problem::Forbidden(format!("This needs the right to {right}.")));
        }
        if !Cluster::is_ready(&self.managed::<Cluster>(cluster).await?) {
            return Err(Problem::Unreachable(format!("RayCluster {cluster} is not ready.")));
        }
        let service = self.api().get(SERVICES, self.scope(), name).await;
        if service.is_ok_and(|service| service["spec"]["type"] == "ExternalName") {
            return Err(Problem::Rejected(format!("The service {name} is an alias for another host, not a Ray head.")));
        }
        Dashboard::at(self.cluster.settings().address(true)?, namespace, name)
    }
}
