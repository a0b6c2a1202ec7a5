use std::process::ExitCode;

use anyhow::{Context, bail};
use axum::http::Method;
use berth_model::{
    consent::{Consent, Existing},
    launch::{Intent, LaunchRequest},
    plan::Plan,
    problem::Problem,
    workload::{WorkloadName, WorkloadState},
};
use clap::{
    Args,
    builder::{PossibleValuesParser, TypedValueParser},
};
use serde_json::json;

use super::PlaceOptions;
use crate::cli::{outcome, output::print};

const REGISTRY_PASSWORD: &str = "BERTH_REGISTRY_PASSWORD";

#[derive(Args)]
pub struct Run {
    /// The workload's name
    name: String,
    /// The program and its arguments [default: the image's own]
    #[arg(last = true)]
    command: Vec<String>,
    /// What to launch
    #[arg(long = "as", value_name = "INTENT", default_value = "train", value_parser = intents())]
    intent: Intent,
    /// The image, which only a notebook can do without
    #[arg(long)]
    image: Option<String>,
    /// The GPUs of each pod, as H100:8, or beside a template as a number
    #[arg(long, value_name = "MODEL:N")]
    gpus: Option<String>,
    /// A compute template [default: one that gives the model, if there is any]
    #[arg(long)]
    template: Option<String>,
    /// The cores of each pod [default: its template's, or its GPUs' share of a node]
    #[arg(long, value_name = "CORES")]
    cpu: Option<String>,
    /// The memory of each pod, as 64Gi [default: likewise]
    #[arg(long, value_name = "SIZE")]
    memory: Option<String>,
    /// The pods of a training run, or the replicas of an endpoint [default: 1]
    #[arg(long, value_name = "N", alias = "replicas")]
    nodes: Option<u32>,
    /// When it is ended, as 90m, 12h, 3d or none [default: 24h, and 8h for a notebook]
    #[arg(long, value_name = "TIME")]
    time_limit: Option<String>,
    /// The Kueue queue, or none [default: the namespace's, if it has just one]
    #[arg(long, value_name = "NAME")]
    queue: Option<String>,
    /// Keep its pods within one domain of this level of the queue's topology
    #[arg(long, value_name = "LABEL")]
    topology: Option<String>,
    /// Print the forecast and the plan, and write nothing
    #[arg(long)]
    dry_run: bool,
    /// Launch even what could never run
    #[arg(long)]
    force: bool,
    /// Update or replace a workload of this name
    #[arg(long)]
    replace: bool,
    /// Whether to stay and show its progress until it has started [default: in a terminal]
    #[arg(long, value_name = "BOOL", num_args = 0..=1, require_equals = true, default_missing_value = "true")]
    wait: Option<bool>,
    #[command(flatten, next_help_heading = "Data and secrets")]
    data: Data,
    #[command(flatten, next_help_heading = "Notebooks and endpoints")]
    pages: Pages,
    #[command(flatten, next_help_heading = "Where")]
    place: PlaceOptions,
}

#[derive(Args)]
struct Data {
    /// A variable; may be repeated
    #[arg(short, long, value_name = "NAME=VALUE", value_parser = |text: &str| pair(text, '='))]
    env: Vec<(String, String)>,
    /// A variable of this shell to pass on in a Secret; may be repeated
    #[arg(long, value_name = "NAME")]
    secret: Vec<String>,
    /// A variable from a Secret that exists; may be repeated
    #[arg(long, value_name = "NAME=SECRET/KEY", value_parser = |text: &str| pair(text, '='))]
    secret_ref: Vec<(String, String)>,
    /// The user for the image's registry, whose password is in $BERTH_REGISTRY_PASSWORD
    #[arg(long, value_name = "USER")]
    registry_user: Option<String>,
    /// A volume claim to mount; may be repeated
    #[arg(long, value_name = "CLAIM:PATH", value_parser = |text: &str| pair(text, ':'))]
    volume: Vec<(String, String)>,
    /// Make the claims that do not exist, each of this size
    #[arg(long, value_name = "SIZE")]
    volume_size: Option<String>,
    /// The storage class of the claims that are made [default: the cluster's]
    #[arg(long, value_name = "NAME")]
    storage_class: Option<String>,
    /// The size of /dev/shm [default: up to the pod's memory]
    #[arg(long, value_name = "SIZE")]
    shared_memory: Option<String>,
    /// The pods' service account
    #[arg(long, value_name = "NAME")]
    service_account: Option<String>,
}

#[derive(Args)]
struct Pages {
    /// A notebook's editor [default: jupyterlab]
    #[arg(long, value_parser = ["jupyterlab", "vscode"])]
    ide: Option<String>,
    /// The size of a notebook's home volume, if that has to be made, or none [default: 10Gi]
    #[arg(long, value_name = "SIZE")]
    home_size: Option<String>,
    /// An endpoint's port [default: 8000]
    #[arg(long)]
    port: Option<u16>,
    /// An endpoint is ready once this path answers [default: once its port is open]
    #[arg(long, value_name = "PATH")]
    ready_path: Option<String>,
}

impl Run {
    pub async fn run(self) -> anyhow::Result<ExitCode> {
        let (request, place) = (self.request()?, self.place.open().await?);
        let existing = if self.replace { Existing::Replace } else { Existing::Refuse };
        let consent = Consent { is_dry_run: self.dry_run, ..Consent::up_to(existing, self.force) };
        let launch =
            place.call(Method::POST, &["launches"]).submitting().consenting(&consent).body(json!(request).to_string());
        let plan: Plan = match launch.json().await {
            Ok(plan) => plan,
            Err(taken @ Problem::AlreadyExists(_)) => bail!("{taken} Give another name, or --replace."),
            Err(Problem::NeedsConsent(plan)) => bail!("{plan} Give another name, or --replace."),
            Err(problem) => return outcome::print_refusal(problem),
        };
        outcome::print_done(&plan, if self.dry_run { "would be " } else { "" }, false)?;
        let Some(forecast) = plan.forecasts.first().filter(|_| !self.dry_run) else { return Ok(ExitCode::SUCCESS) };
        print(self.hints())?;
        if !super::waits(self.wait) {
            return Ok(ExitCode::SUCCESS);
        }
        eprintln!("Waiting for it to start. Ctrl-C ends only the waiting.");
        let place = place.on(plan.cluster.clone());
        let state = place.await_start(&WorkloadName { kind: forecast.kind.clone(), name: self.name }).await?;
        let is_well = matches!(state, Some(WorkloadState::Running | WorkloadState::Finished));
        Ok(if is_well { ExitCode::SUCCESS } else { ExitCode::FAILURE })
    }

    fn request(&self) -> anyhow::Result<LaunchRequest> {
        let (text, Self { data, pages, .. }) = (|flag: &Option<String>| flag.clone().unwrap_or_default(), self);
        let secrets = data.secret.iter().map(|name| Ok((name.clone(), from_environment(name)?)));
        Ok(LaunchRequest {
            intent: self.intent,
            name: self.name.clone(),
            image: text(&self.image),
            command: self.command.clone(),
            template: text(&self.template),
            gpus: text(&self.gpus),
            cpu: text(&self.cpu),
            memory: text(&self.memory),
            nodes: self.nodes,
            time_limit: text(&self.time_limit),
            ide: text(&pages.ide),
            home_size: text(&pages.home_size),
            port: pages.port,
            ready_path: text(&pages.ready_path),
            env: data.env.iter().cloned().collect(),
            secrets: secrets.collect::<anyhow::Result<_>>()?,
            secret_refs: data.secret_ref.iter().cloned().collect(),
            registry_user: text(&data.registry_user),
            registry_password: data
                .registry_user
                .iter()
                .map(|_| from_environment(REGISTRY_PASSWORD))
                .collect::<anyhow::Result<_>>()?,
            volumes: data.volume.iter().cloned().map(|(claim, path)| (path, claim)).collect(),
            volume_size: text(&data.volume_size),
            storage_class: text(&data.storage_class),
            shared_memory: text(&data.shared_memory),
            service_account: text(&data.service_account),
            queue: text(&self.queue),
            topology: text(&self.topology),
        })
    }

    fn hints(&self) -> String {
        let limit = self.intent.usual_time_limit().filter(|_| self.time_limit.is_none());
        let limit =
            limit.map(|limit| format!("It is ended after {limit}; --time-limit changes that.\n")).unwrap_or_default();
        let next = if self.intent == Intent::Train { "logs --follow" } else { "open" };
        format!("{limit}Next: berth {next} {}\n", self.name)
    }
}

fn from_environment(name: &str) -> anyhow::Result<String> {
    if name.contains('=') {
        bail!("--secret takes only a name, so that the value stays out of your shell's history; export it first");
    }
    std::env::var(name).ok().with_context(|| format!("the variable {name} is not set in this shell; export it first"))
}

fn pair(text: &str, separator: char) -> Result<(String, String), String> {
    let (first, second) = text.split_once(separator).ok_or_else(|| format!("it lacks a {separator}"))?;
    Ok((first.to_owned(), second.to_owned()))
}

fn intents() -> impl TypedValueParser<Value = Intent> {
    PossibleValuesParser::new(Intent::ALL.map(Intent::slug))
        .try_map(|word| Intent::named(&word).ok_or("no such intent"))
}
