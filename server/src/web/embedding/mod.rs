//! Where Berth is served, and who may frame it.

mod content_policy;
mod flags;

use axum::{Router, middleware, response::Redirect, routing::get};
use berth_app::{keep_appearance, urls};

pub use self::flags::{Embedding, FrameAncestors};

impl Embedding {
    /// Puts `site` under the base path. The `probes` that it has also stay at the root, where a kubelet looks.
    pub(super) fn mount(self, site: Router, probes: Router) -> Router {
        let base = urls::set_base(self.base_path.0);
        let site = match base {
            // A layer copies all that lies within it for each request, and a copy of a whole router is shallow.
            "" => Router::new().fallback_service(site),
            _ => probes.route("/", get(async || Redirect::to(&urls::page("/")))).nest_service(base, site),
        };
        site.layer(middleware::from_fn(keep_appearance))
            .layer(middleware::from_fn_with_state(self.frame_ancestors, content_policy::enforce))
    }
}
