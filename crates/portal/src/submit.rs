//! Submitting a workload: resolve, forecast, dry run, write.

use berth_cluster::Mode;
use berth_model::{
    forecast::{Forecast, Verdict},
    history::Action,
    problem::Problem,
};
use berth_placement::{
    api::{BadField, Kind as SnapshotKind, Object},
    forecast::Detail,
    snapshot::{Index, Snapshot},
};
use berth_workloads::{kinds::Kind, render};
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
        let default_namespace = namespace.to_owned();
        let (rendered, forecast) = compute(move || {
            let rendered = render::render(kind, manifest, &default_namespace, &snapshot).map_err(bad_field)?;
            let forecast = rendered.forecast(&snapshot, Detail::Counts);
            Ok((rendered, forecast))
        })
        .await?;

        let target = Target { namespace, kind: &rendered.workload.kind, name: &rendered.workload.name };
        let (api, object, detail) = (self.api().clone(), rendered.object, forecast.summary.clone());
        self.recorded(Action::Create, target, detail, async move {
            if !consent.covers(forecast.verdict) {
                return Err(Problem::Refused(Box::new(forecast)));
            }
            api.create(kind.resource(), &object, Mode::DryRun).await?;
            Ok(Submitted { object: api.create(kind.resource(), &object, Mode::Write).await?, forecast })
        })
        .await
    }

    /// The latest snapshot, with the namespace's policy and templates read afresh: what is written must not rest on a
    /// watch that lags.
    async fn snapshot_for_writing(&self, namespace: &str) -> Result<Snapshot, Problem> {
        let (snapshot, own, templates) = tokio::try_join!(
            self.portal.feed.snapshot(),
            self.api().get(SnapshotKind::Namespace.resource(), "", namespace),
            self.config_maps(namespace),
        )?;
        let mut index = Index::resume(Snapshot::clone(&snapshot));
        for (name, _) in snapshot.templates.within(namespace) {
            index.remove(SnapshotKind::ConfigMap, namespace, name);
        }
        templates.into_iter().for_each(|template| index.apply(Object::ConfigMap(template.into())));
        index.apply(SnapshotKind::Namespace.read(own).map_err(|fault| Problem::Rejected(fault.to_string()))?);
        Ok(index.snapshot())
    }
}

pub(crate) fn bad_field(BadField { path, cause }: BadField) -> Problem {
    Problem::at(path, cause)
}
