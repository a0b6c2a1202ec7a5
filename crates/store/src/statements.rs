//! The one way in which a statement is run.

use std::time::Duration;

use sqlx::{
    Any, AssertSqlSafe, Connection,
    any::{AnyArguments, AnyRow},
};

use crate::{Error, Store};

/// PostgreSQL gives a statement up after this, such as one that waits for a lock. SQLite waits 5 seconds for its own.
pub(crate) const LIMIT_STATEMENTS: &str = "SET statement_timeout = '10s'";
/// For a server that has gone silent, and so enforces no limit.
const SILENCE: Duration = Duration::from_secs(12);

pub(crate) type Statement<'q> = sqlx::query::Query<'q, Any, AnyArguments>;

/// As in `($3, $4, $5)`.
pub(crate) fn placeholders(first: usize, count: usize) -> String {
    let all: Vec<_> = (first..first + count).map(|number| format!("${number}")).collect();
    format!("({})", all.join(", "))
}

impl Store {
    /// With this cluster's id in place of `{cluster}`.
    pub(crate) fn query<'q>(&self, text: &str) -> Statement<'q> {
        sqlx::query(AssertSqlSafe(text.replace("{cluster}", &self.cluster.to_string())))
    }

    /// Runs all of `rest` if `guard` returns a row, and says whether it did. Otherwise nothing changes.
    pub(crate) async fn write_if(&self, guard: Statement<'_>, rest: Vec<Statement<'_>>) -> Result<bool, Error> {
        let mut connection = self.pool.acquire().await?;
        let write = async {
            let mut transaction = connection.begin().await?;
            let holds = !guard.fetch_all(&mut *transaction).await?.is_empty();
            for statement in rest.into_iter().filter(|_| holds) {
                statement.execute(&mut *transaction).await?;
            }
            transaction.commit().await.map(|()| holds)
        };
        let Ok(written) = tokio::time::timeout(SILENCE, write).await else {
            connection.close_on_drop();
            return Err(Error::Silent);
        };
        Ok(written?)
    }

    /// Reads the reply to its end. `fetch_one` would not, and SQLite gives the row of `INSERT … RETURNING` before it
    /// commits, which may still fail.
    pub(crate) async fn read(&self, statement: Statement<'_>) -> Result<Vec<AnyRow>, Error> {
        let mut connection = self.pool.acquire().await?;
        let Ok(rows) = tokio::time::timeout(SILENCE, statement.fetch_all(&mut *connection)).await else {
            connection.close_on_drop();
            return Err(Error::Silent);
        };
        Ok(rows?)
    }

    /// As [`read`](Self::read), for a statement that changes something. Its failure shows in readiness.
    pub(crate) async fn write(&self, statement: Statement<'_>) -> Result<Vec<AnyRow>, Error> {
        self.read(statement).await.inspect_err(|_| self.health.note_failure())
    }
}
