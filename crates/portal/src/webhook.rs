//! A namespace's choice to have the admission webhook.

use berth_model::{
    history::Action,
    problem::Problem,
    webhook::{LABEL, Mode, WebhookState},
};
use berth_placement::api::{self, Kind, Namespace, Resource};
use berth_workloads::webhook::{self, configuration};
use serde_json::json;

use crate::{Session, history::Target};

const NAMESPACES: Resource = Kind::Namespace.resource();

impl Session {
    pub async fn webhook_state(&self, namespace: &str) -> Result<WebhookState, Problem> {
        let (object, stored) = tokio::join!(
            self.api().get(NAMESPACES, "", namespace),
            self.portal.api.get(configuration::RESOURCE, "", configuration::NAME),
        );
        let mode = webhook::mode_of(&api::read(object?)?);
        let registration = match stored {
            Err(Problem::NotFound(_)) => None,
            stored => configuration::registration(&stored?),
        };
        Ok(WebhookState { mode, registration })
    }

    /// `None` opts the namespace out.
    pub async fn set_webhook_mode(&self, namespace: &str, mode: Option<Mode>) -> Result<(), Problem> {
        if mode.is_some() && webhook::is_exempt(namespace, &self.portal.settings.own_namespace) {
            return Err(Problem::at("mode", format!("The webhook never touches the namespace {namespace}.")));
        }
        // Every namespace has a label, its name. To add first makes it no error to remove a label that is not there.
        let path = format!("/metadata/labels/{}", LABEL.replace('/', "~1"));
        let add = json!({ "op": "add", "path": path, "value": mode });
        let patch = if mode.is_some() { json!([add]) } else { json!([add, { "op": "remove", "path": path }]) };
        let (api, name) = (self.api().clone(), namespace.to_owned());
        let attempt = async move { api.patch(NAMESPACES, "", &name, patch).await };
        let detail = mode.map_or_else(|| "to off".to_owned(), |mode| format!("to {mode}"));
        self.recorded(Action::Update, Target { namespace, kind: "Webhook", name: namespace }, detail, attempt).await?;
        let is_new = |object: &Namespace| webhook::mode_of(object) == mode;
        self.portal.feed.catch_up(|snapshot| snapshot.named::<Namespace>(namespace).is_some_and(is_new)).await;
        Ok(())
    }
}
