use std::fmt;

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
    Delete,
    Disable,
    Enable,
    Restore,
}

impl Intent {
    /// Anything unknown is a preview, which does no harm.
    pub fn parse(value: &str) -> Self {
        let row = value.rsplit('-').next().and_then(|row| row.parse().ok()).unwrap_or_default();
        let edits = List::ALL.into_iter().flat_map(|list| [Self::Add(list), Self::Remove(list, row)]);
        let actions = [Self::Submit, Self::SubmitAnyway, Self::Delete, Self::Disable, Self::Enable, Self::Restore];
        let mut known = edits.chain(actions);
        known.find(|intent| intent.to_string() == value).unwrap_or_default()
    }

    pub fn submits(self) -> bool {
        matches!(self, Self::Submit | Self::SubmitAnyway)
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
            Self::Delete => f.write_str("delete"),
            Self::Disable => f.write_str("disable"),
            Self::Enable => f.write_str("enable"),
            Self::Restore => f.write_str("restore"),
        }
    }
}
