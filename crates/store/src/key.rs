//! The one key that all replicas share.

use sqlx::Row;

use crate::{Error, Store};

impl Store {
    /// The first `candidate` that was ever given.
    pub async fn key(&self, candidate: &str) -> Result<String, Error> {
        let insert = sqlx::query("INSERT INTO server_key (id, secret) VALUES (1, $1) ON CONFLICT DO NOTHING");
        self.write(insert.bind(candidate)).await?;
        let rows = self.read(sqlx::query("SELECT secret FROM server_key")).await?;
        Ok(rows.first().ok_or(sqlx::Error::RowNotFound)?.try_get(0)?)
    }
}
