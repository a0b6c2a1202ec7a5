use berth_model::{
    forecast::{Code, Forecast, Verdict},
    launch::{LaunchForm, ManifestForm},
};
use berth_placement::{forecast::Detail, snapshot::Snapshot};
use berth_workloads::batch::Batch;
use serde_json::{Value, json};

use crate::fixtures::{cluster, declared_pool, manifest_of, node_pool, yaml};

const SPOT: Code = Code::HeadOnSpot;
const SCALE_DOWN: Code = Code::HeadScaleDown;
const KARPENTER_PLEA: &str = "karpenter.sh/do-not-disrupt: 'true'";
const AUTOSCALER_PLEA: &str = "cluster-autoscaler.kubernetes.io/safe-to-evict: 'false'";

fn node(labels: &str) -> String {
    format!(
        "{{kind: Node, metadata: {{name: c, labels: {{kubernetes.io/os: linux, pool: c, {labels}}}}}, status: {{allocatable: {{cpu: 8, memory: 8Gi, pods: 9}}}}}}"
    )
}

fn ray(annotations: &str, spec: &str) -> Value {
    let template = yaml(&format!(
        "{{metadata: {{annotations: {{{annotations}}}}}, spec: {{containers: [{{name: ray, image: ray}}], {spec}}}}}"
    ));
    json!({ "apiVersion": "ray.io/v1", "kind": "RayCluster", "metadata": { "name": "r" }, "spec": { "headGroupSpec": { "template": template } } })
}

fn pasted(manifest: &Value) -> LaunchForm {
    LaunchForm::Yaml(ManifestForm { manifest: manifest.to_string(), ..ManifestForm::default() })
}

fn launch(form: &LaunchForm, snapshot: &Snapshot) -> (Forecast, Value) {
    let (text, options) = manifest_of(&form.parse().unwrap(), snapshot).unwrap();
    let batch = Batch::render(&text, &options, snapshot).unwrap();
    (batch.forecasts(Detail::Counts).remove(0), batch.items[0].object().clone())
}

fn hazards(forecast: &Forecast) -> Vec<Code> {
    forecast.warnings.iter().map(|warning| warning.code).filter(|code| [SPOT, SCALE_DOWN].contains(code)).collect()
}

/// `fixed` is the verdict of the suggested fix and the hazards that it leaves, as the form's button would apply it.
#[track_caller]
fn check(objects: &[&str], manifest: &Value, expected: &[Code], fixed: Option<(Verdict, &[Code])>) {
    let (snapshot, form) = (cluster(objects), pasted(manifest));
    let (forecast, _) = launch(&form, &snapshot);
    assert_eq!(hazards(&forecast), expected);
    let after = forecast.suggestions.last().map(|fix| {
        let (after, _) = launch(&form.clone().with_changes(&fix.changes).unwrap(), &snapshot);
        assert_eq!(after.verdict, fix.verdict);
        (after.verdict, hazards(&after))
    });
    assert_eq!(after, fixed.map(|(verdict, left)| (verdict, left.to_vec())));
}

#[test]
fn each_clouds_spot_label_is_known_and_no_scale_down_is_feared_without_an_autoscaler() {
    for label in [
        "karpenter.sh/capacity-type: spot",
        "eks.amazonaws.com/capacityType: SPOT",
        "cloud.google.com/gke-spot: 'true'",
        "cloud.google.com/gke-preemptible: 'true'",
        "kubernetes.azure.com/scalesetpriority: spot",
        "capacity-type: spot",
    ] {
        check(&[&node(label)], &ray("", ""), &[SPOT], Some((Verdict::Fits, &[])));
        check(&[&node(label)], &ray("", "nodeSelector: {pool: a}"), &[], None);
    }
    check(&[&node("eks.amazonaws.com/capacityType: ON_DEMAND")], &ray("", ""), &[], None);
}

#[test]
fn the_head_of_a_job_or_a_service_is_a_head_too() {
    let spec = &ray("", "")["spec"];
    for (kind, field) in [("RayJob", "rayClusterSpec"), ("RayService", "rayClusterConfig")] {
        let manifest =
            json!({ "apiVersion": "ray.io/v1", "kind": kind, "metadata": { "name": "r" }, "spec": { field: spec } });
        check(&[&node("capacity-type: spot")], &manifest, &[SPOT], Some((Verdict::Fits, &[])));
    }
}

#[test]
fn a_fix_that_would_leave_the_head_no_node_is_not_offered() {
    check(&[&node("capacity-type: spot")], &ray("", "nodeSelector: {pool: c}"), &[SPOT], None);
    let (pool, head) = (declared_pool("cheap", "capacity-type: spot", 8, 2), ray("", "nodeSelector: {pool: cheap}"));
    check(&[&pool], &head, &[SPOT, SCALE_DOWN], Some((Verdict::Scales, &[SPOT])));
}

#[test]
fn a_karpenter_pool_gives_spot_nodes_unless_it_or_the_head_says_otherwise() {
    let (open, guarded) = (node_pool("any", ""), ray(KARPENTER_PLEA, ""));
    check(&[&open], &ray("", ""), &[SPOT, SCALE_DOWN], Some((Verdict::Fits, &[])));
    check(&[&open], &ray(KARPENTER_PLEA, "nodeSelector: {karpenter.sh/capacity-type: on-demand}"), &[], None);
    let steady = node_pool("steady", "{key: karpenter.sh/capacity-type, operator: In, values: [on-demand]}");
    check(&[&steady], &guarded, &[], None);
}

#[test]
fn each_autoscaler_heeds_only_its_own_annotation() {
    let (declared, fixed) = (declared_pool("c", "", 8, 2), Some((Verdict::Fits, &[][..])));
    check(&[&declared], &ray(KARPENTER_PLEA, ""), &[SCALE_DOWN], fixed);
    check(&[&declared], &ray(AUTOSCALER_PLEA, ""), &[], None);
    check(&[&declared], &ray("", "nodeSelector: {pool: a}"), &[], None);

    let (pool, member) = (node_pool("any", ""), node("karpenter.sh/nodepool: any"));
    check(&[&pool, &member], &ray(AUTOSCALER_PLEA, "nodeSelector: {pool: c}"), &[SCALE_DOWN], fixed);
    check(&[&pool, &member], &ray("karpenter.sh/do-not-disrupt: 30m", "nodeSelector: {pool: c}"), &[SCALE_DOWN], fixed);
}

#[test]
fn the_fix_narrows_each_term_once_and_leaves_an_empty_one_empty() {
    let terms = "[{matchExpressions: [{key: pool, operator: Exists}]}, {}]";
    let affinity = format!(
        "affinity: {{nodeAffinity: {{requiredDuringSchedulingIgnoredDuringExecution: {{nodeSelectorTerms: {terms}}}}}}}"
    );
    let (snapshot, manifest) = (cluster(&[&node("capacity-type: spot")]), ray("", &affinity));
    let fix = launch(&pasted(&manifest), &snapshot).0.suggestions.remove(0);
    let fixed = |manifest: &Value| launch(&pasted(manifest).with_changes(&fix.changes).unwrap(), &snapshot).1;
    let twice = fixed(&fixed(&manifest));
    let affinity = &twice["spec"]["headGroupSpec"]["template"]["spec"]["affinity"]["nodeAffinity"];
    assert_eq!(
        affinity["requiredDuringSchedulingIgnoredDuringExecution"]["nodeSelectorTerms"],
        yaml(
            "[{matchExpressions: [{key: pool, operator: Exists}, {key: capacity-type, operator: NotIn, values: [spot]}]}, {}]"
        )
    );
}
