//! The history of writes. An entry is made before its write is attempted, so that none goes unrecorded.

use berth_model::history::{Entry, Filter, Outcome, Page, Search, Write};
use jiff::Timestamp;
use sqlx::{Row, any::AnyRow};

use crate::{
    Error, HistoryId, Store,
    columns::{self, from_json, from_word},
    scope::in_scope,
    statements::Statement,
};

const PAGE_SIZE: usize = 50;
/// Few enough for a statement's time limit.
const PRUNED_AT_ONCE: usize = 1_000;

/// A query for a scope's rows as [`entry`] reads them, with the rest of its text. Its own parameters start at `$4`.
macro_rules! select_entries {
    ($store:expr, $scope:expr, $rest:literal) => {
        $scope.bind($store.query(concat!(
            "SELECT history.*,
               (SELECT min(later.id) FROM history AS later
                WHERE later.rolls_back = history.id AND later.outcome = 'succeeded') AS rolled_back_by
             FROM history WHERE ",
            in_scope!(),
            " ",
            $rest
        )))
    };
}

impl Store {
    /// Records that a write is about to be attempted, and returns the entry's id once that is stored.
    pub async fn begin(&self, scope: &HistoryId, write: &Write, at: Timestamp) -> Result<i64, Error> {
        let insert = self.query(
            "INSERT INTO history (cluster, at_millis, actor, via, action, namespace, namespace_uid, kind, name, detail, outcome,
                                  versions, diff, forecast, rolls_back)
             VALUES ({cluster}, $1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12, $13, $14) RETURNING id",
        )
        .bind(at.as_millisecond())
        .bind(columns::name(&write.user))
        .bind(write.via.to_string())
        .bind(write.action.to_string())
        .bind(columns::name(&write.namespace))
        .bind(scope.uid())
        .bind(columns::name(&write.kind))
        .bind(columns::name(&write.name))
        .bind(columns::text(&write.detail))
        .bind(Outcome::Started.to_string())
        .bind(write.versions.as_ref().map(columns::json))
        .bind(write.diff.as_deref().map(columns::text))
        .bind(write.forecast.as_ref().map(columns::json))
        .bind(write.rolls_back);
        Ok(self.write(insert).await?.first().ok_or(sqlx::Error::RowNotFound)?.try_get("id")?)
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

    async fn conclude(&self, id: i64, outcome: Outcome, error: Option<&str>) -> Result<(), Error> {
        let update = sqlx::query("UPDATE history SET outcome = $1, error = $2 WHERE id = $3");
        self.write(update.bind(outcome.to_string()).bind(error.map(columns::text)).bind(id)).await.map(drop)
    }

    /// Takes back the entry of a write that is sure not to have been made.
    pub async fn discard(&self, id: i64) -> Result<(), Error> {
        self.write(sqlx::query("DELETE FROM history WHERE id = $1").bind(id)).await.map(drop)
    }

    /// `None` too if the entry is another history's.
    pub async fn entry(&self, scope: &HistoryId, id: i64) -> Result<Option<Entry>, Error> {
        Ok(self.entries(select_entries!(self, scope, "AND id = $4").bind(id)).await?.pop())
    }

    /// The latest writes to one object that succeeded, from the newest to the oldest.
    pub async fn writes_to(&self, scope: &HistoryId, kind: &str, name: &str) -> Result<Vec<Entry>, Error> {
        let select =
            select_entries!(self, scope, "AND kind = $4 AND name = $5 AND outcome = $6 ORDER BY id DESC LIMIT $7")
                .bind(columns::name(kind))
                .bind(columns::name(name))
                .bind(Outcome::Succeeded.to_string())
                .bind(PAGE_SIZE as i64);
        self.entries(select).await
    }

    /// The newest of a history's entries that pass the filter.
    pub async fn history(&self, scope: &HistoryId, filter: &Filter) -> Result<Page, Error> {
        let (mut items, mut before) = (Vec::new(), Some(filter.before.unwrap_or(i64::MAX)));
        while let Some(id) = before.filter(|_| items.len() <= PAGE_SIZE) {
            let found = self.candidates(scope, filter, id).await?;
            before = found.get(PAGE_SIZE).map(|oldest| oldest.id);
            items.extend(found.into_iter().filter(|Entry { write, .. }| {
                [(&filter.user, &write.user), (&filter.kind, &write.kind), (&filter.name, &write.name)]
                    .iter()
                    .all(|(search, text)| search.as_ref().is_none_or(|search| search.finds(text)))
            }));
        }
        let has_more = items.len() > PAGE_SIZE;
        items.truncate(PAGE_SIZE);
        Ok(Page { next: items.last().filter(|_| has_more).map(|oldest| oldest.id), items })
    }

    /// One more than a page. Some may only resemble what is searched for; see [`pattern`].
    async fn candidates(&self, scope: &HistoryId, filter: &Filter, before: i64) -> Result<Vec<Entry>, Error> {
        let select = select_entries!(
            self,
            scope,
            "AND id < $4 AND at_millis BETWEEN $5 AND $6
             AND lower(actor) LIKE $7 AND lower(kind) LIKE $8 AND lower(name) LIKE $9
             AND ($10 IS NULL OR action = $10)
             AND ($11 IS NULL OR outcome = $11)
             ORDER BY id DESC LIMIT $12"
        )
        .bind(before)
        .bind(filter.since.map_or(i64::MIN, Timestamp::as_millisecond))
        .bind(filter.until.map_or(i64::MAX, Timestamp::as_millisecond))
        .bind(pattern(filter.user.as_ref()))
        .bind(pattern(filter.kind.as_ref()))
        .bind(pattern(filter.name.as_ref()))
        .bind(filter.action.map(|action| action.to_string()))
        .bind(filter.outcome.map(|outcome| outcome.to_string()))
        .bind(PAGE_SIZE as i64 + 1);
        self.entries(select).await
    }

    /// Deletes every entry older than `cutoff`, and says how many there were.
    pub async fn prune(&self, cutoff: Timestamp) -> Result<usize, Error> {
        let mut total = 0;
        loop {
            let delete = sqlx::query(
                "DELETE FROM history WHERE id IN (SELECT id FROM history WHERE at_millis < $1 LIMIT $2) RETURNING id",
            );
            let deleted = self.write(delete.bind(cutoff.as_millisecond()).bind(PRUNED_AT_ONCE as i64)).await?.len();
            total += deleted;
            if deleted < PRUNED_AT_ONCE {
                return Ok(total);
            }
        }
    }

    async fn entries(&self, select: Statement<'_>) -> Result<Vec<Entry>, Error> {
        Ok(self.read(select).await?.into_iter().map(|row| entry(row, self.label())).collect::<Result<_, _>>()?)
    }
}

/// Matches at least what a search finds. The engines agree on case only in ASCII, and not on how to escape, so any
/// other character stands for every one.
fn pattern(search: Option<&Search>) -> String {
    const LONGEST: usize = 100;
    let is_plain = |c: &char| c.is_ascii_alphanumeric() || "-.:@/#".contains(*c);
    let part = search.into_iter().flat_map(|search| search.text.chars()).take(LONGEST);
    format!("%{}%", part.map(|c| if is_plain(&c) { c.to_ascii_lowercase() } else { '_' }).collect::<String>())
}

fn entry(row: AnyRow, cluster: Option<String>) -> sqlx::Result<Entry> {
    Ok(Entry {
        cluster,
        id: row.try_get("id")?,
        at: columns::time(&row, "at_millis")?,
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
