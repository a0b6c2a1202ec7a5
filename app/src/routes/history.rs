use berth_model::history::FilterForm;
use berth_portal::Scope;
use serde::{Deserialize, Serialize};

/// Whose history a page shows.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum HistoryTab {
    #[default]
    Namespace,
    Rules,
}

/// The query of the history page.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct HistoryQuery {
    pub scope: HistoryTab,
    pub filter: FilterForm,
}

impl HistoryTab {
    /// Whose entries it has, on a page of `namespace`.
    pub fn within(self, namespace: &str) -> Scope<&str> {
        match self {
            Self::Namespace => Scope::Namespace(namespace),
            Self::Rules => Scope::Cluster,
        }
    }
}

impl HistoryQuery {
    pub fn all(scope: HistoryTab) -> Self {
        Self { scope, filter: FilterForm::default() }
    }
}
