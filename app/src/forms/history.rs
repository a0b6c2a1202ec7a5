use berth_model::history::FilterForm;

/// Whose history a page shows.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Scope {
    #[default]
    Namespace,
    Rules,
}

/// The query of the history page.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct HistoryQuery {
    pub scope: Scope,
    pub filter: FilterForm,
}

impl Scope {
    /// The namespace that the entries are recorded in, for a page of `namespace`.
    pub fn within(self, namespace: &str) -> &str {
        match self {
            Self::Namespace => namespace,
            Self::Rules => "",
        }
    }
}

impl HistoryQuery {
    pub fn all(scope: Scope) -> Self {
        Self { scope, filter: FilterForm::default() }
    }
}
