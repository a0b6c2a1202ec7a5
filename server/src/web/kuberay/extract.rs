//! Parts of a request, with their mistakes told as this API tells any other.

use axum::{
    body::Bytes,
    extract::{FromRequest, FromRequestParts, Path, Query, Request},
    http::request::Parts,
};
use berth_model::{history::EntryPoint, problem::Problem};
use berth_portal::{ClusterHandle, Portal};
use serde::de::DeserializeOwned;

use super::Failure;
use crate::web::destination::Destination;

pub struct Caller(pub ClusterHandle);

/// The parameters in the path.
pub struct At<T = String>(pub T);

/// A namespace and a name.
pub type Named = At<(String, String)>;

/// The query.
pub struct Params<T>(pub T);

/// A body in protobuf's JSON. As with KubeRay, the content type does not matter.
pub struct Message<T>(pub T);

impl FromRequestParts<Portal> for Caller {
    type Rejection = Failure;

    async fn from_request_parts(parts: &mut Parts, portal: &Portal) -> Result<Self, Failure> {
        let identity = crate::web::auth::caller(parts)?;
        // KubeRay ignores what it does not know, and so would do the write.
        let mut query = form_urlencoded::parse(parts.uri.query().unwrap_or_default().as_bytes());
        if !parts.method.is_safe() && query.any(|(name, value)| name == "dryRun" && value != "false") {
            return Err(Problem::at("dryRun", "KubeRay's API has no dry run. Nothing was written.").into());
        }
        let session = portal.session(EntryPoint::KuberayApi, Some(identity));
        Ok(Self(Destination::of(parts).await?.cluster(&session).await?))
    }
}

impl<T: DeserializeOwned + Send, S: Send + Sync> FromRequestParts<S> for At<T> {
    type Rejection = Failure;

    async fn from_request_parts(parts: &mut Parts, state: &S) -> Result<Self, Failure> {
        Ok(Self(
            Path::from_request_parts(parts, state).await.map_err(|error| Problem::at("path", error.body_text()))?.0,
        ))
    }
}

impl<T: DeserializeOwned, S: Sync> FromRequestParts<S> for Params<T> {
    type Rejection = Failure;

    async fn from_request_parts(parts: &mut Parts, _: &S) -> Result<Self, Failure> {
        Ok(Self(Query::try_from_uri(&parts.uri).map_err(|error| Problem::at("query", error.body_text()))?.0))
    }
}

impl<T: DeserializeOwned, S: Sync + Send> FromRequest<S> for Message<T> {
    type Rejection = Failure;

    async fn from_request(request: Request, state: &S) -> Result<Self, Failure> {
        let body = Bytes::from_request(request, state).await.map_err(|error| Problem::at("body", error.body_text()))?;
        Ok(Self(berth_kuberay::decode(&body)?))
    }
}
