//! Why a request could not be carried out, as every entry point tells it.

use std::fmt;

use serde::{Deserialize, Serialize, Serializer};
use utoipa::ToSchema;

use crate::{
    forecast::{Forecast, Verdict},
    plan::{Plan, Step},
};

#[derive(Clone, Debug, PartialEq, Serialize, thiserror::Error, ToSchema)]
#[serde(tag = "problem", content = "detail", rename_all = "camelCase")]
pub enum Problem {
    #[error("{0}")]
    Invalid(FieldErrors),
    /// The forecast stands in the way of a submission.
    #[error("{}. {}", .0.summary, .0.causes().collect::<Vec<_>>().join(" "))]
    Refused(Box<Forecast>),
    /// Nothing was written, because some of these steps would change what exists.
    #[error("{0}")]
    #[schema(value_type = Vec<Step>)]
    NeedsConsent(#[serde(serialize_with = "steps")] Box<Plan>),
    /// Nothing was written, because these steps are not the plan that was confirmed.
    #[error("The plan that was confirmed no longer holds. {0}")]
    #[schema(value_type = Vec<Step>)]
    PlanChanged(#[serde(serialize_with = "steps")] Box<Plan>),
    /// Nothing was written, because it would do nothing or cannot be done to this object; this says why.
    #[error("{0}")]
    Inapplicable(String),
    /// A write failed after others had succeeded.
    #[error("{cause} Written before that: {}. Nothing after it was written.", .written.join(", "))]
    Partial { written: Vec<String>, cause: String },
    /// The API server turned the request down; this is its message.
    #[error("{0}")]
    Rejected(String),
    #[error("{0} does not exist.")]
    NotFound(String),
    #[error("{0} already exists.")]
    AlreadyExists(String),
    #[error("{0} was changed by someone else in the meantime.")]
    Changed(String),
    /// Nothing was deleted, because these workloads use the template.
    #[error("The template is used by {}.", crate::words::list(.0, 5))]
    InUse(Vec<String>),
    /// The request has no credentials that hold; this says why.
    #[error("{0}")]
    SignedOut(String),
    /// Kubernetes denied a permission; this is its message.
    #[error("{0}")]
    Forbidden(String),
    /// A request is over a limit on its size.
    #[error("{0}")]
    TooLarge(String),
    /// A request is over a limit on their number, and may be sent again.
    #[error("{0}")]
    Throttled(String),
    /// The cluster has no definition for this kind.
    #[error("This cluster does not know the kind {0}.")]
    NotInstalled(String),
    #[error("The cluster cannot be reached: {0}")]
    Unreachable(String),
    /// A write was sent, and no answer says how it ended.
    #[error("{subject} may or may not have been written: {cause}")]
    Unconfirmed { subject: String, cause: String },
    #[error("Berth is still reading the cluster.")]
    Loading,
    #[error("{0}")]
    Internal(String),
}

/// What is wrong with one field. `field` is a path such as `workers[0][replicas]`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
pub struct FieldError {
    pub field: String,
    pub message: String,
}

/// Every mistake in one form or request, so that all are reported at once.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
pub struct FieldErrors(Vec<FieldError>);

impl Problem {
    pub fn signed_out() -> Self {
        Self::SignedOut("You are not signed in.".to_owned())
    }

    pub fn at(field: impl Into<String>, message: impl fmt::Display) -> Self {
        let mut errors = FieldErrors::default();
        errors.add(field, message);
        Self::Invalid(errors)
    }

    /// The mistakes at a form's fields, if that is what this is.
    pub fn mistakes(&self) -> Option<FieldErrors> {
        if let Self::Invalid(errors) = self { Some(errors.clone()) } else { None }
    }

    /// This problem, met after these objects were written.
    #[must_use]
    pub fn after(self, written: Vec<String>) -> Self {
        match self {
            _ if written.is_empty() => self,
            Self::Partial { written: more, cause } => Self::Partial { written: [written, more].concat(), cause },
            Self::Unconfirmed { subject, cause } => {
                let (cause, written) = (cause.trim_end_matches('.'), written.join(", "));
                Self::Unconfirmed { subject, cause: format!("{cause}. Written before that: {written}.") }
            }
            _ => Self::Partial { written, cause: self.to_string() },
        }
    }

    /// Whether nothing was written because someone else wrote first.
    pub fn is_lost_race(&self) -> bool {
        matches!(self, Self::Changed(_) | Self::AlreadyExists(_))
    }

    /// The plan that waits to be confirmed, if that is what this is.
    pub fn plan(&self) -> Option<&Plan> {
        if let Self::NeedsConsent(plan) | Self::PlanChanged(plan) = self { Some(plan) } else { None }
    }

    pub fn title(&self) -> &'static str {
        match self {
            Self::Invalid(_) => "Something needs correcting",
            Self::Refused(_) => "Nothing was launched",
            Self::Rejected(_) => "Kubernetes turned this down",
            Self::NeedsConsent(_) => "This would change what exists",
            Self::PlanChanged(_) => "This is no longer what you confirmed",
            Self::Inapplicable(_) => "That cannot be done",
            Self::Partial { .. } => "Only a part was written",
            Self::NotFound(_) => "Not found",
            Self::AlreadyExists(_) => "That name is taken",
            Self::Changed(_) => "Someone else changed this",
            Self::InUse(_) => "It is in use",
            Self::SignedOut(_) => "Sign in",
            Self::Forbidden(_) => "Not allowed",
            Self::TooLarge(_) => "That is too large",
            Self::Throttled(_) => "Too many requests",
            Self::NotInstalled(_) => "Not installed",
            Self::Unreachable(_) => "The cluster cannot be reached",
            Self::Unconfirmed { .. } => "The cluster did not confirm this",
            Self::Loading => "Reading the cluster",
            Self::Internal(_) => "Something went wrong in Berth",
        }
    }

    pub fn next_step(&self) -> &'static str {
        match self {
            Self::Refused(forecast) if forecast.verdict == Verdict::Unschedulable => {
                "Change the workload, or confirm that it should be submitted and stay pending."
            }
            Self::Refused(forecast) if forecast.verdict == Verdict::Preempts => {
                "Change the workload, or confirm that it should evict other work."
            }
            Self::Invalid(_) | Self::Refused(_) | Self::Rejected(_) => "Correct it and try again. Nothing was written.",
            Self::NeedsConsent(_) | Self::PlanChanged(_) => {
                "Look at the changes, and confirm them. Nothing was written."
            }
            Self::Inapplicable(_) => "Nothing was written.",
            Self::Partial { .. } => "Correct the cause and submit again. What was written stays as it is.",
            Self::NotFound(_) => "Check the name and the namespace.",
            Self::AlreadyExists(_) => "Choose another name.",
            Self::Changed(_) => "Look at the current version, then make your change again.",
            Self::InUse(_) => "Confirm to delete it all the same. Its workloads keep running.",
            Self::SignedOut(_) => "Sign in, and try again.",
            Self::Forbidden(_) => "Ask a cluster admin for a role with this permission, or choose another namespace.",
            Self::NotInstalled(kind) if kind.starts_with("Ray") => {
                "Install the KubeRay operator, which brings the definitions of Ray's kinds. Berth needs no restart."
            }
            Self::NotInstalled(kind) if kind == "PlacementRule" || kind == "DeclaredPool" => {
                "Run `berth crds | kubectl apply -f -`. Berth needs no restart."
            }
            Self::NotInstalled(_) => "Install the operator that defines this kind. Berth needs no restart.",
            Self::Unreachable(_) => "Check that `kubectl get nodes` works with Berth's kubeconfig. Berth keeps trying.",
            Self::Unconfirmed { .. } => "Look whether it was written before you try again.",
            Self::TooLarge(_) => "Send it in smaller parts. Nothing was written.",
            Self::Loading | Self::Throttled(_) => "Try again in a moment.",
            Self::Internal(_) => "Try again. Berth's log has the details.",
        }
    }

    pub fn http_status(&self) -> u16 {
        match self {
            Self::Invalid(_) | Self::Refused(_) | Self::Rejected(_) => 400,
            Self::SignedOut(_) => 401,
            Self::Forbidden(_) => 403,
            Self::NotFound(_) => 404,
            Self::AlreadyExists(_)
            | Self::Changed(_)
            | Self::InUse(_)
            | Self::NeedsConsent(_)
            | Self::PlanChanged(_)
            | Self::Inapplicable(_)
            | Self::Partial { .. } => 409,
            Self::TooLarge(_) => 413,
            Self::Throttled(_) => 429,
            Self::Internal(_) => 500,
            Self::NotInstalled(_) => 501,
            Self::Unreachable(_) | Self::Loading => 503,
            Self::Unconfirmed { .. } => 504,
        }
    }
}

fn steps<S: Serializer>(plan: &Plan, serializer: S) -> Result<S::Ok, S::Error> {
    plan.items.serialize(serializer)
}

impl From<FieldErrors> for Problem {
    fn from(errors: FieldErrors) -> Self {
        Self::Invalid(errors)
    }
}

impl FieldErrors {
    pub fn add(&mut self, field: impl Into<String>, message: impl fmt::Display) {
        self.0.push(FieldError { field: field.into(), message: message.to_string() });
    }

    /// Passes a good value on, and notes a bad one under `field`.
    pub fn note<T>(&mut self, field: impl Into<String>, checked: Result<T, impl fmt::Display>) -> Option<T> {
        checked.map_err(|message| self.add(field, message)).ok()
    }

    /// `value`, if nothing was noted.
    pub fn into_result<T>(self, value: T) -> Result<T, Self> {
        if self.is_empty() { Ok(value) } else { Err(self) }
    }

    pub fn message_for(&self, field: &str) -> Option<&str> {
        self.iter().find(|error| error.field == field).map(|error| error.message.as_str())
    }

    /// Without those at some fields.
    #[must_use]
    pub fn except(mut self, is_excused: impl Fn(&str) -> bool) -> Self {
        self.0.retain(|error| !is_excused(&error.field));
        self
    }

    pub fn iter(&self) -> impl Iterator<Item = &FieldError> {
        self.0.iter()
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}

impl FromIterator<FieldError> for FieldErrors {
    fn from_iter<I: IntoIterator<Item = FieldError>>(errors: I) -> Self {
        Self(errors.into_iter().collect())
    }
}

impl fmt::Display for FieldErrors {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let lines: Vec<_> = self.iter().map(|FieldError { field, message }| format!("{field}: {message}")).collect();
        f.write_str(&lines.join("\n"))
    }
}
