//! Whose history an entry is in. A namespace that is deleted and made again is another namespace.

use std::time::Duration;

use jiff::Timestamp;
use sqlx::Row;

use crate::{
    Error, Store, columns,
    statements::{Statement, placeholders},
};

/// In place of a uid.
const CLUSTER: &str = "cluster";
const NOWHERE: &str = "";

/// One history.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum HistoryId {
    /// That of rules and declared pools.
    Cluster,
    Namespace {
        name: String,
        uid: String,
        created: Timestamp,
    },
    /// A name that no namespace is known to have. It reads the entries of every namespace that ever had it, and an
    /// entry that is made here is in none of their histories.
    Name(String),
}

/// Whose rows to read.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Namespaces {
    /// Also those that are gone.
    All,
    Uids(Vec<String>),
}

impl Namespaces {
    /// A statement with its condition in place of `{namespaces}`. Its own parameters are the `given`, then the `numbers`.
    pub(crate) fn select<'q>(
        &self,
        store: &Store,
        text: &'static str,
        given: &[String],
        numbers: &[i64],
    ) -> Statement<'q> {
        let (uids, first) =
            (if let Self::Uids(uids) = self { &uids[..] } else { &[] }, given.len() + numbers.len() + 1);
        let condition = match self {
            Self::All => "1 = 1".to_owned(),
            Self::Uids(_) if uids.is_empty() => "1 = 0".to_owned(),
            Self::Uids(_) => format!("namespace_uid IN {}", placeholders(first, uids.len())),
        };
        let statement = store.query(&text.replace("{namespaces}", &format!("cluster = {{cluster}} AND {condition}")));
        let statement =
            numbers.iter().fold(given.iter().cloned().fold(statement, Statement::bind), |it, one| it.bind(*one));
        uids.iter().cloned().fold(statement, Statement::bind)
    }
}

/// The condition that [`HistoryId::bind`] fills in, with the first three parameters.
///
/// An entry from before uids were kept belongs to the namespace that had its name at the upgrade. That is today's, if
/// it is older than the upgrade.
macro_rules! in_scope {
    () => {
        "cluster = {cluster} AND namespace = $1
         AND ($2 = '' OR namespace_uid = $2 OR (namespace_uid IS NULL AND $3 < (SELECT at_millis FROM upgrade)))"
    };
}
pub(crate) use in_scope;

impl HistoryId {
    pub(crate) fn name(&self) -> String {
        match self {
            Self::Cluster => String::new(),
            Self::Namespace { name, .. } | Self::Name(name) => columns::name(name),
        }
    }

    pub(crate) fn uid(&self) -> String {
        match self {
            Self::Cluster => CLUSTER,
            Self::Namespace { uid, .. } => uid,
            Self::Name(_) => NOWHERE,
        }
        .to_owned()
    }

    pub(crate) fn bind<'q>(&self, statement: Statement<'q>) -> Statement<'q> {
        let created = if let Self::Namespace { created, .. } = self { created.as_millisecond() } else { i64::MIN };
        statement.bind(self.name()).bind(self.uid()).bind(created)
    }
}

impl Store {
    /// Puts an entry that was made under a bare name into a history.
    pub async fn assign(&self, id: i64, scope: &HistoryId) -> Result<(), Error> {
        let update = sqlx::query("UPDATE history SET namespace_uid = $1 WHERE id = $2");
        self.write(update.bind(scope.uid()).bind(id)).await.map(drop)
    }

    /// Gives a new namespace the entries that the user who made it had made under its name.
    pub async fn assign_earlier(&self, user: &str, scope: &HistoryId) -> Result<(), Error> {
        let update = self.query(
            "UPDATE history SET namespace_uid = $1
             WHERE cluster = {cluster} AND namespace = $2 AND actor = $3 AND namespace_uid = $4",
        );
        self.write(update.bind(scope.uid()).bind(scope.name()).bind(columns::name(user)).bind(NOWHERE)).await.map(drop)
    }

    /// Kubernetes dates a namespace in whole seconds, so an upgrade is not over until its second is.
    pub(crate) async fn await_end_of_upgrade(&self) -> Result<(), Error> {
        for row in self.read(sqlx::query("SELECT at_millis FROM upgrade WHERE EXISTS (SELECT 1 FROM history)")).await? {
            let left = row.try_get::<i64, _>(0)?.saturating_sub(Timestamp::now().as_millisecond());
            tokio::time::sleep(Duration::from_millis(left.clamp(0, 1000).unsigned_abs())).await;
        }
        Ok(())
    }
}
