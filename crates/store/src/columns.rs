//! Values as both engines take them.

use jiff::Timestamp;
use serde::{Serialize, de::DeserializeOwned};
use sqlx::{Row, any::AnyRow};

/// PostgreSQL indexes no row above 2,704 bytes, and a Kubernetes name has at most 253.
const LONGEST_NAME: usize = 600;
const LONGEST_TEXT: usize = 64 * 1024;

pub(crate) fn name(value: &str) -> String {
    fitted(value, LONGEST_NAME)
}

pub(crate) fn text(value: &str) -> String {
    fitted(value, LONGEST_TEXT)
}

/// PostgreSQL refuses a NUL, and whatever someone typed must not keep a write out of the history.
fn fitted(value: &str, most_bytes: usize) -> String {
    let mut value = value.replace('\0', "\u{FFFD}");
    if value.len() > most_bytes {
        value.truncate(value.floor_char_boundary(most_bytes));
        value.push('…');
    }
    value
}

pub(crate) fn json(value: &impl Serialize) -> String {
    serde_json::json!(value).to_string()
}

pub(crate) fn from_json<T: DeserializeOwned>(row: &AnyRow, column: &str) -> sqlx::Result<Option<T>> {
    let stored: Option<String> = row.try_get(column)?;
    stored.as_deref().map(serde_json::from_str).transpose().map_err(|error| sqlx::Error::Decode(error.into()))
}

/// Enums are stored under the names that they have in the API.
pub(crate) fn from_word<T: DeserializeOwned>(row: &AnyRow, column: &str) -> sqlx::Result<T> {
    serde_json::from_value(row.try_get::<String, _>(column)?.into()).map_err(|error| sqlx::Error::Decode(error.into()))
}

pub(crate) fn time(row: &AnyRow, column: &str) -> sqlx::Result<Timestamp> {
    Timestamp::from_millisecond(row.try_get(column)?).map_err(|error| sqlx::Error::Decode(error.into()))
}

pub(crate) fn optional_time(row: &AnyRow, column: &str) -> sqlx::Result<Option<Timestamp>> {
    row.try_get::<Option<i64>, _>(column)?.map(|_| time(row, column)).transpose()
}
