//! Suggestions in a cluster that can grow.

use berth_model::forecast::Verdict::{self, Fits, Scales};
use berth_placement::forecast::Detail;
use serde_json::{Value, json};

use crate::fixtures::{cluster, declared_pool, job, node_pool, rendered_in};

/// Beside the two nodes of 8 CPUs there is the empty pool `large`, of up to two nodes of 16.
#[track_caller]
fn check(more: &[&str], job: Value, expected: &[(&str, Verdict)]) {
    let snapshot = cluster(&[&[declared_pool("large", "disk: nvme", 16, 2).as_str()], more].concat());
    let forecast = rendered_in("team", job, &snapshot).forecast(&snapshot, Detail::Counts);
    let found: Vec<_> = forecast.suggestions.iter().map(|one| (one.message.as_str(), one.verdict)).collect();
    assert_eq!(found, expected);
}

fn sized(mut job: Value, resources: Value) -> Value {
    job["spec"]["template"]["spec"]["containers"][0]["resources"] = json!({ "requests": resources });
    job
}

fn template(name: &str, cpus: u32) -> String {
    let metadata = format!("{{name: {name}, namespace: team, labels: {{ray.io/config-type: compute-template}}}}");
    format!("{{kind: ConfigMap, metadata: {metadata}, data: {{cpu: '{cpus}', memory: '1'}}}}")
}

fn job_on(template: &str) -> Value {
    let mut job = sized(job("", 1, ""), json!({}));
    job["spec"]["template"]["metadata"] = json!({ "annotations": { "berth.dev/template": template } });
    job
}

#[test]
fn a_near_miss_is_corrected_to_the_label_of_an_empty_pool() {
    let selecting = |label: &str| job("", 1, &format!("nodeSelector: {{{label}}}"));
    check(&[], selecting("pool: lagre"), &[("Select large in main: no node or pool has lagre.", Scales)]);
    check(&[], selecting("dsik: nvme"), &[("Select disk in main: no node or pool has dsik.", Scales)]);
    let choosy = node_pool("choosy", "{key: team, operator: In, values: [vision, speech]}");
    check(&[&choosy], selecting("team: visoin"), &[("Select vision in main: no node or pool has visoin.", Scales)]);
}

#[test]
fn cuts_aim_at_todays_nodes_first_and_then_at_what_pools_can_hold() {
    check(
        &[],
        sized(job("", 7, ""), json!({ "cpu": 8 })),
        &[
            ("Start with 2 replicas of main.", Fits),
            ("Ask for 2 CPU in main.", Fits),
            ("Start with 6 replicas of main.", Scales),
            ("Ask for 5 CPU in main.", Scales),
        ],
    );
    let giant = sized(job("", 1, "nodeSelector: {pool: large}"), json!({ "cpu": 20 }));
    check(&[], giant, &[("Ask for 16 CPU in main.", Scales)]);
}

#[test]
fn a_template_that_fits_now_comes_before_a_nearer_one_that_needs_a_node() {
    let templates = [template("huge", 64), template("big", 12), template("small", 2)];
    let node = "{kind: Node, metadata: {name: c, labels: {kubernetes.io/os: linux}}, status: {allocatable: {cpu: 8, memory: 8Gi, pods: 9}}}";
    let snapshot = cluster(&[node, &templates[0], &templates[1], &templates[2], &declared_pool("large", "", 16, 2)]);
    let offered = |name| {
        let forecast = rendered_in("team", job_on(name), &snapshot).forecast(&snapshot, Detail::Counts);
        forecast.suggestions.iter().map(|one| json!([json!(one.changes)[0]["name"], one.verdict])).collect::<Value>()
    };
    assert_eq!(offered("huge")[0], json!(["small", "fits"]));
    assert_eq!(offered("big"), json!([["small", "fits"]]));
}

#[test]
fn a_workload_that_scales_is_not_told_to_ask_for_less() {
    check(&[], job("", 18, ""), &[]);
}
