//! A copy under a new name, with its forecast.

use berth_model::{
    access::Ability,
    workload::{CopyForm, WorkloadName},
};
use leptos::prelude::*;

use crate::{
    editors::copy::{CopyEditor, CopyIsland},
    pages::editing::{Context, EditorPage, draft_at},
    visit::{Reply, Visit},
};

/// The query's `changes` are those of a suggestion that was applied elsewhere.
pub async fn tab(visit: &Visit, workload: &WorkloadName) -> Reply {
    let name = visit.namespace.name_for_copy(workload).await;
    let page = EditorPage {
        editor: CopyEditor { namespace: visit.ns.clone(), workload: workload.clone() },
        opened: name.map(|name| CopyForm { name, changes: visit.query("changes").to_owned() }),
        heading: ().into_any(),
        context: Context::default(),
        ability: Ability::Launch,
        draft: draft_at(visit.url()),
    };
    page.show(visit, |opening| view! { <CopyIsland opening /> }).await
}
