//! The commands of a working day. They know only Berth's API.

mod forward;
pub mod list;
pub mod logs;
pub mod open;
pub mod run;
pub mod switch;

use std::{io::IsTerminal, time::Duration};

use anyhow::bail;
use axum::http::Method;
use berth_model::{
    problem::Problem,
    words,
    workload::{WorkloadList, WorkloadName, WorkloadQuery, WorkloadState},
};
use berth_portal::Settings;
use clap::Args;

use super::{
    options::{ClusterOptions, DatabaseOptions},
    remote::{Call, Client, ServerOption},
    report::Plain,
    source::{NamespaceOption, unloaded},
};

const PAUSE: Duration = Duration::from_secs(1);
/// A list comes from a watch, which may be a moment behind a launch.
const LOOKS: usize = 5;

#[derive(Args)]
pub struct PlaceOptions {
    #[command(flatten)]
    namespace: NamespaceOption,
    #[command(flatten)]
    server: ServerOption,
    #[command(flatten, next_help_heading = "Without a server")]
    cluster: ClusterOptions,
    #[command(flatten)]
    database: DatabaseOptions,
}

#[derive(Args)]
pub struct Target {
    /// A workload's name, or KIND/NAME where that is ambiguous
    #[arg(value_name = "NAME")]
    name: String,
    #[command(flatten)]
    place: PlaceOptions,
}

/// A namespace of a Berth.
pub struct Place {
    pub client: Client,
    pub namespace: String,
}

impl PlaceOptions {
    async fn open(&self) -> anyhow::Result<Place> {
        let client = match self.server.client(&self.cluster)? {
            Some(client) => client,
            None => {
                let portal = self.cluster.portal(self.database.open().await?, Settings::default()).await?;
                portal.loaded().await.map_err(unloaded)?;
                Client::local(portal)?
            }
        };
        Ok(Place { namespace: client.namespace(self.namespace.asked()).await?, client })
    }
}

impl Target {
    async fn find(&self) -> anyhow::Result<(Place, WorkloadName)> {
        let place = self.place.open().await?;
        let workload = place.find(&self.name).await?;
        Ok((place, workload))
    }
}

impl Place {
    /// `path` is below the namespace.
    pub fn call(&self, method: Method, path: &[&str]) -> Call<'_> {
        self.client.call(method, &[&["namespaces", &self.namespace], path].concat())
    }

    /// `path` is below the workload.
    pub fn call_on(&self, method: Method, WorkloadName { kind, name }: &WorkloadName, path: &[&str]) -> Call<'_> {
        self.call(method, &[&["workloads", kind, name], path].concat())
    }

    pub async fn find(&self, typed: &str) -> anyhow::Result<WorkloadName> {
        let (kind, name) = typed.split_once('/').unwrap_or(("", typed));
        let found = if name.is_empty() { Vec::new() } else { self.list(kind, name, 0).await?.items };
        match &found[..] {
            [only] => Ok(only.workload.clone()),
            // What another workload has made is in no list.
            [] if !kind.is_empty() && !name.is_empty() => {
                Ok(WorkloadName { kind: kind.to_owned(), name: name.to_owned() })
            }
            [] => bail!("the namespace {} has no workload {typed}; berth ls lists them", self.namespace),
            several => {
                let names = several.iter().map(|one| format!("{}/{name}", one.workload.kind.to_lowercase()));
                bail!("there are {}; give one of those", words::list(names, usize::MAX))
            }
        }
    }

    async fn list(&self, kind: &str, name: &str, offset: usize) -> Result<WorkloadList, Problem> {
        let query = WorkloadQuery { kind: kind.to_owned(), name: name.to_owned(), offset };
        self.call(Method::GET, &["workloads"]).with_all(&query).json().await
    }

    /// Says on standard error what it waits for, whenever that changes. `None` for one that is in no list.
    async fn await_start(&self, workload: &WorkloadName) -> anyhow::Result<Option<WorkloadState>> {
        let (mut said, mut misses) = (String::new(), 0);
        while misses < LOOKS {
            match self.list(&workload.kind, &workload.name, 0).await?.items.pop() {
                None => misses += 1,
                Some(item) => {
                    let waits =
                        matches!(item.state, WorkloadState::Queued | WorkloadState::Pending | WorkloadState::Starting);
                    let news = format!("{}: {}", item.state, item.cause);
                    if news != said && (waits || !said.is_empty()) {
                        eprintln!("{}", Plain(&news));
                    }
                    if !waits {
                        return Ok(Some(item.state));
                    }
                    said = news;
                }
            }
            tokio::time::sleep(PAUSE).await;
        }
        Ok(None)
    }
}

/// A script does not want to be held up for hours unless it says so.
fn waits(flag: Option<bool>) -> bool {
    flag.unwrap_or_else(|| std::io::stderr().is_terminal())
}
