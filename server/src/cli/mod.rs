//! The command line: one file for each command.

mod options;
mod sandbox;
mod serve;

use std::process::ExitCode;

use clap::{Parser, Subcommand};

/// See where pods will land and why, then launch them.
#[derive(Parser)]
#[command(version)]
pub struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Serve the pages and APIs for a cluster
    Serve(serve::Serve),
    /// Start a local control plane with simulated nodes, and serve Berth on it
    Sandbox(sandbox::Sandbox),
}

impl Cli {
    pub async fn run(self) -> anyhow::Result<ExitCode> {
        match self.command {
            Command::Serve(command) => command.run().await.map(|()| ExitCode::SUCCESS),
            Command::Sandbox(command) => command.run().await.map(|()| ExitCode::SUCCESS),
        }
    }
}
