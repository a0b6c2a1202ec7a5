//! The cluster that a request to either API names.

use std::sync::Arc;

use axum::{
    extract::{FromRequestParts, RawPathParams},
    http::request::Parts,
};
use berth_model::{
    cluster::{AUTO, PARAMETER},
    problem::Problem,
};
use berth_portal::{ClusterHandle, Session};
use itertools::Itertools;

/// Each is empty if the request names none.
pub struct Destination {
    pub cluster: String,
    pub namespace: String,
}

impl Destination {
    pub async fn of(parts: &mut Parts) -> Result<Self, Problem> {
        let path = RawPathParams::from_request_parts(parts, &()).await.ok();
        let namespace = path.iter().flatten().find(|(name, _)| *name == "namespace").map(|(_, value)| value);
        let query = form_urlencoded::parse(parts.uri.query().unwrap_or_default().as_bytes());
        let named = query.filter(|(name, _)| name == PARAMETER).map(|(_, value)| value).at_most_one();
        let cluster = named.map_err(|_| Problem::at(PARAMETER, "Name only one."))?.unwrap_or_default();
        Ok(Self { cluster: cluster.into_owned(), namespace: namespace.unwrap_or_default().to_owned() })
    }

    pub async fn cluster(&self, session: &Arc<Session>) -> Result<ClusterHandle, Problem> {
        if self.cluster == AUTO {
            return Err(Problem::at(PARAMETER, "Only a submission takes auto. Name a cluster."));
        }
        Box::pin(session.cluster(&self.cluster, &self.namespace)).await
    }

    /// Whether a list of clusters is to have this one.
    pub fn includes(&self, name: &str) -> bool {
        ["", AUTO, name].contains(&&*self.cluster)
    }
}
