use std::path::{Path, PathBuf};

use anyhow::{Context, ensure};
use berth_cluster::{Feed, Kubeconfig, Stated};
use berth_portal::{Duties, Portal, Settings};
use berth_sandbox::{CATALOG, Contents, LeftOut, ServingCertificate};
use berth_store::Store;
use berth_workloads::{
    documents,
    webhook::configuration::{Address, Configuration, DEFAULT_OWN_NAMESPACE, DEFAULT_TIMEOUT_SECONDS},
};
use clap::Args;
use itertools::Itertools;
use serde_json::Value;
use tokio::net::TcpListener;

use super::{
    options::{ListenOptions, data_folder, local_user},
    source::read_text,
    webhook::new_secret,
};
use crate::web::{self, Certificate, Listener, Listeners, auth::SignIn};

#[derive(Args)]
pub struct Sandbox {
    /// Where the sandbox keeps its state and its kubeconfig [default: sandbox in your data folder, or with --from a
    /// temporary one]
    #[arg(long)]
    dir: Option<PathBuf>,
    /// Hold a copy of a cluster in place of the sample: what `berth snapshot` or `kubectl get -o yaml` printed
    #[arg(long, value_name = "SNAPSHOT")]
    from: Option<PathBuf>,
    #[command(flatten)]
    listen: ListenOptions,
}

impl Sandbox {
    pub async fn run(self) -> anyhow::Result<()> {
        let listener = self.listen.bind(&SignIn::default()).await?;
        let snapshot = self.from.as_deref().map(read).transpose()?;
        let temporary;
        let dir = match self.dir {
            Some(dir) => dir,
            None if snapshot.is_some() => {
                temporary = tempfile::tempdir().context("cannot make a temporary directory (see --dir)")?;
                temporary.path().to_owned()
            }
            None => data_folder()?.join("sandbox"),
        };
        let mut sandbox = tokio::select! {
            started = start(&dir, snapshot) => started?,
            () = web::interrupted() => return Ok(()),
        };
        let (kubeconfig, webhook) = (sandbox.kubeconfig(), install_webhook(&sandbox).await?);
        let ended = tokio::select! {
            served = serve(listener, webhook, kubeconfig, dir.join("berth.db")) => served,
            error = sandbox.failed() => Err(error.into()),
        };
        sandbox.stop().await;
        ended
    }
}

fn read(file: &Path) -> anyhow::Result<Vec<Value>> {
    let text = read_text(file)?;
    let documents = documents::read_unbounded(&text).with_context(|| file.display().to_string())?;
    ensure!(!documents.is_empty(), "{} holds no objects", file.display());
    Ok(documents.into_iter().map(|document| document.value).collect())
}

async fn start(dir: &Path, snapshot: Option<Vec<Value>>) -> Result<berth_sandbox::Sandbox, berth_sandbox::Error> {
    let Some(snapshot) = snapshot else { return berth_sandbox::Sandbox::start(dir, Contents::Sample).await };
    let (sandbox, LeftOut { passed_over, refused }) = berth_sandbox::Sandbox::start_from(dir, snapshot).await?;
    for object in &refused {
        eprintln!("warning: cannot load {object}");
    }
    if !passed_over.is_empty() {
        let kinds = passed_over.iter().map(|(kind, count)| format!("{kind} ({count})")).join(", ");
        eprintln!("Passed over kinds that no forecast reads: {kinds}");
    }
    Ok(sandbox)
}

/// Its port, its certificate and its secret are new at every start.
async fn install_webhook(sandbox: &berth_sandbox::Sandbox) -> anyhow::Result<Listener> {
    let ServingCertificate { chain, key, authority } = sandbox.serving_certificate()?;
    let tcp = TcpListener::bind("127.0.0.1:0").await.context("cannot listen for the webhook")?;
    let configuration = Configuration {
        address: Address::Url(format!("https://{}", tcp.local_addr()?)),
        secret: new_secret()?,
        ca_bundle: Some(authority),
        fails_closed: false,
        timeout_seconds: DEFAULT_TIMEOUT_SECONDS,
        own_namespace: DEFAULT_OWN_NAMESPACE.to_owned(),
        declared: Vec::new(),
    };
    sandbox.install_webhook(&configuration.manifest()).await?;
    Ok(Listener::with_tls(tcp, Certificate::load(chain, key, None).await?))
}

async fn serve(site: Listener, webhook: Listener, kubeconfig: PathBuf, database: PathBuf) -> anyhow::Result<()> {
    let api = Kubeconfig { path: Some(kubeconfig.clone()), context: None }.connect().await?;
    let stated = Stated { catalog: Some(CATALOG.to_owned()), ..Stated::default() };
    let portal = Portal::new(
        api.clone(),
        Feed::start(&api, &stated),
        Store::open_file(&database).await?,
        &local_user(),
        Settings { own_namespace: DEFAULT_OWN_NAMESPACE.to_owned(), ..Settings::default() },
    );
    portal.loaded().await?;
    portal.take_up(Duties::default());
    println!("Berth is at http://{}", site.address()?);
    println!("The control plane is real and its nodes are simulated. Ctrl-C stops it.");
    println!("For kubectl, use the kubeconfig {}", kubeconfig.display());
    let (embedding, limits) = Default::default();
    let listeners = Listeners { site, webhook: Some(webhook), metrics: None };
    web::serve(listeners, portal, SignIn::default(), embedding, limits, web::interrupted()).await
}
