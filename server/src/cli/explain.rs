use std::process::ExitCode;

use berth_placement::forecast::Detail;
use berth_workloads::{batch::Batch, render::Treatment};
use clap::Args;

use super::{
    output::ForecastOutput,
    source::{ManifestOptions, Source},
};

#[derive(Args)]
pub struct Explain {
    #[command(flatten)]
    manifest: ManifestOptions,
    /// Judge the manifest without Berth's layers and defaults
    #[arg(long, conflicts_with_all = ["template", "resize"])]
    as_is: bool,
    #[command(flatten)]
    source: Source,
    #[command(flatten)]
    output: ForecastOutput,
}

impl Explain {
    pub async fn run(self) -> anyhow::Result<ExitCode> {
        let text = self.manifest.text()?;
        let (snapshot, namespace) = self.source.load().await?;
        let mut options = self.manifest.options(&namespace);
        if self.as_is {
            options.treatment = Treatment::AsIs;
        }
        let batch = Batch::render(&text, &options, &snapshot)?;
        batch.require_workloads()?;
        self.output.print(&batch.forecasts(Detail::Names))
    }
}
