use berth_model::access::Ability;
use leptos::prelude::*;

use crate::{
    components::heading,
    editors::pool::{PoolEditor, PoolIsland},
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
    let stored = async {
        let reader = visit.cluster.pool_reader().await?;
        match visit.query("like") {
            "" => reader.pool_editor(name).await,
            node => reader.pool_editor_like(node).await,
        }
    };
    let stored = stored.await;
    let title = name.map_or_else(|| "Declare a pool".to_owned(), |name| format!("Edit {name}"));
    let page = EditorPage {
        editor: PoolEditor { namespace: visit.ns.clone(), manager: stored.as_ref().ok().and_then(|it| it.manager) },
        opened: stored.map(|stored| stored.form),
        heading: heading(&title, Some("What your autoscaler would add. Berth itself adds no node"), None),
        context: Context::default(),
        ability: Ability::EditPools,
        draft: draft_at(visit.url()),
    };
    page.show(&visit, |opening| view! { <PoolIsland opening /> }).await
}
