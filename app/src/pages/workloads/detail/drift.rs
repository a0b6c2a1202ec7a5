//! What has changed since a workload was submitted, and the offer to re-apply.

use berth_model::{
    access::Ability,
    forecast::Verdict,
    words,
    workload::{Drift, DriftRow, WorkloadName},
};
use berth_portal::PodReader;
use leptos::prelude::*;

use crate::{
    components::{Call, Empty, Remedies, copy_as, source_tag, unavailable, verdict},
    functions::commands::workloads::ReapplyWorkload,
    urls,
    visit::Visit,
};

pub async fn tab(visit: &Visit, reader: &PodReader, workload: &WorkloadName) -> AnyView {
    match reader.drift(workload).await {
        Ok(drift) => content(visit, workload, drift),
        Err(problem) => unavailable("what changed", &problem),
    }
}

fn content(visit: &Visit, workload: &WorkloadName, drift: Drift) -> AnyView {
    let ns = &visit.ns;
    let Drift { changes, forecast, restart, pods, obstacle, manager } = drift;
    let Some(forecast) = forecast else {
        let text = "Its template, this namespace's policy and the rules would give it nothing else today.";
        return view! {
            <Empty
                title="It is up to date"
                text
                step="See what it was given"
                href=urls::workload(ns, workload, "placement")
            />
        }
        .into_any();
    };
    let reapply = ReapplyWorkload { namespace: ns.clone(), workload: workload.clone(), plan: None };
    let offer = match obstacle {
        Some(obstacle) => view! {
            <p>{obstacle}</p><a class="button" href=urls::workload(ns, workload, "again")>"Run a copy"</a>
        }
        .into_any(),
        // Pods that run are never traded for pods that could not.
        None if forecast.verdict >= Verdict::Unschedulable => view! {
            <p>"It cannot be re-applied until the causes above are put right. It keeps running as it is."</p>
        }
        .into_any(),
        None => view! {
            <p><b>{restart.to_string()}</b> " " {format!("It has {} now.", words::count(pods, "pod"))}</p>
            {manager.map(|manager| view! {
                <p class="banner">
                    {format!("{manager} owns this workload, and can undo the change. Make it there too.")}
                </p>
            })}
            <div class="row">
                {Call::of(&reapply).form(Ability::Scale, "Re-apply…", "primary")}
                <small>"You see the exact changes before anything is written."</small>
            </div>
        }
        .into_any(),
    };
    let table = (!changes.is_empty()).then(|| {
        view! {
            <section class="card" aria-label="Drift">
                <div>
                    <h2>"It is out of date"</h2>
                    <small>"Today's template, policy and rules would give it other values."</small>
                </div>
                <table class="stacks">
                    <thead>
                        <tr>
                            <th>"Pod set"</th><th>"Field"</th><th>"It has"</th><th>"It would get"</th><th>"From"</th>
                        </tr>
                    </thead>
                    <tbody>{changes.into_iter().map(row).collect_view()}</tbody>
                </table>
            </section>
        }
    });
    view! {
        <div class="stack">
            {table}
            <h2>"With today's values"</h2>
            {verdict(&forecast, Remedies::Copy(&|changes| urls::changed_copy(ns, workload, changes)))}
            <section class="card offer" aria-label="Re-apply"><h2>"If you re-apply it"</h2>{offer}</section>
            {copy_as::workload_request(visit, workload, "reapply?existing=ask")}
        </div>
    }
    .into_any()
}

fn row(DriftRow { pod_set, field, before, after, from }: DriftRow) -> AnyView {
    let value = |value: Option<String>| match value {
        Some(value) => view! { <code>{value}</code> }.into_any(),
        None => view! { <span class="muted">"nothing"</span> }.into_any(),
    };
    view! {
        <tr>
            <td data-label="Pod set">{pod_set}</td>
            <td class="sentence">{field.to_string()}</td>
            <td data-label="It has">{value(before)}</td>
            <td data-label="It would get">{value(after)}</td>
            <td>{source_tag(&from)}</td>
        </tr>
    }
    .into_any()
}
