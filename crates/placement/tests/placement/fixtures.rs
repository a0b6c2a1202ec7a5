//! Small clusters, written as YAML.

use berth_k8s::{Kind, Object};
use berth_model::{
    forecast::{Code, Finding, PodSetForecast},
    layers::Resolved,
};
use berth_placement::{
    forecast::{self, Detail},
    pod_set::PodSet,
    snapshot::Snapshot,
};
use proptest::{prelude::ProptestConfig, test_runner::RngSeed};
use serde_json::Value;

pub fn seeded() -> ProptestConfig {
    ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() }
}

pub fn yaml(text: &str) -> Value {
    serde_saphyr::from_str(text).unwrap()
}

pub fn object(kind: Kind, text: &str) -> Object {
    kind.read(yaml(text)).unwrap()
}

/// A node of 4 CPUs, unless `allocatable` says otherwise.
pub fn node(name: &str, labels: &str, spec: &str, allocatable: &str) -> Object {
    let mut value = yaml(&format!(
        "{{metadata: {{name: {name}, labels: {{{labels}}}}}, spec: {{{spec}}}, status: {{allocatable: {{{allocatable}}}}}}}"
    ));
    value["metadata"]["labels"]["kubernetes.io/hostname"] = name.into();
    for (resource, amount) in [("cpu", "4"), ("memory", "16Gi"), ("pods", "110")] {
        value["status"]["allocatable"].as_object_mut().unwrap().entry(resource).or_insert(amount.into());
    }
    Kind::Node.read(value).unwrap()
}

/// A pod in the namespace `team`, bound to `node`.
pub fn bound(name: &str, node: &str, metadata: &str, spec: &str) -> Object {
    let mut value = yaml(&format!("{{metadata: {{{metadata}}}, spec: {{{spec}}}}}"));
    (value["metadata"]["name"], value["metadata"]["namespace"]) = (name.into(), "team".into());
    value["spec"]["nodeName"] = node.into();
    Kind::Pod.read(value).unwrap()
}

/// The `containers` of a pod with these limits, and so with these requests.
pub fn asking(amounts: &str) -> String {
    format!("containers: [{{name: main, resources: {{limits: {{{amounts}}}}}}}]")
}

/// A pod set in the namespace `team` whose pods have the label `app: NAME`.
pub fn set(name: &str, count: u32, spec: &str) -> PodSet {
    let pod = yaml(&format!("{{metadata: {{namespace: team, labels: {{app: {name}}}}}, spec: {{{spec}}}}}"));
    PodSet::new(name, count, berth_k8s::read(pod).unwrap())
}

pub fn judge(snapshot: &Snapshot, sets: &[PodSet]) -> Vec<PodSetForecast> {
    let outlook = forecast::forecast(snapshot, sets);
    outlook.sets.iter().map(|set| set.report(&snapshot.nodes, Detail::Names, Resolved::default())).collect()
}

/// Each reason as `nodes: reason`.
pub fn reasons(set: &PodSetForecast) -> Vec<String> {
    set.refused.iter().map(|refusal| format!("{}: {}", refusal.nodes.names().join(" "), refusal.reason)).collect()
}

pub fn feasible(set: &PodSetForecast) -> String {
    set.feasible.names().join(" ")
}

pub const REQUIRED: &str = "requiredDuringSchedulingIgnoredDuringExecution";

/// `relation` is `podAffinity` or `podAntiAffinity`.
pub fn near(relation: &str, topology: &str, app: &str) -> String {
    format!(
        "affinity: {{{relation}: {{{REQUIRED}: [{{topologyKey: {topology}, labelSelector: {{matchLabels: {{app: {app}}}}}}}]}}}}"
    )
}

pub fn spread(topology: &str, app: &str) -> String {
    let selector = format!("labelSelector: {{matchLabels: {{app: {app}}}}}");
    format!(
        "topologySpreadConstraints: [{{topologyKey: {topology}, maxSkew: 1, whenUnsatisfiable: DoNotSchedule, {selector}}}]"
    )
}

pub fn codes(findings: &[Finding]) -> Vec<Code> {
    findings.iter().map(|finding| finding.code).collect()
}

pub fn release(version: &str) -> Object {
    object(Kind::ClusterFacts, &format!("{{metadata: {{name: cluster}}, kubernetesVersion: '{version}'}}"))
}
