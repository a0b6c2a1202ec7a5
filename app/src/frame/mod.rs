//! What surrounds every page, and the response that carries it.

mod clusters;
mod document;
mod navigation;
mod sidebar;

use axum::{
    http::{StatusCode, header::CACHE_CONTROL},
    response::{Html, IntoResponse, Redirect, Response},
};
use berth_browser::functions::Setback;
use berth_model::problem::Problem;
use leptos::prelude::*;

pub use self::document::{Assets, BrowserHalf, Site};
use crate::{
    appearance::Appearance,
    components::{Tag, Tone, banner, problem_page, staleness},
    routes::Section,
    sign_in,
    visit::{Page, Reply, Visit},
};

pub async fn respond(visit: &Visit, reply: Reply) -> Response {
    let setback = use_context::<Setback>().map_or(200, |setback| setback.status);
    let (view, status, is_refreshed) = match reply {
        Ok(Page::Moved(to)) => return Redirect::to(&to).into_response(),
        Ok(Page::Shown(view)) => (view, setback, true),
        Ok(Page::Editor(view)) => (view, setback, false),
        Err(problem) => {
            // What broke a write off often breaks the page that was to report it, too.
            let doubt = visit.cluster.unconfirmed().filter(|_| !matches!(problem, Problem::Unconfirmed { .. }));
            let problem = doubt.unwrap_or(problem);
            let login = sign_in::login(visit).filter(|_| matches!(problem, Problem::SignedOut(_)));
            let is_refreshed = login.is_none() && !matches!(problem, Problem::Unconfirmed { .. });
            let page = login.unwrap_or_else(|| problem_page(&problem, visit));
            let view = view! { {page} <div id="excuse" hidden>{banner(&problem)}</div> };
            (view.into_any(), problem.http_status(), is_refreshed)
        }
    };
    let status = StatusCode::from_u16(status).unwrap_or(StatusCode::INTERNAL_SERVER_ERROR);
    let html = document::render(visit, surround(visit, view, is_refreshed).await);
    (status, [(CACHE_CONTROL, "no-cache")], Html(html)).into_response()
}

async fn surround(visit: &Visit, page: AnyView, is_refreshed: bool) -> AnyView {
    let (place, rest) = (visit.place(), &visit.rest());
    let is_bare = visit.ns.is_empty() || visit.is_widget() || Appearance::current().is_embedded;
    let is_simulated = visit.info.as_ref().is_ok_and(|cluster| cluster.simulated);
    let simulated = || is_simulated.then(|| view! { <Tag tone=Tone::Wait text="simulated nodes" /> }.into_any());
    let user = visit.info.as_ref().ok().map(|cluster| cluster.user.clone().unwrap_or_default());
    let main = view! {
        <main
            id="main"
            tabindex="-1"
            class=is_bare.then_some("bare")
            data-place=place.clone()
            data-namespace=Some(visit.ns.clone()).filter(|ns| !ns.is_empty())
            data-cluster=Appearance::current().cluster
            data-elsewhere=Section::elsewhere(rest)
            data-user=user
            data-refresh=is_refreshed
        >
            {["connection", "mishap"].map(|id| view! {
                <p id=id class="banner" role="alert" hidden data-keep="always"></p>
            })}
            <div id="notice" role="status">{staleness(&visit.info)}</div>
            {Section::holding(rest).filter(|_| !is_bare).and_then(|section| navigation::tabs(visit, section))}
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
