//! `stop`, `resume` and `delete`.

use std::{
    io::{IsTerminal, stdin},
    process::ExitCode,
};

use axum::http::Method;
use berth_model::{plan::Plan, problem::Problem};
use clap::Args;

use super::Target;
use crate::cli::{outcome, output::print, report::Plain};

#[derive(Args)]
pub struct Switch {
    /// Print the plan, and write nothing
    #[arg(long)]
    dry_run: bool,
    /// Go ahead even if claims would be lost, or pods could never start
    #[arg(long)]
    force: bool,
    #[command(flatten)]
    target: Target,
}

#[derive(Args)]
pub struct Delete {
    /// Do not ask first
    #[arg(short, long)]
    yes: bool,
    #[command(flatten)]
    target: Target,
}

impl Switch {
    /// `route` is `stop` or `resume`.
    pub async fn run(self, route: &str) -> anyhow::Result<ExitCode> {
        let (place, workload) = self.target.find().await?;
        let call =
            place.call_on(Method::POST, &workload, &[route]).with("dryRun", self.dry_run).with("force", self.force);
        match call.json::<Plan>().await {
            Ok(plan) => outcome::print_done(&plan, if self.dry_run { "would be " } else { "" }, false)
                .map(|()| ExitCode::SUCCESS),
            Err(Problem::NeedsConsent(plan)) => {
                print(Plain(format_args!("{plan}\nNothing was written. With --force Berth goes ahead.\n")))?;
                Ok(ExitCode::FAILURE)
            }
            Err(problem) => outcome::print_refusal(problem),
        }
    }
}

impl Delete {
    pub async fn run(self) -> anyhow::Result<ExitCode> {
        let (place, workload) = self.target.find().await?;
        let (delete, mut digest) = (|| place.call_on(Method::DELETE, &workload, &[]), None);
        if !self.yes {
            let plan: Plan = delete().with("dryRun", true).json().await?;
            print(Plain(format_args!("{plan}\n")))?;
            if !confirms()? {
                return print("Nothing was deleted. With --yes Berth does not ask.\n").map(|()| ExitCode::FAILURE);
            }
            digest = Some(plan.digest);
        }
        outcome::print_done(&delete().with("plan", &digest).json().await?, "", !self.yes).map(|()| ExitCode::SUCCESS)
    }
}

fn confirms() -> anyhow::Result<bool> {
    let mut answer = String::new();
    if stdin().is_terminal() {
        eprint!("Delete? [y/N] ");
        stdin().read_line(&mut answer)?;
    }
    Ok(["y", "yes"].contains(&answer.trim().to_lowercase().as_str()))
}
