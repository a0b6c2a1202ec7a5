use berth_model::{access::Ability, policy::PolicyDetail};
use leptos::prelude::*;

use super::editing::{Context, EditorPage, draft_at};
use crate::{
    components::{heading, problem_panel},
    editors::policy::{PolicyEditor, PolicyIsland},
    previews::policy::{grant, notices},
    routes::Route,
    visit::{Reply, Visit},
};

pub async fn page(visit: Visit) -> Reply {
    let (Visit { namespace, ns, .. }, pool) = (&visit, visit.query("pool"));
    let was_saved = !visit.query("saved").is_empty();
    let detail = async { namespace.member().await?.policy_detail().await }.await;
    let PolicyDetail { form, choices, faults, manager, .. } = detail.clone().unwrap_or_default();
    let grant = match pool {
        "" => None,
        pool => Some(async { namespace.member().await?.pool_grant(pool).await }.await),
    };
    let form = match &grant {
        Some(Ok(grant)) if !was_saved => form.granting(grant, &choices.taints),
        _ => form,
    };
    let grant = grant.map(|grant| grant.map_or_else(problem_panel, |grant| grant::notice(ns, grant, was_saved)));
    let page = EditorPage {
        editor: PolicyEditor { namespace: ns.clone(), pool: pool.to_owned(), manager },
        opened: detail.map(|_| form),
        heading: heading("Namespace policy", Some("A team's nodes, set once"), None),
        context: Context {
            above: Some((grant, notices::faults(faults)).into_any()),
            beside: Some(notices::enforcement()),
        },
        ability: Ability::EditPolicy,
        draft: draft_at(Route::Policy.url_with(ns, &[("pool", pool)])),
    };
    page.show(&visit, |opening| view! { <PolicyIsland opening choices was_saved /> }).await
}
