use berth_model::{
    pool::{PoolOverview, UndeclaredPool},
    problem::Problem,
    words,
};
use leptos::prelude::*;

use super::card::{card, sizing, unreadable};
use crate::{
    components::{Empty, Listing, PageHeader, filter, problem_panel},
    routes::Route,
    visit::{Page, Reply, Visit},
};

pub async fn page(visit: Visit) -> Reply {
    let Visit { cluster, ns, .. } = &visit;
    let PoolOverview { pools, sizings, unreadable: broken, undeclared, is_installed } =
        cluster.pool_reader().await?.pool_overview().await?;
    let href = Route::NewPool.url(ns);
    let actions = view! { <a class="button primary" href=href.clone()>"Declare a pool"</a> }.into_any();
    let text = "Forecasts count only today's nodes. Karpenter's pools appear here by themselves. \
        For any other autoscaler, declare what its new nodes look like.";
    let top = if pools.is_empty() {
        (is_installed && broken.is_empty())
            .then(|| view! { <Empty title="No pool is known to grow" text step="Declare a pool" href /> })
            .into_any()
    } else {
        filter(&visit, "Find a pool", ())
    };
    let Listing { items, footer } = Listing::of(&visit, pools, |pool| {
        format!("{} {} {}", pool.name, pool.accelerators.join(" "), pool.labels.join(" "))
    });
    let page = view! {
        <PageHeader title="Pools" about="The nodes that could exist" actions />
        {top}
        {broken.into_iter().map(|pool| unreadable(ns, pool)).collect_view()}
        {items.into_iter().map(|pool| card(ns, pool)).collect_view()}
        {footer}
        {sizings.into_iter().map(|name| sizing(ns, name)).collect_view()}
        {(!is_installed).then(|| problem_panel(Problem::NotInstalled("DeclaredPool".to_owned())))}
        {(is_installed && !undeclared.is_empty()).then(|| candidates(ns, undeclared))}
    };
    Page::show(page)
}

fn candidates(ns: &str, pools: Vec<UndeclaredPool>) -> AnyView {
    let row = |UndeclaredPool { name, nodes, accelerators, node }| {
        let models =
            if accelerators.is_empty() { String::new() } else { format!(" with {}", words::list(accelerators, 3)) };
        let (label, about) =
            (format!("Declare {name}"), format!("{}{models}, such as {node}", words::count(nodes, "node")));
        view! {
            <div class="row candidate">
                <b>{name}</b>
                <small>{about}</small>
                <a class="button end" aria-label=label href=Route::NewPool.url_with(ns, &[("like", &node)])>
                    "Declare"
                </a>
            </div>
        }
        .into_any()
    };
    view! {
        <section class="card" aria-label="Not declared">
            <div>
                <h2>"Not declared"</h2>
                <small>
                    "If an autoscaler grows one of these, declare it. The form starts with a node's labels, taints and \
                    size."
                </small>
            </div>
            {pools.into_iter().map(row).collect_view()}
        </section>
    }
    .into_any()
}
