use berth_model::{access::Ability, rule};
use leptos::prelude::*;

use crate::{
    components::heading,
    editors::rule::{RuleEditor, RuleIsland},
    pages::editing::{Context, EditorPage, draft_at},
    visit::{Reply, Visit},
};

pub async fn new(visit: Visit) -> Reply {
    page(visit, None).await
}

pub async fn edit(visit: Visit, name: String) -> Reply {
    page(visit, Some(&name)).await
}

async fn page(visit: Visit, name: Option<&str>) -> Reply {
    let stored = async { visit.cluster.rule_reader().await?.rule_editor(name).await }.await;
    let rule::RuleEditor { mut form, choices, manager, checks } = stored.clone().unwrap_or_default();
    if name.is_none() && !visit.query("reserve").is_empty() {
        form.reserve(visit.query("reserve"), &visit.ns);
    }
    let title = name.map_or_else(|| "New rule".to_owned(), |name| format!("Edit {name}"));
    let page = EditorPage {
        editor: RuleEditor { namespace: visit.ns.clone(), manager },
        opened: stored.map(|_| form),
        heading: heading(&title, Some("A rule holds across the cluster"), None),
        context: Context::default(),
        ability: Ability::EditRules,
        draft: draft_at(visit.url()),
    };
    page.show(&visit, |opening| view! { <RuleIsland opening choices checks /> }).await
}
