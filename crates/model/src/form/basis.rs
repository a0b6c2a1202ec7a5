use serde::{Deserialize, Serialize};

/// The stored revisions that the person at a form has seen.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Basis {
    /// The one that the form was opened with. Blank for something that does not exist yet.
    pub revision: String,
    /// A later one, which they have chosen to replace.
    pub replaces: String,
}

impl Basis {
    pub fn on(revision: String) -> Self {
        Self { revision, replaces: String::new() }
    }

    pub fn is_edit(&self) -> bool {
        !self.revision.is_empty()
    }

    /// Whether someone else has saved `stored` since the form was opened.
    pub fn is_behind(&self, stored: &str) -> bool {
        self.is_edit() && self.revision != stored
    }

    /// Whether saving over `stored` loses nothing that the person has not seen.
    pub fn may_replace(&self, stored: &str) -> bool {
        self.revision == stored || self.replaces == stored
    }
}
