//! Whether `serve` would take its addresses and the webhook's certificate. No port is opened: Berth may be on it.

use super::finding::{Check, Finding};
use crate::{
    cli::{
        options::{ListenOptions, MetricsOptions},
        sign_in::Auth,
        webhook::WebhookOptions,
    },
    one_line,
};

pub async fn check(listen: &ListenOptions, metrics: &MetricsOptions, webhook: WebhookOptions, auth: Auth) -> Finding {
    if let Err(error) = listen.addresses(!matches!(auth, Auth::None)).await {
        return Check::Listen.failure(one_line(&error), "Correct --listen. Beyond loopback, also set --auth.");
    }
    if let Err(error) = metrics.addresses().await {
        return Check::Listen.failure(one_line(&error), "Correct --metrics-listen.");
    }
    match webhook.load().await {
        Ok(None) => Check::Listen.ok("The address is allowed."),
        Ok(Some(_)) => Check::Listen.ok("The addresses are allowed, and the webhook's certificate is usable."),
        Err(error) => Check::Listen.failure(
            one_line(&error),
            "Correct --webhook-listen, --webhook-cert, --webhook-key and --webhook-client-ca.",
        ),
    }
}
