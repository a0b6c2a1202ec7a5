//! The database. It holds only what Kubernetes does not keep: the history of writes.

mod history;
mod logins;
mod migrations;

use std::path::Path;

use sqlx::{
    SqlitePool,
    sqlite::{SqliteConnectOptions, SqliteJournalMode},
};

#[derive(Clone)]
pub struct Store {
    pool: SqlitePool,
}

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("a database URL starts with sqlite:, as in sqlite:///var/lib/berth/berth.db")]
    UnknownScheme,
    #[error(transparent)]
    Database(#[from] sqlx::Error),
    #[error("cannot bring the database up to date")]
    Migration(#[from] sqlx::migrate::MigrateError),
}

impl Store {
    pub async fn connect(url: &str) -> Result<Self, Error> {
        if !url.starts_with("sqlite:") {
            return Err(Error::UnknownScheme);
        }
        Self::open(url.parse()?).await
    }

    pub async fn open_file(path: &Path) -> Result<Self, Error> {
        Self::open(SqliteConnectOptions::new().filename(path)).await
    }

    async fn open(options: SqliteConnectOptions) -> Result<Self, Error> {
        let pool =
            SqlitePool::connect_with(options.create_if_missing(true).journal_mode(SqliteJournalMode::Wal)).await?;
        migrations::sqlite().run(&pool).await?;
        Ok(Self { pool })
    }
}
