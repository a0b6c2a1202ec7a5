//! How a namespace opts in to the admission webhook.

use std::fmt;

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

/// On a namespace. Its value is a [`Mode`].
pub const LABEL: &str = "berth.dev/webhook";

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "lowercase")]
#[schema(as = WebhookMode)]
pub enum Mode {
    /// Layers are added, and a conflict is denied.
    Enforce,
    /// Nothing is changed or denied.
    Warn,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct WebhookState {
    /// `None` if the namespace has not opted in.
    pub mode: Option<Mode>,
    /// `None` if the API server has not been told to call Berth.
    pub registration: Option<Registration>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct Registration {
    /// `Ignore` or `Fail`.
    pub failure_policy: String,
    pub timeout_seconds: u32,
}

impl Mode {
    pub const ALL: [Self; 2] = [Self::Enforce, Self::Warn];

    pub fn named(label: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|mode| mode.to_string() == label)
    }
}

impl fmt::Display for Mode {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}
