use berth_model::history::FilterForm;
use serde::{Deserialize, Serialize};

/// Whose history a page shows.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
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

/// Rolls one entry of the history back.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Rollback {
    pub scope: Scope,
    pub id: i64,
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

#[cfg(feature = "ssr")]
impl Rollback {
    pub async fn carry_out(
        self,
        intent: super::Intent,
        session: &berth_portal::Session,
        ns: &str,
    ) -> Result<(), berth_model::problem::Problem> {
        use berth_portal::Insistence;
        let insistence =
            if intent == super::Intent::SubmitAnyway { Insistence::Regardless } else { Insistence::IfUntouched };
        session.roll_back(self.scope.within(ns), self.id, insistence).await
    }
}
