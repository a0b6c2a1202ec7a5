//! What has changed since a workload was submitted, and the offer to re-apply.

use berth_model::{
    access::Ability,
    forecast::Verdict,
    problem::Problem,
    words,
    workload::{Drift, DriftRow, WorkloadName},
};
use berth_portal::PodReader;
use leptos::prelude::*;

use crate::{
    components::{Allowed, Button, Empty, setback, source_tag, unavailable, verdict},
    forms::Intent,
    urls,
    visit::{Page, Reply, Visit},
};

pub async fn tab(visit: &Visit, reader: &PodReader, workload: &WorkloadName, intent: Intent) -> Reply {
    let Visit { namespace, ns, .. } = visit;
    let mut failure = None;
    if intent.submits() {
        match namespace.reapply(workload, &visit.consent()).await {
            Ok(plan) => return Ok(Page::Moved { to: urls::workload(ns, workload, ""), submitted: plan.items }),
            Err(problem) => failure = Some(problem),
        }
    }
    let content = match reader.drift(workload).await {
        Ok(drift) => content(visit, workload, drift, failure.clone()),
        Err(problem) => unavailable("what changed", &problem),
    };
    Page::after(failure, content)
}

fn content(visit: &Visit, workload: &WorkloadName, drift: Drift, failure: Option<Problem>) -> AnyView {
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
    let is_in_review = failure.as_ref().and_then(Problem::plan).is_some();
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
            {(!is_in_review).then(|| view! {
                <div class="row">
                    <Allowed to=Ability::Scale>
                        <Button intent=Intent::Submit text="Re-apply…" class="primary" />
                    </Allowed>
                    <small>"You see the exact changes before anything is written."</small>
                </div>
            })}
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
        <form class="stack" method="post">
            {table}
            <h2>"With today's values"</h2>
            {verdict(&forecast, &|_| false)}
            <section class="card offer" aria-label="Re-apply"><h2>"If you re-apply it"</h2>{offer}</section>
            {failure.map(setback)}
            {super::as_curl(visit, workload, "reapply?existing=ask")}
        </form>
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
