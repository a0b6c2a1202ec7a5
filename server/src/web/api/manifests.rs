//! The routes that take a manifest as their body.

use axum::{
    Json,
    extract::{FromRequest, FromRequestParts, Query, Request},
};
use berth_model::{
    cluster::ClusterForecast,
    consent::Existing,
    forecast::{Finding, Forecast},
    plan::Plan,
    problem::Problem,
};
use berth_placement::forecast::Detail;
use berth_portal::Work;
use berth_workloads::{
    batch::Batch,
    render::{Options, Treatment},
};
use serde::{Deserialize, Serialize};
use serde_json::Value;
use utoipa::{IntoParams, ToSchema};
use utoipa_axum::routes;

use super::{
    Failure, Reply,
    extract::{Anywhere, At, Caller, Params},
    plans::Confirming,
};
use crate::web::section::Route;

pub fn routes() -> Vec<Route> {
    vec![routes!(forecast_manifest), routes!(render_manifest), routes!(submit_manifest), routes!(place_manifest)]
}

/// A manifest, with what the path and the query say about it.
struct Sent {
    text: String,
    options: Options,
    detail: Detail,
    is_tried: bool,
    force: bool,
    existing: Existing,
}

#[derive(IntoParams)]
#[into_params(parameter_in = Query)]
#[expect(dead_code, reason = "`Sent` reads the query itself, since a `Query` cannot repeat a name")]
struct Layering {
    /// `NAME` for every pod set, or `PODSET=NAME` for one.
    template: Option<Vec<String>>,
    /// The Kueue queue of the workloads that name none.
    queue: Option<String>,
    /// Let the template's resources replace the manifest's own.
    resize: Option<bool>,
}

/// The forecast of one workload, or `items` for several.
#[derive(Serialize, ToSchema)]
#[serde(untagged)]
enum Forecasts {
    One(Box<Forecast>),
    Several { items: Vec<Forecast> },
}

#[derive(Serialize, Deserialize, ToSchema)]
pub struct Placements {
    /// The best first.
    pub items: Vec<ClusterForecast>,
}

#[derive(Serialize, Deserialize, ToSchema)]
pub struct Rendering {
    /// Empty if there are conflicts.
    #[schema(value_type = Vec<std::collections::BTreeMap<String, Value>>)]
    pub items: Vec<Value>,
    pub warnings: Vec<Finding>,
    pub conflicts: Vec<String>,
}

impl Rendering {
    pub fn of(batch: &Batch) -> Self {
        let doubts = batch.workloads().flat_map(|rendered| rendered.rejections.iter().chain(&rendered.warnings));
        let conflicts = batch.workloads().flat_map(|rendered| {
            let errors = rendered.errors.iter().map(|error| error.message.clone());
            let causes = rendered.conflicts.iter().map(ToString::to_string).chain(errors);
            causes.map(|cause| format!("{}: {cause}", rendered.workload))
        });
        let conflicts: Vec<_> = conflicts.collect();
        Self {
            items: batch.items.iter().filter(|_| conflicts.is_empty()).map(|item| item.object().clone()).collect(),
            warnings: batch.unread.iter().flat_map(|forecast| &forecast.errors).chain(doubts).cloned().collect(),
            conflicts,
        }
    }
}

/// Forecast where a manifest's pods would land, and why
///
/// Nothing is written. An object may name no namespace but that of the path.
#[utoipa::path(post, path = "/namespaces/{namespace}/forecasts",
    params(Layering, ("nodes" = Option<String>, Query, pattern = "^(names|count)$",
        description = "With `count`, numbers take the place of lists of nodes."),
        ("start" = Option<bool>, Query, description = "With `false` it has no start time, which takes longest to find."),
        ("suggestions" = Option<bool>, Query, description = "With `false` it has no suggestions, which take many forecasts each."),
        ("asIs" = Option<bool>, Query, description = "Judge it without Berth's layers and defaults."),
        ("tried" = Option<bool>, Query, description = "Also ask the API server by dry runs, as a submission does.")),
    request_body(content((String = "application/yaml"), (Object = "application/json"))),
    responses((status = 200, body = Forecasts)))]
async fn forecast_manifest(Caller(cluster): Caller, sent: Sent) -> Reply<Forecasts> {
    let Sent { text, options, detail, is_tried, .. } = &sent;
    let forecasts = match is_tried {
        true => cluster.tried_forecasts(text, options, *detail).await?,
        false => cluster.forecasts(text, options, *detail).await?,
    };
    Ok(Json(match <[_; 1]>::try_from(forecasts) {
        Ok([only]) => Forecasts::One(only.into()),
        Err(items) => Forecasts::Several { items },
    }))
}

/// Forecast a manifest on every cluster, and rank them
///
/// Nothing is written. The first is the one that `cluster=auto` would submit to.
#[utoipa::path(post, path = "/namespaces/{namespace}/placements",
    params(Layering,
        ("nodes" = Option<String>, Query, pattern = "^(names|count)$",
            description = "With `count`, numbers take the place of lists of nodes."),
        ("start" = Option<bool>, Query, description = "With `false` it has no start time, which takes longest to find."),
        ("asIs" = Option<bool>, Query, description = "Judge it without Berth's layers and defaults.")),
    request_body(content((String = "application/yaml"), (Object = "application/json"))),
    responses((status = 200, body = Placements)))]
async fn place_manifest(Anywhere(session, destination): Anywhere, sent: Sent) -> Reply<Placements> {
    let work = Work::Manifest { text: sent.text, options: sent.options };
    let mut items = session.placements(&destination.namespace, &work, sent.detail).await?;
    items.retain(|one| destination.includes(&one.cluster));
    Ok(Json(Placements { items }))
}

/// Give a manifest as it would be submitted
#[utoipa::path(post, path = "/namespaces/{namespace}/renderings", params(Layering),
    request_body(content((String = "application/yaml"), (Object = "application/json"))),
    responses((status = 200, body = Rendering)))]
async fn render_manifest(Caller(cluster): Caller, sent: Sent) -> Reply<Rendering> {
    Ok(Json(Rendering::of(&cluster.rendered(&sent.text, &sent.options).await?)))
}

/// Place, forecast, dry-run and submit a manifest
///
/// If a forecast stands in the way, the error's `problem` is `refused` and its `detail` is that forecast.
#[utoipa::path(post, path = "/namespaces/{namespace}/workloads",
    params(Layering, Confirming,
        ("force" = Option<bool>, Query, description = "Accept a forecast of `unschedulable`, or a loss of claims."),
        ("existing" = inline(Option<Existing>), Query, description = "The default is `update`.")),
    request_body(content((String = "application/yaml"), (Object = "application/json"))),
    responses((status = 200, body = Plan)))]
async fn submit_manifest(Anywhere(session, to): Anywhere, Params(how): Params<Confirming>, sent: Sent) -> Reply<Plan> {
    let (consent, work) =
        (how.or_up_to(sent.existing, sent.force), Work::Manifest { text: sent.text, options: sent.options });
    Ok(Json(session.submit(&to.cluster, &to.namespace, work, &consent).await?))
}

impl<S: Send + Sync> FromRequest<S> for Sent {
    type Rejection = Failure;

    async fn from_request(request: Request, state: &S) -> Result<Self, Failure> {
        let (mut parts, body) = request.into_parts();
        let At(namespace) = At::<String>::from_request_parts(&mut parts, state).await?;
        let Query(query) =
            Query::<Vec<(String, String)>>::try_from_uri(&parts.uri).map_err(|error| Problem::at("query", error))?;
        let text = String::from_request(Request::from_parts(parts, body), state).await;
        let mut sent = Self {
            text: text.map_err(|error| Problem::at("manifest", error.body_text()))?,
            options: Options::new(namespace),
            detail: Detail::Names,
            is_tried: false,
            force: false,
            existing: Existing::Update,
        };
        for (name, value) in query {
            match (name.as_str(), value.as_str()) {
                ("template", choice) => sent.options.templates.extend(choice.parse()),
                ("queue", name) => sent.options.queue = Some(name.to_owned()),
                ("nodes", "count") => sent.detail = Detail::Counts,
                ("resize", "" | "true" | "1") => sent.options.treatment = Treatment::Resized,
                ("asIs", "" | "true" | "1") => sent.options.treatment = Treatment::AsIs,
                ("start", "false" | "0") => sent.options.is_timed = false,
                ("suggestions", "false" | "0") => sent.options.is_advised = false,
                ("tried", "" | "true" | "1") => sent.is_tried = true,
                ("force", "" | "true" | "1") => sent.force = true,
                ("existing", word) => {
                    sent.existing =
                        serde_json::from_value(word.into()).map_err(|error| Problem::at("existing", error))?;
                }
                ("nodes", "names")
                | ("start" | "suggestions", "" | "true" | "1")
                | ("dryRun" | "plan" | "cluster", _)
                | ("resize" | "force" | "asIs" | "tried", "false" | "0") => {}
                ("nodes", _) => return Err(Problem::at(name, "Use names or count.").into()),
                _ => return Err(Problem::at(name, "Use true or false.").into()),
            }
        }
        Ok(sent)
    }
}
