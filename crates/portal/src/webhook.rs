//! A namespace's choice to have the admission webhook.

use berth_k8s::Namespace;
use berth_model::{
    history::Action,
    problem::Problem,
    webhook::{LABEL, Mode, WebhookState},
};
use berth_workloads::webhook;
use serde_json::json;

use crate::{NamespaceHandle, Scope, resources::NAMESPACES, trusted::Target};

impl NamespaceHandle {
    pub async fn webhook_state(&self) -> Result<WebhookState, Problem> {
        let (object, registration) =
            tokio::join!(self.api().get(NAMESPACES, Scope::Cluster, self.name()), self.cluster.webhook_registration(),);
        let mode = berth_k8s::read::<Namespace>(object?)?.webhook_mode();
        Ok(WebhookState { mode, registration: registration? })
    }

    /// `None` opts the namespace out.
    pub async fn set_webhook_mode(&self, mode: Option<Mode>) -> Result<(), Problem> {
        let namespace = self.name();
        if mode.is_some() && webhook::is_exempt(namespace, &self.cluster.settings().own_namespace) {
            return Err(Problem::at("mode", format!("The webhook never touches the namespace {namespace}.")));
        }
        // Every namespace has a label, its name. To add first makes it no error to remove a label that is not there.
        let path = format!("/metadata/labels/{}", LABEL.replace('/', "~1"));
        let add = json!({ "op": "add", "path": path, "value": mode });
        let patch = if mode.is_some() { json!([add]) } else { json!([add, { "op": "remove", "path": path }]) };
        let (api, name) = (self.api().clone(), self.name.clone());
        let attempt = async move { api.patch(NAMESPACES, Scope::Cluster, &name, patch).await };
        let detail = mode.map_or_else(|| "to off".to_owned(), |mode| format!("to {mode}"));
        let target = Target { scope: self.scope(), kind: "Webhook", name: namespace };
        self.cluster.recorded(Action::Update, target, detail, attempt).await?;
        let is_new = |object: &Namespace| object.webhook_mode() == mode;
        self.cluster.catch_up(|snapshot| snapshot.named::<Namespace>(namespace).is_some_and(is_new)).await;
        Ok(())
    }
}
