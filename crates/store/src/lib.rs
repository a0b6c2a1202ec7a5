//! The database. It holds only what Kubernetes does not keep: the history of writes, the ledger, how long things
//! took, notifications, logins, a key, and the sizes of nodes that are gone.
//!
//! Each query is written once, in the SQL that SQLite and PostgreSQL share. Only the migrations differ.

mod clusters;
mod columns;
mod creations;
mod experience;
mod health;
mod history;
mod inspection;
mod key;
mod ledger;
mod location;
mod logins;
mod migrations;
mod node_sizes;
mod notifications;
mod scope;
mod statements;

use std::{path::Path, sync::Arc, time::Duration};

use sqlx::{AnyPool, ConnectOptions, Connection, any::AnyPoolOptions};

pub use self::{
    clusters::ClusterKey,
    creations::{Creation, LastWrite},
    inspection::Condition,
    ledger::Extract,
    scope::{HistoryId, Namespaces},
};
use self::{health::Health, location::Engine, statements::LIMIT_STATEMENTS};

/// How long a query waits for a connection, and so how soon a caller hears that the database is away.
const PATIENCE: Duration = Duration::from_secs(5);

/// The rows of one cluster, and those that all share.
#[derive(Clone)]
pub struct Store {
    pool: AnyPool,
    health: Arc<Health>,
    cluster: i64,
    label: Option<Arc<str>>,
}

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error(
        "a database URL starts with sqlite: or postgres:, \
         as in sqlite:///var/lib/berth/berth.db or postgres://berth@db/berth"
    )]
    UnknownScheme,
    #[error(
        "the URL is not like postgres://USER:PASSWORD@HOST:PORT/DATABASE; percent-encode any @, /, ? or # within a part"
    )]
    MalformedUrl,
    #[error("a SQLite database needs the path of a file, in UTF-8")]
    NoFile,
    #[error(transparent)]
    Database(#[from] sqlx::Error),
    #[error("the database does not answer")]
    Silent,
    #[error("the last write failed")]
    StillFailing,
    #[error("cannot bring the database up to date")]
    Migration(#[from] sqlx::migrate::MigrateError),
}

impl Store {
    /// Makes the tables, or brings them up to date. A SQLite file is made if it is missing.
    pub async fn connect(url: &str) -> Result<Self, Error> {
        sqlx::any::install_default_drivers();
        let (engine, options) = location::parse(url)?;
        // A pool would retry for a while, and then report only that it timed out.
        let mut first = options.connect().await?;
        if engine == Engine::Sqlite {
            // The file remembers this.
            sqlx::query("PRAGMA journal_mode = WAL").execute(&mut first).await?;
        }
        // With no limit on its time: it grows with the history, and may wait for another replica's.
        migrations::of(engine).run(&mut first).await?;
        first.close().await?;
        let pool = AnyPoolOptions::new().acquire_timeout(PATIENCE).after_connect(move |connection, _| {
            Box::pin(async move {
                if engine == Engine::Postgres {
                    sqlx::query(LIMIT_STATEMENTS).execute(connection).await?;
                }
                Ok(())
            })
        });
        let store = Self::of(pool.connect_with(options).await?);
        store.await_end_of_upgrade().await?;
        Ok(store)
    }

    /// For a command that records nothing. It has no tables, so every statement fails.
    pub fn empty() -> Result<Self, Error> {
        sqlx::any::install_default_drivers();
        Ok(Self::of(AnyPoolOptions::new().connect_lazy("sqlite::memory:")?))
    }

    fn of(pool: AnyPool) -> Self {
        Self { pool, health: Arc::default(), cluster: 0, label: None }
    }

    /// Whether replicas on other machines can use the database too.
    pub fn is_shared(url: &str) -> bool {
        matches!(location::parse(url), Ok((Engine::Postgres, _)))
    }

    pub async fn open_file(path: &Path) -> Result<Self, Error> {
        Self::connect(&Self::url_of(path)?).await
    }

    pub fn url_of(file: &Path) -> Result<String, Error> {
        location::url_of(file)
    }
}
