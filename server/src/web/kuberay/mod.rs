//! The KubeRay API server's v1 API, under `/apis/v1`.

mod clusters;
mod reply;
mod templates;

use std::convert::Infallible;

use axum::{
    Router,
    body::Bytes,
    extract::{FromRequest, FromRequestParts, Request},
    http::request::Parts,
    routing::{get, post},
};
use berth_model::{history::EntryPoint, problem::Problem};
use berth_portal::{Portal, Session};
use berth_workloads::kuberay;
use serde::de::DeserializeOwned;

use self::reply::Failure;

pub fn router() -> Router<Portal> {
    Router::new()
        .route("/compute_templates", get(templates::list_all))
        .route("/namespaces/{namespace}/compute_templates", get(templates::list).post(templates::create))
        .route("/namespaces/{namespace}/compute_templates/{name}", get(templates::get).delete(templates::delete))
        .route("/namespaces/{namespace}/clusters", post(clusters::create))
        .fallback(async || Failure(Problem::NotFound("This route".to_owned())))
}

struct Caller(Session);

impl FromRequestParts<Portal> for Caller {
    type Rejection = Infallible;

    async fn from_request_parts(_: &mut Parts, portal: &Portal) -> Result<Self, Infallible> {
        Ok(Self(portal.session(EntryPoint::KuberayApi)))
    }
}

/// A body in protobuf's JSON. As with KubeRay, the content type does not matter.
struct Message<T>(T);

impl<T: DeserializeOwned, S: Sync + Send> FromRequest<S> for Message<T> {
    type Rejection = Failure;

    async fn from_request(request: Request, state: &S) -> Result<Self, Failure> {
        let body = Bytes::from_request(request, state).await.map_err(|error| Problem::at("body", error.body_text()))?;
        Ok(Self(kuberay::decode(&body)?))
    }
}
