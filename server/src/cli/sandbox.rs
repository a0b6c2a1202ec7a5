use std::path::PathBuf;

use berth_cluster::{Feed, Kubeconfig};
use berth_portal::Portal;
use berth_sandbox::Contents;
use berth_store::Store;
use clap::Args;
use tokio::net::TcpListener;

use super::options::{ListenOptions, data_folder, local_user};
use crate::web;

#[derive(Args)]
pub struct Sandbox {
    /// Where the sandbox keeps its state and its kubeconfig [default: sandbox in your data folder]
    #[arg(long)]
    dir: Option<PathBuf>,
    #[command(flatten)]
    listen: ListenOptions,
}

impl Sandbox {
    pub async fn run(self) -> anyhow::Result<()> {
        let listener = self.listen.bind().await?;
        let dir = self.dir.map_or_else(|| data_folder().map(|folder| folder.join("sandbox")), Ok)?;
        let mut sandbox = tokio::select! {
            started = berth_sandbox::Sandbox::start(&dir, Contents::Sample) => started?,
            () = web::interrupted() => return Ok(()),
        };
        let kubeconfig = sandbox.kubeconfig();
        let ended = tokio::select! {
            served = serve(listener, kubeconfig, dir.join("berth.db")) => served,
            error = sandbox.failed() => Err(error.into()),
        };
        sandbox.stop().await;
        ended
    }
}

async fn serve(listener: TcpListener, kubeconfig: PathBuf, database: PathBuf) -> anyhow::Result<()> {
    let api = Kubeconfig { path: Some(kubeconfig.clone()), context: None }.connect().await?;
    let portal = Portal::new(api.clone(), Feed::start(&api, None), Store::open_file(&database).await?, &local_user());
    portal.loaded().await?;
    println!("Berth is at http://{}", listener.local_addr()?);
    println!("The control plane is real and its nodes are simulated. Ctrl-C stops it.");
    println!("For kubectl, use the kubeconfig {}", kubeconfig.display());
    web::serve(listener, portal, web::interrupted()).await
}
