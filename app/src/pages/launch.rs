use berth_model::{
    access::Ability,
    launch::{Hardware, LaunchKind, QueueChoices},
    problem::Problem,
    template::{Availability, Freshness, TemplateChoice},
};
use berth_portal::random_secret;
use leptos::prelude::*;

use super::editing::{Context, EditorPage};
use crate::{
    components::{Empty, PageHeader, heading},
    controls::datalist,
    editors::{
        launch::{CLAIMS, LEVELS, LaunchEditor, LaunchIsland, QUEUES},
        shell::{DraftPlace, Editor, Opening},
    },
    previews::launch::{DRAFT, choices},
    routes::Route,
    visit::{Denials, Page, Reply, Visit},
};

pub async fn page(visit: Visit) -> Reply {
    let Visit { namespace, ns, .. } = &visit;
    let asked = LaunchKind::from_slug(&visit.input("kind").unwrap_or_else(|| visit.query("kind").to_owned()));
    let known = offers(&visit, asked).await;
    let kind = known.as_ref().map_or(asked.unwrap_or(LaunchKind::RayCluster), |(kind, _)| *kind);
    let Offers { choices, queues, claims } = known.as_ref().map(|(_, offers)| offers.clone()).unwrap_or_default();
    let (template, is_draft) =
        (Some(visit.query("template")).filter(|name| !name.is_empty()), !visit.query(DRAFT).is_empty());
    let name = format!("{}-{:.4}", kind.slug(), random_secret()?);
    let starter = kind.starter(template.or_else(|| first_choice(kind, &choices)));
    let opened = match starter.map(|form| form.in_queue(queues.usual()).named(&name)) {
        _ if is_draft => visit.asked(),
        None if known.is_ok() && visit.input("kind").is_none() => return Page::show(no_templates(ns, kind)),
        starter => starter.ok_or_else(|| Problem::NotFound("A template".to_owned())),
    };
    if let Some(kind) = kind.workload_kind() {
        Denials::narrow(namespace.denials_for(kind).await);
    }
    let page = EditorPage {
        editor: LaunchEditor { namespace: ns.clone() },
        opened: known.and(opened),
        heading: heading("Launch", None, Some(tabs(ns, kind))),
        context: Context::default(),
        ability: Ability::Launch,
        draft: DraftPlace { address: tab_address(ns, kind), is_prefilled: is_draft || template.is_some() },
    };
    let island = |mut opening: Opening<LaunchEditor>| {
        // A template that was saved a moment ago may not have reached the watch.
        opening.facts.templates = choices;
        LaunchEditor::settle(&mut opening.form, &opening.facts);
        let offers = [(QUEUES, queues.queues), (LEVELS, queues.levels), (CLAIMS, claims)]
            .map(|(id, names)| datalist(id.to_owned(), names.into_iter().map(|name| (name, None)).collect()));
        view! { <LaunchIsland opening /> {offers} }
    };
    page.show(&visit, island).await
}

/// What the tab's inputs offer.
#[derive(Clone, Default)]
struct Offers {
    choices: Vec<TemplateChoice>,
    queues: QueueChoices,
    claims: Vec<String>,
}

async fn offers(visit: &Visit, asked: Option<LaunchKind>) -> Result<(LaunchKind, Offers), Problem> {
    let member = visit.namespace.member().await?;
    let kind = if let Some(kind) = asked { kind } else { member.usual_tab().await };
    let (choices, queues, claims) =
        futures::join!(choices(visit, kind, Freshness::Latest), member.queue_choices(), member.claim_names());
    Ok((kind, Offers { choices: choices?, queues: queues.unwrap_or_default(), claims: claims.unwrap_or_default() }))
}

/// Training gets the first GPU that has room, and all else the roomiest template.
fn first_choice(kind: LaunchKind, choices: &[TemplateChoice]) -> Option<&str> {
    let room = |choice: &&TemplateChoice| if let Availability::Room(pods) = choice.availability { pods } else { 0 };
    let usable = || choices.iter().filter(|choice| choice.can_be_chosen);
    let for_training = usable().find(|choice| kind == LaunchKind::Train && room(choice) > 0);
    let templates = usable().filter(|choice| !choice.name.starts_with(Hardware::BY_MODEL));
    for_training.or(templates.max_by_key(room)).or(usable().next_back()).map(|choice| choice.name.as_str())
}

fn tab_address(ns: &str, kind: LaunchKind) -> String {
    Route::Launch.url_with(ns, &[("kind", kind.slug())])
}

fn tabs(ns: &str, current: LaunchKind) -> AnyView {
    let tab = |kind: LaunchKind| {
        view! { <a href=tab_address(ns, kind) aria-current=(kind == current).then_some("page")>{kind.title()}</a> }
    };
    view! { <nav class="tabs" aria-label="What to launch">{LaunchKind::ALL.map(tab)}</nav> }.into_any()
}

fn no_templates(ns: &str, kind: LaunchKind) -> AnyView {
    view! {
        <PageHeader title="Launch" tabs=tabs(ns, kind) />
        <Empty
            title="This namespace has no template to launch with"
            text="A template says how large a pod is and which nodes it runs on. Berth proposes a set."
            step="Review the proposal"
            href=Route::Proposals.url(ns)
        />
    }
    .into_any()
}
