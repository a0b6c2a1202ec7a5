//! The schema's steps. sqlx checks each applied step against its checksum, so a released one is never edited.

use sqlx::{
    SqlStr,
    migrate::{Migration, MigrationType, Migrator},
};

use crate::location::Engine;

/// Listed by hand: `sqlx::migrate!` would build all of sqlx a second time, for the compiler.
const SQLITE: &[(&str, &str)] = &[
    ("history", include_str!("../migrations/sqlite/0001_history.sql")),
    ("versions", include_str!("../migrations/sqlite/0002_versions.sql")),
    ("logins", include_str!("../migrations/sqlite/0003_logins.sql")),
    ("evidence", include_str!("../migrations/sqlite/0004_evidence.sql")),
    ("namespaces", include_str!("../migrations/sqlite/0005_namespaces.sql")),
    ("node sizes", include_str!("../migrations/sqlite/0006_node_sizes.sql")),
    ("actors", include_str!("../migrations/sqlite/0007_actors.sql")),
    ("key", include_str!("../migrations/sqlite/0008_key.sql")),
    ("usage", include_str!("../migrations/sqlite/0009_usage.sql")),
    ("clusters", include_str!("../migrations/sqlite/0010_clusters.sql")),
];
const POSTGRES: &[(&str, &str)] = &[
    ("history", include_str!("../migrations/postgres/0001_history.sql")),
    ("logins", include_str!("../migrations/postgres/0002_logins.sql")),
    ("namespaces", include_str!("../migrations/postgres/0003_namespaces.sql")),
    ("node sizes", include_str!("../migrations/postgres/0004_node_sizes.sql")),
    ("actors", include_str!("../migrations/postgres/0005_actors.sql")),
    ("key", include_str!("../migrations/postgres/0006_key.sql")),
    ("usage", include_str!("../migrations/postgres/0007_usage.sql")),
    ("clusters", include_str!("../migrations/postgres/0008_clusters.sql")),
];

pub(crate) fn of(engine: Engine) -> Migrator {
    let scripts = match engine {
        Engine::Sqlite => SQLITE,
        Engine::Postgres => POSTGRES,
    };
    let steps = (1..).zip(scripts).map(|(version, &(description, sql))| {
        Migration::new(version, description.into(), MigrationType::Simple, SqlStr::from_static(sql), false)
    });
    Migrator::with_migrations(steps.collect())
}
