//! A real local Kubernetes control plane with simulated nodes: Berth's demo, and the fixture of its tests.
//!
//! - `control_plane` runs the real etcd, API server, scheduler and controller manager.
//! - `stand_ins` simulates what a control plane lacks: kubelets, the Ray operator, Kueue and an autoscaler.
//! - `sample` is the fleet, and what runs on it at first.
//! - `copy` loads a snapshot of another cluster in place of the sample.
//! - `dir` is where all of it keeps its state.

mod control_plane;
mod copy;
mod dir;
mod error;
mod objects;
mod sample;
mod stand_ins;
mod tuning;
mod wait;
mod webhook;

use std::path::{Path, PathBuf};

use control_plane::{ControlPlane, Program};
pub use copy::{LeftOut, Refused};
use dir::Dir;
pub use error::Error;
use error::Result;
pub use sample::{CATALOG, SIBLINGS};
use stand_ins::StandIns;
pub use tuning::Tuning;
pub use webhook::ServingCertificate;

/// What a sandbox has besides its control plane.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Contents {
    /// All of [`Empty`](Self::Empty), and a sample of nodes, namespaces, templates, queues, rules and running pods.
    Sample,
    /// The sample's namespaces on the other, idle hardware of one of the [`SIBLINGS`].
    Sibling(&'static str),
    /// The sandbox's own CRDs, and the simulated kubelet, Ray operator, Kueue and autoscaler. No nodes.
    Empty,
    /// Nothing: no CRDs and no stand-ins.
    Bare,
}

/// A running sandbox. Its programs end when it is dropped, and when this process ends in any way.
///
/// The client and the stand-ins run on the Tokio runtime that started the sandbox, and stop with it.
pub struct Sandbox {
    // Dropped in this order, so that the directory stays locked until the programs are told to end.
    stand_ins: StandIns,
    control_plane: ControlPlane,
    dir: Dir,
}

impl Sandbox {
    /// Starts a sandbox that keeps its state in `dir`, and returns when it is ready for pods.
    ///
    /// A directory that was used before is taken up as it was left. The sample is loaded only once.
    pub async fn start(dir: &Path, contents: Contents) -> Result<Self> {
        Self::start_with(dir, contents, Tuning::default()).await
    }

    /// As [`start`](Self::start), with changes to the control plane. The sample needs the controller manager.
    pub async fn start_with(dir: &Path, contents: Contents, tuning: Tuning) -> Result<Self> {
        Self::start_in(Dir::open(dir)?, contents, tuning).await
    }

    /// Starts a sandbox that holds a snapshot's objects in place of the sample. `dir` must not hold a cluster yet.
    ///
    /// An object that cannot be loaded is named in [`LeftOut`], and does not keep the others out.
    pub async fn start_from(dir: &Path, snapshot: Vec<serde_json::Value>) -> Result<(Self, LeftOut)> {
        let dir = Dir::open(dir)?;
        let left_out = copy::load(&dir, snapshot).await?;
        Ok((Self::start_in(dir, Contents::Empty, Tuning::default()).await?, left_out))
    }

    async fn start_in(dir: Dir, contents: Contents, tuning: Tuning) -> Result<Self> {
        let mut control_plane = ControlPlane::start(&dir, tuning.clone()).await?;
        let client = control_plane.client();

        let mut stand_ins = StandIns::default();
        if contents != Contents::Bare {
            // The garbage collector looks for new kinds when it starts, and then only every 30 s.
            control_plane.supervise(stand_ins::install_crds(&client)).await?;
            let controllers = control_plane.controllers_client(&dir).await?;
            stand_ins.start(&controllers);
            if tuning.kueue {
                stand_ins.start_kueue(&controllers);
            }
            if tuning.autoscaler {
                stand_ins.start_autoscaler(&controllers);
            }
        }
        if tuning.scheduler {
            control_plane.run_scheduler(&dir).await?;
        }
        if tuning.controller_manager {
            control_plane.run(Program::ControllerManager, &dir)?;
            control_plane.supervise(wait::for_service_account(&client, "default")).await?;
        }

        let sibling = if let Contents::Sibling(name) = contents { Some(name) } else { None };
        if (contents == Contents::Sample || sibling.is_some()) && dir.needs_sample() {
            control_plane.supervise(sample::load(&client, sibling)).await?;
            dir.remember_sample()?;
        }
        Ok(Self { stand_ins, control_plane, dir })
    }

    /// Starts the scheduler that [`Tuning::scheduler`] held back. One that serves metrics is awaited until it does.
    pub async fn start_scheduler(&mut self) -> Result<()> {
        self.control_plane.run_scheduler(&self.dir).await
    }

    /// Kills the API server, as a crash would.
    pub async fn kill_api_server(&mut self) {
        self.control_plane.kill(Program::ApiServer).await;
    }

    /// Starts the API server that was killed, with the same port and credentials, and waits until it is ready.
    pub async fn start_api_server(&mut self) -> Result<()> {
        self.control_plane.run_api_server(&self.dir).await
    }

    /// The API server's process id, while it runs.
    pub fn api_server_id(&self) -> Option<u32> {
        self.control_plane.id_of(Program::ApiServer)
    }

    /// The scheduler's metrics, in Prometheus' text format.
    pub async fn scheduler_metrics(&self) -> Result<String> {
        self.control_plane.scheduler_metrics().await
    }

    /// The kubeconfig of the cluster's administrator. Its port and credentials are new at every start.
    pub fn kubeconfig(&self) -> PathBuf {
        self.dir.kubeconfig()
    }

    /// Gives a bare cluster the custom kinds that the others start with.
    pub async fn install_definitions(&self) -> Result<()> {
        stand_ins::install_crds(&self.client()).await
    }

    /// A client that acts as the cluster's administrator.
    pub fn client(&self) -> kube::Client {
        self.control_plane.client()
    }

    /// Resolves if one of the control plane's programs ends. Cancel safe.
    pub async fn failed(&mut self) -> Error {
        self.control_plane.failed().await
    }

    /// Ends the programs, and waits until they are gone.
    pub async fn stop(mut self) {
        self.stand_ins.stop().await;
        self.control_plane.stop().await;
    }
}
