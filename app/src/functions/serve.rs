//! Running the functions in Leptos's registry, for the browser half and for a plain form's post.

use std::sync::Arc;

use axum::{
    Router,
    body::{Body, Bytes},
    extract::Request,
    http::{StatusCode, header::CONTENT_TYPE},
    response::{IntoResponse, Response},
    routing::post,
};
use berth_browser::functions::{Done, Failure};
use berth_model::{
    limits::beyond,
    live::{COMMANDS, FUNCTIONS},
    problem::Problem,
};
use berth_portal::Portal;
use leptos::prelude::provide_context;
use server_fn::axum::{handle_server_fn, server_fn_paths};

use crate::visit::{Caller, Invocation};

/// The limits on a form do not look into one value. A call holds a few names.
const LONGEST_CALL: usize = 4_096;

pub fn router() -> Router<Portal> {
    server_fn_paths().fold(Router::new(), |router, (path, _)| router.route(path, post(answer)))
}

/// Whether the function at this path reads its arguments as JSON. Commands, and pages, read a query.
pub fn takes_json(path: &str) -> bool {
    path.starts_with(FUNCTIONS) && !path.starts_with(COMMANDS)
}

/// For a button's [`call`](berth_model::live::CALL), with the other `inputs` of its form.
pub async fn press(call: &str, inputs: &str) -> Result<Result<Done, Failure>, Problem> {
    if call.len() > LONGEST_CALL {
        return Err(Problem::TooLarge(format!("The button's value has {}.", beyond(LONGEST_CALL, "bytes"))));
    }
    let (function, arguments) = call.split_once('?').unwrap_or((call, ""));
    let arguments = [arguments, inputs].join("&").trim_matches('&').into();
    let unknown = || Problem::NotFound("That button".to_owned());
    let invocation = Invocation { function: function.to_owned(), arguments };
    let (status, body) = run(&format!("{COMMANDS}{function}"), invocation).await.ok_or_else(unknown)?;
    let outcome = if status.is_success() {
        serde_json::from_slice(&body).map(Ok)
    } else {
        serde_json::from_slice(&body).map(Err)
    };
    outcome.map_err(|_| unknown())
}

async fn answer(caller: Caller, arguments: String) -> Response {
    let path = caller.request.uri.path();
    let function = path.rsplit('/').next().unwrap_or_default().to_owned();
    match run(path, Invocation { function, arguments: arguments.into() }).await {
        Some((status, body)) => (status, [(CONTENT_TYPE, "application/json")], body).into_response(),
        None => StatusCode::INTERNAL_SERVER_ERROR.into_response(),
    }
}

/// Leptos gives every failure the status 500. Here each gets its own.
async fn run(path: &str, invocation: Invocation) -> Option<(StatusCode, Bytes)> {
    // Without the caller's `Accept` and `Referer`, to which Leptos would redirect.
    let request = Request::post(path).body(Body::from(invocation.arguments.to_string())).ok()?;
    provide_context(Arc::new(invocation));
    let (response, body) = handle_server_fn(request).await.into_parts();
    let body = axum::body::to_bytes(body, usize::MAX).await.ok()?;
    let status = match response.status.is_success().then_some(response.status) {
        Some(success) => success,
        None => match serde_json::from_slice(&body).ok()? {
            Failure::Setback(setback) => StatusCode::from_u16(setback.status).ok()?,
            Failure::Unanswered(_) => StatusCode::BAD_REQUEST,
        },
    };
    Some((status, body))
}
