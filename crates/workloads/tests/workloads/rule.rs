use berth_model::rule::{Rule, RuleForm};
use berth_workloads::rule as rules;
use serde_json::json;

use crate::fixtures::{cluster, conflicts, job, rendered_in, rule, yaml};

const GOLD: &str = "namespaceSelector: {matchLabels: {tier: gold}}";

#[test]
fn a_rule_adds_its_values_where_it_applies_and_they_are_taken_back_when_it_goes() {
    let updates = "updates: {labels: {l: v}, annotations: {a: v}, nodeSelector: {pool: a}, tolerations: [{key: t, operator: Exists}]}";
    let with = |spec: &str| cluster(&[&rule("r", &format!("{spec}, {updates}"))]);
    let placed = rendered_in("team", job("", 1, ""), &with(&format!("{GOLD}, podSets: [Main]")));
    let pod = &placed.object["spec"]["template"];
    assert_eq!(pod["metadata"], yaml("{labels: {l: v}, annotations: {a: v}}"));
    assert_eq!([&pod["spec"]["nodeSelector"]["pool"], &pod["spec"]["tolerations"][0]["key"]], ["a", "t"]);
    assert_eq!(json!(placed.resolved[0].node_selector["pool"].from), json!({ "layer": "check", "name": "r" }));

    for spec in ["namespaceSelector: {matchLabels: {tier: tin}}", "podSets: [head]", "when: Admission"] {
        let again = rendered_in("team", placed.object.clone(), &with(spec));
        let resolved = &again.resolved[0];
        assert_eq!(
            (resolved.node_selector.len(), resolved.labels.len(), resolved.tolerations.len()),
            (1, 0, 0),
            "{spec}"
        );
    }
}

#[test]
fn a_rule_overwrites_nothing() {
    let snapshot = cluster(&[&rule("r", "updates: {annotations: {note: ours}, nodeSelector: {pool: a}}")]);
    let mut manifest = job("", 1, "nodeSelector: {pool: b}");
    manifest["spec"]["template"]["metadata"] = yaml("annotations: {note: mine}");
    assert_eq!(
        conflicts(&rendered_in("team", manifest, &snapshot)),
        [
            r#"For main, the node selector pool is "b" in the manifest and "a" in rule r."#,
            r#"For main, the annotation note is "mine" in the manifest and "ours" in rule r."#
        ]
    );
}

#[test]
fn a_malformed_rule_blocks_only_where_it_applies() {
    let snapshot = cluster(&[&rule("r", &format!("{GOLD}, updates: {{labels: {{cost: not a value}}}}"))]);
    assert!(
        rendered_in("team", job("", 1, ""), &snapshot).errors[0]
            .message
            .contains("rule r is malformed at updates.labels.cost")
    );
    assert!(!rendered_in("other", job("", 1, ""), &snapshot).has_conflict());
}

#[test]
fn a_reserved_taint_may_be_tolerated_only_by_its_namespaces() {
    let snapshot =
        cluster(&[&rule("r", &format!("{GOLD}, reservedTaints: [{{key: team, value: gold, effect: NoSchedule}}]"))]);
    for (toleration, conflicts_elsewhere) in [
        ("{key: team, value: gold}", true),
        ("{key: team, operator: Exists, effect: NoSchedule}", true),
        ("{operator: Exists}", true),
        ("{operator: Exists, effect: NoExecute}", false),
        ("{key: team, value: tin}", false),
        ("{key: spot, operator: Exists}", false),
    ] {
        let conflicts_in = |namespace| {
            rendered_in(namespace, job("", 1, &format!("tolerations: [{toleration}]")), &snapshot).has_conflict()
        };
        assert_eq!((conflicts_in("other"), conflicts_in("team")), (conflicts_elsewhere, false), "{toleration}");
    }
}

#[test]
fn a_device_or_a_runtime_class_is_no_way_around_a_reserved_taint() {
    let snapshot = cluster(&[
        &rule("r", &format!("{GOLD}, reservedTaints: [{{key: example.org/gpu}}, {{key: fenced}}]")),
        "{apiVersion: berth.dev/v1alpha1, kind: ClusterFacts, metadata: {name: cluster}, extendedResourceToleration: true}",
        "{apiVersion: node.k8s.io/v1, kind: RuntimeClass, metadata: {name: fenced}, scheduling: {tolerations: [{key: fenced, operator: Exists}]}}",
    ]);
    let mut with_device = job("", 1, "");
    with_device["spec"]["template"]["spec"]["containers"][0]["resources"] = yaml("limits: {example.org/gpu: 1}");
    for (manifest, key) in [(with_device, "example.org/gpu"), (job("", 1, "runtimeClassName: fenced"), "fenced")] {
        assert!(!rendered_in("team", manifest.clone(), &snapshot).has_conflict(), "{key}");
        let found = conflicts(&rendered_in("other", manifest, &snapshot));
        assert!(found.len() == 1 && found[0].contains(key) && found[0].contains("kube-apiserver"), "{found:?}");
    }
}

#[test]
fn a_second_rule_may_share_a_reserved_taint_and_daemon_sets_may_be_exempt() {
    let reserving = |name, more: &str| rule(name, &format!("{more}, reservedTaints: [{{key: gpu}}]"));
    let blanket = job("", 1, "tolerations: [{operator: Exists}]");
    let others = reserving("s", "namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: other}}");
    assert!(!rendered_in("other", blanket.clone(), &cluster(&[&reserving("r", GOLD), &others])).has_conflict());

    let mut daemon_set = blanket.clone();
    daemon_set["kind"] = "DaemonSet".into();
    let exempting = cluster(&[&reserving("r", &format!("{GOLD}, exemptDaemonSets: true"))]);
    assert!(!rendered_in("other", daemon_set.clone(), &exempting).has_conflict());
    assert!(rendered_in("other", blanket, &exempting).has_conflict());
    assert_eq!(
        conflicts(&rendered_in("other", daemon_set, &cluster(&[&reserving("r", GOLD)]))),
        [r#"For main, the toleration gpu is "*" in the manifest and "reserved for other namespaces" in rule r."#]
    );
}

#[test]
fn clashes_with_every_kind_of_layer_are_found_before_the_rule_is_saved() {
    let template = |namespace, data| {
        format!(
            r#"{{kind: ConfigMap, metadata: {{name: t, namespace: {namespace}, labels: {{ray.io/config-type: compute-template}}}}, data: {{cpu: "1", memory: "1", {data}}}}}"#
        )
    };
    let snapshot = cluster(&[
        r#"{kind: Namespace, metadata: {name: strict, labels: {tier: gold}, annotations: {controller.devfile.io/node-selector: '{"pool":"p"}'}}}"#,
        &template("team", r#"node_selector: '{"pool":"t"}'"#),
        &template("other", r#"node_selector: '{"pool":"t"}', tolerations: '[{"operator":"Exists"}]'"#),
        "{kind: LocalQueue, metadata: {name: q, namespace: team}, spec: {clusterQueue: c}}",
        "{kind: ClusterQueue, metadata: {name: c}, spec: {resourceGroups: [{flavors: [{name: f}]}]}}",
        "{kind: ResourceFlavor, metadata: {name: f}, spec: {nodeLabels: {pool: f}}}",
        &rule("everywhere", "updates: {nodeSelector: {pool: r}}"),
        &rule("heads", "podSets: [head], updates: {nodeSelector: {pool: h}}"),
    ]);
    let draft = rule(
        "new",
        &format!("{GOLD}, podSets: [w], updates: {{nodeSelector: {{pool: a}}}}, reservedTaints: [{{key: gpu}}]"),
    );
    let clashes = rules::clashes(&berth_k8s::read(yaml(&draft)).unwrap(), &snapshot);
    let found = clashes
        .iter()
        .map(|clash| format!("{} in {}", clash.conflict.values[0].from, clash.namespaces.first.join(", ")));
    assert_eq!(
        found.collect::<Vec<_>>(),
        [
            "flavor f in team",
            "namespace strict in strict",
            "rule everywhere in strict, team",
            "template t in team",
            "template t in other"
        ]
    );
}

#[test]
fn a_rule_reads_back_the_same_from_its_form() {
    let spec = "{namespaceSelector: {matchLabels: {a: b}, matchExpressions: [{key: c, operator: NotIn, values: [d, e]}]}, podSets: [head, w],
        when: Admission, updates: {labels: {l: v}, tolerations: [{key: t, operator: Exists}]}, exemptDaemonSets: true, requireRoom: true,
        reservedTaints: [{key: gpu}, {key: team, value: '', effect: NoExecute}], retryAfterSeconds: 5}";
    let rule: Rule = rules::from_request(&yaml(spec).to_string()).unwrap();
    assert_eq!(RuleForm::of("r", &rule, &[]).draft(), (rule, Default::default()));
}
