//! `berth doctor`: whether `berth serve` could do its job with the same flags. One file for each subject.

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

use berth_cluster::{Api, Discovery};
use berth_model::problem::Problem;
use clap::Args;

use self::{
    finding::{Check, Finding, Findings},
    permissions::Setup,
};
use super::{options::ClusterOptions, output::ReportOutput, serve::Serve};

#[derive(Args)]
pub struct Doctor {
    #[command(flatten)]
    output: ReportOutput,
    #[command(flatten)]
    serve: Serve,
}

impl Doctor {
    pub async fn run(self) -> anyhow::Result<ExitCode> {
        let setup = Setup { acting: self.serve.sign_in.acting(), elects_leader: self.serve.elects_leader() };
        let Serve { cluster, database, sign_in, listen, metrics, webhook, .. } = self.serve;
        let mut checks = match connect(&cluster).await {
            Ok((api, discovery)) => examine(&api, &discovery, setup, webhook.is_on()).await?,
            Err(failure) => vec![failure],
        };
        checks.push(database::check(&database).await);
        checks.push(listen::check(&listen, &metrics, webhook, sign_in.auth).await);
        checks.push(sign_in::check(sign_in).await);
        let findings = Findings::new(checks);
        self.output.print(&findings)?;
        Ok(if findings.healthy { ExitCode::SUCCESS } else { ExitCode::FAILURE })
    }
}

async fn connect(options: &ClusterOptions) -> Result<(Api, Discovery), Finding> {
    let failure = |cause: String, fix| {
        Check::Connection
            .failure(format!("{}. Versions, permissions and CRDs were not checked.", cause.trim_end_matches('.')), fix)
    };
    let api = options.connect().await;
    let api = api
        .map_err(|error| failure(crate::one_line(&error), "Give a --kubeconfig and --context that kubectl can use."))?;
    let discovery = api.discover().await.map_err(|problem| {
        let fix = match problem {
            Problem::Forbidden(_) => {
                "Sign in to the cluster again, or give the kubeconfig a token that has not expired."
            }
            _ => {
                "Check that the API server runs, and that the kubeconfig has its address and its certificate authority."
            }
        };
        failure(problem.to_string(), fix)
    })?;
    Ok((api, discovery))
}

async fn examine(api: &Api, discovery: &Discovery, setup: Setup, has_webhook: bool) -> anyhow::Result<Vec<Finding>> {
    let mut findings = vec![Check::Connection.ok("The API server answers, and accepts the credentials.")];
    findings.extend(versions::check(discovery));
    findings.extend(permissions::check(api, discovery, setup).await?);
    findings.extend(impersonation::check(api, discovery, setup.acting).await);
    findings.extend(definitions::check(api, discovery).await?);
    findings.extend(kinds::check(api, has_webhook).await);
    if has_webhook {
        findings.push(webhook::check(api).await);
    }
    Ok(findings)
}
