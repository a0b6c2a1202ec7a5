//! A namespace's workloads.

use leptos::prelude::*;

use super::{card::card, controls};
use crate::{
    components::{Empty, Listing, PageHeader, SUBMARINER, Webhook, filter},
    routes::Route,
    visit::{Page, Reply, Visit},
};

pub async fn page(visit: Visit) -> Reply {
    let Visit { namespace, ns, .. } = &visit;
    let posted = controls::carry_out(&visit).await?;
    if posted.as_ref().is_some_and(|draft| draft.problem.is_none()) {
        return Page::go(visit.url());
    }
    let reader = namespace.pod_reader().await?;
    let workloads = reader.workloads().await?;
    let has_submariner = workloads.iter().any(|row| row.name().kind == SUBMARINER);
    let webhook = if has_submariner { Some(Webhook::read(&visit, ns).await) } else { None };
    let text = "Launch one, and its pods and their nodes appear here.";
    let top = if workloads.is_empty() {
        view! {
            <Empty title="No workloads in this namespace" text step="Launch a workload" href=Route::Launch.url(ns) />
        }
        .into_any()
    } else {
        filter(&visit, "Find a workload", ())
    };
    let Listing { items, footer } = Listing::of(&visit, workloads, |row| row.name().to_string());
    let summaries = reader.summaries(items).await?;
    let actions = view! {
        <a class="button when-plain" href=visit.url()>"Refresh"</a>
        <a class="button" href=Route::WorkloadsOn.url(ns)>"What runs on a pool"</a>
    };
    let page = view! {
        <PageHeader title="Workloads" about="Their pods, and the nodes that they run on" actions=actions.into_any() />
        {controls::setback(&visit, &posted)}
        {top}
        {summaries.iter().map(|summary| card(ns, summary, &posted)).collect_view()}
        {footer}
        {webhook.as_ref().map(|webhook| view! {
            <form class="stack" method="post">{webhook.submariner_offer()}</form>
        })}
    };
    Page::after(posted.and_then(|draft| draft.problem).or(webhook.and_then(|webhook| webhook.failure)), page)
}
