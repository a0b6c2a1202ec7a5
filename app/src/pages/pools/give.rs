//! The first step in giving a pool to a team: choosing its namespace.

use leptos::prelude::*;

use crate::{
    components::{PageHeader, filter, finder::namespace_links},
    routes::Route,
    visit::{Page, Reply, Visit},
};

pub async fn page(visit: Visit, name: String) -> Reply {
    let pool = visit.namespace.member().await?.pool_grant(&name).await?.pool;
    let links = namespace_links(&visit, visit.query("find"), &Route::Policy.path_with(&[("pool", &pool)])).await;
    Page::show(view! {
        <PageHeader title=format!("Give {pool} to a team") />
        <p class="muted">"Choose the team's namespace. You then see what would change, before anything is saved."</p>
        {filter(&visit, "Find the team's namespace", ())}
        <div class="card finder teams"><nav aria-label="Teams">{links}</nav></div>
    })
}
