//! What people have been told.

use berth_model::{
    notification::Notification,
    workload::{NamespacedName, WorkloadName},
};
use jiff::Timestamp;
use sqlx::{Row, any::AnyRow};

use crate::{Error, Namespaces, Store, columns, statements::Statement};

const MOST_LISTED: i64 = 200;

impl Store {
    /// Whether it is the first with its key. Only then may it be sent.
    pub async fn claim_notification(&self, key: &str, namespace_uid: &str, it: &Notification) -> Result<bool, Error> {
        let insert = self.query(
            "INSERT INTO notifications (cluster, key, namespace_uid, namespace, kind, name, event, detail, owner, at_millis)
             VALUES ({cluster}, $1, $2, $3, $4, $5, $6, $7, $8, $9) ON CONFLICT DO NOTHING RETURNING at_millis",
        );
        let NamespacedName { namespace, workload: WorkloadName { kind, name } } = &it.name;
        let texts = [key, namespace_uid, namespace, kind, name, it.event.word(), &it.detail].map(columns::name);
        let insert = texts.into_iter().fold(insert, Statement::bind).bind(it.owner.as_deref().map(columns::name));
        Ok(!self.write(insert.bind(it.at.as_millisecond())).await?.is_empty())
    }

    /// Whether the same has been told of the same workload from `since` on.
    pub async fn has_told(&self, namespace_uid: &str, it: &Notification, since: Timestamp) -> Result<bool, Error> {
        let select = self.query(
            "SELECT at_millis FROM notifications
             WHERE cluster = {cluster} AND namespace_uid = $1 AND kind = $2 AND name = $3 AND event = $4 AND at_millis >= $5 LIMIT 1",
        );
        let WorkloadName { kind, name } = &it.name.workload;
        let texts = [namespace_uid, kind, name, it.event.word()].map(columns::name);
        Ok(!self.read(texts.into_iter().fold(select, Statement::bind).bind(since.as_millisecond())).await?.is_empty())
    }

    /// The latest of those from `since` on, the newest first.
    pub async fn notifications(&self, namespaces: &Namespaces, since: Timestamp) -> Result<Vec<Notification>, Error> {
        let text =
            "SELECT * FROM notifications WHERE at_millis >= $1 AND {namespaces} ORDER BY at_millis DESC, key LIMIT $2";
        let rows = self.read(namespaces.select(self, text, &[], &[since.as_millisecond(), MOST_LISTED])).await?;
        Ok(rows.iter().map(|row| notification(row, self.label())).collect::<Result<_, _>>()?)
    }

    pub async fn prune_notifications(&self, before: Timestamp) -> Result<(), Error> {
        let delete = self.query("DELETE FROM notifications WHERE cluster = {cluster} AND at_millis < $1");
        self.write(delete.bind(before.as_millisecond())).await.map(drop)
    }
}

fn notification(row: &AnyRow, cluster: Option<String>) -> sqlx::Result<Notification> {
    let workload = WorkloadName { kind: row.try_get("kind")?, name: row.try_get("name")? };
    Ok(Notification {
        cluster,
        at: columns::time(row, "at_millis")?,
        name: NamespacedName { namespace: row.try_get("namespace")?, workload },
        owner: row.try_get("owner")?,
        event: columns::from_word(row, "event")?,
        detail: row.try_get("detail")?,
    })
}
