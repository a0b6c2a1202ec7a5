//! Submitting a workload: resolve, dry-run its pods, forecast, dry-run it, write.

use berth_cluster::Mode;
use berth_model::{
    forecast::{Code, Finding, Forecast, Verdict},
    history::Action,
    problem::Problem,
};
use berth_placement::{
    api::{ConfigMap, Kind as SnapshotKind, Object},
    forecast::{Detail, Origin},
    snapshot::{Index, Snapshot},
};
use berth_workloads::{
    kinds::Kind,
    render::{self, Rendered, Treatment},
};
use serde_json::Value;

use crate::{Session, compute, history::Target};

/// How bad a forecast the caller accepts. A conflict or a rejection is never accepted.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Consent {
    IfSchedulable,
    EvenIfUnschedulable,
}

#[derive(Clone, Debug)]
pub struct Submitted {
    /// As the API server stored it.
    pub object: Value,
    pub forecast: Forecast,
}

impl Consent {
    fn covers(self, verdict: Verdict) -> bool {
        !verdict.blocks() && (verdict != Verdict::Unschedulable || self == Self::EvenIfUnschedulable)
    }
}

impl Session {
    pub(crate) async fn submit(
        &self,
        kind: &'static dyn Kind,
        manifest: Value,
        namespace: &str,
        consent: Consent,
    ) -> Result<Submitted, Problem> {
        let snapshot = self.snapshot_for_writing(namespace).await?;
        let rendered = render::render(kind, manifest, namespace, Treatment::Layered, &snapshot)?;
        self.submit_rendered(rendered, snapshot, consent).await
    }

    pub(crate) async fn submit_rendered(
        &self,
        mut rendered: Rendered,
        snapshot: Snapshot,
        consent: Consent,
    ) -> Result<Submitted, Problem> {
        let denials = self.try_pods(&mut rendered).await?;
        let (rendered, mut forecast) = compute(move || {
            let forecast = rendered.forecast(&snapshot, Detail::Counts);
            Ok((rendered, forecast))
        })
        .await?;
        denials.into_iter().for_each(|denial| forecast.reject(denial));

        let target =
            Target { namespace: &rendered.namespace, kind: &rendered.workload.kind, name: &rendered.workload.name };
        let (api, resource, object) = (self.api().clone(), rendered.kind.resource(), rendered.object);
        self.recorded(Action::Create, target, forecast.summary.clone(), async move {
            if consent.covers(forecast.verdict) {
                match api.create(resource, &object, Mode::DryRun).await {
                    Ok(_) => {
                        return Ok(Submitted { object: api.create(resource, &object, Mode::Write).await?, forecast });
                    }
                    Err(Problem::Rejected(message)) => forecast.reject(Code::DryRunFailed.says(message)),
                    Err(problem) => return Err(problem),
                }
            }
            Err(Problem::Refused(Box::new(forecast)))
        })
        .await
    }

    /// Dry-runs one pod of each set, and has the workload adopt what comes back. Gives the denials.
    async fn try_pods(&self, rendered: &mut Rendered) -> Result<Vec<Finding>, Problem> {
        let mut denials = Vec::new();
        for set in (0..rendered.pod_sets.len()).filter(|_| !rendered.has_conflict()).collect::<Vec<_>>() {
            let (name, origin) = (rendered.pod_sets[set].name.clone(), rendered.pod_sets[set].origin);
            let Some(mut pod) = rendered.trial_pod(set) else { continue };
            let mut reply = self.api().create(SnapshotKind::Pod.resource(), &pod, Mode::DryRun).await;
            if origin == Origin::Controller && lacks_account(&reply) {
                let account = pod["spec"]
                    .as_object_mut()
                    .and_then(|spec| spec.remove("serviceAccountName").or(spec.remove("serviceAccount")));
                let account = account.as_ref().and_then(Value::as_str).unwrap_or("default");
                let message =
                    format!("The service account {account} does not exist. The pods of {name} start once it does.");
                rendered.warnings.push(Code::ServiceAccountNotFound.says(message));
                // That check comes before Pod Security's and the webhooks', which should still have their say.
                reply = self.api().create(SnapshotKind::Pod.resource(), &pod, Mode::DryRun).await;
            }
            match reply {
                Ok(admitted) => rendered.adopt(set, admitted)?,
                _ if origin == Origin::Controller && lacks_account(&reply) => {}
                // The forecast judges quotas itself, for all the pods together.
                Err(Problem::Rejected(message)) if message.contains("exceeded quota: ") || message.contains("status unknown for quota") => {}
                Err(Problem::Rejected(message)) => {
                    let cause = message.split_once("is forbidden: ").or(message.split_once("is invalid: ")).map_or(&*message, |(_, cause)| cause);
                    denials.push(Code::DryRunFailed.says(format!("The pods of {name} would be refused: {cause}")));
                }
                Err(Problem::Forbidden(_)) => rendered.warnings.push(Code::DryRunSkipped.says(format!(
                    "You may not create pods here, so Berth could not ask whether Pod Security or a webhook would refuse those of {name}."
                ))),
                Err(problem) => return Err(problem),
            }
        }
        Ok(denials)
    }

    /// The latest snapshot, with the namespace's policy and templates read afresh: what is written must not rest on a
    /// watch that lags.
    pub(crate) async fn snapshot_for_writing(&self, namespace: &str) -> Result<Snapshot, Problem> {
        let (snapshot, own, templates) = tokio::try_join!(
            self.portal.feed.snapshot(),
            self.api().get(SnapshotKind::Namespace.resource(), "", namespace),
            self.config_maps(namespace),
        )?;
        let mut index = Index::resume(Snapshot::clone(&snapshot));
        for template in snapshot.within::<ConfigMap>(namespace) {
            index.remove(SnapshotKind::ConfigMap, namespace, &template.metadata.name);
        }
        templates.into_iter().for_each(|template| index.apply(Object::ConfigMap(template.into())));
        index.apply(SnapshotKind::Namespace.read(own).map_err(|fault| Problem::Rejected(fault.to_string()))?);
        Ok(index.snapshot())
    }
}

fn lacks_account(reply: &Result<Value, Problem>) -> bool {
    matches!(reply, Err(Problem::Rejected(message)) if message.contains("error looking up service account"))
}
