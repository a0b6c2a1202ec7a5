use std::process::ExitCode;

use berth_placement::forecast::Detail;
use berth_workloads::why::{self, Why as Answer};
use clap::Args;

use super::{
    output::ForecastOutput,
    source::{NamespaceOption, Source},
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
        let (snapshot, namespace) = self.source.load().await?;
        // As `kubectl get -o name` prints it.
        let pod = self.pod.strip_prefix("pod/").unwrap_or(&self.pod);
        match why::why(&self.namespace.or(&namespace), pod, &snapshot, Detail::Names)? {
            Answer::Waiting(forecast) => self.output.print(&[*forecast]),
            Answer::NotWaiting(message) => self.output.print_message(&message).map(|()| ExitCode::SUCCESS),
        }
    }
}
