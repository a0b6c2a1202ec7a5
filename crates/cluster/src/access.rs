//! Asking the API server what the caller may do, for actions that it will not see itself.

use std::fmt;

use berth_k8s::Resource;
use berth_model::problem::Problem;
use serde::Serialize;
use serde_json::{Value, json};

use crate::Api;

const REVIEW: &Resource =
    &Resource::new("authorization.k8s.io/v1", "SelfSubjectAccessReview", "selfsubjectaccessreviews");
const OTHERS_REVIEW: &Resource =
    &Resource::new("authorization.k8s.io/v1", "SubjectAccessReview", "subjectaccessreviews");
const RULES_REVIEW: &Resource =
    &Resource::new("authorization.k8s.io/v1", "SelfSubjectRulesReview", "selfsubjectrulesreviews");

/// A permission, in RBAC's terms. An empty `group` is the core one; an empty `namespace` or `name` means all.
#[derive(Clone, Copy, Debug, Default, Serialize)]
pub struct Right<'a> {
    pub verb: &'a str,
    pub group: &'a str,
    pub resource: &'a str,
    pub subresource: &'a str,
    pub namespace: &'a str,
    pub name: &'a str,
}

impl Api {
    /// Whether the user whose credentials these are has the right.
    pub async fn may(&self, right: Right<'_>) -> Result<bool, Problem> {
        let spec = json!({ "resourceAttributes": right });
        let review = json!({ "apiVersion": REVIEW.api_version, "kind": REVIEW.kind, "spec": spec });
        Ok(self.ask(REVIEW, &review).await?["status"]["allowed"] == true)
    }

    /// Whether someone else has it. `subject` has the `user`, `uid`, `groups` and `extra` of a SubjectAccessReview.
    pub async fn may_they(&self, subject: &Value, right: Right<'_>) -> Result<bool, Problem> {
        let mut review =
            json!({ "apiVersion": OTHERS_REVIEW.api_version, "kind": OTHERS_REVIEW.kind, "spec": subject });
        review["spec"]["resourceAttributes"] = json!(right);
        Ok(self.ask(OTHERS_REVIEW, &review).await?["status"]["allowed"] == true)
    }

    /// Whether a rule gives them the right, if only for the objects that it names.
    pub async fn may_for_some_names(&self, right: Right<'_>) -> Result<bool, Problem> {
        let spec = json!({ "namespace": self.default_namespace() });
        let review = json!({ "apiVersion": RULES_REVIEW.api_version, "kind": RULES_REVIEW.kind, "spec": spec });
        let status = self.ask(RULES_REVIEW, &review).await?["status"].take();
        let wanted = [("verbs", right.verb), ("apiGroups", right.group), ("resources", right.resource)];
        Ok(status["resourceRules"].as_array().into_iter().flatten().any(|rule| {
            wanted.iter().all(|(list, word)| rule[list].as_array().into_iter().flatten().any(|item| item == word))
        }))
    }
}

impl<'a> Right<'a> {
    /// What the API server's own proxy asks of someone who calls a Service.
    pub fn to_proxy(verb: &'a str, namespace: &'a str, service: &'a str) -> Self {
        Self { verb, group: "", resource: "services", subresource: "proxy", namespace, name: service }
    }
}

/// Like `get services/proxy on web in namespace shop`.
impl fmt::Display for Right<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}", self.verb, self.resource)?;
        let parts =
            [(".", self.group), ("/", self.subresource), (" on ", self.name), (" in namespace ", self.namespace)];
        parts.iter().filter(|(_, part)| !part.is_empty()).try_for_each(|(lead, part)| write!(f, "{lead}{part}"))
    }
}
