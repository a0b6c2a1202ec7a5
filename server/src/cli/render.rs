use std::process::ExitCode;

use berth_workloads::batch::Batch;
use clap::Args;

use super::{manifest::ManifestOptions, output::ObjectOutput, report::Plain, source::Source};

#[derive(Args)]
pub struct Render {
    #[command(flatten)]
    manifest: ManifestOptions,
    #[command(flatten)]
    source: Source,
    #[command(flatten)]
    output: ObjectOutput,
}

impl Render {
    /// With a conflict nothing is printed, so that a pipe to `kubectl` gets nothing to apply.
    pub async fn run(self) -> anyhow::Result<ExitCode> {
        let manifest = self.manifest.read()?;
        let (snapshot, namespace) = self.source.load().await?;
        let (text, options) = manifest.within(&namespace);
        let batch = Batch::render(&text, &options, &snapshot)?;
        let doubts = batch.workloads().flat_map(|rendered| rendered.rejections.iter().chain(&rendered.warnings));
        for finding in batch.unread.iter().flat_map(|forecast| &forecast.errors).chain(doubts) {
            eprintln!("warning[{}]: {}", finding.code, Plain(&finding.message));
        }
        for rendered in batch.workloads() {
            let causes = rendered
                .conflicts
                .iter()
                .map(ToString::to_string)
                .chain(rendered.errors.iter().map(|error| error.message.clone()));
            causes.for_each(|cause| eprintln!("conflict: {}", Plain(format_args!("{}: {cause}", rendered.workload))));
        }
        if batch.workloads().any(|rendered| rendered.has_conflict()) {
            return Ok(ExitCode::FAILURE);
        }
        batch.items.iter().try_for_each(|item| self.output.print(item.object())).map(|()| ExitCode::SUCCESS)
    }
}
