//! The start page: what needs attention, and then what is free.

mod attention;
mod capacity;
mod checklist;
pub mod clusters;
mod holders;

use berth_model::{access::Ability, problem::Problem};
use leptos::prelude::*;

use crate::{
    components::{PageHeader, accelerator_cards, copy_as},
    routes::Route,
    visit::{Page, Reply, Visit},
};

pub async fn page(visit: Visit) -> Reply {
    if visit.spans_clusters {
        return clusters::overview(visit).await;
    }
    let member = match visit.namespace.member().await {
        Err(Problem::Forbidden(_)) if visit.cluster.namespaces("").await?.names.is_empty() => {
            return Err(homeless(&visit));
        }
        member => member?,
    };
    let (overview, setup, holders) = futures::join!(member.overview(), member.setup(), holders::card(&visit));
    let mut overview = overview?;
    let about = if overview.sees_all { "Every namespace" } else { "Your namespaces" };
    let actions = view! {
        <a class="button primary" href=Route::Launch.url_with(&visit.ns, &[("kind", "job")])>"Launch a job"</a>
    }
    .into_any();
    let (may_give, pools) = (overview.sees_all && visit.may(Ability::EditPolicy), std::mem::take(&mut overview.pools));
    let accelerators = accelerator_cards(&visit.ns, std::mem::take(&mut overview.accelerators));
    Page::show(view! {
        <PageHeader title="Overview" about actions />
        {setup.ok().flatten().and_then(|setup| checklist::card(&visit.ns, setup))}
        {accelerators}
        {attention::card(&visit.ns, overview)}
        {holders}
        {capacity::card(&visit, pools, may_give)}
    })
}

fn homeless(visit: &Visit) -> Problem {
    let user = visit.info.as_ref().ok().and_then(|info| info.user.as_deref()).unwrap_or("YOU");
    let command =
        ["kubectl", "create", "rolebinding", "NAME", "-n", "TEAM", "--clusterrole", "berth-user", "--user", user];
    Problem::Forbidden(format!("You have no namespace yet. An admin gives you one with:\n{}", copy_as::line(&command)))
}
