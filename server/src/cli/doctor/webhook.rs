//! Whether the installed configuration lets the API server, and no one else, get the webhook's answers.

use berth_cluster::{Api, Scope};
use berth_model::problem::Problem;
use berth_workloads::webhook::configuration;

use super::finding::{Check, Finding};

const FIX: &str = "Upgrade the chart, or apply what `berth webhook-config` prints.";

pub async fn check(api: &Api) -> Finding {
    match api.get(configuration::RESOURCE, Scope::Cluster, configuration::NAME).await {
        Ok(stored) if configuration::secret(&stored).is_none() => {
            Check::Webhook.failure("Its configuration holds no secret, so Berth refuses the API server's calls.", FIX)
        }
        Ok(stored) if configuration::shows_secret(&stored) => Check::Webhook.failure(
            "The webhook with the secret has failurePolicy Fail, so anyone whose request fails is told the secret.",
            format!("Delete the configuration. {FIX}"),
        ),
        Ok(_) => Check::Webhook.ok("Its configuration is installed, with a secret."),
        Err(Problem::NotFound(_)) => Check::Webhook.note("Its configuration is not installed.", FIX),
        Err(problem) => Check::Webhook.interrupted(problem),
    }
}
