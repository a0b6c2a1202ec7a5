//! The one way in which a statement is run.

use std::time::Duration;

use sqlx::{
    Any,
    any::{AnyArguments, AnyRow},
};

use crate::{Error, Store};

/// PostgreSQL gives a statement up after this, such as one that waits for a lock. SQLite waits 5 seconds for its own.
pub(crate) const LIMIT_STATEMENTS: &str = "SET statement_timeout = '10s'";
/// For a server that has gone silent, and so enforces no limit.
const SILENCE: Duration = Duration::from_secs(12);

pub(crate) type Statement<'q> = sqlx::query::Query<'q, Any, AnyArguments>;

impl Store {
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
