//! The history of writes. An entry is made before its write is attempted, so that none goes unrecorded.

use berth_model::history::{Entry, Outcome, Page, Write};
use jiff::Timestamp;
use serde::{Serialize, de::DeserializeOwned};
use sqlx::{Row, sqlite::SqliteRow};

use crate::{Error, Store};

const PAGE_SIZE: usize = 50;

impl Store {
    /// Records that a write is about to be attempted, and returns the entry's id.
    pub async fn begin(&self, write: &Write, at: Timestamp) -> Result<i64, Error> {
        let insert = sqlx::query_scalar(
            "INSERT INTO history (at_millis, actor, via, action, namespace, kind, name, detail, outcome, versions)
             VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10) RETURNING id",
        );
        let insert =
            (insert.bind(at.as_millisecond()).bind(&write.user).bind(word(write.via)).bind(word(write.action)))
                .bind(&write.namespace)
                .bind(&write.kind)
                .bind(&write.name)
                .bind(&write.detail)
                .bind(word(Outcome::Started))
                .bind(write.versions.as_ref().map(|versions| serde_json::json!(versions).to_string()));
        Ok(insert.fetch_one(&self.pool).await?)
    }

    /// Records how a write ended: with an error's message, or well.
    pub async fn finish(&self, id: i64, error: Option<&str>) -> Result<(), Error> {
        let outcome = if error.is_some() { Outcome::Failed } else { Outcome::Succeeded };
        let update = sqlx::query("UPDATE history SET outcome = $1, error = $2 WHERE id = $3");
        update.bind(word(outcome)).bind(error).bind(id).execute(&self.pool).await?;
        Ok(())
    }

    /// The latest writes to one object that succeeded, from the newest to the oldest.
    pub async fn writes_to(&self, namespace: &str, kind: &str, name: &str) -> Result<Vec<Entry>, Error> {
        let select = sqlx::query(
            "SELECT * FROM history WHERE namespace = $1 AND kind = $2 AND name = $3 AND outcome = $4 ORDER BY id DESC LIMIT $5",
        );
        let select = select.bind(namespace).bind(kind).bind(name).bind(word(Outcome::Succeeded)).bind(PAGE_SIZE as i64);
        Ok(select.try_map(|row| entry(&row)).fetch_all(&self.pool).await?)
    }

    /// A namespace's newest entries, or those older than the entry `before`.
    pub async fn history(&self, namespace: &str, before: Option<i64>) -> Result<Page, Error> {
        let select = sqlx::query("SELECT * FROM history WHERE namespace = $1 AND id < $2 ORDER BY id DESC LIMIT $3");
        let select = select.bind(namespace).bind(before.unwrap_or(i64::MAX)).bind(PAGE_SIZE as i64 + 1);
        let mut items = select.try_map(|row| entry(&row)).fetch_all(&self.pool).await?;
        let has_more = items.len() > PAGE_SIZE;
        items.truncate(PAGE_SIZE);
        Ok(Page { next: items.last().filter(|_| has_more).map(|oldest| oldest.id), items })
    }
}

fn entry(row: &SqliteRow) -> sqlx::Result<Entry> {
    Ok(Entry {
        id: row.try_get("id")?,
        at: Timestamp::from_millisecond(row.try_get("at_millis")?)
            .map_err(|error| sqlx::Error::Decode(error.into()))?,
        write: Write {
            user: row.try_get("actor")?,
            via: from_word(row.try_get("via")?)?,
            action: from_word(row.try_get("action")?)?,
            namespace: row.try_get("namespace")?,
            kind: row.try_get("kind")?,
            name: row.try_get("name")?,
            detail: row.try_get("detail")?,
            versions: (row.try_get::<Option<&str>, _>("versions")?.map(serde_json::from_str).transpose())
                .map_err(|error| sqlx::Error::Decode(error.into()))?,
        },
        outcome: from_word(row.try_get("outcome")?)?,
        error: row.try_get("error")?,
    })
}

/// Enums are stored under the names that they have in the API.
fn word(variant: impl Serialize) -> String {
    serde_json::json!(variant).as_str().unwrap_or_default().to_owned()
}

fn from_word<T: DeserializeOwned>(word: String) -> sqlx::Result<T> {
    serde_json::from_value(word.into()).map_err(|error| sqlx::Error::Decode(error.into()))
}
