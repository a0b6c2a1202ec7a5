use anyhow::{bail, ensure};
use axum::http::Method;
use berth_model::workload::{Opening, WorkloadState};
use clap::Args;

use super::{Target, forward::Forward};
use crate::cli::{login::browse, output::print, report::Plain};

#[derive(Args)]
pub struct Open {
    /// Forward this local port, even where Berth has a domain for workloads; 0 picks a free one
    #[arg(long)]
    port: Option<u16>,
    /// Wait until it is ready [default: in a terminal]
    #[arg(long, value_name = "BOOL", num_args = 0..=1, require_equals = true, default_missing_value = "true")]
    wait: Option<bool>,
    #[command(flatten)]
    target: Target,
}

impl Open {
    pub async fn run(self) -> anyhow::Result<()> {
        let (place, workload) = self.target.find().await?;
        ensure!(
            place.client.connection().is_some(),
            "only a server can reach a workload; run berth login, or give --server"
        );
        if super::waits(self.wait) && place.await_start(&workload).await? == Some(WorkloadState::Stopped) {
            bail!("{workload} is stopped; berth resume starts it");
        }
        let show = |url: &str| print(Plain(format_args!("{url}\n"))).map(|()| browse(url));
        match place.call_on(Method::POST, &workload, &["open"]).with("forward", self.port.is_some()).json().await? {
            Opening::Link { url } | Opening::Proxy { url } => {
                ensure!(
                    url.starts_with("http://") || url.starts_with("https://"),
                    "the server gave no address of a page"
                );
                show(&url)
            }
            Opening::Forward { pass, runs_code } => {
                let forward = Forward::bind(place.client, self.port.unwrap_or(0), pass, runs_code).await?;
                show(&forward.address())?;
                eprintln!("Forwarding to {workload}. Ctrl-C stops that.");
                forward.serve().await
            }
        }
    }
}
