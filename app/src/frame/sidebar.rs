use std::cmp::Reverse;

use berth_model::{live::Theme, notification::Notification};
use itertools::Itertools;
use leptos::prelude::*;

use super::{clusters, document, navigation};
use crate::{
    components::{Tone, finder},
    routes::{Route, Section},
    sign_in,
    visit::{Visit, Within},
};

/// `rest` is the page's address below its namespace.
pub async fn sidebar(visit: &Visit, rest: &str, badge: Option<AnyView>) -> AnyView {
    let (ns, current, destination) = (&visit.ns, Section::holding(rest), &Section::elsewhere(rest));
    // A refresh leaves the list as it is.
    let namespaces =
        if visit.is_refresh() { None } else { Some(finder::namespace_links(visit, "", destination).await) };
    let fresh = visit.gather(Within::Namespace, |on| async move { Ok(on.cluster.fresh_notifications().await) }).await;
    let fresh = fresh.into_iter().flat_map(|all| all.found).flat_map(|(_, fresh)| fresh);
    let (news, clusters) =
        (news(ns, fresh.sorted_by_key(|it| Reverse(it.at)).collect()), clusters::menu(visit, rest).await);
    view! {
        <aside class="sidebar">
            <div class="brand"><b>"Berth"</b>{badge}</div>
            {clusters}
            <details class="menu">
                <summary class="button">
                    <span class="visually-hidden">"Namespace: "</span><span>{ns.clone()}</span>
                </summary>
                <div class="popover finder">
                    {finder::namespace_form(ns, "", destination, Some("namespaces"))}
                    <nav id="namespaces" aria-label="Namespaces" data-keep="">{namespaces}</nav>
                </div>
            </details>
            <button type="button" class="button search when-live" data-opens-palette="">
                "Search" <kbd aria-hidden="true">"Ctrl K"</kbd>
            </button>
            <a class="button search when-plain" href=Route::Find.url(ns)>"Search"</a>
            {navigation::links(visit, current)}
            <div id="news" role="log" aria-label="Notifications">{news}</div>
            <div class="sidebar-end">
                <a href=Route::Terminal.url(ns)>"Command line"</a>
                {themes(document::theme(visit))}
                {sign_in::account(visit)}
            </div>
        </aside>
    }
    .into_any()
}

/// The latest of what has just happened to the visitor's own workloads.
fn news(ns: &str, fresh: Vec<Notification>) -> Option<AnyView> {
    let Notification { name, event, .. } = fresh.first()?;
    let more = (fresh.len() > 1).then(|| view! { <small>{format!("and {} more", fresh.len() - 1)}</small> });
    let link = view! {
        <a class=Tone::from(*event).on("news") href=Route::Notifications.url(ns)>
            {format!("{} {}", name.workload.name, event.predicate())} " " {more}
        </a>
    };
    Some(link.into_any())
}

fn themes(current: Theme) -> AnyView {
    let choice = |theme: Theme| {
        view! {
            <label class="sentence">
                <input class="visually-hidden" type="radio" name="theme" value=theme.name() checked=theme == current />
                {theme.name()}
            </label>
        }
    };
    view! {
        <div id="theme" class="tabs segments when-live" role="radiogroup" aria-label="Theme" data-keep="always">
            {Theme::ALL.map(choice)}
        </div>
    }
    .into_any()
}

pub fn palette(ns: &str) -> AnyView {
    view! {
        <dialog id="palette" aria-label="Command palette" data-keep="">
            <div class="finder">{finder::form(ns, "", Some("found"))}<nav id="found" aria-label="Found"></nav></div>
        </dialog>
    }
    .into_any()
}
