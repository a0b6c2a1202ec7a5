//! Why a pod or a job that exists is waiting.

use berth_k8s::{Condition, Owner, kueue::Workload};
use berth_model::{
    forecast::{Start, Verdict},
    problem::Problem,
    usage::Estimate,
    workload::{Event, MakeRoom, NamespacedName, PodState, Why, WorkloadName},
};
use berth_placement::{
    forecast::{self, Detail},
    queue::{self, Request},
    snapshot::Snapshot,
};
use itertools::Itertools;
use serde_json::{Value, json};

use crate::{
    json,
    kinds::{self, pod::POD},
    render::{self, Earlier, Rendered, Treatment},
    running::{self, events},
    tracking::Wait,
};

/// The events are looked for among `objects`. If the pod is there too, those of an earlier namesake are left out.
pub fn why(
    namespace: &str,
    asked @ Asked { pod: name, .. }: &Asked,
    snapshot: &Snapshot,
    objects: Result<Vec<Value>, Problem>,
) -> Result<Why, Problem> {
    let events = events_of(namespace, name, objects.as_deref().unwrap_or_default());
    let condition =
        snapshot.waiting.get(namespace, name).map(|pod| pod.scheduling_failure().map(|said| said.message.clone()));
    let event = || events.iter().find(|event| event.reason == "FailedScheduling").map(|event| event.message.clone());
    let scheduler_message = condition.and_then(|said| said.or_else(event)).filter(|said| !said.is_empty());
    Ok(Why {
        room: MakeRoom::default(),
        state: state(namespace, asked, scheduler_message.as_deref(), snapshot)?,
        pod: asked.with_peers.then(|| name.clone()),
        scheduler_message,
        autoscaler_events: events.into_iter().filter(Event::is_from_autoscaler).collect(),
        events_problem: objects.err().map(|problem| problem.to_string()),
    })
}

/// What a question about a workload comes down to.
pub enum Subject {
    /// It waits for quota, and so has no pods.
    Queued(Box<Why>),
    Pod(Asked),
}

#[derive(Clone)]
pub struct Asked {
    pub pod: String,
    /// Whether the forecast is for all the pods of its workload that wait.
    with_peers: bool,
}

impl Asked {
    pub fn alone(pod: &str) -> Self {
        Self { pod: pod.to_owned(), with_peers: false }
    }
}

/// Its kind is as people type it.
pub fn subject(
    namespace: &str,
    WorkloadName { kind, name }: &WorkloadName,
    snapshot: &Snapshot,
) -> Result<Subject, Problem> {
    match queued(namespace, kind, name, snapshot) {
        Some(why) => Ok(Subject::Queued(why.into())),
        None => {
            pod_of(namespace, kind, name, snapshot).map(|pod| Subject::Pod(Asked { with_peers: pod != *name, pod }))
        }
    }
}

/// What the controller of a workload that has no pods last said about making one.
pub fn refusal(namespace: &str, workload: &WorkloadName, events: &[Value], snapshot: &Snapshot) -> Option<String> {
    let kind = kinds::typed(&workload.kind, snapshot)?;
    let is_own = |about: &Value| {
        let [kind_of, name, uid] = ["kind", "name", "uid"].map(|field| json::text(&about[field]));
        let maker = Owner { kind: kind_of, name, uid, controller: true };
        let stored = snapshot.controller(namespace, &maker.kind, &maker.name).map(|object| object.metadata());
        stored.is_some_and(|stored| maker.is(&maker.kind, &stored.name, &stored.uid))
            && snapshot.ancestry(namespace, &maker).includes(kind.name(), &workload.name, "") == Some(true)
    };
    let event = events::about(events, is_own).find(|event| event.reason == "FailedCreate")?;
    Some(format!(
        "{} {} has no pod, since its controller cannot make one. {}",
        kind.name(),
        workload.name,
        event.message
    ))
}

/// The answer for a job that waits for quota.
pub fn queued(namespace: &str, kind: &str, name: &str, snapshot: &Snapshot) -> Option<Why> {
    let kind = kinds::typed(kind, snapshot).map_or_else(|| kind.to_owned(), |kind| kind.name().to_owned());
    let state =
        PodState::Waiting(Box::new(pending(namespace, &kind, name, snapshot)?.forecast(snapshot, Detail::Names)));
    Some(Why {
        state,
        room: MakeRoom::default(),
        pod: None,
        scheduler_message: None,
        autoscaler_events: Vec::new(),
        events_problem: None,
    })
}

/// When a workload that waits for quota or for a node will start.
pub fn start(namespace: &str, WorkloadName { kind, name }: &WorkloadName, snapshot: &Snapshot) -> Option<Start> {
    let of_pod = || waiting(namespace, &pod_of(namespace, kind, name, snapshot).ok()?, snapshot).ok()?;
    let rendered = pending(namespace, kind, name, snapshot).or_else(of_pod)?;
    rendered.start_time(&rendered.outlook(snapshot), snapshot, Earlier::none(snapshot))
}

/// The same for a run, to be judged later. `None` if it does not wait for room or quota.
pub fn estimate(Wait { name, pod, .. }: &Wait, snapshot: &Snapshot) -> Option<Estimate> {
    let NamespacedName { namespace, workload } = name;
    let rendered = match pod {
        Some(pod) => waiting(namespace, pod, snapshot).ok()??,
        None => pending(namespace, &workload.kind, &workload.name, snapshot)?,
    };
    let outlook =
        Some(rendered.outlook(snapshot)).filter(|it| matches!(it.verdict, Verdict::Waits | Verdict::Scales))?;
    let start = rendered.start_time(&outlook, snapshot, Earlier::none(snapshot)).unwrap_or_default();
    let pool = outlook.scale_up.first().filter(|_| outlook.verdict == Verdict::Scales).map(|one| one.pool.clone());
    // A pool is asked for a node as soon as the pod exists.
    let asked = rendered.pod_sets.first().and_then(|set| set.pod.metadata.created()).filter(|_| pool.is_some());
    Some(Estimate { made: asked.or(snapshot.now)?, likely: start.likely, latest: start.latest, pool })
}

/// Why a Workload has no quota, in a few sentences.
pub fn unadmitted(workload: &Workload, snapshot: &Snapshot) -> String {
    let assignment = queue::assign(&Request::of(workload), snapshot);
    let causes = assignment.errors.iter().map(|error| &error.message).join(" ");
    if causes.is_empty() { format!("{}.", assignment.quota.summary) } else { causes }
}

fn pending(namespace: &str, kind: &str, name: &str, snapshot: &Snapshot) -> Option<Rendered> {
    let mut workloads = snapshot.pending_workloads().within(namespace).map(|(_, workload)| workload);
    let is_it = |(own_kind, own_name): (&str, &str)| own_name == name && own_kind.eq_ignore_ascii_case(kind);
    workloads.find(|workload| is_it(workload.job())).map(|workload| Rendered::of_pending(workload, snapshot))
}

/// The pod that a question about `KIND/NAME` comes down to: one that waits, if the workload has any.
pub fn pod_of(namespace: &str, kind: &str, name: &str, snapshot: &Snapshot) -> Result<String, Problem> {
    let typed = kind.split('.').next().unwrap_or_default();
    let mut controllers = snapshot.pods.within(namespace).filter_map(|(_, pod)| pod.controller.as_deref());
    let foreign = || controllers.find(|owner| owner.kind.eq_ignore_ascii_case(typed)).map(|owner| owner.kind.clone());
    let kind = kinds::typed(kind, snapshot)
        .map(|kind| kind.name().to_owned())
        .or_else(foreign)
        .unwrap_or_else(|| kind.to_owned());
    if kind == POD.name() {
        return Ok(name.to_owned());
    }
    let workload = Owner { kind, name: name.to_owned(), ..Owner::default() };
    let own = snapshot
        .pods
        .within(namespace)
        .filter(|(name, pod)| running::belongs((namespace, name), pod, &workload, snapshot));
    let pod = own.min_by_key(|(name, pod)| (snapshot.waiting.get(namespace, name).is_none(), pod.phase));
    let pod = pod.map(|(name, _)| name.to_owned());
    pod.ok_or_else(|| missing(format!("A pod of {} {name}", workload.kind), namespace, snapshot))
}

/// The mistake may be in the namespace's name.
fn missing(what: String, namespace: &str, snapshot: &Snapshot) -> Problem {
    Problem::NotFound(match snapshot.lacks_namespace(namespace) {
        true => format!("Namespace {namespace}"),
        false => format!("{what} in namespace {namespace}"),
    })
}

/// The pod as a workload to forecast, if it is waiting for a node.
pub fn waiting(namespace: &str, name: &str, snapshot: &Snapshot) -> Result<Option<Rendered>, Problem> {
    let render = |pod| render::render(&POD, json!(pod), namespace, Treatment::Stored, snapshot);
    let held = || pending(namespace, POD.name(), name, snapshot).map(Ok);
    Ok(snapshot.waiting.get(namespace, name).map(|pod| held().unwrap_or_else(|| render(pod))).transpose()?)
}

/// `refusal` is what the scheduler said.
fn state(
    namespace: &str,
    Asked { pod: name, with_peers }: &Asked,
    refusal: Option<&str>,
    snapshot: &Snapshot,
) -> Result<PodState, Problem> {
    let info = snapshot.pods.get(namespace, name);
    let info = info.ok_or_else(|| missing(format!("Pod {name}"), namespace, snapshot))?;
    let Some(mut rendered) = waiting(namespace, name, snapshot)? else {
        let place = info.node_name(&snapshot.nodes).map(|node| format!(" on {node}")).unwrap_or_default();
        let message = format!("Pod {name} is not waiting for a node: it is {}{place}.", info.phase);
        return Ok(PodState::NotWaiting { message });
    };
    // A pod that Kueue holds is forecast by its Workload, which has its peers already.
    if *with_peers
        && rendered.queued.is_none()
        && let Some(maker) = running::maker_of(namespace, name, snapshot)
    {
        let is_peer = |other: &str| running::maker_of(namespace, other, snapshot).as_ref() == Some(&maker);
        let sets = forecast::waiting_sets(namespace, is_peer, snapshot);
        rendered = rendered.with_peers(maker, sets, snapshot);
    }
    for pod in rendered.pod_sets.iter_mut().map(|set| &mut set.pod).filter(|pod| pod.scheduling_failure().is_none()) {
        pod.status.conditions.extend(refusal.map(|said| Condition::unschedulable(said.to_owned())));
    }
    Ok(PodState::Waiting(Box::new(rendered.forecast(snapshot, Detail::Names))))
}

fn events_of(namespace: &str, name: &str, objects: &[Value]) -> Vec<Event> {
    let is_named = |one: &Value| one["name"] == name && one["namespace"].as_str().unwrap_or("default") == namespace;
    let pod = objects.iter().find(|object| object["kind"] == "Pod" && is_named(&object["metadata"]));
    let is_it = |about: &Value| {
        about["kind"] == "Pod" && is_named(about) && pod.is_none_or(|pod| !events::is_namesake(about, pod))
    };
    events::about(objects, is_it).collect()
}
