//! Renders a page whole before sending it, so that it has its status and needs no JavaScript.

use std::{pin::Pin, sync::Arc};

use axum::{
    extract::{OriginalUri, Request},
    http::{HeaderValue, header::CACHE_CONTROL},
    response::Response,
};
use berth_app::{embed::Appearance, shell, sign_in::Standing};
use futures::{Stream, StreamExt, future::BoxFuture, stream};
use leptos::{nonce::Nonce, prelude::*};

use super::{Visitor, assets::ASSETS};
use crate::web::embedding::FrameAncestors;

type Html = Pin<Box<dyn Stream<Item = String> + Send>>;

/// Lets Leptos spawn its tasks on tokio. It fails only if that has been done before.
pub fn start_executor() {
    _ = any_spawner::Executor::init_tokio();
}

pub async fn page(visitor: Visitor, request: Request) -> Response {
    page_with((), visitor, request).await
}

/// The page at the request's address, which finds `context` with `use_context`.
pub async fn page_with(
    context: impl Clone + Send + Sync + 'static,
    Visitor(session): Visitor,
    mut request: Request,
) -> Response {
    // The pages' router wants the address as the browser has it, with the base path.
    if let Some(OriginalUri(uri)) = request.extensions().get().cloned() {
        *request.uri_mut() = uri;
    }
    let appearance = Appearance::of(request.uri().query().unwrap_or_default());
    let ancestors = request.extensions().get::<FrameAncestors>().cloned().unwrap_or_default();
    let nonce = Nonce::new();
    let scripts_nonce = nonce.clone();
    let standing = request.extensions().get::<Standing>().cloned();
    let provide = move || {
        provide_context(standing.clone());
        provide_context(appearance);
        provide_context(scripts_nonce.clone());
        provide_context(Arc::clone(&session));
        provide_context(context.clone());
    };
    let document = move || shell::document(ASSETS, ancestors.to_string());
    let mut response = leptos_axum::handle_response_inner(provide, document, request, whole).await;
    response.extensions_mut().insert(nonce);
    response.headers_mut().insert(CACHE_CONTROL, HeaderValue::from_static("no-cache"));
    response
}

/// Leptos's `SsrMode::Async`, except that the scripts with data for hydration are left out if nothing will hydrate.
fn whole(app: AnyView, data: Box<dyn FnOnce() -> Html + Send>, _: bool) -> BoxFuture<'static, Html> {
    Box::pin(async move {
        let html: String = app.to_html_stream_in_order().collect().await;
        let html = stream::iter([html]);
        if ASSETS.browser.is_some() { html.chain(data()).boxed() } else { html.boxed() }
    })
}
