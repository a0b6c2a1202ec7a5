//! The record of writes.

mod filter;
mod outlook;

use std::fmt;

use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

pub use self::{
    filter::{Filter, FilterForm, Search},
    outlook::{Outlook, PodSetCounts},
};

/// A write that someone asked for.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct Write {
    pub user: String,
    pub via: EntryPoint,
    pub action: Action,
    pub namespace: String,
    pub kind: String,
    pub name: String,
    /// What was asked for, in a few words: "trainers to 4".
    pub detail: String,
    /// Unified, with whatever could be a secret masked.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub diff: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub forecast: Option<Outlook>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub versions: Option<Versions>,
    /// The id of the entry that it undoes.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub rolls_back: Option<i64>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
#[schema(as = HistoryEntry)]
pub struct Entry {
    pub id: i64,
    /// Where Berth serves several.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub cluster: Option<String>,
    pub at: Timestamp,
    #[serde(flatten)]
    pub write: Write,
    pub outcome: Outcome,
    /// Why it failed.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub error: Option<String>,
    /// The id of the later entry that undid this one, and succeeded.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub rolled_back_by: Option<i64>,
}

/// The kinds whose writes can be rolled back.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Restorable {
    Template,
    Policy,
    Rule,
    Pool,
}

impl Restorable {
    pub const ALL: [Self; 4] = [Self::Template, Self::Policy, Self::Rule, Self::Pool];

    /// As entries name it.
    pub const fn kind(self) -> &'static str {
        match self {
            Self::Template => "Template",
            Self::Policy => "Policy",
            Self::Rule => "PlacementRule",
            Self::Pool => "DeclaredPool",
        }
    }
}

impl Entry {
    /// What a rollback would work with, if this write changed something that can be put back and has not been yet.
    pub fn restorable(&self) -> Option<(Restorable, &Versions)> {
        let kind = Restorable::ALL.into_iter().find(|one| one.kind() == self.write.kind)?;
        let versions = self.write.versions.as_ref()?;
        let stands = self.outcome == Outcome::Succeeded && self.rolled_back_by.is_none();
        (stands && versions.before != versions.after).then_some((kind, versions))
    }
}

/// What a write to a template, policy, rule or pool replaced, and with what. `None` where there was no such object.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
pub struct Versions {
    #[schema(inline)]
    pub before: Option<crate::StringMap>,
    #[schema(inline)]
    pub after: Option<crate::StringMap>,
    /// Those of an object that was deleted.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub metadata: Option<Metadata>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(default)]
#[schema(as = KeptMetadata)]
pub struct Metadata {
    #[schema(inline)]
    pub labels: crate::StringMap,
    #[schema(inline)]
    pub annotations: crate::StringMap,
}

/// Entries from the newest to the oldest.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
#[schema(as = HistoryPage)]
pub struct Page {
    pub items: Vec<Entry>,
    /// Pass this as `before` for the next page. Absent on the last.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub next: Option<i64>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "kebab-case")]
pub enum EntryPoint {
    Ui,
    Api,
    KuberayApi,
    Cli,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Action {
    Create,
    Update,
    Scale,
    Delete,
    Replace,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "kebab-case")]
#[schema(as = WriteOutcome)]
pub enum Outcome {
    /// It is under way, or Berth never learned how it ended.
    Started,
    Succeeded,
    Failed,
}

impl Action {
    pub const ALL: [Self; 5] = [Self::Create, Self::Update, Self::Scale, Self::Delete, Self::Replace];
}

impl Outcome {
    pub const ALL: [Self; 3] = [Self::Started, Self::Succeeded, Self::Failed];
}

/// As the API spells it.
impl fmt::Display for EntryPoint {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}

/// As the API spells it.
impl fmt::Display for Action {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}

/// As the API spells it.
impl fmt::Display for Outcome {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}
