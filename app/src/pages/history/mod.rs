//! The writes of a namespace, or those to the rules and declared pools.

mod entry;
mod filters;

use berth_model::{
    history::{FilterForm, Page},
    problem::{FieldErrors, Problem},
};
use leptos::{prelude::*, task::spawn_local};
use leptos_router::hooks::use_query_map;

use self::{entry::Refusal, filters::Filters};
use crate::{
    components::{Empty, PageHeader, ProblemPage, loaded, problem_panel},
    forms::{self, HistoryQuery, Returned, Rollback, Scope},
    server::{ask, read_history, roll_back},
    urls::{self, Section},
};

#[component]
pub fn HistoryPage(ns: String) -> impl IntoView {
    let (ns, address) = (StoredValue::new(ns), use_query_map());
    let query = Memo::new(move |_| {
        let address = address.read();
        let field = |name| address.get(name).unwrap_or_default();
        let [user, kind, name, action, outcome, since, until, before] =
            ["user", "kind", "name", "action", "outcome", "since", "until", "before"].map(field);
        let scope = if field("scope") == "rules" { Scope::Rules } else { Scope::Namespace };
        HistoryQuery { scope, filter: FilterForm { user, kind, name, action, outcome, since, until, before } }
    });
    let refusal: Option<Refusal> =
        use_context::<Returned<Rollback>>().and_then(|returned| Some((returned.form.id, returned.problem?)));
    let page = move || {
        let (query, refusal) = (StoredValue::new(query.get()), refusal.clone());
        loaded(
            move || {
                let (page, refusal) = (read(ns, query), refusal.clone());
                async move { Ok((page.await, refusal)) }
            },
            move |(page, refusal)| match page {
                Ok(page) => (
                    header(ns, query, true),
                    view! { <Filters ns query errors=FieldErrors::default() /> <Entries ns query page refusal /> },
                )
                    .into_any(),
                Err(Problem::Invalid(errors)) => {
                    (header(ns, query, false), view! { <Filters ns query errors /> }).into_any()
                }
                Err(problem) => view! { <ProblemPage problem /> }.into_any(),
            },
        )
    };
    page.into_any()
}

fn read(ns: StoredValue<String>, query: StoredValue<HistoryQuery>) -> impl Future<Output = Result<Page, Problem>> {
    let HistoryQuery { scope, filter } = query.get_value();
    ask(read_history(scope.within(&ns.read_value()).to_owned(), filter))
}

fn header(ns: StoredValue<String>, query: StoredValue<HistoryQuery>, can_export: bool) -> AnyView {
    let (ns, query) = (ns.get_value(), query.get_value());
    let tabs = [(Scope::Namespace, "This namespace"), (Scope::Rules, "Rules and pools")].map(|(scope, text)| {
        view! { <a href=urls::history(&ns, &HistoryQuery::all(scope)) aria-current=(scope == query.scope).then_some("page")>{text}</a> }
    });
    let exports = can_export.then(|| {
        [("csv", "Export CSV"), ("json", "Export JSON")].map(|(format, text)| {
            view! { <a class="button" download=format!("history.{format}") href=urls::history_export(&ns, &query, format)>{text}</a> }
        })
    });
    let tabs = view! { <nav class="tabs" aria-label="Histories">{tabs}</nav> }.into_any();
    view! { <PageHeader title="History" tabs>{exports}</PageHeader> }.into_any()
}

#[component]
fn Entries(
    ns: StoredValue<String>,
    query: StoredValue<HistoryQuery>,
    page: Page,
    refusal: Option<Refusal>,
) -> impl IntoView {
    if page.items.is_empty() {
        return nothing(&ns.read_value(), &query.read_value());
    }
    let (page, refusal, undone) = (RwSignal::new(Ok(page)), RwSignal::new(refusal), RwSignal::new(None));
    // Every entry's form bubbles up to here.
    let on_submit = move |event| {
        let Some((form, intent)) = forms::intercept::<Rollback>(&event) else { return };
        let (written, fresh) = (ask(roll_back(ns.get_value(), form, intent)), read(ns, query));
        spawn_local(async move {
            let outcome = written.await;
            page.try_set(fresh.await);
            undone.try_set(outcome.is_ok().then_some(form.id));
            refusal.try_set(outcome.err().map(|problem| (form.id, problem)));
        });
    };
    let list = move || match page.get() {
        Ok(Page { items, next }) => {
            let (scope, refusal, undone) = (query.read_value().scope, refusal.get(), undone.get());
            let rows = items.into_iter().map(|one| entry::rows(one, scope, refusal.as_ref(), undone)).collect_view();
            view! {
                <div class="card">
                    <table class="history">
                        <thead><tr><th>"When"</th><th>"Who"</th><th>"What"</th><th>"Result"</th></tr></thead>
                        {rows}
                    </table>
                </div>
                {paging(&ns.read_value(), &query.read_value(), next)}
            }
            .into_any()
        }
        Err(problem) => problem_panel(problem),
    };
    view! { <div class="stack" on:submit=on_submit>{list}</div> }.into_any()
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
        (None, Scope::Rules) => (
            "No rule or pool has been written yet",
            "Changes to placement rules and declared pools are recorded here, for the whole cluster.",
            "Go to the rules",
            Section::Rules.url(ns),
        ),
        (None, Scope::Namespace) => (
            "Nothing has been written yet",
            "Launches, scaling, deletions and changes to templates are recorded here, also when they fail.",
            "Launch a workload",
            Section::Launch.url(ns),
        ),
    };
    view! { <Empty title text step href /> }.into_any()
}
