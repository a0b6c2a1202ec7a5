//! The one way in which Berth changes an object: make a plan, check the caller's consent to it, and carry it out.

mod guard;
mod setting;

use std::time::Duration;

use berth_model::{
    consent::Consent,
    forecast::Forecast,
    history::Action,
    plan::{Effect, Plan, Step},
    problem::Problem,
};
use berth_workloads::revision;
use futures::{FutureExt, future::BoxFuture};
use serde_json::{Value, json};

use crate::{
    ClusterHandle, Scope,
    trusted::{Evidence, Target},
};

pub use self::setting::Precondition;
pub(crate) use self::{
    guard::{version_of, while_unchanged},
    setting::Setting,
};

/// How often a plan is made while others keep writing first.
const MOST_PLANS: u64 = 20;
const LONGEST_PAUSE_MILLIS: u64 = 100;

/// One step, with what it takes to carry it out and to record it.
pub(crate) struct Write {
    pub step: Step,
    /// The revision of what the caller asked for, which the step's diff may mask or leave out.
    pub asked: String,
    /// Whose history gets the entry.
    pub history: Scope<String>,
    pub detail: String,
    pub evidence: Evidence,
    /// Gives the object as it is stored. It must fail with [`Problem::Changed`] unless the step's `read` still holds.
    pub attempt: BoxFuture<'static, Result<Value, Problem>>,
}

/// A [`Plan`] that can be carried out.
pub(crate) struct Planned {
    pub writes: Vec<Write>,
    pub forecasts: Vec<Forecast>,
}

impl ClusterHandle {
    /// Carries out what `plan` makes, if `consent` covers it.
    pub(crate) async fn write<F>(&self, consent: &Consent, plan: impl Fn() -> F) -> Result<Plan, Problem>
    where
        F: Future<Output = Result<Planned, Problem>>,
    {
        Ok(self.write_and_read(consent, plan).await?.0)
    }

    /// Also gives each object as the API server stored it.
    pub(crate) async fn write_and_read<F>(
        &self,
        consent: &Consent,
        plan: impl Fn() -> F,
    ) -> Result<(Plan, Vec<Value>), Problem>
    where
        F: Future<Output = Result<Planned, Problem>>,
    {
        let mut turn = 1;
        loop {
            let (shown, writes) = Box::pin(plan()).await?.split(self.label());
            if consent.is_dry_run {
                return Ok((shown, Vec::new()));
            }
            consent.check(&shown)?;
            // Whoever confirmed a plan is shown the new one.
            // Flags never stretch to an object that a rival has just made.
            let makes = shown.has(Effect::Create) || shown.has(Effect::Replace);
            let may_replan = turn < MOST_PLANS && (consent.plan.is_some() || !makes);
            let cluster = self.clone();
            // A caller who hangs up does not leave the plan half done.
            match self.see_through(async move { cluster.write_all(writes, may_replan).await }).await {
                Err(problem) if may_replan && problem.is_lost_race() => turn += 1,
                outcome => return Ok((shown, outcome?)),
            }
            tokio::time::sleep(Duration::from_millis(fastrand::u64(..LONGEST_PAUSE_MILLIS))).await;
        }
    }

    /// Fails with `problem`, after recording what the write would have been.
    pub(crate) async fn refuse<T>(&self, write: Write, problem: Problem) -> Result<T, Problem> {
        let attempt = std::future::ready(Err(problem.clone())).boxed();
        Err(self.record(Write { attempt, ..write }).await.err().unwrap_or(problem))
    }

    /// `may_replan` if a lost race will be followed by another plan, and so is no failure for the history.
    async fn write_all(&self, writes: Vec<Write>, may_replan: bool) -> Result<Vec<Value>, Problem> {
        let (mut written, mut stored) = (Vec::new(), Vec::new());
        for mut write in writes {
            if write.step.effect == Effect::Unchanged {
                stored.push(write.attempt.await?);
                continue;
            }
            let name = write.step.to_string();
            write.evidence.is_tentative = may_replan && written.is_empty();
            stored.push(self.record(write).await.map_err(|problem| problem.after(written.clone()))?);
            written.push(name);
        }
        Ok(stored)
    }

    async fn record(&self, Write { step, history, detail, evidence, attempt, .. }: Write) -> Result<Value, Problem> {
        let action = match step.effect {
            Effect::Create => Action::Create,
            Effect::Update | Effect::Unchanged => Action::Update,
            Effect::Scale | Effect::Stop | Effect::Resume => Action::Scale,
            Effect::Replace => Action::Replace,
            Effect::Delete => Action::Delete,
        };
        let target = Target { scope: history.as_deref(), kind: &step.kind, name: &step.name };
        self.recorded_with(evidence, action, target, detail, attempt).await
    }
}

impl Planned {
    fn split(self, cluster: Option<&str>) -> (Plan, Vec<Write>) {
        let Self { writes, forecasts } = self;
        let digest = revision::of(&writes.iter().map(Write::gist).collect::<Vec<_>>());
        let items = writes.iter().map(|write| write.step.clone()).collect();
        (Plan { digest, items, forecasts, cluster: cluster.map(str::to_owned), ranking: Vec::new() }, writes)
    }
}

impl From<Write> for Planned {
    fn from(write: Write) -> Self {
        Self { writes: vec![write], forecasts: Vec::new() }
    }
}

impl Write {
    /// What a person agrees to. The name is in `asked` or `read`, unless it is generated anew for each plan.
    fn gist(&self) -> Value {
        let Step { kind, namespace, effect, read, consequences, .. } = &self.step;
        let decisive = consequences.iter().filter(|one| one.code.is_decisive());
        let decisive: Vec<_> = decisive.map(|one| (one.code, &one.names)).collect();
        json!([kind, namespace, effect, read, self.asked, decisive])
    }
}
