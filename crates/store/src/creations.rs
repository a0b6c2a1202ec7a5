//! Who made an object, as far as the history knows.

use berth_model::history::{Action, Outcome};
use jiff::Timestamp;
use sqlx::{Row, any::AnyRow};

use crate::{Error, HistoryId, Store, columns, scope::in_scope, statements::Statement};

const MOST_OF_ONE_USER: i64 = 5_000;

/// A write that made an object, or made it anew.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Creation {
    pub user: String,
    pub namespace: String,
    pub kind: String,
    pub name: String,
    pub at: Timestamp,
}

/// The last write to an object that has not failed.
#[derive(Debug, PartialEq, Eq)]
pub struct LastWrite {
    pub user: String,
    pub action: Action,
    pub outcome: Outcome,
    pub at: Timestamp,
}

impl Store {
    /// In any namespace that has had this name.
    pub async fn last_write(&self, namespace: &str, kind: &str, name: &str) -> Result<Option<LastWrite>, Error> {
        let select = self.query(
            "SELECT actor, action, outcome, at_millis FROM history
             WHERE cluster = {cluster} AND namespace = $1 AND kind = $2 AND name = $3 AND outcome <> $4
             ORDER BY id DESC LIMIT 1",
        );
        let texts = [namespace, kind, name, &Outcome::Failed.to_string()].map(columns::name);
        let Some(row) = self.read(texts.into_iter().fold(select, Statement::bind)).await?.pop() else {
            return Ok(None);
        };
        Ok(Some(LastWrite {
            user: row.try_get("actor")?,
            action: columns::from_word(&row, "action")?,
            outcome: columns::from_word(&row, "outcome")?,
            at: columns::time(&row, "at_millis")?,
        }))
    }

    /// The latest of an object of this name.
    pub async fn creation(&self, scope: &HistoryId, kind: &str, name: &str) -> Result<Option<Creation>, Error> {
        let select = self.query(concat!(
            "SELECT actor, namespace, kind, name, at_millis FROM history WHERE ",
            in_scope!(),
            " AND kind = $4 AND name = $5 AND action IN ($6, $7) AND outcome = $8 ORDER BY id DESC LIMIT 1"
        ));
        Ok(self.creations(scope.bind(select).bind(columns::name(kind)).bind(columns::name(name))).await?.pop())
    }

    /// One person's latest, in any namespace, the newest first.
    pub async fn creations_by(&self, user: &str) -> Result<Vec<Creation>, Error> {
        let select = self.query(
            "SELECT actor, namespace, kind, name, at_millis FROM history
             WHERE cluster = {cluster} AND actor = $1 AND action IN ($3, $4) AND outcome = $5 ORDER BY id DESC LIMIT $2",
        );
        self.creations(select.bind(columns::name(user)).bind(MOST_OF_ONE_USER)).await
    }

    /// Binds the last three parameters, which tell a creation from other writes.
    async fn creations(&self, select: Statement<'_>) -> Result<Vec<Creation>, Error> {
        let words = [Action::Create.to_string(), Action::Replace.to_string(), Outcome::Succeeded.to_string()];
        let rows = self.read(words.into_iter().fold(select, Statement::bind)).await?;
        Ok(rows.into_iter().map(creation).collect::<Result<_, _>>()?)
    }
}

fn creation(row: AnyRow) -> sqlx::Result<Creation> {
    Ok(Creation {
        user: row.try_get("actor")?,
        namespace: row.try_get("namespace")?,
        kind: row.try_get("kind")?,
        name: row.try_get("name")?,
        at: columns::time(&row, "at_millis")?,
    })
}
