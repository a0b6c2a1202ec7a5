use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::{
    forecast::{Forecast, Verdict},
    words,
};

const MOST_NAMED: usize = 5;

/// What follows from a step, beyond the change to its own object.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
pub struct Consequence {
    pub code: ConsequenceCode,
    pub message: String,
    /// The claims, workloads or checks that it is about.
    pub names: Vec<String>,
}

/// Scripts match on these, so a code is never renamed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "kebab-case")]
pub enum ConsequenceCode {
    PodsStop,
    PodsRestart,
    PodsWait,
    PodsNeverStart,
    /// Other pods, of a lower priority.
    PodsEvicted,
    /// The workload has ended, or its operator would ignore the change.
    NothingRuns,
    Requeued,
    /// A minimum or maximum gives way to the new count.
    BoundMoves,
    /// An autoscaler will set the count again.
    Autoscaled,
    /// What another controller owns stays as it is.
    FieldsKept,
    ClaimsDeleted,
    ClaimsKept,
    /// Its operator cleans up after it.
    DataDeleted,
    TemplateInUse,
    ChecksInactive,
    NodesKept,
    LaterChangeUndone,
}

impl ConsequenceCode {
    pub fn says(self, message: impl Into<String>) -> Consequence {
        Consequence { code: self, message: message.into(), names: Vec::new() }
    }

    /// `None` if there are no names. `sentence` is given them as a list.
    pub fn about(self, names: Vec<String>, sentence: impl FnOnce(String) -> String) -> Option<Consequence> {
        let message = (!names.is_empty()).then(|| sentence(words::list(&names, MOST_NAMED)))?;
        Some(Consequence { code: self, message, names })
    }

    /// Whether a plan with it is another than one without. Pods come and go while a person reads, and that is no
    /// reason to ask again.
    pub fn is_decisive(self) -> bool {
        !matches!(self, Self::PodsStop | Self::PodsRestart | Self::PodsWait)
    }

    /// Whether something is lost, as opposed to delayed or merely worth knowing.
    pub fn is_loss(self) -> bool {
        matches!(
            self,
            Self::PodsStop | Self::PodsEvicted | Self::ClaimsDeleted | Self::DataDeleted | Self::LaterChangeUndone
        )
    }
}

impl Consequence {
    /// `None` if the pods would simply start.
    pub fn of_forecast(forecast: &Forecast) -> Option<Self> {
        let code = match forecast.verdict {
            Verdict::Fits | Verdict::Scales => return None,
            Verdict::Preempts => ConsequenceCode::PodsEvicted,
            Verdict::Waits | Verdict::Unknown => ConsequenceCode::PodsWait,
            Verdict::Unschedulable | Verdict::Rejected | Verdict::Conflict => ConsequenceCode::PodsNeverStart,
        };
        let cause = forecast.causes().next().map(|cause| format!(" {cause}")).unwrap_or_default();
        Some(code.says(format!("{}.{cause}", forecast.summary)))
    }
}
