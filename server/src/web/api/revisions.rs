//! Revisions as entity tags, for writes that must not replace what the caller has not seen.

use std::convert::Infallible;

use axum::{
    Json,
    extract::FromRequestParts,
    http::{StatusCode, header, request::Parts},
    response::{IntoResponse, Response},
};
use berth_model::problem::Problem;
use berth_portal::{ClusterHandle, Spec};
use serde::Serialize;
use utoipa::{
    IntoParams, PartialSchema,
    openapi::{
        Required,
        path::{Parameter, ParameterIn},
    },
};

use super::Failure;

/// A body, with the revision of what is stored as its `ETag`.
pub struct Tagged<T> {
    body: T,
    revision: Option<String>,
}

/// The revisions that the caller expects. Without the header, any may be replaced.
pub struct IfMatch(Option<Vec<String>>);

impl<T> Tagged<T> {
    pub fn new(revision: String, body: T) -> Self {
        Self { body, revision: Some(revision) }
    }

    /// For a dry run, which stores nothing.
    pub fn untagged(body: T) -> Self {
        Self { body, revision: None }
    }

    pub fn map<U>(self, change: impl FnOnce(T) -> U) -> Tagged<U> {
        Tagged { body: change(self.body), revision: self.revision }
    }
}

impl<T: Serialize> IntoResponse for Tagged<T> {
    fn into_response(self) -> Response {
        (self.revision.map(|revision| [(header::ETAG, format!("\"{revision}\""))]), Json(self.body)).into_response()
    }
}

impl IfMatch {
    pub fn allows(&self, revision: &str) -> bool {
        self.0.as_ref().is_none_or(|tags| tags.iter().any(|tag| tag == "*" || tag.trim_matches('"') == revision))
    }

    /// Replaces the object, or creates it unless the caller expects one to exist.
    pub async fn put(&self, cluster: &ClusterHandle, name: &str, spec: &impl Spec) -> Result<(), Failure> {
        let saved = match cluster.replace(name, spec, &|stored| self.allows(stored)).await {
            Err(Problem::NotFound(_)) if self.0.is_none() => cluster.create(name, spec).await,
            replaced => replaced,
        };
        saved.map_err(|problem| self.refusal(problem))
    }

    pub fn refusal(&self, problem: Problem) -> Failure {
        match problem {
            Problem::Changed(_) if self.0.is_some() => Failure::with(StatusCode::PRECONDITION_FAILED, problem),
            other => other.into(),
        }
    }
}

impl<S: Sync> FromRequestParts<S> for IfMatch {
    type Rejection = Infallible;

    async fn from_request_parts(Parts { headers, .. }: &mut Parts, _: &S) -> Result<Self, Infallible> {
        let lists = headers.get_all(header::IF_MATCH).into_iter().filter_map(|list| list.to_str().ok());
        let tags = lists.flat_map(|list| list.split(',')).map(|tag| tag.trim().to_owned());
        Ok(Self(headers.contains_key(header::IF_MATCH).then(|| tags.collect())))
    }
}

impl IntoParams for IfMatch {
    fn into_params(_: impl Fn() -> Option<ParameterIn>) -> Vec<Parameter> {
        let about = "The `ETag` that was read. If there has been a change since, the answer is 412.";
        let header = Parameter::builder().name("If-Match").parameter_in(ParameterIn::Header).required(Required::False);
        vec![header.description(Some(about)).schema(Some(String::schema())).build()]
    }
}
