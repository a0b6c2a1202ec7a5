//! Who is signed in. Neither a login's id nor its content can be read from here without the browser's cookie.

use jiff::Timestamp;
use sqlx::Row;

use crate::{Error, Store};

impl Store {
    /// Also forgets those that have expired by `now`.
    pub async fn keep_login(
        &self,
        id_hash: &str,
        sealed: &str,
        expires: Timestamp,
        now: Timestamp,
    ) -> Result<(), Error> {
        self.write(sqlx::query("DELETE FROM logins WHERE expires_millis <= $1").bind(now.as_millisecond())).await?;
        let insert = sqlx::query("INSERT INTO logins (id_hash, sealed, expires_millis) VALUES ($1, $2, $3)");
        self.write(insert.bind(id_hash).bind(sealed).bind(expires.as_millisecond())).await?;
        Ok(())
    }

    pub async fn login(&self, id_hash: &str, now: Timestamp) -> Result<Option<String>, Error> {
        let select = sqlx::query("SELECT sealed FROM logins WHERE id_hash = $1 AND expires_millis > $2");
        let rows = self.read(select.bind(id_hash).bind(now.as_millisecond())).await?;
        Ok(rows.first().map(|row| row.try_get(0)).transpose()?)
    }

    /// Whether it still was `read`. Of several callers who read the same, one wins.
    pub async fn replace_login(&self, id_hash: &str, read: &str, sealed: &str) -> Result<bool, Error> {
        let update = sqlx::query("UPDATE logins SET sealed = $1 WHERE id_hash = $2 AND sealed = $3 RETURNING id_hash");
        Ok(!self.write(update.bind(sealed).bind(id_hash).bind(read)).await?.is_empty())
    }

    pub async fn end_login(&self, id_hash: &str) -> Result<(), Error> {
        self.write(sqlx::query("DELETE FROM logins WHERE id_hash = $1").bind(id_hash)).await?;
        Ok(())
    }
}
