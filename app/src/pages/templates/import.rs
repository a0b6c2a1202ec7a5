use berth_model::{access::Ability, template::ImportForm};
use leptos::prelude::*;

use crate::{
    components::heading,
    editors::import::{ImportEditor, ImportIsland},
    pages::editing::{Context, EditorPage, draft_at},
    visit::{Reply, Visit},
};

pub async fn page(visit: Visit) -> Reply {
    let page = EditorPage {
        editor: ImportEditor { namespace: visit.ns.clone() },
        opened: visit.namespace.member().await.map(|_| ImportForm::default()),
        heading: heading("Import templates", None, None),
        context: Context::default(),
        ability: Ability::EditTemplates,
        draft: draft_at(visit.url()),
    };
    page.show(&visit, |opening| view! { <ImportIsland opening /> }).await
}
