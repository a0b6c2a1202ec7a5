//! Which of a person's groups Berth impersonates.

/// The API server refuses a whole request for one group that Berth may not impersonate. Empty means all.
#[derive(Clone, Default)]
pub struct ListedGroups(pub Vec<String>);

impl ListedGroups {
    pub(super) fn keeps(&self, group: &str) -> bool {
        self.0.is_empty() || self.0.iter().any(|listed| listed == group.trim())
    }
}
