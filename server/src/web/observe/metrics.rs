//! Everything that `/metrics` shows. Only requests are counted here; the rest is the portal's.

use std::{fmt, sync::Arc, time::Duration};

use axum::{
    Router,
    http::{StatusCode, header},
    response::{IntoResponse, Response},
    routing::get,
};
use berth_portal::{Portal, duration_histogram};
use prometheus_client::{
    encoding::{EncodeLabelSet, text},
    metrics::{counter::Counter, family::Family, histogram::Histogram, info::Info},
    registry::{Registry, Unit},
};

const OPEN_METRICS: &str = "application/openmetrics-text; version=1.0.0; charset=utf-8";

pub struct Metrics {
    registry: Registry,
    requests: Family<(Endpoint, Outcome), Counter>,
    durations: Family<Endpoint, Histogram>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, EncodeLabelSet)]
struct Endpoint {
    method: &'static str,
    route: String,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, EncodeLabelSet)]
struct Outcome {
    status: u16,
}

impl Metrics {
    pub fn of(portal: &Portal) -> Self {
        let mut registry = Registry::with_prefix("berth");
        registry.register("build", "The release of Berth", Info::new([("version", env!("CARGO_PKG_VERSION"))]));
        portal.register_metrics(&mut registry);
        Self::with(registry)
    }

    pub(super) fn with(mut registry: Registry) -> Self {
        let requests = Family::default();
        let durations = Family::new_with_constructor(duration_histogram as fn() -> _);
        registry.register("http_requests", "Requests, by the template of their route", requests.clone());
        let about = "How long it took until a reply began";
        registry.register_with_unit("http_request_duration", about, Unit::Seconds, durations.clone());
        Self { registry, requests, durations }
    }

    pub(super) fn count(&self, method: &'static str, route: &str, status: u16, duration: Duration) {
        let endpoint = Endpoint { method, route: route.to_owned() };
        self.durations.get_or_create(&endpoint).observe(duration.as_secs_f64());
        self.requests.get_or_create(&(endpoint, Outcome { status })).inc();
    }

    /// For a listener that only a scraper reaches.
    pub fn open_router(self: &Arc<Self>) -> Router {
        let metrics = Arc::clone(self);
        Router::new().route("/metrics", get(async move || metrics.reply()))
    }

    pub fn reply(&self) -> Response {
        let text = self.text().map_err(|_| StatusCode::INTERNAL_SERVER_ERROR);
        text.map(|text| ([(header::CONTENT_TYPE, OPEN_METRICS)], text)).into_response()
    }

    pub(super) fn text(&self) -> Result<String, fmt::Error> {
        let mut text = String::new();
        text::encode(&mut text, &self.registry).map(|()| text)
    }
}
