//! One workload in a queue.

use berth_model::{
    layers::SourceRow,
    workload::{Addition, CheckState, CheckView, QueueState, QueuedWorkload},
};
use leptos::prelude::*;

use crate::components::{Tag, Time, Tone, source_tag};

pub fn row(queued: QueuedWorkload) -> AnyView {
    let summary = match queued.state {
        QueueState::Admitted | QueueState::Finished => "What its flavors and checks added",
        _ => "What its flavors and checks would add",
    };
    view! {
        <div class="queued" role="group" aria-label=queued.workload.to_string()>
            {standing(queued.clone())}
            <details hidden=queued.added.is_empty()>
                <summary class="button quiet">{summary}</summary>
                <table class="stacks">
                    <thead><tr><th>"Pod set"</th><th>"Field"</th><th>"Value"</th><th>"From"</th></tr></thead>
                    <tbody>{queued.added.clone().into_iter().map(addition).collect_view()}</tbody>
                </table>
            </details>
        </div>
    }
    .into_any()
}

fn standing(QueuedWorkload { workload, created, state, message, why, checks, .. }: QueuedWorkload) -> AnyView {
    let (tone, text) = match state {
        QueueState::Waiting => (Tone::Wait, "waits for quota"),
        QueueState::Checking => (Tone::Wait, "waits for its checks"),
        QueueState::Deactivated => (Tone::Bad, "deactivated"),
        QueueState::Admitted => (Tone::Ok, "admitted"),
        QueueState::Finished => (Tone::Muted, "finished"),
    };
    view! {
        <div class="row">
            <h3>{workload.name}</h3>
            <small>{workload.kind}</small>
            <Tag tone text />
            <small class="end">{created.map(|at| view! { <Time at /> })}</small>
        </div>
        {why.map(|why| view! { <p class="message">{why}</p> })}
        {(!message.is_empty()).then(|| view! { <p class="muted message">{message}</p> })}
        {checks.into_iter().map(check).collect_view()}
    }
    .into_any()
}

fn check(CheckView { name, state, message }: CheckView) -> AnyView {
    let (tone, text) = match state {
        CheckState::Pending => (Tone::Muted, "pending"),
        CheckState::Ready => (Tone::Ok, "ready"),
        CheckState::Retry => (Tone::Wait, "retry"),
        CheckState::Rejected => (Tone::Bad, "rejected"),
    };
    view! {
        <p class="message">
            "Check " <code>{name}</code> " " <Tag tone text /> " " <span class="muted">{message}</span>
        </p>
    }
    .into_any()
}

fn addition(Addition { pod_set, row: SourceRow { field, value, from, .. } }: Addition) -> AnyView {
    view! {
        <tr>
            <td data-label="Pod set">{pod_set}</td>
            <td class="sentence">{field.to_string()}</td>
            <td><code>{value}</code></td>
            <td>{source_tag(&from)}</td>
        </tr>
    }
    .into_any()
}
