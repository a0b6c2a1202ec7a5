//! A request's body, read whole and within bounds.

use std::{pin::pin, time::Duration};

use axum::body::{Body, HttpBody};
use futures::{StreamExt, future::poll_fn};
use tokio::time::timeout;

use super::LimitError;

pub const MOST_INPUTS: usize = 5_000;
pub const MOST_BRACKETS: usize = 8;
pub const PATIENCE: Duration = Duration::from_secs(30);
const LINGER: Duration = Duration::from_secs(2);

/// How large the body may turn out to be.
pub fn most_bytes(body: &Body, largest: usize) -> Result<usize, LimitError> {
    let Some(declared) = body.size_hint().exact() else { return Ok(largest) };
    usize::try_from(declared).ok().filter(|declared| *declared <= largest).ok_or(LimitError::TooLarge(largest))
}

pub async fn read(body: &mut Body, largest: usize) -> Result<Vec<u8>, LimitError> {
    timeout(PATIENCE, collect(body, largest)).await.map_err(|_| LimitError::Unfinished)?
}

/// A client that is cut off while it sends sees a broken connection, and not the refusal.
pub async fn discard(body: Body) {
    let mut chunks = body.into_data_stream();
    _ = timeout(LINGER, async { while let Some(Ok(_)) = chunks.next().await {} }).await;
}

/// Unlike `axum::body::to_bytes` it leaves the rest of the body to the caller.
async fn collect(body: &mut Body, largest: usize) -> Result<Vec<u8>, LimitError> {
    let (mut body, mut bytes) = (pin!(body), Vec::new());
    while let Some(frame) = poll_fn(|context| body.as_mut().poll_frame(context)).await {
        let chunk = frame.map_err(|_| LimitError::Unfinished)?.into_data().unwrap_or_default();
        if bytes.len() + chunk.len() > largest {
            return Err(LimitError::TooLarge(largest));
        }
        bytes.extend_from_slice(&chunk);
    }
    Ok(bytes)
}

/// For a form that is sent as a query.
pub fn check_form(body: &[u8]) -> Result<(), LimitError> {
    let mut names = form_urlencoded::parse(body).map(|(name, _)| name).enumerate();
    let is_too_large = names.any(|(index, name)| index >= MOST_INPUTS || name.matches('[').count() > MOST_BRACKETS);
    if is_too_large { Err(LimitError::FormTooLarge) } else { Ok(()) }
}

/// For one that an island sends.
pub fn check_json_form(body: &[u8]) -> Result<(), LimitError> {
    if commas_between_values(body) >= MOST_INPUTS { Err(LimitError::FormTooLarge) } else { Ok(()) }
}

/// Reading the values to count them would take many times the body's size in memory.
fn commas_between_values(json: &[u8]) -> usize {
    let (mut is_text, mut is_escaped) = (false, false);
    let is_between = |&&byte: &&u8| {
        is_text ^= byte == b'"' && !is_escaped;
        is_escaped = byte == b'\\' && !is_escaped;
        byte == b',' && !is_text
    };
    json.iter().filter(is_between).count()
}
