//! One request, from its arrival to its line in the log.
//!
//! Its path and query are never kept: they may hold a secret, and anyone can make up more of them.

use std::{
    sync::{Arc, OnceLock},
    time::Instant,
};

use axum::{
    extract::{MatchedPath, Request},
    http::Method,
    response::Response,
};
use berth_app::urls;
use berth_model::live;
use berth_portal::Identity;
use tracing::Span;

use super::Metrics;

/// The paths that are asked for all day long.
pub const PROBES: [&str; 3] = ["/healthz", "/readyz", "/metrics"];

/// The status of a request whose caller hung up first, as nginx has it.
const ABANDONED: u16 = 499;

/// It is reported when it is dropped, which also happens if there never is an answer.
pub struct Exchange {
    metrics: Arc<Metrics>,
    span: Span,
    started: Instant,
    method: &'static str,
    is_refresh: bool,
    notes: Arc<Notes>,
    status: u16,
}

#[derive(Default)]
pub struct Notes {
    route: OnceLock<MatchedPath>,
    user: OnceLock<String>,
}

impl Exchange {
    pub fn begin(request: &mut Request, metrics: Arc<Metrics>, span: Span) -> Self {
        let notes = Arc::<Notes>::default();
        request.extensions_mut().insert(Arc::clone(&notes));
        let method = match *request.method() {
            Method::GET => "GET",
            Method::POST => "POST",
            Method::PUT => "PUT",
            Method::DELETE => "DELETE",
            _ => "other",
        };
        let is_refresh = request.headers().get(live::REQUEST).is_some_and(|why| why == live::REFRESH);
        Self { metrics, span, started: Instant::now(), method, is_refresh, notes, status: ABANDONED }
    }

    pub fn answer(&mut self, response: &Response) {
        let softened = response.headers().get(live::STATUS).and_then(|status| status.to_str().ok()?.parse().ok());
        self.status = softened.unwrap_or(response.status().as_u16());
    }
}

impl Drop for Exchange {
    fn drop(&mut self) {
        let (Self { method, status, .. }, duration) = (&*self, self.started.elapsed());
        let route = self.notes.route();
        self.metrics.count(method, route, *status, duration);

        let (user, duration_ms) = (self.notes.user.get().map(String::as_str), duration.as_micros() as f64 / 1000.0);
        // The header is the caller's word, so it hides nothing but a look at a page.
        let is_routine = PROBES.contains(&route) || (self.is_refresh && route.starts_with("/ns/"));
        let _entered = self.span.enter();
        match *status {
            500.. => tracing::warn!(method, route, status, duration_ms, user, "request"),
            ..400 | ABANDONED if is_routine => tracing::debug!(method, route, status, duration_ms, user, "request"),
            _ => tracing::info!(method, route, status, duration_ms, user, "request"),
        }
    }
}

impl Notes {
    pub fn take_from(request: &Request) {
        let known = request.extensions();
        let Some(notes) = known.get::<Arc<Self>>() else { return };
        if let Some(route) = known.get::<MatchedPath>() {
            notes.route.get_or_init(|| route.clone());
        }
        if let Some(identity) = known.get::<Identity>() {
            notes.user.get_or_init(|| identity.user().to_owned());
        }
    }

    /// Its template, which is the same under any base path.
    fn route(&self) -> &str {
        let Some(route) = self.route.get().map(MatchedPath::as_str) else { return "other" };
        match route.strip_prefix(urls::base()) {
            Some("") => "/",
            Some(local) if local.starts_with('/') => local,
            _ => route,
        }
    }
}
