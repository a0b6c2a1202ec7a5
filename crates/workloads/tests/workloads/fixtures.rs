//! A namespace `team` with a template `small`, and manifests to render in it.

use berth_k8s::{Kind, Object};
use berth_model::{forecast::Forecast, launch::Launch, problem::Problem};
use berth_placement::{forecast::Detail, snapshot::Snapshot};
use berth_workloads::{
    batch::Batch,
    forms,
    kinds::{self, KindSpec, ray::RAY_CLUSTER},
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
    let spec = format!(
        "{{restartPolicy: Never, containers: [{{name: main, image: i, resources: {{requests: {{cpu: 1}}}}}}], {pod}}}"
    );
    yaml(&format!(
        "{{kind: Job, metadata: {{name: j, labels: {{{labels}}}}}, spec: {{parallelism: {pods}, template: {{spec: {spec}}}}}}}"
    ))
}

pub fn kind_of(object: &Value) -> &'static KindSpec {
    kinds::built_in().iter().find(|kind| kind.resource().describes(object)).unwrap()
}

pub fn rendered_in(namespace: &str, manifest: Value, snapshot: &Snapshot) -> Rendered {
    let kind = kind_of(&manifest);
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
    let class = "nodeClassRef: {group: karpenter.k8s.aws}";
    let spec = format!("{{template: {{spec: {{{class}, requirements: [{requirements}]}}}}}}");
    let status = "{conditions: [{type: Ready, status: 'True'}]}";
    format!(
        "{{apiVersion: karpenter.sh/v1, kind: NodePool, metadata: {{name: {name}}}, spec: {spec}, status: {status}}}"
    )
}

/// The forecasts of a file's workloads in `team`, without layers, on [`cluster`] with these objects.
pub fn explained(manifests: &[String], objects: &[String]) -> Vec<Forecast> {
    let snapshot = cluster(&objects.iter().map(String::as_str).collect::<Vec<_>>());
    let options = render::Options { treatment: render::Treatment::AsIs, ..render::Options::new("team") };
    Batch::render(&manifests.join("\n---\n"), &options, &snapshot).unwrap().forecasts(Detail::Names)
}

/// The verdict, and then all that it says.
pub fn said(forecast: &Forecast) -> String {
    let suggestions = forecast.suggestions.iter().map(|one| one.message.clone());
    forecast.causes().chain(suggestions).fold(forecast.verdict.to_string(), |all, more| format!("{all} {more}"))
}

/// The `template` of pods with the label `app: x`.
pub fn pods_of(image: &str, cpu: u32, spec: &str) -> String {
    let container = format!("{{name: c, image: {image}, resources: {{requests: {{cpu: {cpu}}}}}}}");
    format!("template: {{metadata: {{labels: {{app: x}}}}, spec: {{containers: [{container}], {spec}}}}}")
}

/// A workload of the `apps` group named `x`.
pub fn replicated(kind: &str, spec: &str) -> String {
    format!(
        "{{apiVersion: apps/v1, kind: {kind}, metadata: {{name: x}}, spec: {{selector: {{matchLabels: {{app: x}}}}, {spec}}}}}"
    )
}

/// A pod of the image `old`, as [`pods_of`] makes it. `owner` is a kind and a name.
pub fn running(name: &str, (kind, owner): (&str, &str), node: &str, cpu: u32, spec: &str) -> String {
    let owner = format!("ownerReferences: [{{kind: {kind}, name: {owner}, controller: true}}]");
    let container = format!("{{name: c, image: old, resources: {{requests: {{cpu: {cpu}}}}}}}");
    let spec = format!("nodeName: {node}, containers: [{container}], {spec}");
    format!(
        "{{kind: Pod, metadata: {{name: {name}, namespace: team, labels: {{app: x}}, {owner}}}, spec: {{{spec}}}, status: {{phase: Running}}}}"
    )
}

pub fn quota(hard: &str, used: &str) -> String {
    format!(
        "{{kind: ResourceQuota, metadata: {{name: q, namespace: team}}, status: {{hard: {{{hard}}}, used: {{{used}}}}}}}"
    )
}

/// What [`said`] gives for the last workload starts with `verdict` and holds `words`.
#[track_caller]
pub fn expect(manifests: &[String], objects: &[String], verdict: &str, words: &str) {
    let said = said(explained(manifests, objects).last().unwrap());
    assert!(said.starts_with(verdict) && said.contains(words), "{said}\n{manifests:?}");
}

/// In `team`. A Secret's name ends in the length of its content.
pub fn manifest_of(launch: &Launch, snapshot: &Snapshot) -> Result<(String, render::Options), Problem> {
    let (fingerprint, password) = (&|content: &str| content.len().to_string(), &|name: &str| format!("open-{name}"));
    forms::manifest(launch, &forms::Context { namespace: "team", snapshot, salt: "s", fingerprint, password })
}
