//! What surrounds every page, and the response that carries it.

mod document;
mod sidebar;

use axum::{
    http::{StatusCode, header::CACHE_CONTROL},
    response::{Html, IntoResponse, Redirect, Response},
};
use berth_model::{live, plan::Step, problem::Problem};
use leptos::prelude::*;
use serde_json::json;

pub use self::document::{Assets, BrowserHalf, Site};
use crate::{
    appearance::Appearance,
    components::{Tag, Tone, problem_page},
    routes::Section,
    sign_in,
    visit::{Page, Reply, Visit},
};

pub async fn respond(visit: &Visit, reply: Reply) -> Response {
    let (view, problem, address, is_refreshed) = match reply {
        Ok(Page::Moved { to, submitted }) => return (announce(submitted), Redirect::to(&to)).into_response(),
        // A refresh would take a failure off the screen before it was read.
        Ok(Page::Shown { view, failure, address }) => {
            let is_refreshed = failure.is_none();
            (view, failure, address, is_refreshed)
        }
        Err(problem) => {
            // What broke a write off often breaks the page that was to report it, too.
            let doubt = visit.cluster.unconfirmed().filter(|_| !matches!(problem, Problem::Unconfirmed { .. }));
            let problem = doubt.unwrap_or(problem);
            let login = sign_in::login(visit).filter(|_| matches!(problem, Problem::SignedOut(_)));
            let is_refreshed = login.is_none() && !matches!(problem, Problem::Unconfirmed { .. });
            let page = login.unwrap_or_else(|| problem_page(&problem, visit));
            (
                view! { {page} <div id="excuse" hidden>{banner(&problem)}</div> }.into_any(),
                Some(problem),
                None,
                is_refreshed,
            )
        }
    };
    let status = problem.map_or(200, |problem| problem.http_status());
    let status = StatusCode::from_u16(status).unwrap_or(StatusCode::INTERNAL_SERVER_ERROR);
    let html = document::render(visit, surround(visit, view, address, is_refreshed).await);
    (status, [(CACHE_CONTROL, "no-cache")], Html(html)).into_response()
}

async fn surround(visit: &Visit, page: AnyView, address: Option<String>, is_refreshed: bool) -> AnyView {
    let (place, rest) = (visit.place(), &visit.rest());
    let is_bare = visit.ns.is_empty() || visit.is_widget() || Appearance::current().is_embedded;
    let is_simulated = visit.info.as_ref().is_ok_and(|cluster| cluster.simulated);
    let simulated = || is_simulated.then(|| view! { <Tag tone=Tone::Wait text="simulated nodes" /> }.into_any());
    let notice = match &visit.info {
        Ok(cluster) => cluster.stale.clone().map(outdated),
        Err(problem) => Some(banner(problem)),
    };
    let main = view! {
        <main
            id="main"
            tabindex="-1"
            class=is_bare.then_some("bare")
            data-place=place.clone()
            data-namespace=Some(visit.ns.clone()).filter(|ns| !ns.is_empty())
            data-elsewhere=Section::elsewhere(rest)
            data-address=address
            data-refresh=is_refreshed
        >
            {["connection", "mishap"].map(|id| view! {
                <p id=id class="banner" role="alert" hidden data-keep="always"></p>
            })}
            <div id="notice" role="status">{notice}</div>
            {page}
            {is_bare.then(simulated)}
        </main>
    }
    .into_any();
    if is_bare {
        return main;
    }
    let sidebar = sidebar::sidebar(visit, rest, simulated()).await;
    view! {
        <a class="skip button" href="#main">"Skip to the page"</a>
        <div class="frame">{sidebar} {main}</div>
        {sidebar::palette(&visit.ns)}
    }
    .into_any()
}

/// For a page that stays on screen although it cannot be renewed.
fn banner(problem: &Problem) -> AnyView {
    match problem {
        Problem::SignedOut(_) => sign_in::signed_out_banner(),
        problem => outdated(problem.to_string()),
    }
}

fn outdated(why: String) -> AnyView {
    view! { <p class="banner"><b>"What you see may be out of date. "</b>{why}</p> }.into_any()
}

fn announce(submitted: Vec<Step>) -> Option<[(&'static str, String); 1]> {
    /// Keeps the header within what proxies pass on.
    const MOST_OBJECTS: usize = 30;
    let object = |it: Step| json!({ "kind": it.kind, "namespace": it.namespace, "name": it.name, "effect": it.effect });
    let objects: Vec<_> = submitted.into_iter().take(MOST_OBJECTS).map(object).collect();
    (!objects.is_empty()).then(|| [(live::SUBMITTED, json!(objects).to_string())])
}
