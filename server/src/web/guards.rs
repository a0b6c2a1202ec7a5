//! What keeps other sites, open in the same browser, from using Berth.

use axum::{
    Router,
    extract::Request,
    http::{HeaderValue, StatusCode, header, uri::Authority},
    middleware::{self, Next},
    response::{IntoResponse, Response},
};
use berth_model::hosts::is_loopback;
use tower_http::{csrf::CsrfLayer, set_header::SetResponseHeaderLayer};

/// A Berth that `is_local` has no sign-in.
pub fn protect(router: Router, is_local: bool) -> Router {
    let always = |name, value| SetResponseHeaderLayer::if_not_present(name, HeaderValue::from_static(value));
    let router = router.layer(CsrfLayer::new());
    let router = if is_local { router.layer(middleware::from_fn(refuse_foreign_hosts)) } else { router };
    router.layer(always(header::X_CONTENT_TYPE_OPTIONS, "nosniff"))
}

/// A site can point its own name at 127.0.0.1 and so become same-origin with Berth. The `Host` gives it away.
async fn refuse_foreign_hosts(request: Request, next: Next) -> Response {
    let host = request.headers().get(header::HOST).and_then(|host| Authority::try_from(host.as_bytes()).ok());
    if host.is_some_and(|host| is_loopback(host.host())) {
        return next.run(request).await;
    }
    (StatusCode::FORBIDDEN, "Without sign-in, Berth answers only as localhost or a loopback address.\n").into_response()
}
