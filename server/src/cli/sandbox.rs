use std::path::{Path, PathBuf};

use anyhow::{Context, ensure};
use berth_cluster::{AddressPattern, Kubeconfig, Stated};
use berth_portal::{Duties, Settings};
use berth_sandbox::{CATALOG, Contents, LeftOut, SIBLINGS, ServingCertificate};
use berth_store::Store;
use berth_workloads::{
    documents,
    webhook::configuration::{Address, Configuration, DEFAULT_OWN_NAMESPACE, DEFAULT_TIMEOUT_SECONDS},
};
use clap::{Args, value_parser};
use futures::future::{join_all, select_all};
use itertools::Itertools;
use serde_json::Value;
use tokio::net::TcpListener;

use super::{
    clusters::{self, Target},
    options::{ListenOptions, data_folder},
    source::read_text,
    webhook::new_secret,
};
use crate::web::{self, Certificate, Listener, Listeners, auth::SignIn};

const FIRST: &str = "sandbox";

#[derive(Args)]
pub struct Sandbox {
    /// Where the sandbox keeps its state and its kubeconfig [default: sandbox in your data folder, or with --from a
    /// temporary one]
    #[arg(long)]
    dir: Option<PathBuf>,
    /// Hold a copy of a cluster in place of the sample: what `berth snapshot` or `kubectl get -o yaml` printed
    #[arg(long, value_name = "SNAPSHOT")]
    from: Option<PathBuf>,
    /// How many control planes to start, each with other hardware
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = value_parser!(u8).range(1..=3), conflicts_with = "from")]
    clusters: u8,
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
        let siblings = &SIBLINGS[..usize::from(self.clusters) - 1];
        let start_all = async {
            let mut all = vec![(FIRST, start(&dir, snapshot).await?)];
            for &name in siblings {
                all.push((name, berth_sandbox::Sandbox::start(&dir.join(name), Contents::Sibling(name)).await?));
            }
            anyhow::Ok(all)
        };
        let mut all = tokio::select! {
            started = start_all => started?,
            () = web::interrupted() => return Ok(()),
        };
        let webhook = install_webhook(&all[0].1).await?;
        let targets = all.iter().map(|(name, sandbox)| target(name, sandbox.kubeconfig())).collect();
        let ended = tokio::select! {
            served = serve(listener, webhook, targets, dir.join("berth.db")) => served,
            (error, ..) = select_all(all.iter_mut().map(|(_, sandbox)| Box::pin(sandbox.failed()))) => Err(error.into()),
        };
        join_all(all.into_iter().map(|(_, sandbox)| sandbox.stop())).await;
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

fn target(name: &str, kubeconfig: PathBuf) -> Target {
    Target {
        name: name.to_owned(),
        kubeconfig: Kubeconfig { path: Some(kubeconfig), context: None },
        stated: Stated { catalog: Some(CATALOG.to_owned()), ..Stated::default() },
        settings: Settings {
            service_address: Some(AddressPattern::default()),
            own_namespace: DEFAULT_OWN_NAMESPACE.to_owned(),
            ..Settings::default()
        },
    }
}

async fn serve(site: Listener, webhook: Listener, targets: Vec<Target>, database: PathBuf) -> anyhow::Result<()> {
    let hints = targets.iter().flat_map(|Target { name, kubeconfig, .. }| {
        let on = if targets.len() > 1 { format!(" on {name}") } else { String::new() };
        kubeconfig.path.as_ref().map(|path| format!("For kubectl{on}, use the kubeconfig {}", path.display()))
    });
    let hints = hints.collect_vec().join("\n");
    let portal = clusters::portal(targets, Store::open_file(&database).await?, None).await?;
    portal.loaded().await?;
    portal.take_up(&Duties::default());

    println!("Berth is at http://{}", site.address()?);
    println!("The control plane is real and its nodes are simulated. Ctrl-C stops it.\n{hints}");
    let (embedding, limits) = Default::default();
    let listeners = Listeners { site, webhook: Some(webhook), metrics: None };
    web::serve(listeners, portal, SignIn::default(), embedding, limits, web::interrupted()).await
}
