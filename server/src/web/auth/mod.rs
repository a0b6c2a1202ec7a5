//! Who a request is from. Handlers find an [`Identity`](berth_portal::Identity) among its extensions, or none.

use axum::{Extension, Router};
use berth_portal::Portal;

pub fn identify(router: Router, portal: &Portal) -> Router {
    router.layer(Extension(portal.local_identity()))
}
