//! Where the commands that need no server get their cluster.

use std::{
    fs::File,
    io::Read,
    path::{Path, PathBuf},
    sync::Arc,
};

use anyhow::{Context, ensure};
use berth_cluster::{Api, Feed};
use berth_model::problem::Problem;
use berth_placement::snapshot::Snapshot;
use berth_workloads::snapshot_file;
use clap::Args;
use jiff::Timestamp;

use super::{
    clusters::ClusterOptions,
    remote::{Client, ServerOption},
};

#[derive(Args)]
pub struct Source {
    /// Read the cluster from this file of objects, as `berth snapshot` or `kubectl get` prints them
    #[arg(long, value_name = "SNAPSHOT")]
    cluster: Option<PathBuf>,
    #[command(flatten)]
    live: ClusterOptions,
}

#[derive(Args)]
pub struct NamespaceOption {
    /// The namespace of objects that name none [default: the login's or the kubeconfig's, or default]
    #[arg(short, long, value_name = "NS")]
    namespace: Option<String>,
}

#[derive(Args)]
pub struct NowOption {
    /// The moment from which the snapshot's start times are counted, as 2027-01-31T14:00:00Z [default: now]
    #[arg(long, value_name = "TIME", requires = "cluster")]
    now: Option<Timestamp>,
}

/// What a snapshot was made from, for whoever needs more than it holds.
pub enum Origin {
    Live(Api, Box<Feed>),
    File { text: String },
}

impl Source {
    /// `None` if the command is to read a snapshot, or the cluster itself.
    pub fn through(&self, server: &ServerOption) -> anyhow::Result<Option<Client>> {
        let client = if self.cluster.is_some() { None } else { server.client(&self.live)? };
        ensure!(
            client.is_some() || server.on().is_none(),
            "--on names a cluster of a server; give --context, or run berth login"
        );
        Ok(client)
    }

    /// The snapshot, and the namespace to use when none is given.
    pub async fn load(&self) -> anyhow::Result<(Arc<Snapshot>, String)> {
        self.open().await.map(|(snapshot, origin)| (snapshot, origin.default_namespace().to_owned()))
    }

    pub async fn open(&self) -> anyhow::Result<(Arc<Snapshot>, Origin)> {
        let Some(path) = &self.cluster else {
            let api = self.live.connect().await?;
            let feed = Feed::start(&api, &self.live.stated());
            return Ok((feed.loaded().await.map_err(unloaded)?, Origin::Live(api, feed.into())));
        };
        let text = read_text(path)?;
        let snapshot = snapshot_file::read(&text).with_context(|| path.display().to_string())?;
        Ok((Arc::new(snapshot.with(self.live.stated().objects())), Origin::File { text }))
    }
}

impl NowOption {
    pub fn set(&self, snapshot: Arc<Snapshot>) -> Arc<Snapshot> {
        Arc::unwrap_or_clone(snapshot).at(self.now.unwrap_or_else(Timestamp::now)).into()
    }
}

impl Origin {
    pub fn default_namespace(&self) -> &str {
        match self {
            Self::Live(api, _) => api.default_namespace(),
            Self::File { .. } => "default",
        }
    }
}

impl NamespaceOption {
    pub fn asked(&self) -> Option<&str> {
        self.namespace.as_deref()
    }

    pub fn or(&self, default: &str) -> String {
        self.namespace.as_deref().unwrap_or(default).to_owned()
    }
}

/// Why a command has no snapshot. A person's role alone does not read the cluster, which surprises them.
pub fn unloaded(problem: Problem) -> anyhow::Error {
    match problem {
        Problem::Forbidden(_) => anyhow::Error::from(problem)
            .context("this command needs the role berth-server, or a server to go through (see berth login)"),
        _ => problem.into(),
    }
}

/// A file, or standard input for `-`.
pub fn read_text(path: &Path) -> anyhow::Result<String> {
    decode(path, &read_bytes(path, u64::MAX)?)
}

pub(super) fn read_bytes(path: &Path, most: u64) -> anyhow::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    let read = if path == "-" {
        std::io::stdin().take(most).read_to_end(&mut bytes)
    } else {
        File::open(path).and_then(|file| file.take(most).read_to_end(&mut bytes))
    };
    read.map(|_| bytes).with_context(|| format!("cannot read {}", path.display()))
}

/// As for `kubectl`, a byte order mark may make it UTF-16, which is what Windows PowerShell's `>` writes.
pub(super) fn decode(path: &Path, bytes: &[u8]) -> anyhow::Result<String> {
    let (text, encoding, is_malformed) = encoding_rs::UTF_8.decode(bytes);
    ensure!(!is_malformed, "cannot read {}: it is not valid {}; save it as UTF-8", path.display(), encoding.name());
    Ok(text.into_owned())
}
