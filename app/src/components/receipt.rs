//! What a launch wrote. It travels in the address of the page that the launch ends on.

use berth_browser::functions::{Done, Submitted};
use berth_model::{
    plan::{Effect, Plan, Step},
    workload::WorkloadName,
};
use itertools::Itertools;
use leptos::prelude::*;
use serde::{Deserialize, de::IntoDeserializer};
use serde_json::json;

use crate::{
    controls::{Tag, Tone},
    routes::Route,
    visit::Visit,
};

const WROTE: &str = "wrote";
const MORE: &str = "and";
/// Keeps the address within what proxies pass on. The history has them all.
const MOST_OBJECTS: usize = 40;

/// Ends on the first workload, or on the list of `namespace` if there is none.
pub fn of(namespace: &str, plan: &Plan) -> Done {
    let is_workload = |step: &&Step| plan.forecasts.iter().any(|forecast| forecast.kind == step.kind);
    match plan.items.iter().find(is_workload) {
        Some(Step { namespace, kind, name, .. }) => ending_at(namespace, Route::Workload { kind, name }, plan),
        None => ending_at(namespace, Route::Workloads, plan),
    }
}

pub fn at(namespace: &str, WorkloadName { kind, name }: &WorkloadName, plan: &Plan) -> Done {
    ending_at(namespace, Route::Workload { kind, name }, plan)
}

pub fn view(visit: &Visit) -> Option<AnyView> {
    let rows = visit.queries(WROTE).filter_map(|entry| row(&visit.ns, entry)).collect_vec();
    let more = visit.query(MORE).parse::<usize>().ok().map(|count| format!("And {count} more. "));
    let panel = view! {
        <section class="card callout ok" aria-label="Receipt">
            <div class="row">
                <h2 role="status">"Submitted"</h2>
                <a class="button quiet end" href=visit.url_with(&[(WROTE, ""), (MORE, "")])>"Dismiss"</a>
            </div>
            <ul class="receipt">{Some(rows).filter(|rows| !rows.is_empty())?}</ul>
            <small>{more} <a class="underlined" href=Route::History.url(&visit.ns)>"The history"</a> " has each write."</small>
        </section>
    };
    Some(panel.into_any())
}

fn ending_at(namespace: &str, route: Route, plan: &Plan) -> Done {
    let entry = |Step { effect, kind, namespace, name, .. }: &Step| {
        format!("{}/{kind}/{namespace}/{name}", json!(effect).as_str().unwrap_or_default())
    };
    let entries = plan.items.iter().take(MOST_OBJECTS).map(entry).collect_vec();
    let more = plan.items.len().checked_sub(MOST_OBJECTS).filter(|more| *more > 0).map(|more| more.to_string());
    let query = entries.iter().map(|entry| (WROTE, entry.as_str())).chain(more.as_deref().map(|more| (MORE, more)));
    let submitted = plan.items.iter().cloned().map(|Step { kind, namespace, name, effect, .. }| Submitted {
        kind,
        namespace,
        name,
        effect,
        cluster: plan.cluster.clone(),
    });
    Done { to: Some(route.url_with(namespace, &query.collect_vec())), submitted: submitted.collect() }
}

fn row(here: &str, entry: &str) -> Option<AnyView> {
    let (effect, kind, namespace, name) = entry.splitn(4, '/').collect_tuple()?;
    let effect: Result<_, serde::de::value::Error> = Effect::deserialize(effect.into_deserializer());
    let effect = effect.ok()?;
    let tone = match effect {
        Effect::Create | Effect::Update | Effect::Scale | Effect::Resume => Tone::Ok,
        Effect::Replace | Effect::Delete | Effect::Stop => Tone::Wait,
        Effect::Unchanged => Tone::Muted,
    };
    let place =
        (!namespace.is_empty() && namespace != here).then(|| view! { " " <small>{format!("in {namespace}")}</small> });
    Some(
        view! { <li><Tag tone text=effect.done() /> " " {format!("{kind} ")} <b>{name.to_owned()}</b> {place}</li> }
            .into_any(),
    )
}
