use berth_browser::functions::{Done, Failure};
use berth_model::webhook::Mode;
use leptos::prelude::*;

use crate::{
    components::{Call, Webhook, setback},
    visit::Visit,
};

/// No mode is off.
#[server(prefix = "/fn/do", endpoint = "switch_webhook")]
pub async fn switch_webhook(namespace: String, mode: Option<Mode>) -> Result<Done, Failure> {
    let switched = async { Visit::within(&namespace).await?.namespace.set_webhook_mode(mode).await };
    switched.await.map(|_| Done::default()).map_err(|problem| setback::of_command(problem, "Switch"))
}

/// Its state in a namespace, with buttons that call [`switch_webhook`].
pub async fn read(visit: &Visit, namespace: &str) -> Webhook {
    Webhook {
        namespace: namespace.to_owned(),
        state: visit.cluster.namespace(namespace).webhook_state().await,
        switch: |namespace, mode| Call::of(&SwitchWebhook { namespace, mode }),
    }
}
