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
        let api_version = match (&*self.api_version, &*self.kind) {
            ("kueue.x-k8s.io/v1beta2", _) => "kueue.x-k8s.io/v1beta1",
            ("kubeflow.org/v2beta1", "MPIJob") => "kubeflow.org/v1",
            ("resource.k8s.io/v1", "DeviceTaintRule") => "resource.k8s.io/v1beta2",
            _ => return None,
        };
        Some(Self { api_version: api_version.into(), ..self.clone() })
    }

    /// Whether a cluster has it only once its definition is installed.
    pub fn is_custom(&self) -> bool {
        is_custom_group(self.group())
    }

    /// Whether a cluster may lack it: it is custom, or newer than the oldest release that Berth supports.
    pub fn is_optional(&self) -> bool {
        self.is_custom() || self.group() == "resource.k8s.io"
    }

    /// Whether an object is of this kind, in any version.
    pub fn describes(&self, object: &Value) -> bool {
        object["kind"] == *self.kind
            && object["apiVersion"].as_str().is_none_or(|version| group_of(version) == self.group())
    }
}

/// Whether a cluster serves the group only once a definition in it is installed.
pub fn is_custom_group(group: &str) -> bool {
    // Others end in `.k8s.io` too, such as Spark's.
    const OWN: [&str; 19] = [
        "admissionregistration",
        "apiextensions",
        "apiregistration",
        "authentication",
        "authorization",
        "certificates",
        "coordination",
        "discovery",
        "events",
        "flowcontrol.apiserver",
        "internal.apiserver",
        "kubescheduler.config",
        "networking",
        "node",
        "rbac.authorization",
        "resource",
        "scheduling",
        "storage",
        "storagemigration",
    ];
    group.contains('.') && group.strip_suffix(".k8s.io").is_none_or(|name| !OWN.contains(&name))
}

/// What Berth calls a kind. One that shares its name with a workload of Kubernetes' own has its group after it, as
/// `kubectl` writes it: `Job.batch.volcano.sh`.
pub fn qualified<'a>(kind: &'a str, api_version: &str) -> Cow<'a, str> {
    let is_taken =
        matches!(kind, "Pod" | "Job" | "CronJob" | "Deployment" | "ReplicaSet" | "StatefulSet" | "DaemonSet");
    let group = group_of(api_version);
    if is_taken && is_custom_group(group) { format!("{kind}.{group}").into() } else { kind.into() }
}

/// The [`qualified`] kind of an object, or of a reference to one.
pub fn kind_of(object: &Value) -> Cow<'_, str> {
    qualified(object["kind"].as_str().unwrap_or_default(), object["apiVersion"].as_str().unwrap_or_default())
}

fn group_of(api_version: &str) -> &str {
    api_version.split_once('/').map_or("", |(group, _)| group)
}
