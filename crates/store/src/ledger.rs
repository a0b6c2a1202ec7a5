//! The hours that were held and waited for.

use berth_model::usage::{Account, Amounts, Grain, Posting, Span, Tally};
use jiff::Timestamp;
use sqlx::{AssertSqlSafe, Row, any::AnyRow};

use crate::{
    Error, Namespaces, Store, columns,
    statements::{Statement, placeholders},
};

const COLUMNS: usize = 15;
/// SQLite takes time that grows with the square of a statement's parameters.
const ROWS_AT_ONCE: usize = 16;

macro_rules! sums {
    () => {
        "SUM(gpus) AS gpus, SUM(cpus) AS cpus, SUM(gibibytes) AS gibibytes, SUM(waited_gpus) AS waited_gpus,
         SUM(waited_cpus) AS waited_cpus, SUM(waited_gibibytes) AS waited_gibibytes, SUM(cost) AS cost
         FROM ledger WHERE grain = $1 AND start_millis >= $2 AND start_millis < $3 AND {namespaces}"
    };
}

/// One period of the ledger.
#[derive(Debug)]
pub struct Extract {
    pub written_until: Timestamp,
    /// Without their uids: namespaces that have had the same name are one.
    pub accounts: Vec<(Account, Tally)>,
    /// By the start of their rows.
    pub series: Vec<(Timestamp, Tally)>,
    pub gaps: Vec<Span>,
}

impl Store {
    /// The Unix epoch while nothing is written.
    pub async fn ledger_clock(&self) -> Result<Timestamp, Error> {
        let rows = self.read(self.query("SELECT until_millis FROM ledger_clock WHERE cluster = {cluster}")).await?;
        Ok(rows.first().map_or(Ok(Timestamp::UNIX_EPOCH), |row| columns::time(row, "until_millis"))?)
    }

    /// Adds the hours of a span, unless the ledger has been written beyond its start. So none is counted twice, also
    /// when two replicas take themselves for the leader, or a write is sent again. Says whether it added them.
    pub async fn post(&self, span: Span, gap: Option<Span>, postings: &[Posting]) -> Result<bool, Error> {
        let guard = self.query(
            "INSERT INTO ledger_clock VALUES ({cluster}, $1)
             ON CONFLICT (cluster) DO UPDATE SET until_millis = $1 WHERE ledger_clock.until_millis = $2 RETURNING cluster",
        );
        let gap = gap.map(|Span { from, to }| {
            let insert = "INSERT INTO ledger_gaps VALUES ({cluster}, $1, $2) ON CONFLICT DO NOTHING";
            self.query(insert).bind(to.as_millisecond()).bind(from.as_millisecond())
        });
        let rest = postings.chunks(ROWS_AT_ONCE).map(|rows| upsert(self.cluster, rows)).chain(gap).collect();
        self.write_if(guard.bind(span.to.as_millisecond()).bind(span.from.as_millisecond()), rest).await
    }

    pub async fn extract(&self, grain: Grain, span: Span, namespaces: &Namespaces) -> Result<Extract, Error> {
        let (from, to) = (span.from.as_millisecond(), span.to.as_millisecond());
        let select = |text| self.read(namespaces.select(self, text, &[word(grain).to_owned()], &[from, to]));
        let gaps =
            self.query("SELECT * FROM ledger_gaps WHERE cluster = {cluster} AND to_millis > $1 AND from_millis < $2 ORDER BY to_millis");
        let (written_until, accounts, series, gaps) = tokio::try_join!(
            self.ledger_clock(),
            select(concat!("SELECT namespace, owner, model, currency, ", sums!(), " GROUP BY 1, 2, 3, 4")),
            select(concat!("SELECT start_millis, ", sums!(), " GROUP BY 1")),
            self.read(gaps.bind(from).bind(to)),
        )?;
        let gap = |row| Ok(Span { from: columns::time(row, "from_millis")?, to: columns::time(row, "to_millis")? });
        let bar = |row| Ok((columns::time(row, "start_millis")?, tally(row)?));
        Ok(Extract {
            written_until,
            accounts: accounts.iter().map(|row| Ok((account(row)?, tally(row)?))).collect::<sqlx::Result<_>>()?,
            series: series.iter().map(bar).collect::<sqlx::Result<_>>()?,
            gaps: gaps.iter().map(gap).collect::<sqlx::Result<_>>()?,
        })
    }

    /// Deletes the old rows of the finer grains. Their hours stay in the coarser.
    pub async fn roll_up(&self, now: Timestamp) -> Result<(), Error> {
        for grain in Grain::ALL {
            let delete =
                self.query("DELETE FROM ledger WHERE cluster = {cluster} AND grain = $1 AND start_millis < $2");
            self.write(delete.bind(word(grain)).bind(grain.horizon(now).as_millisecond())).await?;
        }
        Ok(())
    }
}

fn word(grain: Grain) -> &'static str {
    match grain {
        Grain::Hour => "hour",
        Grain::Day => "day",
        Grain::Month => "month",
    }
}

fn upsert(cluster: i64, postings: &[Posting]) -> Statement<'static> {
    let rows: Vec<_> = (0..postings.len()).map(|row| placeholders(row * COLUMNS + 1, COLUMNS)).collect();
    let sums = ["gpus", "cpus", "gibibytes", "waited_gpus", "waited_cpus", "waited_gibibytes", "cost"];
    let text = format!(
        "INSERT INTO ledger VALUES {}
         ON CONFLICT (cluster, grain, start_millis, namespace_uid, namespace, owner, model, currency) DO UPDATE SET {}",
        rows.join(", "),
        sums.map(|column| format!("{column} = ledger.{column} + excluded.{column}")).join(", "),
    );
    postings.iter().fold(sqlx::query(AssertSqlSafe(text)), |insert, Posting { grain, start, account, tally }| {
        let Account { namespace, namespace_uid, owner, model, currency } = account;
        let names = [namespace_uid, namespace, owner, model, currency].map(|name| columns::name(name));
        let amounts = [tally.held, tally.waited].into_iter().flat_map(|it| [it.gpus, it.cpus, it.gibibytes]);
        let insert = insert.bind(cluster).bind(word(*grain)).bind(start.as_millisecond());
        let insert = names.into_iter().fold(insert, Statement::bind);
        amounts.chain([tally.cost]).fold(insert, Statement::bind)
    })
}

fn account(row: &AnyRow) -> sqlx::Result<Account> {
    Ok(Account {
        namespace: row.try_get("namespace")?,
        namespace_uid: String::new(),
        owner: row.try_get("owner")?,
        model: row.try_get("model")?,
        currency: row.try_get("currency")?,
    })
}

fn tally(row: &AnyRow) -> sqlx::Result<Tally> {
    let amounts = |[gpus, cpus, gibibytes]: [&str; 3]| -> sqlx::Result<_> {
        Ok(Amounts { gpus: row.try_get(gpus)?, cpus: row.try_get(cpus)?, gibibytes: row.try_get(gibibytes)? })
    };
    Ok(Tally {
        held: amounts(["gpus", "cpus", "gibibytes"])?,
        waited: amounts(["waited_gpus", "waited_cpus", "waited_gibibytes"])?,
        cost: row.try_get("cost")?,
    })
}
