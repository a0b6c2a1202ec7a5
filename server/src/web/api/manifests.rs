//! The routes that take a manifest as their body.

use axum::{
    Json,
    extract::{FromRequest, FromRequestParts, Path, Query, Request},
    response::{IntoResponse, Response},
};
use berth_model::{
    problem::Problem,
    submission::{Existing, Receipt},
};
use berth_placement::forecast::Detail;
use berth_portal::Consent;
use berth_workloads::{batch::Options, render::Treatment};
use serde_json::json;

use super::{Failure, extract::Caller};

/// A manifest, with what the path and the query say about it.
pub struct Sent {
    text: String,
    options: Options,
    detail: Detail,
    consent: Consent,
    existing: Existing,
}

pub async fn forecast(Caller(session): Caller, sent: Sent) -> Result<Response, Failure> {
    let forecasts = session.forecasts(&sent.text, &sent.options, sent.detail).await?;
    Ok(match forecasts.as_slice() {
        [only] => Json(only).into_response(),
        several => Json(json!({ "items": several })).into_response(),
    })
}

pub async fn submit(Caller(session): Caller, sent: Sent) -> Result<Json<Receipt>, Failure> {
    Ok(Json(session.submit_manifest(&sent.text, &sent.options, sent.consent, sent.existing).await?))
}

impl<S: Send + Sync> FromRequest<S> for Sent {
    type Rejection = Failure;

    async fn from_request(request: Request, state: &S) -> Result<Self, Failure> {
        let (mut parts, body) = request.into_parts();
        let Path(namespace) = Path::<String>::from_request_parts(&mut parts, state)
            .await
            .map_err(|error| Problem::at("namespace", error))?;
        let Query(query) =
            Query::<Vec<(String, String)>>::try_from_uri(&parts.uri).map_err(|error| Problem::at("query", error))?;
        let text = String::from_request(Request::from_parts(parts, body), state).await;
        let mut sent = Self {
            text: text.map_err(|error| Problem::at("manifest", error.body_text()))?,
            options: Options::new(namespace),
            detail: Detail::Names,
            consent: Consent::IfSchedulable,
            existing: Existing::Update,
        };
        for (name, value) in query {
            match (name.as_str(), value.as_str()) {
                ("template", choice) => sent.options.templates.extend(choice.parse()),
                ("nodes", "count") => sent.detail = Detail::Counts,
                ("resize", "" | "true" | "1") => sent.options.treatment = Treatment::Resized,
                ("force", "" | "true" | "1") => sent.consent = Consent::EvenIfUnschedulable,
                ("existing", word) => {
                    sent.existing =
                        serde_json::from_value(word.into()).map_err(|error| Problem::at("existing", error))?;
                }
                ("nodes", "names") | ("resize" | "force", "false" | "0") => {}
                _ => {
                    return Err(Problem::at(
                        name,
                        "Berth takes template=[PODSET=]NAME, nodes=count, resize=true, force=true and existing=refuse|ask|update|replace.",
                    )
                    .into());
                }
            }
        }
        Ok(sent)
    }
}
