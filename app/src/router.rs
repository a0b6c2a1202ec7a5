//! The router of the pages.

use axum::{
    Router,
    response::Response,
    routing::{MethodRouter, get},
};
use berth_browser::functions::{Done, Failure};
use berth_model::{
    cluster::{ALL, PARAMETER},
    live,
    problem::Problem,
};
use berth_portal::{Identity, Portal};
use futures::{FutureExt, future::BoxFuture};
use leptos::prelude::provide_context;

use crate::{
    appearance::Appearance,
    forms::EDITOR,
    frame, functions,
    pages::*,
    routes::{self, Route, table},
    urls,
    visit::{Page, Reply, Visit},
};

macro_rules! serve {
    ($($variant:ident $({ $($field:ident),+ })? $path:literal $(in $section:ident)? => $page:path;)+) => {
        [$((
            $path,
            page(|visit| {
                $($(let $field = visit.parameter(stringify!($field));)+)?
                $page(visit $($(, $field)+)?)
            }),
        )),+]
    };
}

/// Its requests need a [`Site`](crate::Site) among their extensions, and [`keep_appearance`](crate::keep_appearance).
pub fn router() -> Router<Portal> {
    let router = Router::new().route("/", page(home)).fallback(page(not_found)).merge(functions::serve::router());
    let pages = table!(serve);
    pages.into_iter().fold(router, |router, (path, page)| router.route(&format!("/ns/{{namespace}}/{path}"), page))
}

/// A form posts to its own page, so one function answers both methods.
fn page<F: Future<Output = Reply> + Send + 'static>(show: fn(Visit) -> F) -> MethodRouter<Portal> {
    let answer = move |visit: Visit| respond(show(visit.clone()).boxed(), visit);
    get(answer).post(answer)
}

async fn respond(reply: BoxFuture<'static, Reply>, visit: Visit) -> Response {
    if let Some(problem) = visit.lapse.clone() {
        return frame::respond(&visit, Err(problem)).await;
    }
    if visit.spans_clusters && !visit.ns.is_empty() && !routes::spans_clusters(&visit.rest()) {
        return frame::respond(&visit, Page::go(visit.at_home(|| visit.url()))).await;
    }
    let reply = match call(&visit).await {
        Ok(None) => reply.await,
        Ok(Some(next)) => Page::go(next),
        Err(problem) => Err(problem),
    };
    frame::respond(&visit, reply).await
}

/// Calls the server function that a plain form's button names, if it names one, and gives the address to go on to.
/// A setback becomes a context, for the page to show.
async fn call(visit: &Visit) -> Result<Option<String>, Problem> {
    let Some(call) = visit.input(live::CALL) else { return Ok(None) };
    // An editor's inputs are no arguments, and a redirect would lose them.
    let is_editor = visit.input(EDITOR).is_some();
    let inputs: Vec<_> = visit.inputs().filter(|(name, _)| name != live::CALL && !is_editor).collect();
    let inputs = urls::query(inputs.iter().map(|(name, value)| (name.as_str(), value.as_str())));
    match functions::serve::press(&call, inputs.trim_start_matches('?')).await? {
        Ok(Done { to, .. }) => Ok(to.or_else(|| (!is_editor).then(|| visit.url()))),
        Err(Failure::Unanswered(why)) => Err(Problem::at("form", why)),
        Err(Failure::Setback(setback)) => {
            provide_context(setback);
            Ok(None)
        }
    }
}

async fn home(visit: Visit) -> Reply {
    // Where to start depends on who asks, so a stranger signs in here. A frame goes on, to wait for its host's token.
    let is_framed = visit.request.headers.get("sec-fetch-dest").is_some_and(|destination| destination == "iframe");
    if visit.request.extensions.get::<Identity>().is_none() && !is_framed {
        return Err(Problem::signed_out());
    }
    let is_open =
        visit.query(PARAMETER).is_empty() && visit.cluster.label().is_some() && visit.cluster.require_sign_in().is_ok();
    if is_open {
        return Page::go(Appearance::on(Some(ALL), || urls::page("/")));
    }
    Page::go(Route::Overview.url(&visit.cluster.home_namespace().await))
}

async fn not_found(visit: Visit) -> Reply {
    let is_known = visit.request.extensions.get::<Identity>().is_some();
    Err(if is_known { Problem::NotFound("This page".to_owned()) } else { Problem::signed_out() })
}
