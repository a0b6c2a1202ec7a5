use berth_k8s::{Kind, Object};
use berth_model::{
    fleet::Fate,
    forecast::{Code, Verdict},
};
use berth_placement::{
    forecast::{forecast, what_if},
    pod_set::{Origin, Pace, PodSet},
    snapshot::Snapshot,
};
use proptest::prelude::*;

use crate::fixtures::*;

const CLAIMING: &str = "resourceClaims: [{name: gpus, resourceClaimTemplateName: wanted}]";

fn slice(node: &str, spec: &str) -> Object {
    let spec =
        format!("driver: d.io, nodeName: {node}, pool: {{name: {node}, generation: 2, resourceSliceCount: 1}}, {spec}");
    object(Kind::ResourceSlice, &format!("{{metadata: {{name: {node}}}, spec: {{{spec}}}}}"))
}

/// One device for each of the models.
fn gpus(node: &str, models: &[&str]) -> Object {
    let devices = models
        .iter()
        .enumerate()
        .map(|(at, model)| format!("{{name: g{at}, attributes: {{model: {{string: {model}}}}}}}"));
    slice(node, &format!("devices: [{}]", devices.collect::<Vec<_>>().join(", ")))
}

fn template(devices: &str) -> Object {
    let spec = format!("spec: {{spec: {{devices: {{{devices}}}}}}}");
    object(Kind::ResourceClaimTemplate, &format!("{{metadata: {{name: wanted, namespace: team}}, {spec}}}"))
}

fn exactly(fields: &str) -> String {
    format!("requests: [{{name: big, exactly: {{deviceClassName: gpu, {fields}}}}}]")
}

fn selecting(expression: &str) -> String {
    format!("selectors: [{{cel: {{expression: \"{expression}\"}}}}]")
}

/// The claim of the pod `user`, with one device.
fn held(user: &str, node: &str, device: &str) -> Object {
    let results = format!("results: [{{driver: d.io, pool: {node}, device: {device}}}]");
    let status = format!("status: {{allocation: {{devices: {{{results}}}}}, reservedFor: [{{name: {user}}}]}}");
    object(Kind::ResourceClaim, &format!("{{metadata: {{name: {user}, namespace: team}}, {status}}}"))
}

/// With the nodes `a` to `d`.
fn cluster(objects: impl IntoIterator<Item = Object>) -> Snapshot {
    let class = object(Kind::DeviceClass, "{metadata: {name: gpu}, spec: {extendedResourceName: nvidia.com/gpu}}");
    ["a", "b", "c", "d"].map(|name| node(name, "", "", "")).into_iter().chain([class]).chain(objects).collect()
}

fn verdict(snapshot: &Snapshot, pods: u32, spec: &str) -> Verdict {
    forecast(snapshot, &[set("job", pods, spec)]).verdict
}

#[test]
fn each_node_says_which_request_fails_and_why() {
    let tainted = "{metadata: {name: worn}, spec: {deviceSelector: {pool: b, device: g0}, taint: {key: worn, effect: NoSchedule}}}";
    let snapshot = cluster([
        gpus("a", &["x"]),
        gpus("b", &["x", "x"]),
        gpus("c", &["x", "z"]),
        gpus("d", &["x", "x"]),
        object(Kind::DeviceTaintRule, tainted),
        held("other", "d", "g1"),
        template(&format!("{}, constraints: [{{matchAttribute: d.io/model}}]", exactly("count: 2"))),
    ]);
    assert_eq!(
        reasons(&judge(&snapshot, &[set("job", 1, CLAIMING)])[0])
            .into_iter()
            .collect::<std::collections::BTreeSet<_>>(),
        [
            "a: has too few devices that match gpus/big",
            "b: has too few devices for gpus/big that are not tainted",
            "c: has no devices for gpus/big that meet its constraints",
            "d: has too few free devices for gpus/big",
        ]
        .map(String::from)
        .into()
    );
    assert_eq!([1, 2].map(|pods| verdict(&snapshot, pods, CLAIMING)), [Verdict::Waits, Verdict::Unschedulable]);
}

#[test]
fn what_is_missing_or_fails_is_named_at_its_field() {
    let field = "ResourceClaimTemplate wanted, spec.spec.devices.requests[0].exactly.selectors[0]";
    for (devices, expected, words) in [
        (None, Verdict::Unschedulable, "the ResourceClaimTemplate wanted, which does not exist".to_owned()),
        (Some(exactly("").replace("gpu", "tpu")), Verdict::Unschedulable, "the DeviceClass tpu".to_owned()),
        (
            Some(exactly(&selecting("device.attributes['d.io'].index == 0"))),
            Verdict::Unschedulable,
            format!("{field}, but the device g0 of d.io has no index"),
        ),
        (
            Some(exactly(&selecting("isURL('a')"))),
            Verdict::Unknown,
            format!("{field}, but Berth does not evaluate isURL"),
        ),
    ] {
        let outlook = forecast(
            &cluster(devices.map(|it| template(&it)).into_iter().chain([gpus("a", &["x"])])),
            &[set("job", 1, CLAIMING)],
        );
        let shortage = outlook.sets[0].shortage.clone().unwrap();
        assert!(outlook.verdict == expected && shortage.contains(&words), "{:?}: {shortage}", outlook.verdict);
    }
}

#[test]
fn only_a_pools_newest_generation_counts_and_from_1_35_only_a_whole_one() {
    let part = |name: &str, generation: u32| {
        let spec =
            format!("driver: d.io, nodeName: a, pool: {{name: a, generation: {generation}, resourceSliceCount: 2}}");
        object(
            Kind::ResourceSlice,
            &format!("{{metadata: {{name: {name}}}, spec: {{{spec}, devices: [{{name: {name}}}]}}}}"),
        )
    };
    let placed = |version| {
        let snapshot = cluster([part("old", 1), part("new", 2), template(&exactly("")), release(version)]);
        forecast(&snapshot, &[set("job", 2, CLAIMING)]).sets[0].placed
    };
    assert_eq!([placed("1.34"), placed("1.35")], [1, 0]);
}

#[test]
fn a_class_serves_a_resource_where_no_plugin_does() {
    let on = |version| cluster([gpus("a", &["x", "x"]), node("e", "", "", "nvidia.com/gpu: 1"), release(version)]);
    let placed = |version| forecast(&on(version), &[set("job", 4, &asking("nvidia.com/gpu: 1"))]).sets[0].placed;
    assert_eq!([placed("1.35"), placed("1.36")], [1, 3]);
    assert_eq!(verdict(&on("1.36"), 2, &asking("deviceclass.resource.kubernetes.io/gpu: 1")), Verdict::Fits);
}

#[test]
fn pods_that_share_a_claim_follow_the_first_and_later_work_follows_them() {
    let claim = format!("{{metadata: {{name: one, namespace: team}}, spec: {{devices: {{{}}}}}}}", exactly(""));
    let snapshot =
        cluster([gpus("a", &["x"]), gpus("b", &["x"]), object(Kind::ResourceClaim, &claim), template(&exactly(""))]);
    let sharing = format!("resourceClaims: [{{name: gpus, resourceClaimName: one}}], {}", asking("cpu: 1"));
    assert_eq!([4, 5].map(|pods| verdict(&snapshot, pods, &sharing)), [Verdict::Fits, Verdict::Unschedulable]);

    let later = forecast(&snapshot, &[set("first", 2, &sharing)]).aftermath.settled("first");
    let nodes = |spec: &str| feasible(&judge(&later, &[set("next", 1, spec)])[0]);
    assert_eq!([nodes(&sharing), nodes(CLAIMING)], ["a", "b"]);
}

#[test]
fn no_pod_is_evicted_for_its_devices_but_an_update_frees_its_own() {
    let old = bound("old", "a", "", &format!("priority: -1, {CLAIMING}"));
    let snapshot = cluster([gpus("a", &["x"]), old, held("old", "a", "g0"), template(&exactly(""))]);
    assert_eq!(verdict(&snapshot, 1, CLAIMING), Verdict::Waits);

    let update =
        |pace| forecast(&snapshot, &[PodSet { replaces: vec!["old".into()], pace, ..set("job", 1, CLAIMING) }]).verdict;
    assert_eq!(
        [Pace::Together, Pace::Rolling { unavailable: 1 }, Pace::Rolling { unavailable: 0 }].map(update),
        [Verdict::Fits, Verdict::Fits, Verdict::Unschedulable]
    );
}

#[test]
fn a_quota_counts_the_most_that_each_claim_could_get() {
    let with = |devices: &str| {
        let lines = "{gpu.deviceclass.resource.k8s.io/devices: 4}";
        let quota =
            format!("{{metadata: {{name: q, namespace: team}}, spec: {{hard: {lines}}}, status: {{hard: {lines}}}}}");
        cluster([gpus("a", &["x"; 8]), template(devices), object(Kind::ResourceQuota, &quota)])
    };
    let refuses = |devices: &str, pods| {
        codes(&forecast(&with(devices), &[set("job", pods, CLAIMING)]).errors) == [Code::QuotaExceeded]
    };
    let either = "requests: [{name: r, firstAvailable: [{name: a, deviceClassName: gpu}, {name: b, deviceClassName: gpu, count: 3}]}]";
    assert!(!refuses(&exactly("count: 2"), 2) && refuses(&exactly("count: 2"), 3));
    assert!(!refuses(either, 1) && refuses(either, 2));
    assert!(refuses(&exactly("allocationMode: All"), 1));
}

#[test]
fn from_1_35_a_pod_lands_where_its_first_choice_is() {
    let way = |model: &str| {
        format!(
            "{{name: {model}, deviceClassName: gpu, {}}}",
            selecting(&format!("device.attributes['d.io'].model == '{model}'"))
        )
    };
    let wanted = template(&format!("requests: [{{name: r, firstAvailable: [{}, {}]}}]", way("new"), way("old")));
    let lands = |version| {
        let snapshot = cluster([gpus("a", &["old"]), gpus("b", &["new"]), wanted.clone(), release(version)]);
        judge(&snapshot, &[set("job", 1, CLAIMING)])[0].landing[0].node.to_string()
    };
    assert_eq!([lands("1.34"), lands("1.35")], ["a", "b"]);
}

#[test]
fn a_search_that_would_never_end_is_unknown() {
    let requests =
        ["a", "b", "c"].map(|name| format!("{{name: {name}, exactly: {{deviceClassName: gpu, count: 11}}}}"));
    let snapshot = cluster([gpus("a", &["x"; 64]), template(&format!("requests: [{}]", requests.join(", ")))]);
    assert_eq!(verdict(&snapshot, 1, CLAIMING), Verdict::Unknown);
}

#[test]
fn claims_share_a_device_by_its_capacity_and_its_policy() {
    let policy = "requestPolicy: {default: 20Gi, validRange: {min: 10Gi, step: 10Gi, max: 40Gi}}";
    let card = format!(
        "devices: [{{name: g0, allowMultipleAllocations: true, capacity: {{memory: {{value: 80Gi, {policy}}}}}}}]"
    );
    let placed = |asked: &str| {
        let snapshot =
            cluster([slice("a", &card), template(&exactly(&format!("capacity: {{requests: {{{asked}}}}}")))]);
        forecast(&snapshot, &[set("job", 20, CLAIMING)]).sets[0].placed
    };
    assert_eq!(["", "memory: 1Gi", "memory: 21Gi", "memory: 41Gi", "cores: 1"].map(placed), [4, 8, 2, 0, 0]);
}

#[test]
fn a_pod_that_names_its_node_gets_no_devices() {
    let snapshot = cluster([gpus("a", &["x"]), template(&exactly(""))]);
    assert_eq!(verdict(&snapshot, 1, &format!("nodeName: a, {CLAIMING}")), Verdict::Unschedulable);
}

#[test]
fn a_bare_pod_waits_for_the_quota_of_its_claim_which_counts_as_the_resource_too() {
    let full = "{requests.nvidia.com/gpu: 1}";
    let quota = format!(
        "{{metadata: {{name: q, namespace: team}}, spec: {{hard: {full}}}, status: {{hard: {full}, used: {full}}}}}"
    );
    let snapshot =
        cluster([gpus("a", &["x"]), template(&exactly("")), object(Kind::ResourceQuota, &quota), release("1.36")]);
    let verdict = |spec: &str| forecast(&snapshot, &[PodSet { origin: Origin::Caller, ..set("pod", 1, spec) }]).verdict;
    assert_eq!([verdict(CLAIMING), verdict(&asking("nvidia.com/gpu: 1"))], [Verdict::Waits, Verdict::Rejected]);
}

#[test]
fn a_copy_of_a_node_has_its_devices() {
    let waiting = bound("next", "", "ownerReferences: [{kind: Job, name: next, controller: true}]", CLAIMING);
    let snapshot = cluster([gpus("a", &["x"]), held("old", "a", "g0"), template(&exactly("")), waiting]);
    let fates = |model: &str| {
        let scenario = serde_json::from_value(yaml(&format!("{{add: {model}}}"))).unwrap();
        what_if(&snapshot, &scenario).unwrap().outcomes.iter().map(|one| one.fate).collect::<Vec<_>>()
    };
    assert_eq!([fates("a"), fates("b")], [[Fate::Starts], [Fate::StillWaits]]);
}

#[test]
fn before_1_34_claims_are_not_judged() {
    let outlook = forecast(&cluster([release("1.33")]), &[set("job", 1, CLAIMING)]);
    assert_eq!((outlook.verdict, codes(&outlook.errors)), (Verdict::Unknown, vec![Code::ResourceClaims]));
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn like_devices_hold_as_many_pods_as_a_plugins_would_and_none_is_given_twice(
        counts in prop::array::uniform4(0..9usize),
        each in 1..4usize,
        pods in 1..12u32,
    ) {
        let slices = ["a", "b", "c", "d"].into_iter().zip(counts).map(|(node, count)| gpus(node, &vec!["x"; count]));
        let snapshot = cluster(slices.chain([template(&exactly(&format!("count: {each}")))]));
        let room = counts.iter().map(|count| (count / each) as u32).sum::<u32>();
        let first = forecast(&snapshot, &[set("first", pods, CLAIMING)]);
        prop_assert_eq!(first.sets[0].placed, pods.min(room));
        let second = forecast(&first.aftermath.settled("first"), &[set("second", 40, CLAIMING)]);
        prop_assert_eq!(second.sets[0].placed, room.saturating_sub(pods));
    }
}
