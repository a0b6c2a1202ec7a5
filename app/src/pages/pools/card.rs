//! One pool in the list.

use berth_model::{
    access::Ability,
    pool::{PoolCard, PoolSource, UnreadablePool},
    words,
};
use leptos::prelude::*;

use crate::{
    components::{Call, Tag, Tone, chip_terms},
    functions::commands::settings::DeletePool,
    routes::Route,
};

pub fn card(ns: &str, pool: PoolCard) -> AnyView {
    let PoolCard { name, source, nodes, halted, limits, accelerators, sizes, labels, choices, taints } = pool;
    let lines = |term: &'static str, lines: Vec<String>, otherwise: &'static str| {
        let none = lines.is_empty().then_some(otherwise);
        let lines = lines.into_iter().map(|line| view! { <p>{line}</p> }).collect_view();
        view! { <dt>{term}</dt><dd>{lines} <span class="muted">{none}</span></dd> }.into_any()
    };
    let body = view! {
        {halted.map(|why| banner(format!("It adds no node now: it {why}.")))}
        <div class="halves">
            <dl class="facts">
                {(!accelerators.is_empty()).then(|| lines("Accelerators", accelerators, ""))}
                {lines("Now", vec![words::count(nodes, "node")], "")}
                {lines("Limit", limits, "none")}
                {lines("Node size", sizes, "not known yet, so forecasts do not check it")}
            </dl>
            <dl class="facts">{chip_terms(vec![("Labels", labels), ("May take", choices), ("Taints", taints)])}</dl>
        </div>
    };
    let edit = Route::EditPool { name: &name }.url(ns);
    section(ns, name, source, Some(edit), body.into_any())
}

pub fn sizing(ns: &str, name: String) -> AnyView {
    let body =
        view! { <p class="muted">"It gives a node size to one of Karpenter's pools, and is no pool of its own."</p> };
    let edit = Route::EditPool { name: &name }.url(ns);
    section(ns, name, PoolSource::Declared, Some(edit), body.into_any())
}

pub fn unreadable(ns: &str, UnreadablePool { name, source, cause }: UnreadablePool) -> AnyView {
    match name {
        Some(name) => {
            section(ns, name, source, None, banner(format!("It cannot be read, so forecasts leave it out: {cause}")))
        }
        None => banner(format!("No {} pool can be read, so forecasts leave them out: {cause}", adjective(source))),
    }
}

fn section(ns: &str, name: String, source: PoolSource, edit: Option<String>, body: AnyView) -> AnyView {
    let actions = (source == PoolSource::Declared).then(|| {
        let delete = DeletePool { namespace: ns.to_owned(), name: name.clone(), plan: None };
        view! {
            <div class="row end">
                {edit.map(|href| view! { <a class="button" href=href>"Edit"</a> })}
                {Call::of(&delete).form(Ability::EditPools, "Delete…", "")}
            </div>
        }
        .into_any()
    });
    let label = format!("Pool {name}");
    view! {
        <section class="card" aria-label=label>
            <div class="row">
                <h2 class="large">{name}</h2><Tag tone=Tone::Accent text=adjective(source) />{actions}
            </div>
            {body}
        </section>
    }
    .into_any()
}

fn adjective(source: PoolSource) -> &'static str {
    match source {
        PoolSource::Karpenter => "Karpenter",
        PoolSource::Declared => "declared",
    }
}

fn banner(text: String) -> AnyView {
    view! { <p class="banner">{text}</p> }.into_any()
}
