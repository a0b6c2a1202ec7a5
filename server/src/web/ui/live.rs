//! Replies to the browser half.

use axum::{
    extract::Request,
    http::{
        HeaderValue, StatusCode,
        header::{CONTENT_TYPE, LOCATION, VARY},
    },
    middleware::Next,
    response::Response,
};
use berth_model::live;

/// Moves the status of a page or a server function, and a redirect, into headers. A browser would log the one, and follow the other unseen.
pub async fn soften(request: Request, next: Next) -> Response {
    let is_function = request.uri().path().starts_with(live::FUNCTIONS);
    let is_live = request.headers().contains_key(live::REQUEST);
    let mut response = next.run(request).await;
    let (status, headers) = (response.status(), response.headers_mut());
    let is = |wanted: &[u8]| headers.get(CONTENT_TYPE).is_some_and(|kind| kind.as_bytes().starts_with(wanted));
    let (is_page, is_answer) = (is(b"text/html"), is_function && is(b"application/json"));
    if is_page {
        headers.append(VARY, HeaderValue::from_static(live::REQUEST));
    }
    match headers.get(LOCATION).cloned() {
        Some(location) if is_live && status.is_redirection() => headers.insert(live::LOCATION, location),
        _ if is_live && (is_page || is_answer) && !status.is_success() => {
            headers.insert(live::STATUS, status.as_u16().into())
        }
        _ => return response,
    };
    *response.status_mut() = StatusCode::OK;
    response
}
