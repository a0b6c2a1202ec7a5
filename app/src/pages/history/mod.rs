//! The writes of a namespace, or those to the rules and declared pools.

mod entry;
mod filters;

use berth_model::{
    history::{self, FilterForm},
    problem::{FieldErrors, Problem},
};
use leptos::prelude::*;

use crate::{
    components::{Empty, PageHeader},
    routes::{HistoryQuery, HistoryTab, Route},
    urls,
    visit::{Page, Reply, Visit},
};

pub async fn page(visit: Visit) -> Reply {
    let Visit { cluster, ns, .. } = &visit;
    let scope = if visit.query("scope") == "rules" { HistoryTab::Rules } else { HistoryTab::Namespace };
    let query = HistoryQuery { scope, filter: visit.asked::<FilterForm>()? };
    let reader = cluster.history_reader(scope.within(ns)).await?;
    let history::Page { items, next } = match reader.page(&query.filter).await {
        Err(Problem::Invalid(errors)) => {
            return Page::show((header(ns, &query, false), filters::form(ns, &query, &errors)));
        }
        page => page?,
    };
    let rows: Vec<_> = items.into_iter().map(|entry| entry::rows(ns, scope, entry)).collect();
    let list = if rows.is_empty() {
        nothing(ns, &query)
    } else {
        view! {
            <div class="card">
                <table class="history">
                    <thead><tr><th>"When"</th><th>"Who"</th><th>"What"</th><th>"Result"</th></tr></thead>{rows}
                </table>
            </div>
            {paging(ns, &query, next)}
        }
        .into_any()
    };
    Page::show((header(ns, &query, true), filters::form(ns, &query, &FieldErrors::default()), list))
}

fn header(ns: &str, query: &HistoryQuery, can_export: bool) -> AnyView {
    let tabs = [(HistoryTab::Namespace, "This namespace"), (HistoryTab::Rules, "Rules and pools")].map(|(scope, text)| {
        view! {
            <a href=urls::history(ns, &HistoryQuery::all(scope)) aria-current=(scope == query.scope).then_some("page")>
                {text}
            </a>
        }
    });
    let exports = can_export.then(|| {
        [("csv", "Export CSV"), ("json", "Export JSON")].map(|(format, text)| {
            view! {
                <a class="button" download=format!("history.{format}") href=urls::history_export(ns, query, format)>
                    {text}
                </a>
            }
        })
    });
    let tabs = view! { <nav class="tabs" aria-label="Histories">{tabs}</nav> }.into_any();
    view! { <PageHeader title="History" tabs actions=exports.into_any() /> }.into_any()
}

fn paging(ns: &str, HistoryQuery { scope, filter }: &HistoryQuery, next: Option<i64>) -> AnyView {
    let starting = |before| urls::history(ns, &HistoryQuery { scope: *scope, filter: filter.starting(before) });
    let newest = (!filter.before.is_empty()).then(|| view! { <a class="button" href=starting(None)>"Newest"</a> });
    let older = next.map(|id| view! { <a class="button end" href=starting(Some(id))>"Older"</a> });
    view! { <nav class="row" aria-label="History pages">{newest} {older}</nav> }.into_any()
}

fn nothing(ns: &str, query: &HistoryQuery) -> AnyView {
    let (title, text, step, href) = match (query.filter.conditions().next(), query.scope) {
        (Some(_), scope) => (
            "No entry matches",
            "Nothing that was recorded meets every condition.",
            "Show all entries",
            urls::history(ns, &HistoryQuery::all(scope)),
        ),
        (None, HistoryTab::Rules) => (
            "No rule or pool has been written yet",
            "Changes to placement rules and declared pools are recorded here, for the whole cluster.",
            "Go to the rules",
            Route::Rules.url(ns),
        ),
        (None, HistoryTab::Namespace) => (
            "Nothing has been written yet",
            "Launches, scaling, deletions and changes to templates are recorded here, also when they fail.",
            "Launch a workload",
            Route::Launch.url(ns),
        ),
    };
    view! { <Empty title text step href /> }.into_any()
}
