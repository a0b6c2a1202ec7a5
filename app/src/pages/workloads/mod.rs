mod card;

use berth_model::problem::Problem;
use leptos::prelude::*;

use crate::{
    components::{Empty, Listing, PageHeader, SUBMARINER, Webhook, filter, problem_panel},
    forms::{Intent, WorkloadForm},
    section::Section,
    visit::{Page, Reply, Visit},
};

pub async fn page(visit: Visit) -> Reply {
    let Visit { session, ns, .. } = &visit;
    let mut posted = visit.posted::<WorkloadForm>()?.filter(|draft| draft.intent != Intent::Preview);
    if let Some(draft) = &mut posted {
        let (form, workload) = (&draft.form, draft.form.workload());
        let outcome = match draft.intent {
            Intent::Delete => session.delete_workload(ns, &workload).await,
            _ => session.scale(ns, &workload, &form.pod_set, &form.replicas).await,
        };
        if draft.note(outcome).is_some() {
            return Page::go(visit.url());
        }
    }
    let workloads = session.workloads(ns).await?;
    let has_submariner = workloads.iter().any(|summary| summary.workload.kind == SUBMARINER);
    let webhook = if has_submariner { Some(Webhook::read(&visit, ns).await) } else { None };
    let text = "Launch one, and its pods and their nodes appear here.";
    let top = if workloads.is_empty() {
        view! { <Empty title="No workloads in this namespace" text step="Launch a workload" href=Section::LAUNCH.url(ns) /> }.into_any()
    } else {
        filter(&visit, "Find a workload", ())
    };
    let Listing { items, footer } = Listing::of(&visit, workloads, |summary| summary.workload.to_string());
    let failure = posted.as_ref().and_then(|draft| draft.problem.clone());
    let actions = view! { <a class="button when-plain" href=visit.url()>"Refresh"</a> }.into_any();
    let page = view! {
        <PageHeader title="Workloads" about="Their pods, and the nodes that they run on" actions />
        {failure.clone().filter(|problem| !matches!(problem, Problem::Invalid(_))).map(problem_panel)}
        {top}
        {items.into_iter().map(|summary| card::card(summary, posted.as_ref())).collect_view()}
        {footer}
        {webhook.as_ref().map(|webhook| view! { <form class="stack" method="post">{webhook.submariner_offer()}</form> })}
    };
    Page::after(failure.or(webhook.and_then(|webhook| webhook.failure)), page)
}
