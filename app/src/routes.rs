use axum::{
    Router,
    response::Response,
    routing::{MethodRouter, get},
};
use berth_model::problem::Problem;
use berth_portal::{Identity, Portal};
use futures::{FutureExt, future::BoxFuture};

use crate::{
    frame,
    pages::{
        find, fleet, history, launch, overview, pod, policy, pools, queues, reach, rules, templates, what_if, widgets,
        workloads,
    },
    section::Section,
    visit::{Page, Reply, Visit},
};

/// Its requests need a [`Site`](crate::Site) among their extensions, and [`keep_appearance`](crate::keep_appearance).
pub fn router() -> Router<Portal> {
    let pages = [
        ("overview", page(overview::page)),
        ("find", page(find::page)),
        ("namespaces", page(find::namespaces)),
        ("launch", page(launch::page)),
        ("workloads", page(workloads::list)),
        ("workloads/{kind}/{name}", page(workloads::detail)),
        ("workloads-on", page(workloads::on_nodes)),
        ("pods/{name}", page(pod::page)),
        ("queues", page(queues::page)),
        ("fleet", page(fleet::page)),
        ("reach", page(reach::page)),
        ("pools", page(pools::list)),
        ("pools/{name}", page(pools::editor)),
        ("pools/{name}/give", page(pools::give)),
        ("what-if", page(what_if::page)),
        ("new-pool", page(pools::editor)),
        ("templates", page(templates::list)),
        ("templates/{name}", page(templates::detail)),
        ("templates/{name}/edit", page(templates::editor)),
        ("new-template", page(templates::editor)),
        ("import-templates", page(templates::import)),
        ("policy", page(policy::page)),
        ("rules", page(rules::list)),
        ("rules/{name}", page(rules::editor)),
        ("new-rule", page(rules::editor)),
        ("history", page(history::page)),
        ("widgets/templates", page(widgets::templates)),
        ("widgets/forecast", page(widgets::forecast)),
    ];
    let router = Router::new().route("/", page(home)).fallback(page(not_found));
    pages.into_iter().fold(router, |router, (path, page)| router.route(&format!("/ns/{{namespace}}/{path}"), page))
}

/// A form posts to its own page, so one function answers both methods.
fn page<F: Future<Output = Reply> + Send + 'static>(show: fn(Visit) -> F) -> MethodRouter<Portal> {
    let answer = move |visit: Visit| respond(show(visit.clone()).boxed(), visit);
    get(answer).post(answer)
}

async fn respond(reply: BoxFuture<'static, Reply>, visit: Visit) -> Response {
    frame::respond(&visit, reply.await).await
}

async fn home(visit: Visit) -> Reply {
    // Where to start depends on who asks, so a stranger signs in here. A frame goes on, to wait for its host's token.
    let is_framed = visit.request.headers.get("sec-fetch-dest").is_some_and(|destination| destination == "iframe");
    if visit.request.extensions.get::<Identity>().is_none() && !is_framed {
        return Err(Problem::signed_out());
    }
    Page::go(Section::OVERVIEW.url(&visit.cluster.home_namespace().await))
}

async fn not_found(visit: Visit) -> Reply {
    let is_known = visit.request.extensions.get::<Identity>().is_some();
    Err(if is_known { Problem::NotFound("This page".to_owned()) } else { Problem::signed_out() })
}
