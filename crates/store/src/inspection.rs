//! Looking at a database without changing it.

use std::path::PathBuf;

use sqlx::{
    AnyConnection, ConnectOptions, Connection,
    migrate::{Migrate, MigrateError, Migrator},
    sqlite::SqliteConnectOptions,
};

use crate::{
    Error, Store,
    location::{self, Engine},
    migrations,
};

/// What [`Store::connect`] would find.
#[derive(Debug, PartialEq, Eq)]
pub enum Condition {
    /// This SQLite file would be made.
    NoFile(PathBuf),
    /// It takes writes, and lacks this many migrations.
    Writable { pending: usize },
    /// It has a migration that this release does not know.
    Newer,
}

impl Store {
    /// Makes no file and no table: what it writes is rolled back.
    pub async fn inspect(url: &str) -> Result<Condition, Error> {
        sqlx::any::install_default_drivers();
        let (engine, options) = location::parse(url)?;
        if engine == Engine::Sqlite {
            let file = SqliteConnectOptions::from_url(&options.database_url)?.get_filename().to_owned();
            if !file.try_exists().map_err(sqlx::Error::Io)? {
                return Ok(Condition::NoFile(file));
            }
        }
        let mut connection = options.connect().await?;
        let mut trial = connection.begin().await?;
        sqlx::query("CREATE TABLE berth_trial (id INTEGER)").execute(&mut *trial).await?;
        let condition = compare(&migrations::of(engine), &mut trial).await?;
        trial.rollback().await?;
        connection.close().await?;
        Ok(condition)
    }
}

async fn compare(known: &Migrator, trial: &mut AnyConnection) -> Result<Condition, MigrateError> {
    trial.ensure_migrations_table(&known.table_name).await?;
    let applied = trial.list_applied_migrations(&known.table_name).await?;
    for step in &applied {
        match known.iter().find(|own| own.version == step.version) {
            None => return Ok(Condition::Newer),
            Some(own) if own.checksum != step.checksum => return Err(MigrateError::VersionMismatch(step.version)),
            Some(_) => {}
        }
    }
    Ok(Condition::Writable { pending: known.iter().len().saturating_sub(applied.len()) })
}
