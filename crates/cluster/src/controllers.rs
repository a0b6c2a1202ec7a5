//! Asking the API server whether someone else is the controller of a kind.

use berth_model::{names, problem::Problem};
use kube::{core::GroupVersionKind, discovery};
use serde_json::Value;

use crate::{Api, Right, request::send_about};

/// What controllers are granted and people are not, the commonest first.
const MARKS: [(&str, &str); 3] = [("update", "status"), ("patch", "status"), ("update", "finalizers")];

impl Api {
    /// `subject` has the `user`, `uid`, `groups` and `extra` of a SubjectAccessReview.
    pub async fn is_controller(
        &self,
        subject: &Value,
        group: &str,
        resource: &str,
        namespace: &str,
    ) -> Result<bool, Problem> {
        for (verb, subresource) in MARKS {
            if self.may_they(subject, Right { verb, group, resource, subresource, namespace, name: "" }).await? {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// The group and the plural of a kind, if the cluster has it.
    pub async fn resource_of(&self, api_version: &str, kind: &str) -> Result<Option<(String, String)>, Problem> {
        let is_plain = |part: &str| names::subdomain(part).is_ok();
        let parts = api_version.split_once('/').filter(|(group, version)| is_plain(group) && is_plain(version));
        let Some((group, version)) = parts else { return Ok(None) };
        let found = async {
            match discovery::pinned_kind(&self.client, &GroupVersionKind::gvk(group, version, kind)).await {
                Err(kube::Error::Discovery(_)) => Ok(None),
                found => found.map(|(resource, _)| Some((resource.group, resource.plural))),
            }
        };
        match send_about(kind, "", found).await {
            Err(Problem::NotInstalled(_)) => Ok(None),
            found => found,
        }
    }
}
