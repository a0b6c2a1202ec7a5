//! The KubeRay API server's v1 API, under `/apis/v1`.

mod reply;
mod submissions;
mod templates;
mod workloads;

use axum::{
    Router,
    body::Bytes,
    extract::{FromRequest, FromRequestParts, Request},
    http::request::Parts,
    routing::get,
};
use berth_model::{history::EntryPoint, problem::Problem};
use berth_portal::{Portal, Session};
use berth_workloads::kuberay;
use serde::de::DeserializeOwned;

use self::reply::{Code, Failure};

pub fn router() -> Router<Portal> {
    Router::new()
        .route("/compute_templates", get(templates::list_all))
        .route("/namespaces/{namespace}/compute_templates", get(templates::list).post(templates::create))
        .route("/namespaces/{namespace}/compute_templates/{name}", get(templates::get).delete(templates::delete))
        .merge(workloads::router())
        .merge(submissions::router())
        .method_not_allowed_fallback(async || {
            Failure::coded(Code::Unimplemented, "This route does not take that method.")
        })
        .fallback(async || Failure::coded(Code::NotFound, "This route does not exist."))
}

struct Caller(Session);

impl FromRequestParts<Portal> for Caller {
    type Rejection = Failure;

    async fn from_request_parts(parts: &mut Parts, portal: &Portal) -> Result<Self, Failure> {
        let identity = crate::web::auth::caller(parts)?;
        Ok(Self(portal.session(EntryPoint::KuberayApi, Some(identity))))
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
