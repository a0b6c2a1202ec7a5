//! A namespace `team` with a template `small`, and manifests to render in it.

use berth_k8s::{Kind, Object};
use berth_placement::snapshot::Snapshot;
use berth_workloads::{
    kinds::ray::RAY_CLUSTER,
    policy,
    render::{self, Rendered},
};
use proptest::{prelude::ProptestConfig, test_runner::RngSeed};
use serde_json::{Value, json};

pub fn seeded() -> ProptestConfig {
    ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() }
}

pub fn yaml(text: &str) -> Value {
    serde_saphyr::from_str(text).unwrap()
}

pub fn namespace(selector: &str, tolerations: &str) -> Object {
    let annotations = json!({ policy::NODE_SELECTOR: selector, policy::TOLERATIONS: tolerations });
    Kind::Namespace.read(json!({ "metadata": { "name": "team", "annotations": annotations } })).unwrap()
}

/// `selector` is the namespace's. The template has 2 CPUs and 4 GiB, on `pool=cpu`.
pub fn team(selector: &str) -> Snapshot {
    let data = json!({ "cpu": "2", "memory": "4", "node_selector": r#"{"pool":"cpu"}"# });
    let template = json!({ "metadata": { "name": "small", "namespace": "team" }, "data": data });
    [namespace(selector, r#"[{"key":"spot","operator":"Exists"}]"#), Kind::ConfigMap.read(template).unwrap()]
        .into_iter()
        .collect()
}

/// A RayCluster named `train` whose head uses the template `small`.
pub fn ray_cluster(head_spec: &str) -> Value {
    let template = json!({ "metadata": { "annotations": { "berth.dev/template": "small" } }, "spec": yaml(head_spec) });
    json!({ "apiVersion": "ray.io/v1", "kind": "RayCluster", "metadata": { "name": "train" }, "spec": { "headGroupSpec": { "template": template } } })
}

pub fn rendered(manifest: Value, snapshot: &Snapshot) -> Rendered {
    render::render(&RAY_CLUSTER, manifest, "team", render::Treatment::Layered, snapshot).unwrap()
}

pub fn head(rendered: &Rendered) -> &Value {
    &rendered.object["spec"]["headGroupSpec"]["template"]["spec"]
}

pub fn conflicts(rendered: &Rendered) -> Vec<String> {
    rendered.conflicts.iter().map(ToString::to_string).collect()
}

/// Namespaces `team` (labelled `tier=gold`) and `other`, a node of 8 CPUs in each of the pools `a` and `b`, and more.
pub fn cluster(objects: &[&str]) -> Snapshot {
    let node = |pool| {
        format!(
            "{{kind: Node, metadata: {{name: {pool}, labels: {{pool: {pool}, kubernetes.io/os: linux}}}}, status: {{allocatable: {{cpu: 8, pods: 9}}}}}}"
        )
    };
    let given = [
        "{kind: Namespace, metadata: {name: team, labels: {tier: gold}}}",
        "{kind: Namespace, metadata: {name: other}}",
        &node("a"),
        &node("b"),
    ];
    berth_workloads::snapshot_file::read(&[&given, objects].concat().join("\n---\n")).unwrap()
}

/// A Job of one-CPU pods. `labels` are its own, and `pod` has more fields of its pods' spec.
pub fn job(labels: &str, pods: u32, pod: &str) -> Value {
    let spec = format!("{{containers: [{{name: main, resources: {{requests: {{cpu: 1}}}}}}], {pod}}}");
    yaml(&format!(
        "{{kind: Job, metadata: {{name: j, labels: {{{labels}}}}}, spec: {{parallelism: {pods}, template: {{spec: {spec}}}}}}}"
    ))
}

pub fn rendered_in(namespace: &str, manifest: Value, snapshot: &Snapshot) -> Rendered {
    let kind = berth_workloads::kinds::of(&manifest).unwrap();
    render::render(kind, manifest, namespace, render::Treatment::Layered, snapshot).unwrap()
}

pub fn rule(name: &str, spec: &str) -> String {
    format!("{{kind: PlacementRule, metadata: {{name: {name}}}, spec: {{{spec}}}}}")
}

/// An empty pool whose nodes have the label `pool=NAME`, and `labels`.
pub fn declared_pool(name: &str, labels: &str, cpus: u32, most: u32) -> String {
    let labels = format!("{{kubernetes.io/os: linux, pool: {name}, {labels}}}");
    let spec = format!("{{labels: {labels}, allocatable: {{cpu: {cpus}, memory: 32Gi, pods: 9}}, maxNodes: {most}}}");
    format!("{{apiVersion: berth.dev/v1alpha1, kind: DeclaredPool, metadata: {{name: {name}}}, spec: {spec}}}")
}

/// A ready pool of Karpenter's.
pub fn node_pool(name: &str, requirements: &str) -> String {
    let spec = format!("{{template: {{spec: {{requirements: [{requirements}]}}}}}}");
    let status = "{conditions: [{type: Ready, status: 'True'}]}";
    format!(
        "{{apiVersion: karpenter.sh/v1, kind: NodePool, metadata: {{name: {name}}}, spec: {spec}, status: {status}}}"
    )
}
