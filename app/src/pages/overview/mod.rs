//! The start page: what needs attention, and then what is free.

mod attention;
mod capacity;

use berth_model::access::Ability;
use leptos::prelude::*;

use crate::{
    components::PageHeader,
    routes::Route,
    visit::{Page, Reply, Visit},
};

pub async fn page(visit: Visit) -> Reply {
    let mut overview = visit.namespace.member().await?.overview().await?;
    let about = if overview.sees_all { "Every namespace" } else { "Your namespaces" };
    let actions = view! {
        <a class="button primary" href=Route::Launch.url_with(&visit.ns, &[("kind", "job")])>"Launch a job"</a>
    }
    .into_any();
    let may_edit = visit.info.iter().flat_map(|it| &it.denials).all(|denial| denial.ability != Ability::EditPolicy);
    let (may_give, pools) = (overview.sees_all && may_edit, std::mem::take(&mut overview.pools));
    Page::show(view! {
        <PageHeader title="Overview" about actions />
        {attention::card(&visit.ns, overview)}
        {capacity::card(&visit, pools, may_give)}
    })
}
