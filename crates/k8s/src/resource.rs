//! The names of a kind, which may be built in or come from the cluster.

use std::borrow::Cow;

use serde_json::Value;

/// How the API server addresses a kind.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Resource {
    pub api_version: Cow<'static, str>,
    pub kind: Cow<'static, str>,
    pub plural: Cow<'static, str>,
}

/// Some of the objects of a resource.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Only<'a> {
    /// By key and value.
    Labelled((&'a str, &'a str)),
    Named(&'a str),
}

impl Resource {
    pub const fn new(api_version: &'static str, kind: &'static str, plural: &'static str) -> Self {
        Self { api_version: Cow::Borrowed(api_version), kind: Cow::Borrowed(kind), plural: Cow::Borrowed(plural) }
    }

    pub fn group(&self) -> &str {
        group_of(&self.api_version)
    }

    /// The version to use on a cluster that does not serve this one.
    pub fn older(&self) -> Option<Self> {
        let older = || Self { api_version: "kueue.x-k8s.io/v1beta1".into(), ..self.clone() };
        (self.api_version == "kueue.x-k8s.io/v1beta2").then(older)
    }

    /// Whether a cluster has it only once its definition is installed.
    pub fn is_custom(&self) -> bool {
        is_custom_group(self.group())
    }

    /// Whether an object is of this kind, in any version.
    pub fn describes(&self, object: &Value) -> bool {
        object["kind"] == *self.kind
            && object["apiVersion"].as_str().is_none_or(|version| group_of(version) == self.group())
    }
}

/// Whether a cluster serves the group only once a definition in it is installed.
pub fn is_custom_group(group: &str) -> bool {
    group.contains('.') && !group.ends_with(".k8s.io")
}

fn group_of(api_version: &str) -> &str {
    api_version.split_once('/').map_or("", |(group, _)| group)
}
