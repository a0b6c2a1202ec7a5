//! The command line: one file for each command.

mod clusters;
mod completions;
mod doctor;
mod explain;
mod gpus;
mod login;
mod manifest;
mod options;
mod outcome;
mod output;
mod plugin;
mod remote;
mod render;
mod report;
mod sandbox;
mod serve;
mod shipped;
mod sign_in;
mod snapshot;
mod source;
mod submit;
mod table;
mod webhook;
mod why;
mod work;

use std::process::ExitCode;

use clap::{Parser, Subcommand};

pub use self::report::Plain;

/// See where pods will land and why, then launch them.
#[derive(Parser)]
#[command(version)]
pub struct Cli {
    #[command(subcommand)]
    command: Command,
    /// How the log on standard error is written
    #[arg(long, env = "BERTH_LOG_FORMAT", value_name = "FORMAT", global = true, value_enum, default_value_t)]
    #[arg(help_heading = "Logging")]
    pub log_format: crate::logs::LogFormat,
}

#[derive(Subcommand)]
enum Command {
    /// Sign in to a Berth, so that the other commands go through it
    Login(login::Login),
    /// Forget the login
    Logout,
    /// Forecast and launch a training run, a notebook or an endpoint
    Run(Box<work::run::Run>),
    /// List the workloads of a namespace
    Ls(work::list::List),
    /// Print the logs of all of a workload's pods
    Logs(work::logs::Logs),
    /// Open a notebook, Ray's dashboard, a workspace or an endpoint
    Open(work::open::Open),
    /// Take a workload's pods away, and keep the workload
    Stop(work::switch::Switch),
    /// Start a stopped workload again, at the size that it had
    Resume(work::switch::Switch),
    /// Delete a workload, with the Service and the Secrets that were made for it
    Delete(work::switch::Delete),
    /// Serve the pages and APIs for one cluster or several
    Serve(Box<serve::Serve>),
    /// Check that `serve` could do its job with the same flags, and say how to fix what fails
    Doctor(Box<doctor::Doctor>),
    /// Start a local control plane with simulated nodes, and serve Berth on it
    Sandbox(sandbox::Sandbox),
    /// Forecast where a manifest's pods would land, and why
    Explain(explain::Explain),
    /// Print a manifest as it would be submitted
    Render(render::Render),
    /// Place, forecast, dry-run and submit a manifest
    Submit(submit::Submit),
    /// Explain why a pod or a workload is pending
    Why(why::Why),
    /// List each model of GPU, with how many are free
    Gpus(gpus::Gpus),
    /// Print what a forecast reads from the cluster, without environment values, commands or Secrets
    Snapshot(snapshot::Snapshot),
    /// Print the definitions of Berth's own kinds, for `kubectl apply -f -`
    Crds,
    /// Print the configuration that has the API server call Berth's admission webhook
    WebhookConfig(webhook::WebhookConfig),
    /// Print the script that completes Berth's commands in a shell
    Completions(completions::Completions),
}

impl Cli {
    pub async fn run(self) -> anyhow::Result<ExitCode> {
        match self.command {
            Command::Login(command) => command.run().await.map(|()| ExitCode::SUCCESS),
            Command::Logout => login::log_out().await.map(|()| ExitCode::SUCCESS),
            Command::Run(command) => command.run().await,
            Command::Ls(command) => command.run().await.map(|()| ExitCode::SUCCESS),
            Command::Logs(command) => command.run().await.map(|()| ExitCode::SUCCESS),
            Command::Open(command) => command.run().await.map(|()| ExitCode::SUCCESS),
            Command::Stop(command) => command.run("stop").await,
            Command::Resume(command) => command.run("resume").await,
            Command::Delete(command) => command.run().await,
            Command::Serve(command) => command.run().await.map(|()| ExitCode::SUCCESS),
            Command::Doctor(command) => command.run().await,
            Command::Completions(command) => command.run().map(|()| ExitCode::SUCCESS),
            Command::Explain(command) => command.run().await,
            Command::Render(command) => command.run().await,
            Command::Submit(command) => command.run().await,
            Command::Why(command) => command.run().await,
            Command::Gpus(command) => command.run().await.map(|()| ExitCode::SUCCESS),
            Command::Snapshot(command) => command.run().await.map(|()| ExitCode::SUCCESS),
            Command::Crds => output::print(shipped::CRDS).map(|()| ExitCode::SUCCESS),
            Command::WebhookConfig(command) => command.run().map(|()| ExitCode::SUCCESS),
            Command::Sandbox(command) => command.run().await.map(|()| ExitCode::SUCCESS),
        }
    }
}
