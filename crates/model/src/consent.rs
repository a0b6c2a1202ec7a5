use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::{
    forecast::{Forecast, Verdict},
    plan::{ConsequenceCode as Code, Effect, Plan, Step},
    problem::Problem,
};

/// What the caller has agreed to: one plan that they have seen, or else whatever their flags allow.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Consent {
    /// The digest of the plan.
    pub plan: Option<String>,
    pub existing: Existing,
    /// Also to what is usually a mistake, such as pods that could never start.
    pub force: bool,
    /// To evicting other work. Only a page asks first.
    pub preempts: bool,
    /// To nothing. The plan is all that they want.
    pub is_dry_run: bool,
}

/// What to do about an object whose name exists. Each allows more than the one before.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub enum Existing {
    Refuse,
    /// Show what would change, and write nothing.
    Ask,
    Update,
    /// Update, or where a field is immutable, delete and create anew.
    Replace,
}

impl Consent {
    /// Of a request that says all that it does, such as the saving of a form.
    pub const GIVEN: Self = Self::up_to(Existing::Replace, true);

    pub const fn up_to(existing: Existing, force: bool) -> Self {
        Self { plan: None, existing, force, preempts: true, is_dry_run: false }
    }

    /// Whether a workload with this forecast may be in the plan.
    pub fn accepts(&self, forecast: &Forecast) -> bool {
        let sees_plan = self.plan.is_some() || self.is_dry_run;
        match forecast.verdict {
            Verdict::Fits | Verdict::Scales | Verdict::Preempts | Verdict::Waits | Verdict::Unknown => {
                forecast.victims.count() == 0 || self.preempts || sees_plan
            }
            Verdict::Unschedulable => self.force || sees_plan,
            Verdict::Rejected => self.force && forecast.is_presumed_rejected(),
            Verdict::Conflict => false,
        }
    }

    /// Fails with what the caller has yet to agree to.
    pub fn check(&self, plan: &Plan) -> Result<(), Problem> {
        match &self.plan {
            Some(digest) if *digest == plan.digest => Ok(()),
            Some(_) => Err(Problem::PlanChanged(plan.clone().into())),
            None if !plan.items.iter().all(|step| self.allows(step)) => Err(Problem::NeedsConsent(plan.clone().into())),
            None => plan.items.iter().filter(|_| !self.force).find_map(objection).map_or(Ok(()), Err),
        }
    }

    fn allows(&self, step: &Step) -> bool {
        let mut codes = step.consequences.iter().map(|consequence| consequence.code);
        match step.effect {
            Effect::Create | Effect::Unchanged => true,
            Effect::Update => {
                self.existing >= Existing::Update && (self.force || codes.all(|code| code != Code::ClaimsDeleted))
            }
            Effect::Replace | Effect::Delete => self.existing == Existing::Replace,
            Effect::Scale | Effect::Stop | Effect::Resume if self.existing < Existing::Update => codes.next().is_none(),
            // Whoever asks for fewer pods expects some to stop, and on a busy cluster new ones wait.
            Effect::Scale | Effect::Stop | Effect::Resume => {
                self.force || codes.all(|code| matches!(code, Code::PodsStop | Code::PodsWait | Code::PodsEvicted))
            }
        }
    }
}

fn objection(step: &Step) -> Option<Problem> {
    step.consequences.iter().find_map(|consequence| match consequence.code {
        Code::LaterChangeUndone => Some(Problem::Changed(consequence.names.concat())),
        Code::TemplateInUse => Some(Problem::InUse(consequence.names.clone())),
        _ => None,
    })
}
