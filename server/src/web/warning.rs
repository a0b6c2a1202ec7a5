//! `Warning` headers, as the Kubernetes API sends them.

use axum::http::{HeaderMap, HeaderValue, header};

pub const STALE: u16 = 110;
pub const OTHER: u16 = 299;

/// The text may quote what users typed, so only printable ASCII goes between the quotes.
pub fn add(headers: &mut HeaderMap, code: u16, text: &str) {
    let printable: String = text.chars().map(|c| if c.is_ascii_graphic() { c } else { ' ' }).take(1000).collect();
    if let Ok(value) = HeaderValue::try_from(format!("{code} berth {printable:?}")) {
        headers.append(header::WARNING, value);
    }
}
