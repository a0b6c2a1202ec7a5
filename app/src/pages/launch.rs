use berth_model::{
    access::Ability,
    launch::LaunchKind,
    problem::Problem,
    template::{Availability, Freshness, TemplateCard, TemplateChoice},
};
use leptos::prelude::*;

use super::editing::{Context, EditorPage};
use crate::{
    components::{Empty, PageHeader, heading},
    controls::datalist,
    editors::{
        launch::{LEVELS, LaunchEditor, LaunchIsland, QUEUES},
        shell::{DraftPlace, Editor, Opening},
    },
    previews::launch::DRAFT,
    routes::Route,
    visit::{Denials, Page, Reply, Visit},
};

pub async fn page(visit: Visit) -> Reply {
    let Visit { namespace, ns, .. } = &visit;
    let known = async {
        let member = namespace.member().await?;
        let (cards, queues) = futures::join!(member.template_cards(Freshness::Latest), member.queue_choices());
        Ok::<_, Problem>((cards?, queues.unwrap_or_default()))
    };
    let known = known.await;
    let (cards, queues) = known.clone().unwrap_or_default();
    let kind = LaunchKind::from_slug(&visit.input("kind").unwrap_or_else(|| visit.query("kind").to_owned()));
    let (template, is_draft) =
        (Some(visit.query("template")).filter(|name| !name.is_empty()), !visit.query(DRAFT).is_empty());
    let only_queue = if let [only] = &queues.queues[..] { only.as_str() } else { "" };
    let opened = match kind.starter(template.or_else(|| roomiest(&cards))).map(|form| form.in_queue(only_queue)) {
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
        opening.facts.templates = TemplateChoice::all(&cards);
        LaunchEditor::settle(&mut opening.form, &opening.facts);
        let offers = [(QUEUES, queues.queues), (LEVELS, queues.levels)]
            .map(|(id, names)| datalist(id.to_owned(), names.into_iter().map(|name| (name, None)).collect()));
        view! { <LaunchIsland opening /> {offers} }
    };
    page.show(&visit, island).await
}

fn roomiest(cards: &[TemplateCard]) -> Option<&str> {
    let room = |card: &&TemplateCard| if let Availability::Room(pods) = card.availability { pods } else { 0 };
    cards.iter().filter(|card| card.can_be_chosen()).max_by_key(room).map(TemplateCard::name)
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
