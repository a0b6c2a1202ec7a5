use std::process::ExitCode;

use berth_model::{
    consent::{Consent, Existing},
    history::EntryPoint,
    plan::{Effect, Plan},
    problem::Problem,
};
use berth_portal::Work;
use clap::Args;

use super::{
    clusters::ClusterOptions,
    manifest::ManifestOptions,
    options::DatabaseOptions,
    outcome::{print_changes, print_done, print_refusal},
    output::print,
    remote::ServerOption,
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
    server: ServerOption,
    #[command(flatten)]
    cluster: ClusterOptions,
    #[command(flatten)]
    database: DatabaseOptions,
}

impl Submit {
    pub async fn run(self) -> anyhow::Result<ExitCode> {
        let manifest = self.manifest.read()?;
        if let Some(client) = self.server.client(&self.cluster)? {
            let (place, text) = manifest.at(client).await?;
            let submit = async |consent: &Consent| {
                self.manifest.post(&place, "workloads", &text).submitting().consenting(consent).json().await
            };
            return self.negotiate(submit).await;
        }
        let portal = self.cluster.portal(self.database.open().await?).await?;
        portal.loaded().await.map_err(unloaded)?;
        let (text, options) = manifest.within(portal.default_namespace());
        let session = portal.session(EntryPoint::Cli, Some(portal.local_identity()));
        let submit = async |consent: &Consent| {
            let work = Work::Manifest { text: text.clone(), options: options.clone() };
            session.submit(self.server.on().unwrap_or_default(), &options.namespace, work, consent).await
        };
        self.negotiate(submit).await
    }

    async fn negotiate(&self, submit: impl AsyncFn(&Consent) -> Result<Plan, Problem>) -> anyhow::Result<ExitCode> {
        let asking =
            Consent { plan: self.plan.clone(), is_dry_run: self.dry_run, ..Consent::up_to(Existing::Ask, self.force) };
        let mut outcome = submit(&asking).await;
        let mut is_shown = false;
        if let Err(Problem::NeedsConsent(plan)) = &outcome {
            print_changes(plan)?;
            let flags = Consent { existing: if self.replace { Existing::Replace } else { Existing::Update }, ..asking };
            if flags.check(plan).is_ok() {
                // Only what has just been printed is replaced. An update goes ahead over what others write meanwhile.
                let flags = Consent { plan: plan.has(Effect::Replace).then(|| plan.digest.clone()), ..flags };
                (outcome, is_shown) = (submit(&flags).await, true);
            }
        }
        match outcome {
            Ok(plan) if self.dry_run => {
                print_changes(&plan)?;
                print_done(&plan, "would be ", true)?;
                print(format_args!("Nothing was written. To carry this out, give --plan {}\n", plan.digest))?;
                return Ok(ExitCode::SUCCESS);
            }
            Ok(plan) => return print_done(&plan, "", is_shown).map(|()| ExitCode::SUCCESS),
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
            Err(problem) => return print_refusal(problem),
        }
        Ok(ExitCode::FAILURE)
    }
}
