//! How long workloads ran, and how the estimates of their starts turned out.

use berth_model::usage::{Estimate, Outcome, PastRun, Sort};
use jiff::Timestamp;
use sqlx::{Row, any::AnyRow};

use crate::{Error, Store, columns};

/// Of runs, and of outcomes.
const MOST: i64 = 20_000;

impl Store {
    pub async fn keep_run(&self, PastRun { sort, seconds }: &PastRun) -> Result<(), Error> {
        let insert =
            self.query("INSERT INTO runs (cluster, namespace, kind, limit_seconds, gpus, seconds) VALUES ({cluster}, $1, $2, $3, $4, $5)");
        let insert = insert.bind(columns::name(&sort.namespace)).bind(columns::name(&sort.kind));
        self.write(insert.bind(sort.limit).bind(sort.gpus).bind(*seconds)).await.map(drop)
    }

    /// The newest first.
    pub async fn runs(&self) -> Result<Vec<PastRun>, Error> {
        let rows = self
            .read(self.query("SELECT * FROM runs WHERE cluster = {cluster} ORDER BY id DESC LIMIT $1").bind(MOST))
            .await?;
        Ok(rows.iter().map(run).collect::<Result<_, _>>()?)
    }

    /// Only the first of a key is kept.
    pub async fn keep_estimate(
        &self,
        key: &str,
        Estimate { made, likely, latest, pool }: &Estimate,
    ) -> Result<(), Error> {
        let insert =
            self.query("INSERT INTO estimates VALUES ({cluster}, $1, $2, $3, $4, $5, NULL) ON CONFLICT DO NOTHING");
        let [likely, latest] = [likely, latest].map(|at| at.map(Timestamp::as_millisecond));
        let insert = insert.bind(columns::name(key)).bind(made.as_millisecond()).bind(likely).bind(latest);
        self.write(insert.bind(pool.as_deref().map(columns::name))).await.map(drop)
    }

    pub async fn keep_start(&self, key: &str, at: Timestamp) -> Result<(), Error> {
        let update = self.query("UPDATE estimates SET started_millis = $1 WHERE cluster = {cluster} AND key = $2 AND started_millis IS NULL");
        self.write(update.bind(at.as_millisecond()).bind(columns::name(key))).await.map(drop)
    }

    /// Of the workloads that have started `since`, the newest first.
    pub async fn outcomes(&self, since: Timestamp) -> Result<Vec<Outcome>, Error> {
        let select =
            self.query("SELECT * FROM estimates WHERE cluster = {cluster} AND started_millis >= $1 ORDER BY started_millis DESC LIMIT $2");
        let rows = self.read(select.bind(since.as_millisecond()).bind(MOST)).await?;
        Ok(rows.iter().map(outcome).collect::<Result<_, _>>()?)
    }

    /// It changes when there is a new run or outcome.
    pub async fn experience_version(&self) -> Result<[Option<i64>; 2], Error> {
        let select = "SELECT (SELECT MAX(id) FROM runs WHERE cluster = {cluster}),
                             (SELECT MAX(started_millis) FROM estimates WHERE cluster = {cluster})";
        let rows = self.read(self.query(select)).await?;
        let row = rows.first().ok_or(sqlx::Error::RowNotFound)?;
        Ok([row.try_get(0)?, row.try_get(1)?])
    }

    /// Deletes all but the latest runs, and the estimates that were made `before`.
    pub async fn prune_experience(&self, before: Timestamp) -> Result<(), Error> {
        let runs = "DELETE FROM runs WHERE cluster = {cluster}
                    AND id <= (SELECT id FROM runs WHERE cluster = {cluster} ORDER BY id DESC LIMIT 1 OFFSET $1)";
        self.write(self.query(runs).bind(MOST)).await?;
        self.write(
            self.query("DELETE FROM estimates WHERE cluster = {cluster} AND made_millis < $1")
                .bind(before.as_millisecond()),
        )
        .await
        .map(drop)
    }
}

fn run(row: &AnyRow) -> sqlx::Result<PastRun> {
    let sort = Sort {
        namespace: row.try_get("namespace")?,
        kind: row.try_get("kind")?,
        limit: row.try_get("limit_seconds")?,
        gpus: row.try_get("gpus")?,
    };
    Ok(PastRun { sort, seconds: row.try_get("seconds")? })
}

fn outcome(row: &AnyRow) -> sqlx::Result<Outcome> {
    let estimate = Estimate {
        made: columns::time(row, "made_millis")?,
        likely: columns::optional_time(row, "likely_millis")?,
        latest: columns::optional_time(row, "latest_millis")?,
        pool: row.try_get("pool")?,
    };
    Ok(Outcome { estimate, started: columns::time(row, "started_millis")? })
}
