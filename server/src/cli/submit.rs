use std::process::ExitCode;

use berth_model::{
    consent::{Consent, Existing},
    forecast::{Forecast, Verdict},
    history::EntryPoint,
    plan::{ConsequenceCode, Effect, Plan, Step},
    problem::Problem,
};
use berth_portal::Settings;
use clap::Args;

use super::{
    manifest::ManifestOptions,
    options::{ClusterOptions, DatabaseOptions},
    output::print,
    report::{Plain, Report},
    source::unloaded,
};

#[derive(Args)]
pub struct Submit {
    #[command(flatten)]
    manifest: ManifestOptions,
    /// Submit even what could never run, what only Berth takes for invalid, or what would delete claims
    #[arg(long)]
    force: bool,
    /// Where an update would change an immutable field, delete the object and make it anew
    #[arg(long)]
    replace: bool,
    /// Print the plan and its digest, and write nothing
    #[arg(long)]
    dry_run: bool,
    /// Carry out the plan with this digest, and no other
    #[arg(long, value_name = "DIGEST", conflicts_with = "dry_run")]
    plan: Option<String>,
    #[command(flatten)]
    cluster: ClusterOptions,
    #[command(flatten)]
    database: DatabaseOptions,
}

impl Submit {
    pub async fn run(self) -> anyhow::Result<ExitCode> {
        let manifest = self.manifest.read()?;
        let portal = self.cluster.portal(self.database.open().await?, Settings::default()).await?;
        portal.loaded().await.map_err(unloaded)?;
        let (text, options) = manifest.within(portal.default_namespace());
        let session = portal.session(EntryPoint::Cli, Some(portal.local_identity()));
        let cluster = session.cluster(portal.default_cluster())?;
        let asking = Consent { plan: self.plan, is_dry_run: self.dry_run, ..Consent::up_to(Existing::Ask, self.force) };
        let mut outcome = cluster.submit_manifest(&text, &options, &asking).await;
        let mut is_shown = false;
        if let Err(Problem::NeedsConsent(plan)) = &outcome {
            print_changes(plan)?;
            let flags = Consent { existing: if self.replace { Existing::Replace } else { Existing::Update }, ..asking };
            if flags.check(plan).is_ok() {
                // Only what has just been printed is replaced. An update goes ahead over what others write meanwhile.
                let flags = Consent { plan: plan.has(Effect::Replace).then(|| plan.digest.clone()), ..flags };
                (outcome, is_shown) = (cluster.submit_manifest(&text, &options, &flags).await, true);
            }
        }
        match outcome {
            Ok(plan) if self.dry_run => {
                print_changes(&plan)?;
                print_outcome(&plan, "would be ", true)?;
                print(format_args!("Nothing was written. To carry this out, give --plan {}\n", plan.digest))?;
                return Ok(ExitCode::SUCCESS);
            }
            Ok(plan) => return print_outcome(&plan, "", is_shown).map(|()| ExitCode::SUCCESS),
            Err(Problem::Refused(forecast)) => {
                let hint = if forecast.verdict == Verdict::Unschedulable || forecast.is_presumed_rejected() {
                    " With --force it is submitted all the same."
                } else {
                    ""
                };
                print(format_args!("{}\nNothing was written.{hint}\n", Report(&forecast)))?;
            }
            Err(Problem::NeedsConsent(plan)) => {
                let flag = if plan.has(Effect::Replace) && !self.replace { "--replace" } else { "--force" };
                print(format_args!("Nothing was written. With {flag} Berth goes ahead.\n"))?;
            }
            Err(Problem::PlanChanged(plan)) => {
                print_changes(&plan)?;
                let digest = plan.digest;
                print(format_args!(
                    "Nothing was written, because the plan has changed. For this one, give --plan {digest}\n"
                ))?;
            }
            Err(problem) => return Err(problem.into()),
        }
        Ok(ExitCode::FAILURE)
    }
}

fn print_changes(plan: &Plan) -> anyhow::Result<()> {
    let changes = plan.items.iter().filter_map(|step| Some(format!("{}\n{}\n", step.warning()?, step.diff)));
    print(Plain(changes.collect::<String>()))
}

/// `is_shown` if [`print_changes`] has told what follows from the changes.
fn print_outcome(plan: &Plan, mood: &str, is_shown: bool) -> anyhow::Result<()> {
    let runs = |forecast: &&Forecast| {
        !plan.leading_to(ConsequenceCode::NothingRuns).any(|it| it.kind == forecast.kind && it.name == forecast.name)
    };
    plan.forecasts.iter().filter(runs).try_for_each(|forecast| print(format_args!("{}\n", Report(forecast))))?;
    for step in &plan.items {
        print(Plain(format_args!("{step} {mood}{}\n", done(step))))?;
        // The forecast above has said what becomes of a new workload.
        let is_told = step.effect == Effect::Create || (is_shown && step.warning().is_some());
        let mut untold = step.consequences.iter().filter(|_| !is_told);
        untold.try_for_each(|consequence| print(Plain(format_args!("  {}\n", consequence.message))))?;
    }
    Ok(())
}

fn done(step: &Step) -> &'static str {
    match step.effect {
        Effect::Create => "created",
        Effect::Update => "updated",
        Effect::Scale => "scaled",
        Effect::Replace => "replaced",
        Effect::Delete => "deleted",
        Effect::Unchanged => "unchanged",
    }
}
