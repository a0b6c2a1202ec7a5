use std::process::ExitCode;

use berth_workloads::{documents, why};
use clap::Args;

use super::{
    output::ForecastOutput,
    source::{NamespaceOption, Origin, Source},
};

#[derive(Args)]
pub struct Why {
    /// The pod's name
    pod: String,
    #[command(flatten)]
    namespace: NamespaceOption,
    #[command(flatten)]
    source: Source,
    #[command(flatten)]
    output: ForecastOutput,
}

impl Why {
    pub async fn run(self) -> anyhow::Result<ExitCode> {
        let (snapshot, origin) = self.source.open().await?;
        let namespace = self.namespace.or(origin.default_namespace());
        // As `kubectl get -o name` prints it.
        let pod = self.pod.strip_prefix("pod/").unwrap_or(&self.pod);
        let answer = match origin {
            Origin::Live(api) => berth_portal::why_with(&api, snapshot, &namespace, pod).await?,
            Origin::File { text } => {
                let objects = documents::read_unbounded(&text)?.into_iter().map(|document| document.value);
                why::why(&namespace, pod, &snapshot, Ok(objects.collect()))?
            }
        };
        self.output.print_why(&answer)
    }
}
