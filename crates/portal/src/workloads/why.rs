//! Why a pod is waiting.

use std::sync::Arc;

use berth_cluster::Api;
use berth_k8s::Kind;
use berth_kuberay::Events;
use berth_model::{
    access::Ability,
    forecast::Start,
    problem::Problem,
    workload::{MakeRoom, PodState, Why, WorkloadName},
};
use berth_placement::snapshot::Snapshot;
use berth_workloads::{
    make_room,
    why::{self, Asked, Subject},
};

use crate::{PodReader, Scope, compute};

impl PodReader {
    pub async fn why(&self, pod: &str) -> Result<Why, Problem> {
        self.answer(&Asked::alone(pod)).await
    }

    async fn answer(&self, asked: &Asked) -> Result<Why, Problem> {
        let mut why = why_with(self.api(), self.member().await?.snapshot().await?, self.name(), asked).await?;
        if why.lacks_room() {
            why.room = self.make_room(&asked.pod).await?;
        }
        Ok(self.revealed(why).await)
    }

    /// For a pod whose verdict is `waits`.
    pub async fn make_room(&self, pod: &str) -> Result<MakeRoom, Problem> {
        let sees_all = self.cluster.can(Ability::ReadPods, Scope::Cluster).await?;
        let (snapshot, namespace, pod) = (self.member().await?.snapshot().await?, self.name.clone(), pod.to_owned());
        let mut room = compute(move || Ok(make_room::for_pod(&namespace, &pod, sees_all, &snapshot))).await?;
        for one in &mut room.moves {
            if let Some(workload) = &one.workload {
                one.owner = self.cluster.namespace(&one.namespace).launcher(workload, None).await;
            }
        }
        Ok(room)
    }

    /// `None` unless the workload waits for room or quota, or for a pool that Berth has seen grow.
    pub async fn start(&self, workload: &WorkloadName) -> Result<Option<Start>, Problem> {
        let (snapshot, namespace, workload) =
            (self.member().await?.snapshot().await?, self.name.clone(), workload.clone());
        let Some(mut start) = compute(move || Ok(why::start(&namespace, &workload, &snapshot))).await? else {
            return Ok(None);
        };
        let listable = self.cluster.listable(start.awaited.namespaces().map(str::to_owned).collect()).await;
        start.awaited.reveal(|namespace| listable.has(namespace));
        Ok(Some(start))
    }

    /// Of a workload that waits for quota, or else of its pods that wait. Its kind is as people type it.
    pub async fn why_workload(&self, workload: &WorkloadName) -> Result<Why, Problem> {
        match subject_with(self.api(), self.member().await?.snapshot().await?, self.name(), workload).await? {
            Subject::Queued(why) => Ok(self.revealed(*why).await),
            Subject::Pod(asked) => self.answer(&asked).await,
        }
    }

    async fn revealed(&self, mut why: Why) -> Why {
        if let PodState::Waiting(forecast) = &mut why.state {
            self.cluster.reveal(forecast).await;
        }
        why
    }
}

/// [`PodReader::why`] for a caller who has a snapshot of their own. The events are read with the rights of `api`.
pub async fn why_with(api: &Api, snapshot: Arc<Snapshot>, namespace: &str, asked: &Asked) -> Result<Why, Problem> {
    let pod = asked.pod.as_str();
    let about = [("regarding.kind", "Pod"), ("regarding.name", pod)];
    let (events, stored) = futures::join!(
        api.list_where(Events::RESOURCE, Scope::Namespace(namespace), &about),
        api.get(Kind::Pod.resource(), Scope::Namespace(namespace), pod)
    );
    let objects = events.map(|events| events.into_iter().chain(stored.ok()).collect());
    let (namespace, asked) = (namespace.to_owned(), asked.clone());
    compute(move || why::why(&namespace, &asked, &snapshot, objects)).await
}

/// For a workload that has no pod, the error says why if an event does.
pub async fn subject_with(
    api: &Api,
    snapshot: Arc<Snapshot>,
    namespace: &str,
    workload: &WorkloadName,
) -> Result<Subject, Problem> {
    let (seen, home, own) = (snapshot.clone(), namespace.to_owned(), workload.clone());
    match compute(move || why::subject(&home, &own, &seen)).await {
        Err(missing @ Problem::NotFound(_)) => {
            let events =
                api.list_where(Events::RESOURCE, Scope::Namespace(namespace), &[("reason", "FailedCreate")]).await;
            let refusal = why::refusal(namespace, workload, &events.unwrap_or_default(), &snapshot);
            Err(refusal.map_or(missing, Problem::Inapplicable))
        }
        found => found,
    }
}
