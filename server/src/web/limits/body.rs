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

pub fn check_form(body: &[u8]) -> Result<(), LimitError> {
    for (index, (name, _)) in form_urlencoded::parse(body).enumerate() {
        if index >= MOST_INPUTS || name.matches('[').count() > MOST_BRACKETS {
            return Err(LimitError::FormTooLarge);
        }
    }
    Ok(())
}
