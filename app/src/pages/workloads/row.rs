//! One workload in the table.

use berth_model::{
    launch::Intent,
    workload::{Standing, WorkloadRow, WorkloadState},
};
use leptos::prelude::*;

use super::controls;
use crate::{
    components::{Age, standing_tag},
    routes::Route,
    urls,
};

/// It leads to another origin, and so to another tab.
const OPEN: &str = "Open";

/// `place` follows what it is, as ` in team-a`.
pub fn row(row: WorkloadRow, place: &str) -> AnyView {
    let step = next_step(&row).map(|(text, href)| {
        let target = (text == OPEN).then_some("_blank");
        view! { <a class="button" href=href target=target aria-label=format!("{text}: {}", row.summary.workload)>{text}</a> }
    });
    let WorkloadRow { namespace, summary, cause, hardware, launched_by, .. } = row;
    let (workload, name) = (&summary.workload, summary.workload.name.clone());
    let name = if summary.foreign {
        view! { <b title="Berth does not know this kind, and sees only its pods.">{name}</b> }.into_any()
    } else {
        view! { <a class="target" href=urls::workload(&namespace, workload, "")>{name}</a> }.into_any()
    };
    let about = controls::sort(&summary) + place;
    let standing = summary
        .pod_sets
        .iter()
        .filter_map(|set| set.standing)
        .max()
        .filter(|it| *it != Standing::Current)
        .map(standing_tag);
    let fact = |label: &'static str, text: Option<String>| {
        let label = text.is_some().then_some(label);
        view! { <td data-label=label>{text}</td> }
    };
    view! {
        <tr id=format!("{namespace}/{}/{}{}", workload.kind, workload.name, urls::cluster_suffix()) aria-label=workload.to_string()>
            <td>{controls::state(&summary)}</td>
            <td>{name} " " <small>{about}</small> " " {standing}</td>
            <td class="muted cause">{cause}</td>
            {fact("Hardware", hardware)}
            {fact("Owner", launched_by)}
            <td data-label=summary.created.map(|_| "Age")>{summary.created.map(|at| view! { <Age at /> })}</td>
            <td class="step">{step}</td>
        </tr>
    }
    .into_any()
}

/// What someone most likely wants of a workload in its state.
fn next_step(WorkloadRow { namespace, summary, pod, .. }: &WorkloadRow) -> Option<(&'static str, String)> {
    let tab = |tab| (!summary.foreign).then(|| urls::workload(namespace, &summary.workload, tab));
    let of_pod = |name: &String, tab| Route::Pod { name }.url_with(namespace, &[("tab", tab)]);
    let any_pod = summary.pod_sets.iter().flat_map(|set| &set.pods).map(|pod| &pod.name).next();
    let logs =
        || pod.as_ref().map(|pod| of_pod(pod, "logs")).or(tab("logs")).or(any_pod.map(|pod| of_pod(pod, "logs")));
    Some(match summary.state {
        WorkloadState::Pending | WorkloadState::Starting => {
            ("See why", pod.as_ref().map(|pod| of_pod(pod, "")).or(tab("events"))?)
        }
        WorkloadState::Queued => ("See why", tab("")?),
        WorkloadState::Running if summary.intent == Some(Intent::Notebook) => {
            (OPEN, urls::open(namespace, &summary.workload))
        }
        WorkloadState::Running | WorkloadState::Crashing | WorkloadState::Failed => ("Logs", logs()?),
        WorkloadState::Stopped => ("Resume…", tab("")?),
        WorkloadState::Finished => ("Run again", tab("again")?),
    })
}
