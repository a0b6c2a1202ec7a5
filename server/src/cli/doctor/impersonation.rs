//! Whether Berth's account can act for people who bring no token, and cannot act as just anyone.

use berth_cluster::{Api, Discovery, Right};
use berth_k8s::Release;
use berth_model::problem::Problem;

use super::finding::{Check, Finding};
use crate::cli::sign_in::Acting;

/// The first minor release of Kubernetes that has constrained impersonation.
const CONSTRAINED_SINCE: Release = Release::minor(35);
const CHOICES: &str = "Where the API server takes people's own tokens, set --oidc-pass-token or --proxy-token-header. \
    Otherwise grant impersonation of listed names, or constrained impersonation, as the chart's auth.impersonate does.";

pub async fn check(api: &Api, discovery: &Discovery, acting: Acting) -> Option<Finding> {
    let finding = match acting {
        Acting::AsItself | Acting::WithPastedToken => return None,
        _ => judge(api, discovery, acting).await,
    };
    Some(finding.unwrap_or_else(|problem| Check::Permissions.interrupted(problem)))
}

async fn judge(api: &Api, discovery: &Discovery, acting: Acting) -> Result<Finding, Problem> {
    let legacy = |resource, name| Right { verb: "impersonate", resource, name, ..Right::default() };
    for (right, whom) in [(legacy("groups", "system:masters"), "system:masters"), (legacy("users", ""), "any user")] {
        if api.may(right).await? {
            let message = format!("The account may impersonate {whom}, so its credentials are a cluster admin's.");
            return Ok(Check::Permissions.failure(message, format!("Take that right away. {CHOICES}")));
        }
    }
    let Acting::ByImpersonation { has_groups, .. } = acting else {
        return Ok(Check::Permissions.ok("Berth passes people's own tokens on, and impersonates no one."));
    };

    let constrained = |resource| Right {
        verb: "impersonate:user-info",
        group: "authentication.k8s.io",
        resource,
        ..Right::default()
    };
    let holds = async |right| Ok::<_, Problem>(api.may(right).await? || api.may_for_some_names(right).await?);
    let holds_both =
        async |users, groups| Ok::<_, Problem>(holds(users).await? && (!has_groups || holds(groups).await?));
    if holds_both(legacy("users", ""), legacy("groups", "")).await? {
        return Ok(Check::Permissions.ok("The account may impersonate only listed names."));
    }
    if !holds_both(constrained("users"), constrained("groups")).await? {
        let rights = if has_groups { "impersonate users and impersonate groups" } else { "impersonate users" };
        return Ok(Check::Permissions.failure(format!("The account may not {rights}."), CHOICES));
    }
    Ok(if discovery.release.parse().is_ok_and(|release: Release| release < CONSTRAINED_SINCE) {
        let message = format!("Constrained impersonation takes Kubernetes {CONSTRAINED_SINCE} or later.");
        Check::Permissions.failure(message, CHOICES)
    } else {
        Check::Permissions.ok("The account has constrained impersonation.")
    })
}
