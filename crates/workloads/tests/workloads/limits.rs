//! Input at a limit is read, and input past it is refused by the limit's name.

use berth_kuberay::{Cluster, Workload};
use berth_model::StringMap;
use berth_placement::forecast::Detail;
use berth_workloads::{
    documents,
    policy::{Policy, StoredPolicy, TOLERATIONS},
    template,
};
use itertools::Itertools;
use jiff::Timestamp;
use serde_json::{Value, json};

use crate::{fixtures::job, kinds::batch};

#[track_caller]
fn check<T>(limit: usize, words: &str, read: impl Fn(usize) -> Result<T, String>) {
    assert_eq!(read(limit).err(), None);
    let refusal = read(limit + 1).err().unwrap();
    assert!(refusal.contains(&format!("more than the limit of {words}")), "{refusal}");
}

fn read(text: String) -> Result<usize, String> {
    documents::read(&text).map(|documents| documents.len()).map_err(|error| error.to_string())
}

fn ray_cluster(groups: usize) -> String {
    let groups = (0..groups).map(|group| format!("{{groupName: g{group}, template: *pod}}")).join(",");
    let head = "{template: &pod {spec: {containers: [{name: ray}]}}}";
    format!(
        "{{kind: RayCluster, metadata: {{name: a}}, spec: {{headGroupSpec: {head}, workerGroupSpecs: [{groups}]}}}}"
    )
}

#[test]
fn json_and_yaml_have_the_same_limits_on_their_shape() {
    // A comment makes it YAML.
    for start in ["", "#\n"] {
        let with = |value: String| read(format!(r#"{start}{{"kind": "A", "a": {value}}}"#));
        check(64, "64 levels of nesting", |depth| with("[".repeat(depth - 1) + &"]".repeat(depth - 1)));
        check(250_000, "250000 values", |values| with(format!("[{}]", vec!["0"; values - 5].join(","))));
        check(1000, "1000 entries in one list", |entries| with(format!("[{}]", vec!["{}"; entries].join(","))));
        check(1000, "1000 keys", |keys| {
            with(format!("{{{}}}", (0..keys).map(|key| format!(r#""{key}": 0"#)).join(",")))
        });
    }
    check(1024, "1024 bytes in one key", |bytes| read(json!({ "kind": "A", "k".repeat(bytes): 0 }).to_string()));
    check(2 << 20, "2 MiB of text", |bytes| read(format!(r#"{{"kind":"A"}}{}"#, " ".repeat(bytes - 12))));
}

#[test]
fn documents_are_counted_however_they_are_joined() {
    const ONE: &str = r#"{"kind": "A"}"#;
    check(1000, "1000 documents", |count| read(ONE.repeat(count)));
    check(1000, "1000 documents", |count| read(format!("---\n---\n{ONE}\n").repeat(count)));
    check(1000, "1000 documents", |count| {
        read(format!(r#"{ONE}{{"kind": "List", "items": [{}]}}"#, vec![ONE; count - 1].join(",")))
    });
}

#[test]
fn aliases_count_as_what_they_stand_for() {
    let aliased =
        |value: &str, count| read(format!("{{kind: A, a: &a {value}, b: [{}]}}", vec!["*a"; count].join(",")));
    check(10_000, "10000 aliases", |count| aliased("x", count));
    check(1, "2 MiB of text with its aliases expanded", |count| aliased(&"x".repeat(800_000), count));
    check(248, "250000 values with its aliases expanded", |count| aliased(&format!("[{}]", "x,".repeat(1000)), count));
}

#[test]
fn pod_sets_and_replicas_are_limited() {
    check(128, "128 pod sets in one workload", |sets| batch(&ray_cluster(sets - 1), &[], ""));
    check(500, "500 pod sets in one file", |sets| {
        batch(&[99, 99, 99, 99, sets - 401].map(ray_cluster).join("\n---\n"), &[], "")
    });
    check(1_000_000, "1000000 replicas", |pods| batch(&job("", pods.try_into().unwrap(), "").to_string(), &[], ""));
}

#[test]
fn a_small_file_cannot_grow_by_its_template() {
    let annotations = json!({ "a": "x".repeat(60_000) }).to_string();
    let data = json!({ "cpu": "1", "memory": "1", "berth.annotations": annotations });
    let wide = template::manifest(&template::stored("team", "wide", serde_json::from_value(data).unwrap())).to_string();
    let words = "2 MiB of text";
    check(34, words, |sets| batch(&ray_cluster(sets - 1), &["wide"], &wide));
    check(34, words, |sets| batch(&vec![ray_cluster(0); sets].join("\n---\n"), &["wide"], &wide));
}

#[test]
fn a_small_request_to_kuberays_api_cannot_grow_by_its_groups() {
    check(19, "2 MiB of text", |groups| {
        let group =
            json!({ "groupName": "g", "computeTemplate": "a", "maxReplicas": 1, "rayStartParams": { "a": "b" } });
        let request = json!({
            "name": "a", "namespace": "team", "user": "me", "envs": { "values": { "A": "x".repeat(100_000) } },
            "clusterSpec": { "headGroupSpec": group, "workerGroupSpec": vec![&group; groups] },
        });
        let cluster: Cluster = berth_kuberay::decode(request.to_string().as_bytes()).unwrap();
        cluster.manifest("team", Timestamp::UNIX_EPOCH).map_err(|errors| errors.to_string())
    });
    check(64, "64 levels of nesting", |depth| {
        let body = "[".repeat(depth) + &"]".repeat(depth);
        berth_kuberay::decode::<Value>(body.as_bytes()).map_err(|problem| problem.to_string())
    });
}

#[test]
fn a_setting_that_would_be_too_large_to_read_is_not_written() {
    check(64 << 10, "64 KiB", |bytes| {
        let annotations = StringMap::from([(TOLERATIONS.to_owned(), format!("[{}]", " ".repeat(bytes - 2)))]);
        StoredPolicy::read(&annotations).faults.pop().map_or(Ok(()), |fault| Err(fault.cause))
    });
    let labels: StringMap = (0..1000).map(|key| (format!("{key:063}"), "v".repeat(63))).collect();
    let policy = Policy { node_selector: labels.clone(), ..Policy::default() };
    let wide = berth_model::template::Template { labels, ..Default::default() };
    for refusal in [policy.check_size(), template::check_size(&wide)] {
        assert!(refusal.unwrap_err().to_string().contains("more than the limit of 64 KiB"));
    }
}

#[test]
fn only_the_first_twenty_workloads_of_a_file_get_suggestions_and_no_vast_one() {
    let advised = |text: String| {
        let forecasts = batch(&text, &[], "").unwrap().forecasts(Detail::Counts);
        forecasts.iter().filter(|forecast| !forecast.suggestions.is_empty()).count()
    };
    let mut crowd = job("", 1000, "");
    crowd["spec"]["suspend"] = true.into();
    assert_eq!(advised(crowd.to_string().repeat(21)), 20);
    crowd["metadata"]["annotations"] = json!({ "a": "x".repeat(128 << 10) });
    assert_eq!(advised(crowd.to_string()), 0);
}
