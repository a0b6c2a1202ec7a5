use std::process::ExitCode;

use berth_model::{
    forecast::Verdict,
    history::EntryPoint,
    problem::Problem,
    submission::{Effect, Existing, Step},
};
use berth_portal::{Consent, Settings};
use clap::Args;

use super::{
    options::{ClusterOptions, DatabaseOptions},
    output::print,
    report::{Plain, Report},
    source::{ManifestOptions, unloaded},
};

#[derive(Args)]
pub struct Submit {
    #[command(flatten)]
    manifest: ManifestOptions,
    /// Submit even what would not fit on an empty cluster
    #[arg(long)]
    force: bool,
    /// Where an update would change an immutable field, delete the object and make it anew
    #[arg(long)]
    replace: bool,
    #[command(flatten)]
    cluster: ClusterOptions,
    #[command(flatten)]
    database: DatabaseOptions,
}

impl Submit {
    pub async fn run(self) -> anyhow::Result<ExitCode> {
        let text = self.manifest.text()?;
        let portal = self.cluster.portal(self.database.open().await?, Settings::default()).await?;
        portal.loaded().await.map_err(unloaded)?;
        let options = self.manifest.options(portal.default_namespace());
        let consent = if self.force { Consent::EvenIfUnschedulable } else { Consent::IfSchedulable };
        let existing = if self.replace { Existing::Replace } else { Existing::Update };
        let session = portal.session(EntryPoint::Cli, Some(portal.local_identity()));
        let mut outcome = session.submit_manifest(&text, &options, consent, Existing::Ask).await;
        if let Err(Problem::NeedsConsent(steps)) = &outcome {
            let changes = steps.iter().filter_map(|step| Some(format!("{}\n{}\n", step.consequence()?, step.diff)));
            print(Plain(changes.collect::<String>()))?;
            if steps.iter().all(|step| existing.allows(step.effect)) {
                outcome = session.submit_manifest(&text, &options, consent, existing).await;
            }
        }
        match outcome {
            Ok(receipt) => {
                receipt.forecasts.iter().try_for_each(|forecast| print(format_args!("{}\n", Report(forecast))))?;
                receipt.items.iter().try_for_each(|step| print(Plain(format_args!("{step} {}\n", done(step)))))?;
                return Ok(ExitCode::SUCCESS);
            }
            Err(Problem::Refused(forecast)) => {
                let hint = if forecast.verdict == Verdict::Unschedulable {
                    " With --force it is submitted all the same."
                } else {
                    ""
                };
                print(format_args!("{}\nNothing was written.{hint}\n", Report(&forecast)))?;
            }
            Err(Problem::NeedsConsent(_)) => print("Nothing was written. With --replace Berth goes ahead.\n")?,
            Err(problem) => return Err(problem.into()),
        }
        Ok(ExitCode::FAILURE)
    }
}

fn done(step: &Step) -> &'static str {
    match step.effect {
        Effect::Create => "created",
        Effect::Update => "updated",
        Effect::Replace => "replaced",
        Effect::Unchanged => "unchanged",
    }
}
