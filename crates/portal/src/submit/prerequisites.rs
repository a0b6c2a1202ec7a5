//! A dry run stores nothing, so an object that rests on an earlier one of its file fails its own. This tells such a
//! failure from a mistake. In doubt it is neither, and the object is tried again just before its write.

use berth_model::problem::Problem;
use serde_json::Value;

use super::change::Change;

const POD_SECURITY: &str = "violates PodSecurity";

/// An object that a file is about to create or change.
pub(super) struct Prerequisite {
    /// Its position in the file.
    pub index: usize,
    pub kind: String,
    pub name: String,
    /// For a CustomResourceDefinition, its kind.
    defines: Option<String>,
    /// For a Namespace, whether it gets other settings for Pod Security.
    sets_pod_security: bool,
}

/// The one of `earlier` for want of which the dry run of `object` may have failed.
pub(super) fn explaining<'a>(
    earlier: &'a [Prerequisite],
    refusal: &Problem,
    object: &Value,
) -> Option<&'a Prerequisite> {
    earlier.iter().find(|one| one.explains(refusal, object))
}

impl Prerequisite {
    pub fn of(index: usize, Change { step, sent, stored, result, .. }: &Change) -> Self {
        let defines = sent["spec"]["names"]["kind"].as_str().filter(|_| step.kind == "CustomResourceDefinition");
        let pod_security = |object: Option<&Value>| {
            let label = |key| object.and_then(|object| object["metadata"]["labels"].get(key).cloned());
            ["pod-security.kubernetes.io/enforce", "pod-security.kubernetes.io/enforce-version"].map(label)
        };
        Self {
            index,
            kind: step.kind.clone(),
            name: step.name.clone(),
            defines: defines.map(str::to_owned),
            sets_pod_security: pod_security(stored.as_ref()) != pod_security(result.as_ref().or(Some(sent))),
        }
    }

    fn explains(&self, refusal: &Problem, object: &Value) -> bool {
        let is_definition = self.defines.as_ref().is_some_and(|kind| object["kind"] == *kind);
        match refusal {
            Problem::NotInstalled(_) => is_definition,
            // Its namespace, or the role that a binding names.
            Problem::NotFound(_) => self.is_namespace_of(object) || object["roleRef"]["name"] == self.name,
            Problem::Rejected(message) => is_definition || denial(message).is_some_and(|it| self.lifts(it, object)),
            _ => false,
        }
    }

    /// Whether writing this may end a denial: it is what the denial misses, or a part of the rule that gave it.
    fn lifts(&self, denial: &str, object: &Value) -> bool {
        if denial.contains(POD_SECURITY) {
            return self.sets_pod_security_for(object);
        }
        let lowercase = denial.to_lowercase();
        let says = |phrases: &[&str]| phrases.iter().any(|phrase| lowercase.contains(phrase));
        let mut words = denial.split(|c: char| !c.is_alphanumeric() && !"-.".contains(c));
        let is_named = words.any(|word| word.trim_end_matches('.') == self.name);
        match self.kind.as_str() {
            "Namespace" => self.is_namespace_of(object),
            "ResourceQuota" => is_named && says(&["quota"]),
            "LimitRange" => says(&["failed quota", "per container", "per pod", "per persistentvolumeclaim"]),
            // A policy's parameters may be of any kind, and its denial does not name them.
            _ if says(&["no params found"]) => true,
            kind => is_named && says(&[&kind.to_lowercase(), "not found", "does not exist"]),
        }
    }

    pub fn sets_pod_security_for(&self, pod: &Value) -> bool {
        self.sets_pod_security && self.is_namespace_of(pod)
    }

    /// An object that names no namespace goes to the one that the file is submitted to, which may be this one.
    fn is_namespace_of(&self, object: &Value) -> bool {
        self.kind == "Namespace" && object["metadata"]["namespace"].as_str().is_none_or(|own| own == self.name)
    }
}

/// Whether a refusal can come of a cache in the API server that has yet to see a write.
pub(super) fn may_pass(refusal: &Problem) -> bool {
    match refusal {
        Problem::NotInstalled(_) | Problem::NotFound(_) => true,
        Problem::Rejected(message) => denial(message).is_some() || message.contains("field not declared in schema"),
        _ => false,
    }
}

/// The reason that admission gave. `None` for an object that is invalid whatever else the cluster holds.
fn denial(message: &str) -> Option<&str> {
    ["is forbidden: ", "denied the request"].iter().find_map(|words| Some(message.split_once(words)?.1))
}
