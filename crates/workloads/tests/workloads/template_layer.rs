//! What a template with ranges, limits, affinity and classes does to a manifest.

use berth_k8s::Object;
use berth_model::{StringMap, workload::Standing};
use berth_placement::snapshot::Snapshot;
use berth_workloads::{
    kinds::{QUEUE_LABEL, ray::RAY_CLUSTER},
    render::{self, Treatment},
    template,
};
use serde_json::{Value, json};

use crate::fixtures::{conflicts, head, ray_cluster, rendered, team, yaml};

const RANGED: &str = "resources: {cpu: 2, memory: 4Gi}, limits: {memory: 8Gi}, ranges: {cpu: {min: 1, max: 8}, nvidia.com/gpu: {max: 2}}";

fn with(name: &str, fields: &str, snapshot: &Snapshot) -> Snapshot {
    let template = template::from_request(&yaml(&format!("{{{fields}}}")).to_string(), name).unwrap();
    let data = template::written_over(&template, "team", &StringMap::new());
    snapshot.with([Object::ConfigMap(template::stored("team", name, data).into())])
}

fn small(fields: &str) -> Snapshot {
    with("small", fields, &team(""))
}

fn asking(resources: &str) -> Value {
    ray_cluster(&format!("containers: [{{name: ray, resources: {resources}}}]"))
}

#[test]
fn an_amount_within_its_range_is_kept_and_the_rest_is_filled_in() {
    for (own, expected) in [
        ("{}", "{requests: {cpu: '2', memory: 4Gi}, limits: {cpu: '2', memory: 8Gi}}"),
        ("{requests: {cpu: '8'}}", "{requests: {cpu: '8', memory: 4Gi}, limits: {cpu: '8', memory: 8Gi}}"),
        (
            "{requests: {cpu: '1'}, limits: {cpu: '4'}}",
            "{requests: {cpu: '1', memory: 4Gi}, limits: {cpu: '4', memory: 8Gi}}",
        ),
        (
            "{limits: {memory: 8Gi, nvidia.com/gpu: '2'}}",
            "{requests: {cpu: '2', memory: 4Gi}, limits: {cpu: '2', memory: 8Gi, nvidia.com/gpu: '2'}}",
        ),
    ] {
        let rendered = rendered(asking(own), &small(RANGED));
        assert_eq!(
            (&head(&rendered)["containers"][0]["resources"], conflicts(&rendered)),
            (&yaml(expected), vec![]),
            "{own}"
        );
    }
}

#[test]
fn cpu_and_memory_follow_the_gpus_only_where_the_template_says_so() {
    let size = "resources: {cpu: 23, memory: 240Gi, nvidia.com/gpu: 1}, ranges: {nvidia.com/gpu: {min: 1, max: 8}}";
    let following =
        format!("{size}, limits: {{memory: 250Gi}}, perGpu: true, wholeNode: {{vpc.amazonaws.com/efa: 32}}");
    for (fields, gpus, expected) in [
        (size, 8, "{cpu: '23', memory: 240Gi, nvidia.com/gpu: '8'}"),
        (&following, 1, "{cpu: '23', memory: 250Gi, nvidia.com/gpu: '1'}"),
        (&following, 4, "{cpu: '92', memory: 1000Gi, nvidia.com/gpu: '4'}"),
        (&following, 8, "{cpu: '184', memory: 2000Gi, nvidia.com/gpu: '8', vpc.amazonaws.com/efa: '32'}"),
    ] {
        let (snapshot, own) = (small(fields), format!("{{limits: {{nvidia.com/gpu: '{gpus}'}}}}"));
        let once = rendered(asking(&own), &snapshot);
        assert_eq!((&head(&once)["containers"][0]["resources"]["limits"], conflicts(&once)), (&yaml(expected), vec![]));
        assert_eq!(rendered(once.object.clone(), &snapshot).object, once.object);
    }
}

#[test]
fn a_claim_goes_to_the_pod_and_its_container_and_is_taken_back_with_the_template() {
    let (plain, claiming) =
        ("resources: {cpu: 2, memory: 4Gi}", "resources: {cpu: 2, memory: 4Gi}, claimTemplate: l40s");
    let claims = |spec: &Value| json!([spec["resourceClaims"], spec["containers"][0]["resources"]["claims"]]);
    let given = rendered(asking("{}"), &small(claiming));
    assert_eq!(
        claims(head(&given)),
        yaml("[[{name: accelerator, resourceClaimTemplateName: l40s}], [{name: accelerator}]]")
    );
    assert_eq!(rendered(given.object.clone(), &small(claiming)).object, given.object);
    assert_eq!(claims(head(&rendered(given.object, &small(plain)))), json!([[], []]));

    let own = |entry: &str| ray_cluster(&format!("{{containers: [{{name: ray}}], resourceClaims: [{{{entry}}}]}}"));
    let twin = rendered(own("name: mine, resourceClaimTemplateName: l40s"), &small(claiming));
    assert_eq!(head(&twin)["resourceClaims"].as_array().unwrap().len(), 1);
    let clash = rendered(own("name: accelerator, resourceClaimName: shared"), &small(claiming));
    assert!(conflicts(&clash)[0].contains("the device claim accelerator is \"the claim shared\" in the manifest"));
}

#[test]
fn an_amount_outside_its_range_is_a_conflict_that_resizing_settles() {
    for (own, key, value, range) in [
        ("{requests: {cpu: 9}}", "cpu", "9", "1 to 8"),
        ("{requests: {cpu: 500m}, limits: {cpu: 2}}", "cpu", "500m", "1 to 8"),
        ("{requests: {cpu: 2}, limits: {cpu: 16}}", "limits.cpu", "16", "1 to 8"),
        ("{limits: {nvidia.com/gpu: 4}}", "nvidia.com/gpu", "4", "0 to 2"),
    ] {
        let snapshot = small(RANGED);
        let message =
            format!(r#"For head, the resource {key} is "{value}" in the manifest and "{range}" in template small."#);
        assert_eq!(conflicts(&rendered(asking(own), &snapshot)), [message]);
        let mut resized =
            render::render(&RAY_CLUSTER, asking(own), "team", Treatment::Resized, &snapshot).unwrap().object;
        resized["metadata"]["annotations"] = json!({});
        assert_eq!(conflicts(&rendered(resized, &snapshot)), [""; 0], "{own}");
    }
}

#[test]
fn affinity_narrows_each_term_and_is_taken_back_whole() {
    const REQUIRED: &str = "/affinity/nodeAffinity/requiredDuringSchedulingIgnoredDuringExecution";
    let zoned = small(&format!("{RANGED}, nodeAffinity: [{{key: zone, operator: Exists}}]"));
    let terms =
        "[{matchExpressions: [{key: a, operator: Exists}]}, {matchExpressions: [{key: zone, operator: Exists}]}]";
    let own = format!(
        "{{containers: [{{name: ray}}], affinity: {{nodeAffinity: {{requiredDuringSchedulingIgnoredDuringExecution: {{nodeSelectorTerms: {terms}}}}}}}}}"
    );
    for (manifest, expected) in [(asking("{}"), "zone"), (ray_cluster(&own), "a,zone or zone")] {
        let before = manifest["spec"]["headGroupSpec"]["template"]["spec"].pointer(REQUIRED).cloned();
        let once = rendered(manifest, &zoned);
        assert_eq!(once.pod_sets[0].pod.spec.node_affinity().unwrap().to_string(), expected);
        assert_eq!(rendered(once.object.clone(), &zoned).object, once.object);
        assert_eq!(head(&rendered(once.object, &small(RANGED))).pointer(REQUIRED), before.as_ref());
    }
}

#[test]
fn classes_annotations_and_the_queue_are_added_and_never_overwritten() {
    let snapshot = small(&format!("{RANGED}, priorityClass: high, annotations: {{note: a}}, queue: research"));
    let added = rendered(asking("{}"), &snapshot);
    let (queue, pod) =
        (&added.object["metadata"]["labels"][QUEUE_LABEL], &added.object["spec"]["headGroupSpec"]["template"]);
    assert_eq!(
        [queue, &pod["spec"]["priorityClassName"], &pod["metadata"]["annotations"]["note"]],
        ["research", "high", "a"]
    );

    let mut manifest = ray_cluster("{priorityClassName: low, containers: [{name: ray}]}");
    manifest["metadata"]["labels"] = json!({ QUEUE_LABEL: "other" });
    manifest["spec"]["headGroupSpec"]["template"]["metadata"]["annotations"]["note"] = "b".into();
    let keys: Vec<_> = rendered(manifest, &snapshot).conflicts.into_iter().map(|conflict| conflict.key).collect();
    assert_eq!(keys, ["note", "priorityClassName", QUEUE_LABEL]);
}

#[test]
fn two_templates_of_one_workload_must_agree_on_the_queue() {
    let snapshot = with("big", &format!("{RANGED}, queue: b"), &small(&format!("{RANGED}, queue: a")));
    let mut manifest = asking("{}");
    manifest["spec"]["workerGroupSpecs"] = yaml(
        "[{groupName: w, template: {metadata: {annotations: {berth.dev/template: big}}, spec: {containers: [{name: ray}]}}}]",
    );
    let message = r#"For w, the label kueue.x-k8s.io/queue-name is "a" in template small and "b" in template big."#;
    assert_eq!(conflicts(&rendered(manifest, &snapshot)), [message]);
}

#[test]
fn a_disabled_template_blocks_a_submission() {
    let errors = rendered(asking("{}"), &small(&format!("{RANGED}, disabled: true"))).errors;
    assert_eq!(errors[0].message, "The template small is disabled.");
}

#[test]
fn a_workload_is_outdated_only_by_an_edit_that_would_change_its_pods() {
    let stored = rendered(asking("{requests: {cpu: 6}}"), &small(RANGED)).object;
    for (snapshot, expected) in [
        (small(&format!("{RANGED}, description: New, disabled: true")), Standing::Current),
        (small(&format!("{RANGED}, labels: {{a: b}}")), Standing::Outdated),
        (small(&RANGED.replace("max: 8", "max: 4")), Standing::Outdated),
        (Snapshot::default(), Standing::Gone),
    ] {
        assert_eq!(render::template_uses(&RAY_CLUSTER, &stored, "team", &snapshot)[0].standing, expected);
    }
}
