use std::process::ExitCode;

use berth_workloads::batch::Batch;
use clap::Args;

use super::{manifest::ManifestOptions, output::ObjectOutput, remote::ServerOption, report::Plain, source::Source};
use crate::web::Rendering;

#[derive(Args)]
pub struct Render {
    #[command(flatten)]
    manifest: ManifestOptions,
    #[command(flatten)]
    server: ServerOption,
    #[command(flatten)]
    source: Source,
    #[command(flatten)]
    output: ObjectOutput,
}

impl Render {
    /// With a conflict nothing is printed, so that a pipe to `kubectl` gets nothing to apply.
    pub async fn run(self) -> anyhow::Result<ExitCode> {
        let manifest = self.manifest.read()?;
        let Rendering { items, warnings, conflicts } = if let Some(client) = self.source.through(&self.server)? {
            let (place, text) = manifest.at(client).await?;
            self.manifest.post(&place, "renderings", &text).json().await?
        } else {
            let (snapshot, namespace) = self.source.load().await?;
            let (text, options) = manifest.within(&namespace);
            Rendering::of(&Batch::render(&text, &options, &snapshot)?)
        };
        warnings.iter().for_each(|finding| eprintln!("warning[{}]: {}", finding.code, Plain(&finding.message)));
        conflicts.iter().for_each(|conflict| eprintln!("conflict: {}", Plain(conflict)));
        items.iter().try_for_each(|item| self.output.print(item))?;
        Ok(if conflicts.is_empty() { ExitCode::SUCCESS } else { ExitCode::FAILURE })
    }
}
