use std::io::{ErrorKind, Write};

use anyhow::Context;
use axum::http::Method;
use berth_model::workload::LogsQuery;
use clap::Args;
use futures::TryStreamExt;

use super::Target;

#[derive(Args)]
pub struct Logs {
    /// Wait until it has started, and go on until its containers have ended
    #[arg(short, long)]
    follow: bool,
    /// Print the run before the last restart
    #[arg(short, long)]
    previous: bool,
    /// Print only this many lines from the end of each pod's log
    #[arg(long, value_name = "N")]
    tail: Option<u32>,
    /// Print only the lines with this text, in any case
    #[arg(long, value_name = "TEXT")]
    find: Option<String>,
    /// Print only this pod's log
    #[arg(long)]
    pod: Option<String>,
    /// The container [default: each pod's first]
    #[arg(short, long)]
    container: Option<String>,
    #[command(flatten)]
    target: Target,
}

impl Logs {
    pub async fn run(self) -> anyhow::Result<()> {
        let (place, workload) = self.target.find().await?;
        if self.follow {
            place.await_start(&workload).await?;
        }
        let [find, pod, container] = [self.find, self.pod, self.container].map(Option::unwrap_or_default);
        let query = LogsQuery { pod, container, previous: self.previous, lines: self.tail, find, follow: self.follow };
        let mut chunks =
            place.call_on(Method::GET, &workload, &["logs"]).with_all(&query).stream().await?.into_data_stream();
        let mut output = std::io::stdout();
        while let Some(chunk) = chunks.try_next().await.context("the log broke off")? {
            match output.write_all(&chunk) {
                Err(error) if error.kind() == ErrorKind::BrokenPipe => break,
                written => written?,
            }
        }
        Ok(())
    }
}
