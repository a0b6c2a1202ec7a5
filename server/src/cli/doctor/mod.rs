//! `berth doctor`: whether `berth serve` could do its job with the same flags. One file for each subject.

mod clusters;
mod database;
mod definitions;
mod finding;
mod impersonation;
mod kinds;
mod listen;
mod permissions;
mod sign_in;
mod versions;
mod webhook;

use std::process::ExitCode;

use clap::Args;

use self::{finding::Findings, permissions::Setup};
use super::{output::ReportOutput, serve::Serve};

#[derive(Args)]
pub struct Doctor {
    #[command(flatten)]
    output: ReportOutput,
    #[command(flatten)]
    serve: Serve,
}

impl Doctor {
    pub async fn run(self) -> anyhow::Result<ExitCode> {
        let (targets, acting, elects_leader) =
            (self.serve.targets()?, self.serve.sign_in.acting(), self.serve.elects_leader());
        let Serve { database, sign_in, listen, metrics, webhook, .. } = self.serve;
        let mut checks = clusters::check(&targets, Setup { acting, elects_leader }, webhook.is_on()).await?;
        checks.push(database::check(&database).await);
        checks.push(listen::check(&listen, &metrics, webhook, sign_in.auth).await);
        checks.push(sign_in::check(sign_in).await);
        let findings = Findings::new(checks);
        self.output.print(&findings)?;
        Ok(if findings.healthy { ExitCode::SUCCESS } else { ExitCode::FAILURE })
    }
}
