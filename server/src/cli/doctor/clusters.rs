//! The checks of each cluster.

use berth_cluster::{Api, Discovery, Kubeconfig};
use berth_model::problem::Problem;
use berth_store::ClusterKey;
use futures::future::try_join_all;

use super::{
    definitions,
    finding::{Check, Finding},
    impersonation, kinds,
    permissions::{self, Setup},
    versions, webhook,
};
use crate::cli::{
    clusters::{Target, check_names, twins},
    sign_in::Acting,
};

/// `setup` and `has_webhook` are about the first.
pub async fn check(targets: &[Target], setup: Setup, has_webhook: bool) -> anyhow::Result<Vec<Finding>> {
    check_names(targets)?;
    let each = targets.iter().enumerate().map(async |(place, target)| {
        let acting = if place == 0 { Some(setup.acting) } else { acting_on(target, setup.acting) };
        let (api, discovery) = match connect(&target.kubeconfig).await {
            Ok(connected) => connected,
            Err(failure) => return anyhow::Ok((None, vec![failure])),
        };
        let setup = Setup { acting: acting.unwrap_or(Acting::AsItself), ..setup };
        let mut findings = examine(&api, &discovery, setup, has_webhook && place == 0).await?;
        let fix = "Give it passToken or impersonate in the file of --clusters.";
        findings
            .extend(acting.is_none().then(|| Check::SignIn.failure("Berth has no way to act for people here.", fix)));
        Ok((api.uid().await, findings))
    });
    let (uids, findings): (Vec<_>, Vec<_>) = try_join_all(each).await?.into_iter().unzip();
    let keys: Vec<_> =
        targets.iter().zip(&uids).map(|(it, uid)| ClusterKey { name: &it.name, uid: uid.as_deref() }).collect();
    let twins = twins(&keys).map(|(one, other)| {
        Check::Connection.failure(format!("{one} and {other} are the same cluster."), "Name it once.")
    });
    let named = targets.iter().zip(findings).flat_map(|(target, own)| {
        own.into_iter().map(|finding| if targets.len() > 1 { finding.on(&target.name) } else { finding })
    });
    Ok(named.chain(twins).collect())
}

/// For any cluster but the first. `None` if no one who signs in could use it.
fn acting_on(target: &Target, on_first: Acting) -> Option<Acting> {
    Some(match (on_first, &target.settings.acting) {
        (Acting::AsItself, _) => Acting::AsItself,
        (_, None) => return None,
        (_, Some(berth_portal::Acting::WithTheirToken)) => Acting::WithPassedToken,
        (_, Some(berth_portal::Acting::ByImpersonation(names))) => {
            Acting::ByImpersonation { has_groups: !names.groups.is_empty(), tries_token: false }
        }
    })
}

async fn connect(kubeconfig: &Kubeconfig) -> Result<(Api, Discovery), Finding> {
    let failure = |cause: String, fix| {
        Check::Connection
            .failure(format!("{}. Versions, permissions and CRDs were not checked.", cause.trim_end_matches('.')), fix)
    };
    let api = kubeconfig.connect().await.map_err(anyhow::Error::from);
    let api = api
        .map_err(|error| failure(crate::one_line(&error), "Give a --kubeconfig and --context that kubectl can use."))?;
    let discovery = api.discover().await.map_err(|problem| {
        let fix = match problem {
            Problem::Forbidden(_) => {
                "Sign in to the cluster again, or give the kubeconfig a token that has not expired."
            }
            _ => {
                "Check that the API server runs, and that the kubeconfig has its address and its certificate authority."
            }
        };
        failure(problem.to_string(), fix)
    })?;
    Ok((api, discovery))
}

async fn examine(api: &Api, discovery: &Discovery, setup: Setup, has_webhook: bool) -> anyhow::Result<Vec<Finding>> {
    let mut findings = vec![Check::Connection.ok("The API server answers, and accepts the credentials.")];
    findings.extend(versions::check(discovery));
    findings.extend(permissions::check(api, discovery, setup).await?);
    findings.extend(impersonation::check(api, discovery, setup.acting).await);
    findings.extend(definitions::check(api, discovery).await?);
    findings.extend(kinds::check(api, has_webhook).await);
    if has_webhook {
        findings.push(webhook::check(api).await);
    }
    Ok(findings)
}
