//! Who holds the hardware, who has, and what that costs.

mod accuracy;
mod chart;
mod clusters;
mod holders;
mod ledger;

use berth_model::{price::money, usage::Period, words};
use leptos::prelude::*;

use crate::{
    components::{PageHeader, unavailable},
    urls,
    visit::{Page, Reply, Visit},
};

pub async fn page(visit: Visit) -> Reply {
    let period = Period::ALL.into_iter().find(|one| one.name() == visit.query("period")).unwrap_or_default();
    if visit.spans_clusters {
        return clusters::page(visit, period).await;
    }
    let reader = visit.namespace.usage_reader().await?;
    let (usage, holdings, gpu_use) = futures::join!(reader.usage(period), reader.holdings(), reader.gpu_use());
    let (usage, currency) = (usage?, reader.currency());
    let accuracy = if usage.sees_all { reader.accuracy().await.ok() } else { None };

    let about = if usage.sees_all { "Every namespace" } else { "Your namespaces" };
    let actions = view! { <a class="button" download="usage.csv" href=urls::usage_export(period)>"Export CSV"</a> };
    let cut = "You have more namespaces than are covered here. Switch to one to include it.";
    Page::show(view! {
        <PageHeader title="Usage" about tabs=tabs(&visit, period) actions=actions.into_any() />
        {usage.is_cut.then(|| view! { <p class="banner">{cut}</p> })}
        {chart::card(&visit, &usage)}
        {holdings.map_or_else(|problem| unavailable("who holds GPUs", &problem), |all| holders::now(all, currency))}
        {gpu_use.map_or_else(|problem| unavailable("idle GPUs", &problem), |known| holders::idle(known, currency))}
        {ledger::card(&visit, usage.items, currency)}
        {accuracy.map(accuracy::card)}
    })
}

fn tabs(visit: &Visit, period: Period) -> AnyView {
    let tabs = Period::ALL.map(|one| {
        let href = visit.url_with(&[("period", one.name()), ("page", "")]);
        view! { <a class="sentence" href=href aria-current=(one == period).then_some("page")>{one.name()}</a> }
    });
    view! { <nav class="tabs" aria-label="Period">{tabs}</nav> }.into_any()
}

/// Fewer decimals the more there are. What is anything is never shown as nothing.
pub(super) fn hours(hours: f64) -> String {
    match hours {
        0.0 => "0".to_owned(),
        ..0.01 => "<0.01".to_owned(),
        ..10.0 => words::figure(hours, 2),
        _ => words::figure(hours, 0),
    }
}

/// `known` is the part that has a price.
pub(super) fn cost(whole: Option<f64>, known: Option<f64>, currency: Option<&str>) -> AnyView {
    match (whole, known.filter(|known| *known > 0.0), currency) {
        (Some(whole), _, Some(currency)) => money(whole, currency).into_any(),
        (None, Some(known), Some(currency)) => view! { <small>"at least "</small> {money(known, currency)} }.into_any(),
        _ => view! { <span class="muted">"unknown"</span> }.into_any(),
    }
}

fn owner(owner: Option<String>) -> AnyView {
    match owner {
        Some(owner) => view! { <td data-label="Owner">{owner}</td> }.into_any(),
        None => view! { <td class="muted">"outside Berth"</td> }.into_any(),
    }
}
