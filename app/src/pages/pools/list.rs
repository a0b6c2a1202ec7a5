use berth_model::{
    access::Ability,
    problem::Problem,
    views::{PoolOverview, UndeclaredPool},
    words,
};
use leptos::{prelude::*, task::spawn_local};

use super::card::{card, sizing, unreadable};
use crate::{
    components::{Allowed, Button, Empty, PageHeader, loaded, problem_panel},
    forms::{self, Intent, Named, Returned},
    live,
    server::{ask, declare_pool, delete_pool, list_pools},
    urls,
};

#[component]
pub fn PoolsPage(ns: String) -> impl IntoView {
    let ns = StoredValue::new(ns);
    let failure = use_context::<Returned<Named>>().and_then(|returned| returned.problem);
    loaded(
        move || {
            let (overview, failure) = (ask(list_pools()), failure.clone());
            async move { Ok((overview.await?, failure)) }
        },
        move |(overview, failure)| page(ns, overview, failure),
    )
}

fn page(ns: StoredValue<String>, overview: PoolOverview, failure: Option<Problem>) -> AnyView {
    let (overview, failure, obstacle) = (RwSignal::new(overview), RwSignal::new(failure), RwSignal::new(None));
    let written = Trigger::new();
    let read = move || {
        written.track();
        ask(list_pools())
    };
    live::follow(read, move |reply| obstacle.set(reply.map(|fresh| overview.set(fresh)).err()));
    let navigate = urls::use_navigate();
    // Every form on the page bubbles up to here. It names a pool to delete, or a node to declare one from.
    let on_submit = move |event| {
        let Some((Named { name }, intent)) = forms::intercept(&event) else { return };
        let (navigate, ns) = (navigate.clone(), ns.get_value());
        spawn_local(async move {
            let outcome = if intent.deletes() {
                ask(delete_pool(name)).await
            } else {
                ask(declare_pool(name)).await.map(|pool| navigate(&urls::pool_editor(&ns, Some(&pool))))
            };
            failure.try_set(outcome.err());
            written.notify();
        });
    };
    let (overview, problem) =
        (Memo::new(move |_| overview.get()), Memo::new(move |_| failure.get().or_else(|| obstacle.get())));
    view! {
        <PageHeader title="Pools" about="The nodes that could exist">
            <a class="button primary" href=urls::pool_editor(&ns.read_value(), None)>"Declare a pool"</a>
        </PageHeader>
        {move || problem.get().map(problem_panel)}
        <div class="stack" on:submit=on_submit>{move || sections(&ns.read_value(), overview.get())}</div>
    }
    .into_any()
}

fn sections(
    ns: &str,
    PoolOverview { pools, sizings, unreadable: broken, undeclared, is_installed }: PoolOverview,
) -> Vec<AnyView> {
    let mut sections: Vec<_> =
        broken.into_iter().map(unreadable).chain(pools.into_iter().map(|it| card(ns, it))).collect();
    sections.extend(sizings.into_iter().map(|name| sizing(ns, name)));
    if !is_installed {
        sections.push(problem_panel(Problem::NotInstalled("DeclaredPool".to_owned())));
        return sections;
    }
    if sections.is_empty() {
        let text = "Forecasts count only today's nodes. Karpenter's pools appear here by themselves. \
                    For any other autoscaler, declare what its new nodes look like.";
        let href = urls::pool_editor(ns, None);
        sections.push(view! { <Empty title="No pool is known to grow" text step="Declare a pool" href /> }.into_any());
    }
    sections.extend((!undeclared.is_empty()).then(|| candidates(undeclared)));
    sections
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
