//! Where Berth is served, and who may frame it.

mod content_policy;
mod flags;

use axum::{
    Router,
    extract::Request,
    middleware::{self, Next},
    response::{Redirect, Response},
    routing::get,
};
use berth_app::{embed::Appearance, urls};
use leptos::prelude::{Owner, ScopedFuture, provide_context};

pub use self::flags::{Embedding, FrameAncestors};

impl Embedding {
    /// Puts `site` under the base path. The `probes` that it has also stay at the root, where a kubelet looks.
    pub(super) fn mount(self, site: Router, probes: Router) -> Router {
        let base = urls::set_base(self.base_path.0);
        let site = match base {
            "" => site,
            _ => probes.route("/", get(async || Redirect::to(&urls::page("/")))).nest_service(base, site),
        };
        site.layer(middleware::from_fn(keep_appearance))
            .layer(middleware::from_fn_with_state(self.frame_ancestors, content_policy::enforce))
    }
}

/// Lets every address that `urls` makes for this request, such as a redirect's, pass on how it asked pages to look.
async fn keep_appearance(request: Request, next: Next) -> Response {
    let owner = Owner::new();
    let answer = owner.with(|| {
        provide_context(Appearance::of(request.uri().query().unwrap_or_default()));
        ScopedFuture::new(next.run(request))
    });
    answer.await
}
