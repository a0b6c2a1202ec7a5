//! The cluster's nodes, as a map or as a table.

mod controls;
mod node;
mod table;
mod topology;

use berth_model::{
    fleet::{Fleet, FleetQuery, FleetView, OverlaySummary},
    node_map::Measure,
    pool::PoolCard,
    problem::Problem,
    resources, words,
};
use berth_portal::Member;
use leptos::prelude::*;

use crate::{
    components::{Empty, NodeMapView, PageHeader, Tone, accelerator_cards, pager, problem_panel},
    routes::Route,
    visit::{Page, Reply, Visit},
};

pub async fn page(visit: Visit) -> Reply {
    if visit.spans_clusters {
        return super::overview::clusters::capacity(visit).await;
    }
    let query: FleetQuery = visit.asked()?;
    let (mut fleet, trouble) = load(&visit.namespace.member().await?, &query).await?;
    let namespaces = visit.cluster.namespaces("").await?.names;
    let mistakes = trouble.as_ref().and_then(Problem::mistakes).unwrap_or_default();
    let controls = controls::view(&visit, &query, &fleet.choices, namespaces, &mistakes);
    let picked = (!query.node.is_empty()).then(|| node::view(&visit, fleet.node.take(), &fleet.map));
    let layout = if picked.is_some() { "fleet picking" } else { "fleet" };
    Page::show(view! {
        <PageHeader title="Fleet" tabs=tabs(&visit, query.view) />
        {accelerator_cards(&visit.ns, std::mem::take(&mut fleet.accelerators))}
        {totals(&fleet)}
        {std::mem::take(&mut fleet.topologies).into_iter().map(|room| topology::view(&visit, room)).collect_view()}
        {controls}
        {trouble.filter(|_| mistakes.is_empty()).map(problem_panel)}
        {fleet.overlay.take().map(|summary| overlay(&visit, &query, summary))}
        <div class=layout>{picked} <div class="stack">{nodes(&visit, &query, fleet)}</div></div>
    })
}

/// If the overlay cannot be had, the map stays and the problem is told above it.
async fn load(member: &Member, query: &FleetQuery) -> Result<(Fleet, Option<Problem>), Problem> {
    let (mut plainer, trouble) = match member.fleet(query.clone()).await {
        Err(trouble @ (Problem::Invalid(_) | Problem::NotFound(_) | Problem::Forbidden(_))) => (query.clone(), trouble),
        other => return Ok((other?, None)),
    };
    [&mut plainer.pod, &mut plainer.template, &mut plainer.namespace].into_iter().for_each(String::clear);
    Ok((member.fleet(plainer).await?, Some(trouble)))
}

fn tabs(visit: &Visit, shown: FleetView) -> AnyView {
    let tabs = [(FleetView::Map, "", "Map"), (FleetView::Table, "table", "Table")].map(|(view, slug, text)| {
        let (href, current) = (visit.url_with(&[("view", slug), ("page", "")]), (view == shown).then_some("page"));
        view! { <a href=href aria-current=current>{text}</a> }
    });
    view! { <nav class="tabs" aria-label="Views">{tabs}</nav> }.into_any()
}

fn totals(Fleet { nodes, meters, .. }: &Fleet) -> AnyView {
    let total =
        |figure: String, about: String| view! { <li class="card"><b>{figure}</b> " " <small>{about}</small></li> };
    let free = meters.present().filter(|(measure, _)| *measure != Measure::Gpu).map(|(measure, meter)| {
        let resource = measure.resource();
        let [free, all] = [meter.free, meter.allocatable]
            .map(|amount| resources::describe(resource, resources::rounded(resource, amount)));
        total(free, format!("free of {all} · {}%", meter.percent_free()))
    });
    let count = total(words::count(nodes, "node"), "in the cluster".to_owned());
    view! { <ul class="fleet-totals" aria-label="Totals">{count} {free.collect_view()}</ul> }.into_any()
}

fn overlay(visit: &Visit, query: &FleetQuery, OverlaySummary { verdict, headline, detail }: OverlaySummary) -> AnyView {
    let home = if query.namespace.is_empty() { &visit.ns } else { &query.namespace };
    let subject = match (&*query.pod, &*query.template) {
        ("", "") => None,
        ("", template) => Some(("Open the template", Route::Template { name: template }.url(home))),
        (pod, _) => Some(("Open the pod", Route::Pod { name: pod }.url(home))),
    };
    let plain = visit.url_with(&["pod", "template", "pods", "namespace", "page"].map(|name| (name, "")));
    let links = subject.into_iter().chain([("Open the policy", Route::Policy.url(home)), ("Clear the overlay", plain)]);
    view! {
        <section class=verdict.map_or(Tone::Muted, Tone::from).on("card callout verdict") aria-label="Overlay">
            <h2>{headline}</h2>
            <p class="muted">{detail}</p>
            <p class="pool-links">{links.map(|(text, href)| view! { <a href=href>{text}</a> }).collect_view()}</p>
        </section>
    }
    .into_any()
}

fn nodes(visit: &Visit, query: &FleetQuery, Fleet { nodes, mut map, mut pools, .. }: Fleet) -> AnyView {
    let is_shown = |pool: &str| query.only.is_empty() || pool == query.only;
    map.growing.retain(|pool| is_shown(&pool.answer.pool));
    // An overlay's own rows say what each pool would do.
    pools.retain(|pool| is_shown(&pool.name) && map.growing.iter().all(|row| row.answer.pool != pool.name));
    let everything = visit.url_with(&[("only", ""), ("find", ""), ("page", "")]);
    let back = (!query.only.is_empty()).then(|| {
        let href = visit.url_with(&[("only", ""), ("page", "")]);
        view! {
            <p class="row"><a href=href>"All groups"</a> <span class="muted">"/"</span> <b>{query.only.clone()}</b></p>
        }
    });
    let (_, pages) = pager(visit, map.total, map.page_size);
    let shown = match query.view {
        _ if map.groups.is_empty() && map.growing.is_empty() && nodes == 0 => {
            let text =
                "Nodes show here as soon as they join the cluster. A pool that can grow adds them when pods need them.";
            view! { <Empty title="No nodes yet" text step="See the pools" href=Route::Pools.url(&visit.ns) /> }
                .into_any()
        }
        _ if map.groups.is_empty() && (map.growing.is_empty() || !query.find.is_empty()) => {
            let text = "Search for part of a name, of a label's value or of a taint, or for a whole KEY=VALUE. A pool \
                that can grow may have no nodes now.";
            view! { <Empty title="No node matches" text step="Show all" href=everything /> }.into_any()
        }
        FleetView::Map => {
            view! { <section class="card" aria-label="Map"><NodeMapView map fleet=visit.clone() /></section> }
                .into_any()
        }
        FleetView::Table => table::view(visit, &map),
    };
    view! { {back} {shown} {pages} {(!pools.is_empty()).then(|| growth(&visit.ns, pools))} }.into_any()
}

fn growth(ns: &str, pools: Vec<PoolCard>) -> AnyView {
    let row = |PoolCard { name, nodes, halted, limits, accelerators, sizes, .. }| {
        let limits = if limits.is_empty() { "no limit".to_owned() } else { format!("uses {}", limits.join(", ")) };
        view! {
            <li class="pool" aria-label=name.clone()>
                <div><b>{name.clone()}</b> " " <small>{words::count(nodes, "node")}</small></div>
                <div><p>{words::list(accelerators, 4)}</p> <p class="muted">{words::list(sizes, 2)}</p></div>
                <div class="pool-notes">
                    <p>{limits}</p> {halted.map(|why| view! { <p class="toned wait">{why}</p> })}
                </div>
            </li>
        }
    };
    view! {
        <section class="card" aria-label="Pools that can grow">
            <div class="row">
                <h2>"Pools that can grow"</h2><a class="end" href=Route::Pools.url(ns)>"Manage pools"</a>
            </div>
            <ul class="pools">{pools.into_iter().map(row).collect_view()}</ul>
        </section>
    }
    .into_any()
}
