//! The real etcd, API server, scheduler and controller manager, as child processes.

mod access;
mod process;
mod program;

use std::{
    env,
    net::{Ipv4Addr, TcpListener},
};

pub use access::{CERTIFICATE, KEY};
use futures::{FutureExt, future};
use kube::Client;
use process::Process;
pub use program::Program;
use program::Setup;

use crate::{Error, Result, Tuning, dir::Dir, wait};

pub struct ControlPlane {
    processes: Vec<Process>,
    client: Client,
    /// Set once the scheduler serves its metrics.
    scheduler: Option<Client>,
    setup: Setup,
}

impl ControlPlane {
    /// Starts etcd and the API server, writes the kubeconfig, and returns when requests are served.
    pub async fn start(dir: &Dir, tuning: Tuning) -> Result<Self> {
        Program::require_all(&env::var_os("PATH").unwrap_or_default())?;
        let setup = Setup { api_port: free_port()?, scheduler_port: None, tuning, copy: dir.copy()? };
        let token = access::renew(dir)?;
        let mut processes = vec![spawn(Program::Etcd, dir, &setup)?, spawn(Program::ApiServer, dir, &setup)?];
        let client = supervise(&mut processes, connect(dir, setup.api_port, &token)).await?;
        Ok(Self { processes, client, scheduler: None, setup })
    }

    /// Starts one more program.
    pub fn run(&mut self, program: Program, dir: &Dir) -> Result<()> {
        self.processes.push(spawn(program, dir, &self.setup)?);
        Ok(())
    }

    pub async fn run_scheduler(&mut self, dir: &Dir) -> Result<()> {
        self.setup.scheduler_port = self.setup.tuning.scheduler_metrics.then(free_port).transpose()?;
        self.run(Program::Scheduler, dir)?;
        if let Some(port) = self.setup.scheduler_port {
            let scheduler = access::client(dir, port).await?;
            self.supervise(wait::until("the scheduler", || async { get(&scheduler, "/readyz").await.is_ok() })).await?;
            self.scheduler = Some(scheduler);
        }
        Ok(())
    }

    pub fn id_of(&self, program: Program) -> Option<u32> {
        self.processes.iter().find(|process| process.name() == program.name())?.id()
    }

    pub async fn kill(&mut self, program: Program) {
        let doomed: Vec<_> = self.processes.extract_if(.., |process| process.name() == program.name()).collect();
        future::join_all(doomed.into_iter().map(Process::stop)).await;
    }

    pub async fn run_api_server(&mut self, dir: &Dir) -> Result<()> {
        self.run(Program::ApiServer, dir)?;
        supervise(&mut self.processes, ready(&self.client)).await
    }

    pub async fn scheduler_metrics(&self) -> Result<String> {
        get(self.scheduler.as_ref().ok_or(Error::NoMetrics)?, "/metrics").await
    }

    pub fn client(&self) -> Client {
        self.client.clone()
    }

    /// A client that an admission webhook takes for a controller.
    pub async fn controllers_client(&self, dir: &Dir) -> Result<Client> {
        access::client_from(&dir.control_plane().join(access::CONTROLLERS_KUBECONFIG), self.setup.api_port).await
    }

    /// Does `work`, unless a program ends first.
    pub async fn supervise<T>(&mut self, work: impl Future<Output = Result<T>>) -> Result<T> {
        supervise(&mut self.processes, work).await
    }

    pub async fn failed(&mut self) -> Error {
        first_exit(&mut self.processes).await
    }

    pub async fn stop(&mut self) {
        future::join_all(self.processes.drain(..).map(Process::stop)).await;
    }
}

fn spawn(program: Program, dir: &Dir, setup: &Setup) -> Result<Process> {
    let name = program.name();
    tracing::info!("Starting {name}");
    program.clean_up(&dir.control_plane());
    program.configure(&dir.control_plane(), &setup.tuning)?;
    Process::spawn(name, program.arguments(setup), &dir.control_plane(), dir.logs().join(format!("{name}.log")))
}

async fn connect(dir: &Dir, port: u16, token: &str) -> Result<Client> {
    access::write_kubeconfig(dir, port, token).await?;
    let client = access::client(dir, port).await?;
    ready(&client).await?;
    Ok(client)
}

async fn ready(api_server: &Client) -> Result<()> {
    wait::until("the API server", || async { get(api_server, "/readyz").await.is_ok() }).await
}

async fn get(client: &Client, path: &'static str) -> Result<String> {
    let mut request = http::Request::new(Vec::new());
    *request.uri_mut() = http::Uri::from_static(path);
    Ok(client.request_text(request).await?)
}

async fn supervise<T>(processes: &mut [Process], work: impl Future<Output = Result<T>>) -> Result<T> {
    tokio::select! {
        biased;
        error = first_exit(processes) => Err(error),
        result = work => result,
    }
}

async fn first_exit(processes: &mut [Process]) -> Error {
    future::select_all(processes.iter_mut().map(|process| process.exited().boxed())).await.0
}

fn free_port() -> Result<u16> {
    let address = TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).and_then(|listener| listener.local_addr());
    Ok(address.map_err(Error::io("find a free port"))?.port())
}
