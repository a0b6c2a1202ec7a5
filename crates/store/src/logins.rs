//! Who is signed in. Neither a login's id nor its content can be read from here without the browser's cookie.

use jiff::Timestamp;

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
        sqlx::query("DELETE FROM logins WHERE expires_millis <= $1")
            .bind(now.as_millisecond())
            .execute(&self.pool)
            .await?;
        let insert = sqlx::query("INSERT INTO logins (id_hash, sealed, expires_millis) VALUES ($1, $2, $3)");
        insert.bind(id_hash).bind(sealed).bind(expires.as_millisecond()).execute(&self.pool).await?;
        Ok(())
    }

    pub async fn login(&self, id_hash: &str, now: Timestamp) -> Result<Option<String>, Error> {
        let select = sqlx::query_scalar("SELECT sealed FROM logins WHERE id_hash = $1 AND expires_millis > $2");
        Ok(select.bind(id_hash).bind(now.as_millisecond()).fetch_optional(&self.pool).await?)
    }

    pub async fn end_login(&self, id_hash: &str) -> Result<(), Error> {
        sqlx::query("DELETE FROM logins WHERE id_hash = $1").bind(id_hash).execute(&self.pool).await?;
        Ok(())
    }
}
