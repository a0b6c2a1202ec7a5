//! The usage of all clusters. Each has its own prices, and perhaps its own currency.

use berth_model::usage::{Period, Usage};
use leptos::prelude::*;

use super::{cost, hours, ledger, tabs};
use crate::{
    components::{PageHeader, and_more, cluster_section},
    routes::Route,
    urls,
    visit::{Gathered, Page, Reply, Visit, Within},
};

const MOST_ROWS: usize = 10;

pub async fn page(visit: Visit, period: Period) -> Reply {
    let read = |on: Visit| async move { on.namespace.usage_reader().await?.usage(period).await };
    let Gathered { found, gaps } = visit.gather(Within::Any, read).await?;
    let total = hours(found.iter().flat_map(|(_, usage)| &usage.items).map(|row| row.gpu_hours).sum());
    let sections = found.into_iter().map(|(on, usage)| on.at_home(|| section(&on, usage, period)));
    Page::show(view! {
        <PageHeader title="Usage" about="All clusters" tabs=tabs(&visit, period) />
        {gaps}
        <p><b>{total}</b> " GPU hours in all."</p>
        {sections.collect_view()}
    })
}

fn section(on: &Visit, Usage { mut items, currency, .. }: Usage, period: Period) -> AnyView {
    let (whole, known) = (items.iter().map(|row| row.cost).sum(), items.iter().filter_map(|row| row.known_cost).sum());
    let beside = view! {
        <span class="muted">
            {hours(items.iter().map(|row| row.gpu_hours).sum())} " GPU hours · cost " {cost(whole, Some(known), currency.as_deref())}
        </span>
        <a class="button end" download="usage.csv" href=urls::usage_export(period)>"Export CSV"</a>
    };
    let more = and_more(items.len().saturating_sub(MOST_ROWS));
    items.truncate(MOST_ROWS);
    let table = ledger::table(items, currency.as_deref());
    let none =
        table.is_none().then(|| view! { <p class="muted">"Nothing has been held or waited for in this time."</p> });
    cluster_section(on, Route::Usage, beside, view! { <div class="card">{table} {none} {more}</div> })
}
