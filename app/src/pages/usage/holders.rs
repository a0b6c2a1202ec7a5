//! Who holds GPUs now, and which of those do nothing.

use berth_model::{
    usage::{GpuUse, Holding, IdleWorkload},
    words,
    workload::NamespacedName,
};
use leptos::prelude::*;

use super::{cost, owner};
use crate::{components::and_more, urls};

const MOST_ROWS: usize = 15;

pub fn now(holdings: Vec<Holding>, currency: Option<&str>) -> AnyView {
    let more = and_more(holdings.len().saturating_sub(MOST_ROWS));
    let row = |Holding { namespace, owner: by, model, held, waiting, cost_per_hour }| {
        view! {
            <tr>
                <td><b>{namespace}</b></td>
                {owner(by)}
                <td>{model}</td>
                <td class="number" data-label="Held">{words::figure(held, 0)}</td>
                <td class="number" data-label="Waiting for">{words::figure(waiting, 0)}</td>
                <td class="number" data-label="An hour">{(held > 0.0).then(|| cost(cost_per_hour, None, currency))}</td>
            </tr>
        }
    };
    let content = if holdings.is_empty() {
        view! { <p class="muted">"No one holds or waits for a GPU."</p> }.into_any()
    } else {
        table(
            ["Namespace", "Owner", "Model", "Held", "Waiting for"],
            holdings.into_iter().take(MOST_ROWS).map(row).collect_view(),
        )
    };
    view! { <section class="card" aria-label="Now"><h2>"Who holds GPUs now"</h2>{content} {more}</section> }.into_any()
}

pub fn idle(gpu_use: GpuUse, currency: Option<&str>) -> AnyView {
    let row =
        |IdleWorkload { name: NamespacedName { namespace, workload }, owner: by, model, held, idle, cost_per_hour }| {
            view! {
                <tr>
                    <td>
                        <a class="target" href=urls::workload(&namespace, &workload, "")>{workload.name.clone()}</a> " "
                        <small>{format!("{} in {namespace}", workload.kind)}</small>
                    </td>
                    {owner(by)}
                    <td>{model}</td>
                    <td class="number" data-label="Held">{words::figure(held, 0)}</td>
                    <td class="number" data-label="Idle">{words::figure(idle, 0)}</td>
                    <td class="number" data-label="An hour">{cost(cost_per_hour, None, currency)}</td>
                </tr>
            }
        };
    let content = match gpu_use {
        GpuUse::Unknown { reason } => {
            view! { <p class="muted">"Whether held GPUs do any work is not known. " {reason}</p> }.into_any()
        }
        GpuUse::Known { idle_after_seconds, idle, unmeasured } => {
            let time = words::span(idle_after_seconds.try_into().unwrap_or(i64::MAX));
            let subject = if idle.is_empty() { "No GPU that is measured has" } else { "These have" };
            let unknown =
                (unmeasured > 0.0).then(|| format!(" The use of {} is not known.", words::count(unmeasured, "GPU")));
            let more = and_more(idle.len().saturating_sub(MOST_ROWS));
            let rows = (!idle.is_empty()).then(|| idle.into_iter().take(MOST_ROWS).map(row).collect_view());
            view! {
                <p class="muted">{format!("{subject} been held and unused for {time}.")} {unknown}</p>
                {rows.map(|rows| table(["Workload", "Owner", "Model", "Held", "Idle"], rows))}
                {more}
            }
            .into_any()
        }
    };
    view! { <section class="card" aria-label="Idle GPUs"><h2>"Idle GPUs"</h2>{content}</section> }.into_any()
}

fn table([what, who, model, first, second]: [&'static str; 5], rows: impl IntoAny) -> AnyView {
    view! {
        <table class="stacks usage">
            <thead>
                <tr>
                    <th>{what}</th><th>{who}</th><th>{model}</th>
                    <th class="number">{first}</th><th class="number">{second}</th><th class="number">"An hour"</th>
                </tr>
            </thead>
            <tbody>{rows.into_any()}</tbody>
        </table>
    }
    .into_any()
}
