use berth_placement::forecast::Detail;
use berth_workloads::{batch::Batch, render::Options, snapshot_file};

const CLUSTER: &str = r#"
{kind: Node, metadata: {name: gpu, labels: {kubernetes.io/os: linux, accelerator: a100}},
 status: {allocatable: {cpu: 8, memory: 32Gi, pods: 110, nvidia.com/gpu: 2}}}
---
{kind: Node, metadata: {name: reserved, labels: {kubernetes.io/os: linux, pool: reserved}},
 spec: {taints: [{key: reserved, effect: NoSchedule}]}, status: {allocatable: {cpu: 99, memory: 1Ti, pods: 110}}}
---
{kind: Namespace, metadata: {name: pinned, annotations: {controller.devfile.io/node-selector: '{"accelerator": "A100"}'}}}
"#;

fn template(name: &str, data: &str) -> String {
    format!(
        "---\n{{kind: ConfigMap, metadata: {{name: {name}, labels: {{ray.io/config-type: compute-template}}}}, data: {{memory: '1', {data}}}}}\n"
    )
}

#[track_caller]
fn check(namespace: &str, template_name: Option<&str>, (pods, limits, rest): (u32, &str, &str), expected: &[&str]) {
    let templates = [
        template("huge", "cpu: '64', gpu: '1'"),
        template("modest", "cpu: '4', gpu: '1'"),
        template("by-claim", "cpu: '1', berth.claim-template: one"),
        template("no-gpu", "cpu: '8'"),
        template("typo", r#"cpu: '1', node_selector: '{"accelerator": "a1000"}'"#),
    ];
    let snapshot = snapshot_file::read(&(CLUSTER.to_owned() + &templates.concat())).unwrap();
    let pod = format!(
        "{{restartPolicy: Never, containers: [{{name: main, image: i, resources: {{limits: {{{limits}}}}}}}], {rest}}}"
    );
    let job = format!(
        "{{apiVersion: batch/v1, kind: Job, metadata: {{name: train}}, spec: {{parallelism: {pods}, template: {{spec: {pod}}}}}}}"
    );
    let templates = template_name.map(|name| name.parse().unwrap()).into_iter().collect();
    let options = Options { templates, ..Options::new(namespace) };
    let forecast = Batch::render(&job, &options, &snapshot)
        .unwrap()
        .workloads()
        .next()
        .unwrap()
        .forecast(&snapshot, Detail::Counts);
    assert_eq!(forecast.suggestions.iter().map(|suggestion| &suggestion.message).collect::<Vec<_>>(), expected);
}

#[test]
fn a_template_without_a_claim_is_no_way_out_for_one_that_has_one() {
    check("default", Some("by-claim"), (1, "", ""), &[]);
}

#[test]
fn a_workload_that_fits_gets_none() {
    check("default", None, (2, "cpu: 4", ""), &[]);
}

#[test]
fn replicas_and_requests_come_down_no_further_than_they_must() {
    check(
        "default",
        None,
        (4, "memory: 10Gi", ""),
        &["Start with 3 replicas of main.", "Ask for 8 GiB of memory in main."],
    );
}

#[test]
fn another_template_keeps_the_same_devices() {
    check("default", Some("huge"), (1, "", ""), &["Use the template modest (4 CPU · 1 GiB · 1 GPU) for main."]);
}

#[test]
fn a_near_miss_in_a_label_is_corrected_where_it_was_written() {
    check("default", None, (1, "", "nodeSelector: {accelerator: A100}"), &["Select a100 in main: no node has A100."]);
    check(
        "default",
        None,
        (1, "", "nodeSelector: {acelerator: a100}"),
        &["Select accelerator in main: no node has acelerator."],
    );
    check(
        "default",
        Some("typo"),
        (1, "", ""),
        &[
            "Correct a1000 to a100 in the template typo: no node has a1000.",
            "Use the template no-gpu (8 CPU · 1 GiB) for main.",
        ],
    );
}

#[test]
fn other_hardware_is_no_near_miss() {
    check("default", None, (1, "", "nodeSelector: {accelerator: h100}"), &[]);
}

#[test]
fn neither_a_taint_nor_a_namespaces_policy_is_got_around() {
    check("default", None, (1, "cpu: 1", "nodeSelector: {pool: reserved}"), &[]);
    check("pinned", None, (1, "cpu: 1", ""), &[]);
}

#[test]
fn a_conflict_over_resources_can_be_settled_for_the_template() {
    check("default", Some("modest"), (1, "cpu: 3", ""), &["Take the template's resources in place of the manifest's."]);
}

#[test]
fn a_device_that_no_node_offers_gives_way_to_one_like_it() {
    check(
        "default",
        None,
        (1, "nvidia.com/gpu.shared: 1", ""),
        &["Ask for nvidia.com/gpu in main: no node offers nvidia.com/gpu.shared."],
    );
}

#[test]
fn two_mistakes_at_once_get_one_suggestion_for_both() {
    let both = "Select a100 in main: no node has A100. Ask for 2 GPUs in main.";
    check("default", None, (1, "nvidia.com/gpu: 4", "nodeSelector: {accelerator: A100}"), &[both]);
}

#[test]
fn a_missing_toleration_names_the_template_that_has_it() {
    let tolerant = template("vip", r#"cpu: '1', tolerations: '[{"key": "reserved", "operator": "Exists"}]'"#);
    let snapshot = snapshot_file::read(&format!("{CLUSTER}{tolerant}{}", template("plain", "cpu: '1'"))).unwrap();
    let advice = |selector: &str| {
        let pod = format!(
            "{{apiVersion: v1, kind: Pod, metadata: {{name: p}}, spec: {{nodeSelector: {selector}, containers: [{{name: c, image: i}}]}}}}"
        );
        let batch = Batch::render(&pod, &Options::new("default"), &snapshot).unwrap();
        let warnings = batch.workloads().next().unwrap().forecast(&snapshot, Detail::Counts).warnings;
        warnings
            .into_iter()
            .map(|warning| warning.message)
            .filter(|text| text.contains("toleration"))
            .collect::<Vec<_>>()
    };
    assert_eq!(
        advice("{pool: reserved}"),
        ["The template vip has the toleration that main lacks, for reserved:NoSchedule."]
    );
    assert_eq!(advice("{pool: elsewhere}"), [""; 0], "it does not select the tainted node");
    assert_eq!(advice("{}"), [""; 0], "it has a node");
}
