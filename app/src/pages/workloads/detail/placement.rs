//! Where the pods landed beside what was forecast, and each value that sent them there.

use berth_model::{
    history::PodSetCounts,
    problem::Problem,
    words,
    workload::{PastForecast, Placement, PodSetPlacement},
};
use leptos::prelude::*;

use crate::components::{Tag, Time, Tone, sources, unavailable};

const POOLS_NAMED: usize = 6;

pub fn tab(placement: Result<Placement, Problem>) -> AnyView {
    let Placement { forecast, pod_sets, .. } = match placement {
        Ok(placement) => placement,
        Err(problem) => return unavailable("its placement", &problem),
    };
    let values = |PodSetPlacement { name, sources: rows, .. }| {
        let content = if rows.is_empty() {
            view! { <p class="muted">"They ask for nothing, so any ordinary node will do."</p> }.into_any()
        } else {
            sources(rows)
        };
        view! {
            <section class="card" aria-label=format!("Sources of {name}")>
                <div class="row">
                    <h2>"What the pods get, and from where"</h2><small class="end">{name.clone()}</small>
                </div>
                {content}
            </section>
        }
    };
    view! {
        {comparison(forecast, &pod_sets)}
        {pod_sets.into_iter().map(values).collect_view()}
        <small>
            "A node selector picks nodes by a label. A toleration lets pods onto nodes that are kept for special work."
        </small>
    }
    .into_any()
}

fn comparison(forecast: Option<PastForecast>, pod_sets: &[PodSetPlacement]) -> AnyView {
    let said = match &forecast {
        Some(PastForecast { at, outlook }) => {
            view! { "When it was submitted, at " <Time at=*at /> ", Berth said: " {outlook.summary.clone()} "." }
                .into_any()
        }
        None => {
            "The history that you can read has no forecast for it. It may have been launched without Berth.".into_any()
        }
    };
    let expected = |name: &str| forecast.as_ref()?.outlook.pod_sets.iter().find(|set| set.name == name);
    let rows = pod_sets.iter().map(|set| row(set, expected(&set.name)));
    view! {
        <section class="card" aria-label="Forecast and outcome">
            <div><h2>"Where the pods landed"</h2><small class="message">{said}</small></div>
            <table class="stacks">
                <thead><tr><th>"Pod set"</th><th>"Forecast"</th><th>"Now"</th></tr></thead>
                <tbody>{rows.collect_view()}</tbody>
            </table>
        </section>
    }
    .into_any()
}

fn row(set: &PodSetPlacement, expected: Option<&PodSetCounts>) -> AnyView {
    let forecast = expected.map_or_else(
        || "none".to_owned(),
        |PodSetCounts { placed, count, pools, .. }| {
            let pools = pools.as_ref().filter(|pools| !pools.is_empty());
            let pools = pools.map(|pools| format!(", in {}", words::list(pools, POOLS_NAMED))).unwrap_or_default();
            format!("Room for {placed} of {}{pools}", words::count(count, "pod"))
        },
    );
    let landed = set.landed.iter().map(|(pool, pods)| match pool.as_str() {
        "" => format!("{} on nodes in no pool", words::count(pods, "pod")),
        pool => format!("{} in {pool}", words::count(pods, "pod")),
    });
    let waiting = (set.waiting > 0).then(|| format!("{} without a node", words::count(set.waiting, "pod")));
    let now = words::list(waiting.into_iter().chain(landed), POOLS_NAMED);
    let judgement = expected.filter(|_| !now.is_empty()).map(|expected| {
        let surprises = set.surprises(expected);
        let (tone, text) = match surprises.is_empty() {
            false => (Tone::Wait, "not as forecast"),
            true if set.waiting > 0 && expected.placed >= expected.count => (Tone::Muted, "more pods than forecast"),
            true => (Tone::Ok, "as forecast"),
        };
        view! { " " <Tag tone text /> <p class="muted">{surprises.join(" ")}</p> }
    });
    view! {
        <tr>
            <td><b>{set.name.clone()}</b></td>
            <td data-label="Forecast">{forecast}</td>
            <td data-label="Now">{if now.is_empty() { "No pods".to_owned() } else { now }} {judgement}</td>
        </tr>
    }
    .into_any()
}
