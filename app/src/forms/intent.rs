use std::fmt;

use berth_model::submission::Existing;
use berth_portal::Consent;

use super::List;

/// What the pressed button asks for. `Display` gives the button's value.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Intent {
    /// Show the form again with a new preview, and write nothing.
    #[default]
    Preview,
    Add(List),
    Remove(List, usize),
    Submit,
    /// Submit, although the pods would stay pending.
    SubmitAnyway,
    /// Submit, after seeing what it changes in objects that exist.
    Update,
    /// As `Update`, and delete first what cannot be changed.
    Replace,
    Delete,
    /// Delete, although it is in use.
    DeleteAnyway,
    Disable,
    Enable,
    Restore,
}

impl Intent {
    /// Anything unknown is a preview, which does no harm.
    pub fn parse(value: &str) -> Self {
        let row = value.rsplit('-').next().and_then(|row| row.parse().ok()).unwrap_or_default();
        let edits = List::ALL.into_iter().flat_map(|list| [Self::Add(list), Self::Remove(list, row)]);
        let submissions = [Self::Submit, Self::SubmitAnyway, Self::Update, Self::Replace];
        let actions = [Self::Delete, Self::DeleteAnyway, Self::Disable, Self::Enable, Self::Restore];
        let mut known = edits.chain(submissions).chain(actions);
        known.find(|intent| intent.to_string() == value).unwrap_or_default()
    }

    pub fn submits(self) -> bool {
        matches!(self, Self::Submit | Self::SubmitAnyway | Self::Update | Self::Replace)
    }

    pub fn deletes(self) -> bool {
        matches!(self, Self::Delete | Self::DeleteAnyway)
    }

    pub fn consent(self) -> Consent {
        match self {
            // Changes are offered for review only once the forecast has been accepted.
            Self::SubmitAnyway | Self::Update | Self::Replace => Consent::EvenIfUnschedulable,
            _ => Consent::IfSchedulable,
        }
    }

    pub fn existing(self) -> Existing {
        match self {
            Self::Update => Existing::Update,
            Self::Replace => Existing::Replace,
            _ => Existing::Ask,
        }
    }
}

impl fmt::Display for Intent {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Preview => f.write_str("preview"),
            Self::Add(list) => write!(f, "add-{}", list.name()),
            Self::Remove(list, row) => write!(f, "remove-{}-{row}", list.name()),
            Self::Submit => f.write_str("submit"),
            Self::SubmitAnyway => f.write_str("submit-anyway"),
            Self::Update => f.write_str("update"),
            Self::Replace => f.write_str("replace"),
            Self::Delete => f.write_str("delete"),
            Self::DeleteAnyway => f.write_str("delete-anyway"),
            Self::Disable => f.write_str("disable"),
            Self::Enable => f.write_str("enable"),
            Self::Restore => f.write_str("restore"),
        }
    }
}
