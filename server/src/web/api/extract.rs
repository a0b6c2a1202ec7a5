//! Parts of a request, with their mistakes told as this API tells any other.

use std::sync::Arc;

use axum::{
    extract::{FromRequest, FromRequestParts, Path, Query, Request},
    http::{header::USER_AGENT, request::Parts},
};
use berth_model::{history::EntryPoint, problem::Problem};
use berth_portal::{ClusterHandle, Portal, Session};
use serde::{Deserialize, de::DeserializeOwned};
use utoipa::IntoParams;

use super::Failure;
use crate::web::destination::Destination;

/// By this the history tells the command line from other programs. It gives no right.
pub const CLI_AGENT: &str = "berth-cli";

/// On the cluster that the request names.
pub struct Caller(pub ClusterHandle);

/// For a request that may be about every cluster.
pub struct Anywhere(pub Arc<Session>, pub Destination);

/// The body.
pub struct Text(pub String);

/// The parameters in the path.
pub struct At<T = String>(pub T);

/// A namespace and a name.
pub type Named = At<(String, String)>;

/// The query.
pub struct Params<T>(pub T);

#[derive(Default, Deserialize, IntoParams)]
#[serde(default, rename_all = "camelCase")]
#[into_params(parameter_in = Query)]
pub struct Saving {
    /// Give the preview, and write nothing.
    pub dry_run: bool,
}

impl FromRequestParts<Portal> for Anywhere {
    type Rejection = Failure;

    async fn from_request_parts(parts: &mut Parts, portal: &Portal) -> Result<Self, Failure> {
        let identity = crate::web::auth::caller(parts)?;
        let is_cli = parts.headers.get(USER_AGENT).is_some_and(|agent| agent == CLI_AGENT);
        let via = if is_cli { EntryPoint::Cli } else { EntryPoint::Api };
        Ok(Self(portal.session(via, Some(identity)), Destination::of(parts).await?))
    }
}

impl FromRequestParts<Portal> for Caller {
    type Rejection = Failure;

    async fn from_request_parts(parts: &mut Parts, portal: &Portal) -> Result<Self, Failure> {
        let Anywhere(session, destination) = Anywhere::from_request_parts(parts, portal).await?;
        Ok(Self(destination.cluster(&session).await?))
    }
}

impl<S: Send + Sync> FromRequest<S> for Text {
    type Rejection = Failure;

    async fn from_request(request: Request, state: &S) -> Result<Self, Failure> {
        Ok(Self(String::from_request(request, state).await.map_err(|error| Problem::at("body", error.body_text()))?))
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
