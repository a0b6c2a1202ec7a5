//! The history of writes. An entry is made before its write is attempted, so that none goes unrecorded.

use berth_model::history::{Entry, Filter, Outcome, Page, Write};
use jiff::Timestamp;
use sqlx::{Row, any::AnyRow};

use crate::{
    Error, Store,
    columns::{self, from_json, from_word},
};

const PAGE_SIZE: usize = 50;

/// A query for the rows that [`entry`] reads, with the rest of its text.
macro_rules! select_entries {
    ($rest:literal) => {
        sqlx::query(concat!(
            "SELECT history.*,
               (SELECT min(later.id) FROM history AS later
                WHERE later.rolls_back = history.id AND later.outcome = 'succeeded') AS rolled_back_by
             FROM history ",
            $rest
        ))
    };
}

impl Store {
    /// Records that a write is about to be attempted, and returns the entry's id.
    pub async fn begin(&self, write: &Write, at: Timestamp) -> Result<i64, Error> {
        let insert = sqlx::query_scalar(
            "INSERT INTO history
               (at_millis, actor, via, action, namespace, kind, name, detail, outcome, versions, diff, forecast, rolls_back)
             VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12, $13) RETURNING id",
        )
        .bind(at.as_millisecond())
        .bind(columns::name(&write.user))
        .bind(write.via.to_string())
        .bind(write.action.to_string())
        .bind(columns::name(&write.namespace))
        .bind(columns::name(&write.kind))
        .bind(columns::name(&write.name))
        .bind(columns::text(&write.detail))
        .bind(Outcome::Started.to_string())
        .bind(write.versions.as_ref().map(columns::json))
        .bind(write.diff.as_deref().map(columns::text))
        .bind(write.forecast.as_ref().map(columns::json))
        .bind(write.rolls_back);
        Ok(insert.fetch_one(&self.pool).await?)
    }

    /// Records how a write ended: with an error's message, or well.
    pub async fn finish(&self, id: i64, error: Option<&str>) -> Result<(), Error> {
        let outcome = if error.is_some() { Outcome::Failed } else { Outcome::Succeeded };
        self.conclude(id, outcome, error).await
    }

    /// Records why there is no telling how a write ended.
    pub async fn leave_open(&self, id: i64, why: &str) -> Result<(), Error> {
        self.conclude(id, Outcome::Started, Some(why)).await
    }

    /// Takes back the entry of a write that is sure not to have been made.
    pub async fn discard(&self, id: i64) -> Result<(), Error> {
        sqlx::query("DELETE FROM history WHERE id = $1").bind(id).execute(&self.pool).await?;
        Ok(())
    }

    async fn conclude(&self, id: i64, outcome: Outcome, error: Option<&str>) -> Result<(), Error> {
        let update = sqlx::query("UPDATE history SET outcome = $1, error = $2 WHERE id = $3");
        update.bind(outcome.to_string()).bind(error.map(columns::text)).bind(id).execute(&self.pool).await?;
        Ok(())
    }

    /// `None` too if the entry is another namespace's.
    pub async fn entry(&self, namespace: &str, id: i64) -> Result<Option<Entry>, Error> {
        let select = select_entries!("WHERE namespace = $1 AND id = $2");
        Ok(select.bind(columns::name(namespace)).bind(id).try_map(entry).fetch_optional(&self.pool).await?)
    }

    /// The latest writes to one object that succeeded, from the newest to the oldest.
    pub async fn writes_to(&self, namespace: &str, kind: &str, name: &str) -> Result<Vec<Entry>, Error> {
        let select = select_entries!(
            "WHERE namespace = $1 AND kind = $2 AND name = $3 AND outcome = $4 ORDER BY id DESC LIMIT $5"
        )
        .bind(columns::name(namespace))
        .bind(columns::name(kind))
        .bind(columns::name(name))
        .bind(Outcome::Succeeded.to_string())
        .bind(PAGE_SIZE as i64);
        Ok(select.try_map(entry).fetch_all(&self.pool).await?)
    }

    /// The newest of a namespace's entries that pass the filter.
    pub async fn history(&self, namespace: &str, filter: &Filter) -> Result<Page, Error> {
        // `replace` finds a part of a name alike in both engines. LIKE differs on case, and has wildcards to escape.
        let select = select_entries!(
            "WHERE namespace = $1 AND id < $2 AND at_millis BETWEEN $3 AND $4
               AND ($5 IS NULL OR actor = $5)
               AND ($6 IS NULL OR lower(kind) = lower($6))
               AND ($7 IS NULL OR replace(name, $7, '') <> name)
               AND ($8 IS NULL OR action = $8)
               AND ($9 IS NULL OR outcome = $9)
             ORDER BY id DESC LIMIT $10"
        )
        .bind(columns::name(namespace))
        .bind(filter.before.unwrap_or(i64::MAX))
        .bind(filter.since.map_or(i64::MIN, Timestamp::as_millisecond))
        .bind(filter.until.map_or(i64::MAX, Timestamp::as_millisecond))
        .bind(filter.user.as_deref().map(columns::name))
        .bind(filter.kind.as_deref().map(columns::name))
        .bind(filter.name.as_deref().map(columns::name))
        .bind(filter.action.map(|action| action.to_string()))
        .bind(filter.outcome.map(|outcome| outcome.to_string()))
        .bind(PAGE_SIZE as i64 + 1);
        let mut items = select.try_map(entry).fetch_all(&self.pool).await?;
        let has_more = items.len() > PAGE_SIZE;
        items.truncate(PAGE_SIZE);
        Ok(Page { next: items.last().filter(|_| has_more).map(|oldest| oldest.id), items })
    }

    /// Deletes every entry older than `cutoff`, and says how many there were.
    pub async fn prune(&self, cutoff: Timestamp) -> Result<u64, Error> {
        let delete = sqlx::query("DELETE FROM history WHERE at_millis < $1").bind(cutoff.as_millisecond());
        Ok(delete.execute(&self.pool).await?.rows_affected())
    }
}

fn entry(row: AnyRow) -> sqlx::Result<Entry> {
    Ok(Entry {
        id: row.try_get("id")?,
        at: Timestamp::from_millisecond(row.try_get("at_millis")?)
            .map_err(|error| sqlx::Error::Decode(error.into()))?,
        write: Write {
            user: row.try_get("actor")?,
            via: from_word(&row, "via")?,
            action: from_word(&row, "action")?,
            namespace: row.try_get("namespace")?,
            kind: row.try_get("kind")?,
            name: row.try_get("name")?,
            detail: row.try_get("detail")?,
            diff: row.try_get("diff")?,
            forecast: from_json(&row, "forecast")?,
            versions: from_json(&row, "versions")?,
            rolls_back: row.try_get("rolls_back")?,
        },
        outcome: from_word(&row, "outcome")?,
        error: row.try_get("error")?,
        rolled_back_by: row.try_get("rolled_back_by")?,
    })
}
