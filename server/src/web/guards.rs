//! What keeps other sites, open in the same browser, from using Berth.

use std::net::IpAddr;

use axum::{
    Router,
    extract::Request,
    http::{HeaderValue, StatusCode, header, uri::Authority},
    middleware::{self, Next},
    response::{IntoResponse, Response},
};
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
    if host.as_ref().is_some_and(is_loopback) {
        return next.run(request).await;
    }
    (StatusCode::FORBIDDEN, "Without sign-in, Berth answers only as localhost or a loopback address.\n").into_response()
}

pub fn is_loopback(authority: &Authority) -> bool {
    let host = authority.host().trim_matches(['[', ']']);
    host.eq_ignore_ascii_case("localhost") || host.parse::<IpAddr>().is_ok_and(|address| address.is_loopback())
}
