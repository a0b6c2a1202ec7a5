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
    cluster::ClusterStatus,
    problem::Problem,
    words,
    workload::{WorkloadList, WorkloadName, WorkloadQuery, WorkloadState},
};
use clap::Args;
use futures::future::join_all;
use serde::Deserialize;

use super::{
    clusters::ClusterOptions,
    options::DatabaseOptions,
    remote::{Call, Client, ServerOption},
    report::Plain,
    source::NamespaceOption,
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
#[derive(Clone)]
pub struct Place {
    pub client: Client,
    pub namespace: String,
}

impl PlaceOptions {
    async fn open(&self) -> anyhow::Result<Place> {
        let client = self.server.client_or_local(&self.cluster, &self.database).await?;
        Ok(Place { namespace: client.namespace(self.namespace.asked()).await?, client })
    }
}

impl Target {
    async fn find(&self) -> anyhow::Result<(Place, WorkloadName)> {
        self.place.open().await?.locate(&self.name).await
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

    pub fn on(&self, cluster: Option<String>) -> Self {
        Self { client: self.client.clone().on(cluster), namespace: self.namespace.clone() }
    }

    /// The same on each cluster that answers, unless one was named.
    async fn everywhere(&self) -> Result<Vec<Self>, Problem> {
        #[derive(Deserialize)]
        struct List {
            items: Vec<ClusterStatus>,
        }

        if self.client.cluster().is_some() {
            return Ok(vec![self.clone()]);
        }
        let List { items } = self.client.call(Method::GET, &["clusters"]).json().await?;
        if items.len() <= 1 {
            return Ok(vec![self.on(items.into_iter().find(|it| !it.default).map(|it| it.name))]);
        }
        let places = items.into_iter().filter_map(|ClusterStatus { name, problem, .. }| {
            problem.iter().for_each(|why| eprintln!("warning: {}", Plain(format_args!("{name} is left out. {why}"))));
            problem.is_none().then(|| self.on(Some(name)))
        });
        Ok(places.collect())
    }

    /// A workload, and the cluster that has it.
    pub async fn locate(&self, typed: &str) -> anyhow::Result<(Self, WorkloadName)> {
        let (places, (kind, name)) = (self.everywhere().await?, typed.split_once('/').unwrap_or(("", typed)));
        let lists = join_all(places.iter().filter(|_| places.len() > 1).map(|place| place.list(kind, name, 0))).await;
        let having = places.iter().zip(lists).filter(|(_, list)| list.as_ref().is_ok_and(|it| !it.items.is_empty()));
        let place = match &having.map(|(place, _)| place).collect::<Vec<_>>()[..] {
            [] => places.first().unwrap_or(self),
            [only] => only,
            several => {
                let names = words::list(several.iter().filter_map(|place| place.client.cluster()), usize::MAX);
                bail!("{typed} is on {names}; choose one with --on")
            }
        };
        Ok((place.clone(), place.find(typed).await?))
    }

    async fn find(&self, typed: &str) -> anyhow::Result<WorkloadName> {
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
