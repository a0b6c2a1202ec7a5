//! Whether Berth's account has the rights of the roles in `deploy/rbac`, however it came by them.

use berth_cluster::{Api, Discovery, Right};
use berth_k8s::is_custom_group;
use berth_model::{problem::Problem, words};
use futures::{StreamExt, TryStreamExt, stream};
use itertools::iproduct;
use serde::Deserialize;

use super::finding::{Check, Finding};
use crate::cli::{shipped, sign_in::Acting};

const MOST_NAMED: usize = 6;
const REVIEWS_AT_ONCE: usize = 8;

/// The flags that decide which rights Berth uses.
#[derive(Clone, Copy)]
pub struct Setup {
    pub acting: Acting,
    pub elects_leader: bool,
}

#[derive(Deserialize)]
struct Role {
    kind: String,
    metadata: Metadata,
    rules: Vec<Rule>,
}

#[derive(Deserialize)]
struct Metadata {
    name: String,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Rule {
    api_groups: Vec<String>,
    resources: Vec<String>,
    verbs: Vec<String>,
    #[serde(default)]
    resource_names: Vec<String>,
}

/// Why a role is looked for.
#[derive(Clone, Copy, PartialEq)]
enum Need {
    Everywhere,
    InOwnNamespace,
    /// Without sign-in, Berth's account is also the person's. They may well be a mere viewer.
    AsPerson,
}

pub async fn check(api: &Api, discovery: &Discovery, setup: Setup) -> anyhow::Result<Vec<Finding>> {
    let mut findings = Vec::new();
    for role in shipped::read::<Role>(shipped::ROLES)? {
        let Some(need) = setup.need_for(&role) else { continue };
        let namespace = if need == Need::Everywhere { "" } else { api.default_namespace() };
        let is_served = |group| !is_custom_group(group) || discovery.groups.contains_key(group);
        let rights = role.rights(namespace).filter(|right| is_served(right.group) && setup.uses(right));
        findings.push(match denied(api, rights).await {
            Ok(denied) => role.judge(need, namespace, &denied),
            Err(problem) => Check::Permissions.interrupted(problem),
        });
    }
    Ok(findings)
}

async fn denied<'a>(api: &Api, rights: impl Iterator<Item = Right<'a>>) -> Result<Vec<Right<'a>>, Problem> {
    let review = async |right: Right<'a>| Ok((!api.may(right).await?).then_some(right));
    let answers = stream::iter(rights).map(review).buffered(REVIEWS_AT_ONCE);
    answers.try_collect::<Vec<_>>().await.map(|answers| answers.into_iter().flatten().collect())
}

impl Setup {
    fn need_for(self, role: &Role) -> Option<Need> {
        match (role.metadata.name.as_str(), self.acting) {
            ("berth-server", _) => Some(Need::Everywhere),
            ("berth-leader", _) if self.elects_leader => Some(Need::InOwnNamespace),
            ("berth-user", Acting::AsItself) => Some(Need::AsPerson),
            _ => None,
        }
    }

    fn uses(self, right: &Right) -> bool {
        let takes_tokens =
            !matches!(self.acting, Acting::AsItself | Acting::ByImpersonation { tries_token: false, .. });
        right.resource != "tokenreviews" || takes_tokens
    }
}

impl Role {
    fn rights<'a>(&'a self, namespace: &'a str) -> impl Iterator<Item = Right<'a>> {
        self.rules.iter().flat_map(move |rule| {
            let names = rule.resource_names.iter().map(String::as_str);
            let names = names.chain(rule.resource_names.is_empty().then_some(""));
            iproduct!(&rule.api_groups, &rule.resources, &rule.verbs, names).map(move |(group, path, verb, name)| {
                let (resource, subresource) = path.split_once('/').unwrap_or((path, ""));
                Right { verb, group, resource, subresource, namespace, name }
            })
        })
    }

    fn judge(&self, need: Need, namespace: &str, denied: &[Right]) -> Finding {
        let Self { kind, metadata: Metadata { name }, .. } = self;
        if denied.is_empty() {
            return Check::Permissions.ok(format!("The account has the rights of {name}."));
        }
        let message = format!("The account may not {}.", words::list(denied, MOST_NAMED));
        let binding = match need {
            Need::Everywhere => "a ClusterRoleBinding".to_owned(),
            Need::InOwnNamespace | Need::AsPerson => format!("a RoleBinding in namespace {namespace}"),
        };
        let grant = format!("give it the {kind} {name} of this release's deploy/rbac, with {binding}.");
        match need {
            Need::AsPerson => Check::Permissions.note(message, format!("To launch workloads there, {grant}")),
            _ => Check::Permissions.failure(message, format!("Upgrade the chart, or {grant}")),
        }
    }
}
