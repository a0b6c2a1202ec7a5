//! One workload: its pods, its events, and what placed it.

use berth_kuberay::Events;
use berth_model::{
    access::Ability,
    history::{Action, Outlook},
    layers::Layer,
    problem::Problem,
    workload::{
        Addition, Event, PastForecast, Placement, PodPhase, PodSetPlacement, Restart, WorkloadDetail, WorkloadName,
    },
};
use berth_placement::snapshot::Snapshot;
use berth_workloads::{
    kinds::{self, KindSpec},
    render,
    running::{self, events},
    stored::StoredWorkload,
};
use jiff::Timestamp;
use serde_json::Value;

use super::{pods::MOST_EVENTS, summary::summarize};
use crate::{PodReader, compute, previews, queues, trusted::is_creation_of};

impl PodReader {
    pub async fn workload(&self, workload: &WorkloadName) -> Result<WorkloadDetail, Problem> {
        let (stored, snapshot) = (self.stored(workload).await?, self.snapshot().await?);
        let (entrance, launched_by) = futures::join!(
            self.entrance(&stored.kind, &stored.object),
            self.launcher(workload, running::created(&stored.object))
        );
        let namespace = self.name.clone();
        compute(move || {
            let (can_switch, is_stopped) = (stored.check_switchable(&snapshot).is_ok(), stored.is_stopped(&snapshot));
            let StoredWorkload { kind, object, queued, .. } = stored;
            let (owner, (image, command)) = (kinds::owner(&object), running::program(&kind, &object, &snapshot));
            Ok(WorkloadDetail {
                summary: summarize(&kind, &object, &namespace, usize::MAX, &snapshot),
                owner_is_workload: owner.as_ref().is_some_and(|owner| kinds::is_known(&owner.kind, &snapshot)),
                owner,
                outdated_pods: outdated_pods(&kind, &object, &namespace, &snapshot),
                deadline: running::deadline(&kind, &object, queued.as_ref()),
                queue: queued.map(|queued| queues::standing_of(queued, &snapshot)).transpose()?,
                image,
                command,
                launched_by,
                opens: entrance.ok().map(|entrance| entrance.app.title().to_owned()),
                can_stop: can_switch && !is_stopped,
                can_resume: can_switch && is_stopped,
            })
        })
        .await
    }

    /// With those of its pods. The newest come first.
    pub async fn workload_events(&self, workload: &WorkloadName) -> Result<Vec<Event>, Problem> {
        let (StoredWorkload { kind, object, .. }, snapshot) = (self.stored(workload).await?, self.snapshot().await?);
        // Events have no index, so one list costs the API server as much as a list for each pod would.
        let all = self.api().list(Events::RESOURCE, self.scope(), None).await?;
        compute(move || Ok(events::of_workload(&kind, &object, &all, &snapshot).take(MOST_EVENTS).collect())).await
    }

    pub async fn placement(&self, workload: &WorkloadName) -> Result<Placement, Problem> {
        let (stored, snapshot) = (self.stored(workload).await?, self.member().await?.snapshot().await?);
        let forecast = self.last_forecast(workload, running::created(&stored.object)).await?;
        let forecast = forecast.map(|(at, outlook)| PastForecast { at, outlook });
        let namespace = self.name.clone();
        compute(move || {
            let pool_label = snapshot.nodes.pools_named_by().map(str::to_owned);
            Ok(Placement { forecast, pool_label, pod_sets: pod_sets(stored, &namespace, &snapshot)? })
        })
        .await
    }

    /// That of an earlier workload of the same name does not count.
    async fn last_forecast(
        &self,
        WorkloadName { kind, name }: &WorkloadName,
        created: Option<Timestamp>,
    ) -> Result<Option<(Timestamp, Outlook)>, Problem> {
        if !self.cluster.can(Ability::ReadHistory, self.scope()).await? {
            return Ok(None);
        }
        let entries = self.cluster.history_reader(self.scope()).await?.writes_to(kind, name).await?;
        let mut own = entries
            .into_iter()
            .take_while(|entry| entry.write.action != Action::Delete && is_creation_of(entry.at, created));
        Ok(own.find_map(|entry| Some((entry.at, entry.write.forecast?))))
    }
}

fn outdated_pods(kind: &KindSpec, stored: &Value, namespace: &str, snapshot: &Snapshot) -> Vec<String> {
    let slots = kind
        .slots(stored, snapshot)
        .into_iter()
        .flatten()
        .filter(|_| kind.restart(stored) == Some(Restart::NewPodsOnly));
    let pods = slots.flat_map(|slot| render::outdated_pods(&slot, stored, &slot.pods(stored, namespace, snapshot)));
    pods.map(str::to_owned).collect()
}

fn pod_sets(
    StoredWorkload { kind, object, queued, .. }: StoredWorkload,
    namespace: &str,
    snapshot: &Snapshot,
) -> Result<Vec<PodSetPlacement>, Problem> {
    let added = queued.map(|queued| queues::standing_of(queued, snapshot)).transpose()?.map(|queued| queued.added);
    let (added, slots) = (added.unwrap_or_default(), kind.slots(&object, snapshot)?);
    let rendered = render::as_stored(&kind, object, namespace, snapshot)?;
    let outlook = rendered.outlook(snapshot);
    let sets = outlook.sets.iter().zip(&rendered.resolved).map(|(set, resolved)| {
        let mut sources = previews::source_rows(resolved, set.possible().len(), &snapshot.nodes);
        // Kueue writes into the pod templates, where its values look like the manifest's own.
        for row in sources.iter_mut().filter(|row| row.from.layer == Layer::Workload) {
            let same = added.iter().find(|Addition { pod_set, row: one }| {
                pod_set.eq_ignore_ascii_case(&set.name) && (one.field, &one.value) == (row.field, &row.value)
            });
            same.into_iter().for_each(|one| row.from = one.row.from.clone());
        }
        let slot = slots.iter().find(|slot| slot.name == set.name);
        let pods = slot.map(|slot| slot.pods(&rendered.object, namespace, snapshot)).unwrap_or_default();
        let pods = || pods.iter().map(|(_, pod)| *pod);
        PodSetPlacement {
            name: set.name.clone(),
            sources,
            landed: snapshot.nodes.pods_by_pool(pods()),
            waiting: pods()
                .filter(|pod| pod.phase == PodPhase::Pending && pod.node_name(&snapshot.nodes).is_none())
                .count(),
        }
    });
    Ok(sets.collect())
}
