//! The content security policy of every response.

use axum::{
    extract::{Request, State},
    http::{HeaderValue, StatusCode, header::CONTENT_SECURITY_POLICY},
    middleware::Next,
    response::{IntoResponse, Response},
};
use leptos::nonce::Nonce;

use super::FrameAncestors;

/// A page finds `ancestors` on its request, and leaves the nonce of its inline scripts on its response.
pub async fn enforce(State(ancestors): State<FrameAncestors>, mut request: Request, next: Next) -> Response {
    request.extensions_mut().insert(ancestors.clone());
    let mut response = next.run(request).await;
    let nonce = response.extensions().get::<Nonce>().map(|nonce| format!(" 'nonce-{nonce}'")).unwrap_or_default();
    let policy = format!(
        "default-src 'none'; script-src 'self' 'wasm-unsafe-eval'{nonce}; style-src 'self'; img-src 'self'; \
         connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors {ancestors}"
    );
    let Ok(policy) = HeaderValue::try_from(policy) else { return StatusCode::INTERNAL_SERVER_ERROR.into_response() };
    response.headers_mut().insert(CONTENT_SECURITY_POLICY, policy);
    response
}
