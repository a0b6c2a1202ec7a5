use berth_model::{
    access::Ability,
    pool::Declaration,
    problem::Problem,
    views::{PoolOverview, UndeclaredPool},
    words,
};
use leptos::prelude::*;

use super::card::{card, sizing, unreadable};
use crate::{
    components::{Allowed, Button, Empty, Listing, PageHeader, filter, problem_panel},
    forms::{Intent, Named},
    urls,
    visit::{Page, Reply, Visit},
};

pub async fn page(visit: Visit) -> Reply {
    let Visit { session, ns, .. } = &visit;
    let mut failure = None;
    // It names a pool to delete, or a node to declare one from.
    if let Some(draft) = visit.posted::<Named>()?.filter(|draft| draft.intent != Intent::Preview) {
        let next = if draft.intent.deletes() {
            session.delete::<Declaration>(&draft.form.name).await.map(|()| visit.url())
        } else {
            session.declare_pool_like(&draft.form.name).await.map(|pool| urls::pool_editor(ns, Some(&pool)))
        };
        match next {
            Ok(next) => return Page::go(next),
            Err(problem) => failure = Some(problem),
        }
    }
    let PoolOverview { pools, sizings, unreadable: broken, undeclared, is_installed } = session.pool_overview().await?;
    let href = urls::pool_editor(ns, None);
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
    let Listing { items, footer } =
        Listing::of(&visit, pools, |pool| format!("{} {}", pool.name, pool.labels.join(" ")));
    let page = view! {
        <PageHeader title="Pools" about="The nodes that could exist" actions />
        {failure.clone().map(problem_panel)}
        {top}
        {broken.into_iter().map(unreadable).collect_view()}
        {items.into_iter().map(|pool| card(ns, pool)).collect_view()}
        {footer}
        {sizings.into_iter().map(|name| sizing(ns, name)).collect_view()}
        {(!is_installed).then(|| problem_panel(Problem::NotInstalled("DeclaredPool".to_owned())))}
        {(is_installed && !undeclared.is_empty()).then(|| candidates(undeclared))}
    };
    Page::after(failure, page)
}

fn candidates(pools: Vec<UndeclaredPool>) -> AnyView {
    let row = |UndeclaredPool { name, nodes, node }| {
        let (label, about) = (format!("Declare {name}"), format!("{}, such as {node}", words::count(nodes, "node")));
        view! {
            <form class="row candidate" method="post" aria-label=label>
                <b>{name}</b>
                <small>{about}</small>
                <input type="hidden" name="name" value=node />
                <div class="end"><Allowed to=Ability::EditPools><Button intent=Intent::Submit text="Declare" /></Allowed></div>
            </form>
        }
        .into_any()
    };
    view! {
        <section class="card" aria-label="Not declared">
            <div>
                <h2>"Not declared"</h2>
                <small>"If an autoscaler grows one of these, declare it. Berth copies a node's labels, taints and size, and then shows them for editing."</small>
            </div>
            {pools.into_iter().map(row).collect_view()}
        </section>
    }
    .into_any()
}
