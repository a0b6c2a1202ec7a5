//! A simulated Kueue: it queues Jobs and RayClusters, reserves quota, waits for admission checks and starts them.

mod job;
mod lifecycle;
mod merge;
mod queues;
mod workload;

use futures::{FutureExt, StreamExt, stream};
use kube::{
    Api, Client,
    api::{ApiResource, DeleteParams, DynamicObject, Patch, PatchParams, PostParams},
    runtime::{WatchStreamExt, watcher},
};
use serde_json::{Value, json};

use self::{
    job::{Job, QUEUE_LABEL},
    lifecycle::Step,
    queues::Queues,
    workload::Workload,
};
use super::{
    RETRY, amounts,
    crds::kueue,
    json::{entries, items, list, name, text, tolerates},
};

/// Quota is shared, so one task goes over everything whenever anything changes.
pub async fn run(client: Client) {
    let own = ["Workload", "ClusterQueue", "LocalQueue", "ResourceFlavor", "AdmissionCheck"];
    let watched = own.map(|kind| (kueue(kind), "")).into_iter().chain(job::kinds().map(|kind| (kind, QUEUE_LABEL)));
    let mut changes = stream::select_all(watched.map(|(resource, label)| {
        let api = Api::<DynamicObject>::all_with(client.clone(), &resource);
        watcher(api, watcher::Config::default().labels(label)).default_backoff().boxed()
    }));
    loop {
        let is_settled = pass(&client).await.unwrap_or_else(|error| unsettled(&error));
        if is_settled {
            changes.next().await;
        } else {
            let _ = tokio::time::timeout(RETRY, changes.next()).await;
        }
        while let Some(Some(_)) = changes.next().now_or_never() {}
    }
}

/// Takes each job one step further. Returns whether only a change can bring more work.
async fn pass(client: &Client) -> kube::Result<bool> {
    let mut jobs = Vec::new();
    for kind in job::kinds() {
        let objects = list(client, &kind, QUEUE_LABEL).await?;
        jobs.extend(objects.into_iter().filter_map(|object| Job::read(&kind, object)));
    }
    jobs.sort_by_cached_key(|job| text(&job.object["metadata"]["creationTimestamp"]).to_owned());
    let all = async |kind| list(client, &kueue(kind), "").await;
    let mut queues = Queues {
        cluster_queues: all("ClusterQueue").await?,
        local_queues: all("LocalQueue").await?,
        flavors: all("ResourceFlavor").await?,
        checks: all("AdmissionCheck").await?,
        workloads: all("Workload").await?.into_iter().map(Workload).collect(),
    };

    let mut is_settled = true;
    for job in &jobs {
        is_settled &= advance(client, job, &mut queues).await.unwrap_or_else(|error| unsettled(&error));
    }
    for (kind, queue, status) in queues.statuses() {
        set_status(client, &kueue(kind), queue, status).await?;
    }
    Ok(is_settled)
}

async fn advance(client: &Client, job: &Job, queues: &mut Queues) -> kube::Result<bool> {
    let resource = kueue("Workload");
    let (workloads, create) = (api(client, &resource, &job.object), PostParams::default());
    let object = |value: Value| serde_json::from_value(value).map_err(kube::Error::SerdeError);
    let Some(workload) = queues.workloads.iter().find(|workload| workload.is_of(job)) else {
        if job.outcome().is_none() {
            workloads.create(&create, &object(Workload::of(job).0)?).await?;
        }
        return Ok(true);
    };
    match lifecycle::next(job, workload, queues) {
        Step::Rest => {}
        Step::Wait => return Ok(false),
        Step::Discard => drop(workloads.delete(name(&workload.0), &DeleteParams::default()).await?),
        Step::Deactivate => {
            let patch = Patch::Merge(json!({"spec": {"active": false}}));
            workloads.patch(name(&workload.0), &PatchParams::default(), &patch).await?;
        }
        Step::Report(status) => {
            if let Some(stored) = set_status(client, &resource, &workload.0, status).await? {
                queues.workloads.retain(|workload| !workload.is_of(job));
                queues.workloads.push(Workload(stored));
            }
        }
        Step::ForgetStart => drop(set_status(client, &job.kind, &job.object, json!({"startTime": null})).await?),
        Step::Rewrite(edited) => {
            api(client, &job.kind, &job.object).replace(name(&job.object), &create, &object(edited)?).await?;
        }
    }
    Ok(true)
}

/// Merges `status` into an object that has not changed since it was read. `None` if there was nothing new in it.
async fn set_status(client: &Client, kind: &ApiResource, object: &Value, status: Value) -> kube::Result<Option<Value>> {
    let mut merged = object["status"].clone();
    json_patch::merge(&mut merged, &status);
    if merged == object["status"] {
        return Ok(None);
    }
    let patch = json!({"metadata": {"resourceVersion": object["metadata"]["resourceVersion"]}, "status": status});
    let api = api(client, kind, object);
    Ok(Some(json!(api.patch_status(name(object), &PatchParams::default(), &Patch::Merge(patch)).await?)))
}

fn api(client: &Client, kind: &ApiResource, beside: &Value) -> Api<DynamicObject> {
    match beside["metadata"]["namespace"].as_str() {
        Some(namespace) => Api::namespaced_with(client.clone(), namespace, kind),
        None => Api::all_with(client.clone(), kind),
    }
}

fn unsettled(error: &kube::Error) -> bool {
    tracing::debug!(%error, "The simulated Kueue will try again");
    false
}

/// The condition of this type, if it is true.
fn condition<'a>(object: &'a Value, kind: &str) -> Option<&'a Value> {
    items(&object["status"]["conditions"]).find(|one| one["type"] == kind && one["status"] == "True")
}

/// An object's conditions, with these set: each a type, whether it holds, a reason and a message.
fn conditions(object: &Value, changes: &[(&str, bool, &str, &str)]) -> Value {
    let mut all: Vec<Value> = items(&object["status"]["conditions"]).cloned().collect();
    for &(kind, holds, reason, message) in changes {
        let status = if holds { "True" } else { "False" };
        let same = all.iter().find(|old| old["type"] == kind && old["status"] == status);
        let since = same.map_or_else(|| time_in(0), |old| old["lastTransitionTime"].clone());
        let new =
            json!({"type": kind, "status": status, "reason": reason, "message": message, "lastTransitionTime": since});
        match all.iter_mut().find(|old| old["type"] == kind) {
            Some(old) => *old = new,
            None => all.push(new),
        }
    }
    all.into()
}

/// In whole seconds and UTC, so that times compare as text.
fn time_in(seconds: i64) -> Value {
    use k8s_openapi::jiff::Timestamp;
    json!(Timestamp::from_second(Timestamp::now().as_second().saturating_add(seconds)).unwrap_or(Timestamp::MAX))
}
