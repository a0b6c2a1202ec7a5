use serde::{Deserialize, Serialize};

/// A form on a template's page. The address names the template, and the button says what to do.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct TemplateAction {
    /// The one to restore.
    pub revision: String,
}

#[cfg(feature = "ssr")]
impl TemplateAction {
    pub async fn carry_out(
        &self,
        intent: super::Intent,
        session: &berth_portal::Session,
        ns: &str,
        name: &str,
    ) -> Result<(), berth_model::problem::Problem> {
        use super::Intent;
        match intent {
            Intent::Delete => session.delete_unused_template(ns, name).await,
            Intent::DeleteAnyway => session.delete_template(ns, name).await,
            Intent::Disable => session.set_template_disabled(ns, name, true).await.map(drop),
            Intent::Enable => session.set_template_disabled(ns, name, false).await.map(drop),
            Intent::Restore => session.restore_template(ns, name, &self.revision).await.map(drop),
            _ => Ok(()),
        }
    }
}
