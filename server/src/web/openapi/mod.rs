//! The routes that programs call, and the OpenAPI document that is made from them.
//!
//! A route is declared by the `#[utoipa::path]` on its handler. The function's name is the operation's id, and the
//! first paragraph of its doc comment is the summary.

use std::sync::Arc;

use axum::{Extension, Json, Router, middleware::from_fn};
use berth_portal::Portal;
use utoipa::openapi::{
    Info, OpenApi, SecurityRequirement, Server,
    security::{Http, HttpAuthScheme, SecurityScheme},
};
use utoipa_axum::{router::OpenApiRouter, routes};

use super::{api, kuberay, section::Section, staleness};

const BEARER: &str = "bearer";

/// Both APIs, the `probes` and the document. `base_path` is empty, or like `/tools/berth`.
pub fn router(probes: OpenApiRouter<Portal>, base_path: &str) -> Router<Portal> {
    let own = Section::new("document", "This document.", [routes!(get_openapi)]).router();
    let apis = OpenApiRouter::new()
        .nest("/api/v1", api::router().layer(from_fn(staleness::mark_header_and_body)))
        .nest("/apis/v1", kuberay::router().layer(from_fn(staleness::mark_header)));
    let (router, mut document) = apis.merge(probes).merge(own).split_for_parts();
    introduce(&mut document, base_path);
    router.layer(Extension(Arc::new(document)))
}

fn introduce(document: &mut OpenApi, base_path: &str) {
    document.info = Info::new("Berth", env!("CARGO_PKG_VERSION"));
    document.info.description = Some(include_str!("introduction.md").to_owned());
    document.servers = Some(vec![Server::new(if base_path.is_empty() { "/" } else { base_path })]);

    let about = "A Kubernetes token with `--auth token`, or an ID token with `--auth oidc`. Other modes need none.";
    let bearer = Http::builder().scheme(HttpAuthScheme::Bearer).description(Some(about)).build();
    document.components.get_or_insert_default().add_security_scheme(BEARER, SecurityScheme::Http(bearer));
    document.security = Some(vec![SecurityRequirement::new(BEARER, [""; 0]), SecurityRequirement::default()]);
}

/// Read this document
#[utoipa::path(get, path = "/api/openapi.json", security(()), responses((status = 200, body = Object)))]
async fn get_openapi(Extension(document): Extension<Arc<OpenApi>>) -> Json<Arc<OpenApi>> {
    Json(document)
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeMap;

    use super::*;
    use crate::web::section::schemas_of;

    /// In the document, one would silently take the other's place.
    #[test]
    fn no_two_types_share_a_schema_name() {
        let sections = api::sections().into_iter().chain(kuberay::sections());
        let of_routes = sections.flat_map(|section| section.routes).flat_map(|(schemas, ..)| schemas);
        let mut seen = BTreeMap::new();
        for (name, schema) in of_routes.chain(schemas_of::<api::Error>()).chain(schemas_of::<kuberay::Failure>()) {
            let first = seen.entry(name.clone()).or_insert_with(|| schema.clone());
            assert!(*first == schema, "two types are called {name}; give one a `#[schema(as = …)]`");
        }
        assert!(seen.contains_key("Forecast") && seen.contains_key("kuberay.Cluster"));
    }
}
