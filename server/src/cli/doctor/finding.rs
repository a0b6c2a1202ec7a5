//! What the checks found, for a terminal and as JSON.

use std::fmt::{self, Display, Formatter};

use serde::Serialize;

use crate::cli::report::{BAD, DOUBTFUL, GOOD, HELPFUL, Plain};

#[derive(Serialize)]
pub struct Findings {
    pub healthy: bool,
    checks: Vec<Finding>,
}

#[derive(Serialize)]
pub struct Finding {
    /// Where there are several.
    #[serde(skip_serializing_if = "Option::is_none")]
    cluster: Option<String>,
    check: Check,
    pub status: Status,
    message: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    fix: Option<String>,
}

#[derive(Clone, Copy, Serialize)]
#[serde(into = "&str")]
pub enum Check {
    Connection,
    Kubernetes,
    KubeRay,
    Kueue,
    Permissions,
    Crds,
    Kinds,
    Webhook,
    Database,
    Listen,
    SignIn,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Status {
    Ok,
    /// Berth works, without something optional.
    Note,
    Failed,
}

impl Findings {
    pub fn new(checks: Vec<Finding>) -> Self {
        Self { healthy: checks.iter().all(|finding| finding.status != Status::Failed), checks }
    }
}

impl Finding {
    pub fn on(self, cluster: &str) -> Self {
        Self { cluster: Some(cluster.to_owned()), ..self }
    }
}

impl Check {
    pub fn ok(self, message: impl Into<String>) -> Finding {
        Finding { cluster: None, check: self, status: Status::Ok, message: message.into(), fix: None }
    }

    pub fn note(self, message: impl Into<String>, fix: impl Into<String>) -> Finding {
        Finding { status: Status::Note, fix: Some(fix.into()), ..self.ok(message) }
    }

    pub fn failure(self, message: impl Into<String>, fix: impl Into<String>) -> Finding {
        Finding { status: Status::Failed, ..self.note(message, fix) }
    }

    /// For a request that failed although the connection had worked.
    pub fn interrupted(self, cause: impl Display) -> Finding {
        self.failure(cause.to_string(), "Run this again once the API server is well.")
    }
}

impl From<Check> for &str {
    fn from(check: Check) -> Self {
        match check {
            Check::Connection => "connection",
            Check::Kubernetes => "kubernetes",
            Check::KubeRay => "kuberay",
            Check::Kueue => "kueue",
            Check::Permissions => "permissions",
            Check::Crds => "crds",
            Check::Kinds => "kinds",
            Check::Webhook => "webhook",
            Check::Database => "database",
            Check::Listen => "listen",
            Check::SignIn => "sign-in",
        }
    }
}

impl Display for Findings {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        for Finding { cluster, check, status, message, fix } in &self.checks {
            let message = cluster.iter().fold(message.clone(), |message, cluster| format!("{cluster}: {message}"));
            let (tone, word) = match status {
                Status::Ok => (GOOD, "ok"),
                Status::Note => (DOUBTFUL, "note"),
                Status::Failed => (BAD, "failed"),
            };
            writeln!(f, "{tone}{word:8}{tone:#}{:13}{}", <&str>::from(*check), Plain(message))?;
            if let Some(fix) = fix {
                writeln!(f, "{:21}{HELPFUL}help:{HELPFUL:#} {}", "", Plain(fix))?;
            }
        }
        Ok(())
    }
}
