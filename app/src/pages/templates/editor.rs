use berth_model::{
    access::Ability,
    template::{self, Start},
};
use leptos::prelude::*;

use super::proposals;
use crate::{
    components::{heading, template_facts},
    editors::template::{TemplateEditor, TemplateIsland},
    pages::editing::{Context, EditorPage, draft_at},
    visit::{Reply, Visit},
};

pub async fn new(visit: Visit) -> Reply {
    let start = match (visit.query("copy"), visit.query("pool")) {
        ("", "") => Start::Blank,
        ("", pool) => Start::Pool(pool.to_owned()),
        (copy, _) => Start::Copy(copy.to_owned()),
    };
    if let Start::Pool(pool) = &start
        && let Ok(member) = visit.namespace.member().await
        && let Ok(proposed) = member.template_proposals(Some(pool.clone())).await
        // The editor holds one template, and makes no claim template.
        && !matches!(&proposed[..], [only] if only.claim_template.is_none())
    {
        return proposals::show(&visit.ns, Some(pool), proposed);
    }
    page(visit, start).await
}

pub async fn edit(visit: Visit, name: String) -> Reply {
    page(visit, Start::Edit(name)).await
}

async fn page(visit: Visit, start: Start) -> Reply {
    let stored = async { visit.namespace.member().await?.template_editor(&start).await }.await;
    let template::TemplateEditor { form, choices, broken, manager, users, is_catalog } =
        stored.clone().unwrap_or_default();
    let repair = "What could not be read is blank below. Fill in what was meant, and save.";
    let page = EditorPage {
        editor: TemplateEditor { namespace: visit.ns.clone(), manager },
        opened: stored.map(|_| form),
        heading: heading(&title(&start), None, None),
        context: Context {
            above: broken.map(|broken| template_facts::broken(broken, repair)),
            beside: matches!(start, Start::Edit(_)).then(|| template_facts::users(users)),
        },
        ability: Ability::EditTemplates,
        draft: draft_at(visit.url()),
    };
    page.show(&visit, |opening| view! { <TemplateIsland opening choices is_catalog /> }).await
}

fn title(start: &Start) -> String {
    match start {
        Start::Blank => "New template".to_owned(),
        Start::Edit(name) => format!("Edit {name}"),
        Start::Copy(name) => format!("Duplicate {name}"),
        Start::Pool(pool) => format!("New template for the pool {pool}"),
    }
}
