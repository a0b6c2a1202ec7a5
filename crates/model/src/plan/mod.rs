//! What a write would do to each object, and what the caller has agreed to.

mod consequence;

use std::fmt;

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

pub use self::consequence::{Consequence, ConsequenceCode};
use crate::{cluster::ClusterForecast, forecast::Forecast, words};

/// The steps of one write, before or after they are carried out.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Plan {
    /// Send it as `plan` to have this plan carried out, and no other.
    pub digest: String,
    pub items: Vec<Step>,
    /// One for each workload that is submitted or scaled.
    pub forecasts: Vec<Forecast>,
    /// Where Berth serves several.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub cluster: Option<String>,
    /// After `cluster=auto`: every cluster, the chosen one first, without their forecasts.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub ranking: Vec<ClusterForecast>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
pub struct Step {
    pub kind: String,
    pub name: String,
    /// Empty for a kind that has none.
    pub namespace: String,
    pub effect: Effect,
    /// The object that was found under this name.
    pub read: Option<Version>,
    /// Unified, with secrets masked. Empty for a new or deleted workload.
    pub diff: String,
    /// The fields that cannot be changed in place.
    pub immutable: Vec<String>,
    pub consequences: Vec<Consequence>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub enum Effect {
    Create,
    Update,
    Scale,
    Stop,
    Resume,
    Replace,
    Delete,
    Unchanged,
}

/// One state of one object.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
pub struct Version {
    pub uid: String,
    /// Unlike a resource version, it stays the same while only the object's status changes.
    pub revision: String,
}

impl Plan {
    pub fn has(&self, effect: Effect) -> bool {
        self.items.iter().any(|step| step.effect == effect)
    }

    /// The steps from which this follows.
    pub fn leading_to(&self, code: ConsequenceCode) -> impl Iterator<Item = &Step> {
        self.items.iter().filter(move |step| step.consequences.iter().any(|one| one.code == code))
    }
}

impl Step {
    /// With nothing that was read, and nothing that follows.
    pub fn new(effect: Effect, kind: &str, namespace: &str, name: &str) -> Self {
        Self {
            kind: kind.to_owned(),
            name: name.to_owned(),
            namespace: namespace.to_owned(),
            effect,
            read: None,
            diff: String::new(),
            immutable: Vec::new(),
            consequences: Vec::new(),
        }
    }

    /// What it would do and what follows, in sentences; `None` if it touches nothing that exists.
    pub fn warning(&self) -> Option<String> {
        let effect = match self.effect {
            Effect::Create | Effect::Unchanged => return None,
            Effect::Update => format!("{self} exists, and would be updated."),
            Effect::Scale => format!("{self} would be scaled."),
            Effect::Stop => format!("{self} would be stopped."),
            Effect::Resume => format!("{self} would be resumed."),
            Effect::Delete => format!("{self} would be deleted."),
            Effect::Replace => {
                let fields = words::list(&self.immutable, 5);
                format!("{self} would have to be deleted and made anew, because {fields} cannot be changed.")
            }
        };
        Some(self.consequences.iter().fold(effect, |text, consequence| format!("{text} {}", consequence.message)))
    }
}

impl fmt::Display for Plan {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.items.iter().filter_map(Step::warning).collect::<Vec<_>>().join(" "))
    }
}

impl fmt::Display for Step {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}", self.kind, self.name)
    }
}

impl Effect {
    /// As in "Job train created".
    pub fn done(self) -> &'static str {
        match self {
            Self::Create => "created",
            Self::Update => "updated",
            Self::Scale => "scaled",
            Self::Stop => "stopped",
            Self::Resume => "resumed",
            Self::Replace => "replaced",
            Self::Delete => "deleted",
            Self::Unchanged => "unchanged",
        }
    }
}
