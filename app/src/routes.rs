use berth_model::views::Start;
use leptos::prelude::*;
use leptos_meta::{Title, provide_meta_context};
use leptos_router::{
    components::{ParentRoute, Route, Router, Routes},
    hooks::{use_params_map, use_query_map},
    path,
};

use crate::{
    embed::Bridge,
    frame::Frame,
    pages::{
        ForecastWidget, HistoryPage, ImportPage, LaunchPage, NotFoundPage, OverviewPage, PolicyPage, PoolEditorPage,
        PoolsPage, QueuesPage, RuleEditorPage, RulesPage, TemplateEditorPage, TemplatePage, TemplatesPage,
        TemplatesWidget, WorkloadsPage,
    },
    urls,
};

#[component]
pub fn App() -> impl IntoView {
    provide_meta_context();
    crate::sign_in::share_standing();
    // Browser tests wait for this mark.
    Effect::new(|| _ = document().body().map(|body| body.set_attribute("data-hydrated", "")));

    let launch = || {
        let (ns, kind, template) = (param("namespace"), query("kind"), query("template"));
        (move || view! { <LaunchPage ns=ns.get() kind=kind.get() template=template.get() /> }.into_any()).into_any()
    };
    let workloads = || page(|ns| view! { <WorkloadsPage ns /> }.into_any());
    let templates = || page(|ns| view! { <TemplatesPage ns /> }.into_any());
    let template = || with(param("name"), |ns, name| view! { <TemplatePage ns name /> }.into_any());
    let edit_template =
        || with(param("name"), |ns, name| view! { <TemplateEditorPage ns start=Start::Edit(name) /> }.into_any());
    let new_template = || {
        let (ns, copy, pool) = (param("namespace"), query("copy"), query("pool"));
        (move || view! { <TemplateEditorPage ns=ns.get() start=start(copy.get(), pool.get()) /> }.into_any()).into_any()
    };
    let import = || page(|ns| view! { <ImportPage ns /> }.into_any());
    let policy = || page(|ns| view! { <PolicyPage ns /> }.into_any());
    let queues = || page(|ns| view! { <QueuesPage ns /> }.into_any());
    let rules = || page(|ns| view! { <RulesPage ns /> }.into_any());
    let new_rule = || page(|ns| view! { <RuleEditorPage ns name=None /> }.into_any());
    let edit_rule = || with(param("name"), |ns, name| view! { <RuleEditorPage ns name=Some(name) /> }.into_any());
    let pools = || page(|ns| view! { <PoolsPage ns /> }.into_any());
    let new_pool = || page(|ns| view! { <PoolEditorPage ns name=None /> }.into_any());
    let edit_pool = || with(param("name"), |ns, name| view! { <PoolEditorPage ns name=Some(name) /> }.into_any());
    let overview = || view! { <OverviewPage /> }.into_any();
    let history = || page(|ns| view! { <HistoryPage ns /> }.into_any());
    let picker = || with(query("template"), |ns, template| view! { <TemplatesWidget ns template /> }.into_any());
    let forecast = || {
        let (ns, template, pods) = (param("namespace"), query("template"), query("pods"));
        (move || view! { <ForecastWidget ns=ns.get() template=template.get() pods=pods.get() /> }.into_any()).into_any()
    };
    view! {
        <Title formatter=|page| format!("{page} · Berth") />
        <Router base=urls::base()>
            <Bridge />
            <Routes fallback=NotFoundPage>
                <ParentRoute path=path!("/ns/:namespace") view=|| view! { <Frame ns=param("namespace") /> }>
                    <Route path=path!("launch") view=launch />
                    <Route path=path!("workloads") view=workloads />
                    <Route path=path!("templates") view=templates />
                    <Route path=path!("templates/:name") view=template />
                    <Route path=path!("new-template") view=new_template />
                    <Route path=path!("templates/:name/edit") view=edit_template />
                    <Route path=path!("import-templates") view=import />
                    <Route path=path!("policy") view=policy />
                    <Route path=path!("queues") view=queues />
                    <Route path=path!("rules") view=rules />
                    <Route path=path!("new-rule") view=new_rule />
                    <Route path=path!("rules/:name") view=edit_rule />
                    <Route path=path!("pools") view=pools />
                    <Route path=path!("new-pool") view=new_pool />
                    <Route path=path!("pools/:name") view=edit_pool />
                    <Route path=path!("overview") view=overview />
                    <Route path=path!("history") view=history />
                </ParentRoute>
                <ParentRoute path=path!("/ns/:namespace/widgets") view=|| view! { <Frame ns=param("namespace") is_widget=true /> }>
                    <Route path=path!("templates") view=picker />
                    <Route path=path!("forecast") view=forecast />
                </ParentRoute>
            </Routes>
        </Router>
    }
    .into_any()
}

fn start(copy: String, pool: String) -> Start {
    match (copy.is_empty(), pool.is_empty()) {
        (false, _) => Start::Copy(copy),
        (_, false) => Start::Pool(pool),
        _ => Start::Blank,
    }
}

/// Builds a page anew when the namespace changes, so that pages can take it as a plain value.
fn page(build: fn(String) -> AnyView) -> AnyView {
    let ns = param("namespace");
    (move || build(ns.get())).into_any()
}

/// A [`page`] that depends on one more part of the address.
fn with(part: Memo<String>, build: fn(String, String) -> AnyView) -> AnyView {
    let ns = param("namespace");
    (move || build(ns.get(), part.get())).into_any()
}

fn param(name: &'static str) -> Memo<String> {
    let params = use_params_map();
    Memo::new(move |_| params.read().get(name).unwrap_or_default())
}

fn query(name: &'static str) -> Memo<String> {
    let query = use_query_map();
    Memo::new(move |_| query.read().get(name).unwrap_or_default())
}
