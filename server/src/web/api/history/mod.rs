//! The history of a namespace, and that of the rules.

mod export;

use axum::{Json, extract::Path, http::StatusCode, response::Response};
use berth_model::{
    history::{FilterForm, Page},
    problem::Problem,
};
use berth_portal::Insistence;
use serde::Deserialize;

use self::export::Format;
use super::{
    Failure,
    extract::{Caller, Params},
};

#[derive(Deserialize)]
pub struct Place {
    /// The rules' routes have none.
    #[serde(default)]
    namespace: String,
    #[serde(default)]
    id: String,
}

#[derive(Deserialize)]
pub struct Exporting {
    #[serde(default)]
    format: Format,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct RollingBack {
    force: bool,
}

pub async fn list(
    Caller(session): Caller,
    Path(place): Path<Place>,
    Params(filter): Params<FilterForm>,
) -> Result<Json<Page>, Failure> {
    Ok(Json(session.history(&place.namespace, &filter).await?))
}

pub async fn export(
    Caller(session): Caller,
    Path(place): Path<Place>,
    Params(filter): Params<FilterForm>,
    Params(Exporting { format }): Params<Exporting>,
) -> Result<Response, Failure> {
    let first = session.history(&place.namespace, &filter).await?;
    Ok(export::download(format, first, session, place.namespace, filter))
}

pub async fn roll_back(
    Caller(session): Caller,
    Path(Place { namespace, id }): Path<Place>,
    Params(RollingBack { force }): Params<RollingBack>,
) -> Result<StatusCode, Failure> {
    let id = id.parse().map_err(|_| Problem::at("id", "Use the id of an entry."))?;
    session.roll_back(&namespace, id, if force { Insistence::Regardless } else { Insistence::IfUntouched }).await?;
    Ok(StatusCode::NO_CONTENT)
}
