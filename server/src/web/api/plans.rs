//! What the routes that write have in common: a dry run gives the plan, and `plan` confirms it.

use axum::{
    Json,
    http::StatusCode,
    response::{IntoResponse, Response},
};
use berth_model::{
    consent::{Consent, Existing},
    plan::Plan,
};
use serde::Deserialize;
use utoipa::IntoParams;

#[derive(Default, Deserialize, IntoParams)]
#[serde(default, rename_all = "camelCase")]
#[into_params(parameter_in = Query)]
pub struct Confirming {
    /// Give the plan, and write nothing.
    dry_run: bool,
    /// The `digest` of a plan. It stands for `existing` and `force`. If the plan is now another, the answer is 409.
    plan: Option<String>,
}

impl Confirming {
    /// With what the route's other parameters allow.
    pub fn or_up_to(self, existing: Existing, force: bool) -> Consent {
        Consent { plan: self.plan, is_dry_run: self.dry_run, ..Consent::up_to(existing, force) }
    }
}

/// For a route that answers a write with 204.
pub fn plan_or_nothing(plan: Plan, consent: &Consent) -> Response {
    if consent.is_dry_run { Json(plan).into_response() } else { StatusCode::NO_CONTENT.into_response() }
}
