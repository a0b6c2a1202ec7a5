use berth_k8s::Object;
use berth_model::{StringMap, manager::Manager};
use berth_workloads::policy::{NODE_SELECTOR, Policy, StoredPolicy, TOLERATIONS};
use serde_json::json;

use crate::fixtures::namespace;

fn read(selector: &str, tolerations: &str) -> Result<Policy, String> {
    let Object::Namespace(namespace) = namespace(selector, tolerations) else { unreachable!() };
    Policy::of(&namespace).map_err(|fault| fault.to_string())
}

#[test]
fn an_empty_annotation_or_null_means_no_policy() {
    assert_eq!(read("", "null\n"), Ok(Policy::default()));
}

#[test]
fn toleration_fields_match_in_any_case_and_unknown_ones_are_passed_over() {
    let policy = read("", r#"[{"Key": "spot", "OPERATOR": "Exists", "effect": "", "note": 1}]"#).unwrap();
    assert_eq!(policy.tolerations, ["spot".parse().unwrap()]);
}

#[test]
fn what_go_or_the_api_server_would_refuse_is_reported() {
    for (selector, tolerations, cause) in [
        ("{\n  \"a\": \"b\",\n}", "", "trailing comma at line 3 column 1"),
        ("a: b", "", "line 1 column 1"),
        (r#"{"a": true}"#, "", "expected a string"),
        (r#"{"a b": "c"}"#, "", "is not a label"),
        ("", r#"{"key": "spot"}"#, "expected a sequence"),
        ("", r#"[{"key": "spot", "effect": "noschedule"}]"#, "is not an effect"),
        ("", r#"[{"value": "x"}]"#, "needs the operator Exists"),
    ] {
        let fault = read(selector, tolerations).unwrap_err();
        assert!(fault.contains(cause), "{fault}");
    }
}

fn annotations(selector: &str, tolerations: &str) -> StringMap {
    [(NODE_SELECTOR, selector), (TOLERATIONS, tolerations)].map(|(key, text)| (key.to_owned(), text.to_owned())).into()
}

#[test]
fn a_slip_is_repaired_to_what_was_meant() {
    for (selector, tolerations, meant) in [
        ("{\n\t\"a\": \"b\",\n}", "", "a=b"),
        ("{\"x.io/a\": \"b\" // ours\n /* not\n \"c\": \"d\" */}# end", "", "x.io/a=b"),
        ("{'a': 'b'}", "", "a=b"),
        ("{“a”: “b”}", "", "a=b"),
        ("a: b\nc: no", "", "a=b, c=no"),
        (r#"{"a": true, "b": 1.10, "c": 007}"#, "", "a=true, b=1.10, c=007"),
        ("", r#"[{"key": "spot", "operator": "Exists",},]"#, "tolerating spot"),
        ("", r#"{"Key": "spot", "value": true}"#, "tolerating spot=true"),
        (
            "",
            "- key: a\n  operator: exists\n  effect: noexecute\n  tolerationSeconds: '30'",
            "tolerating a:NoExecute for 30s",
        ),
    ] {
        let stored = StoredPolicy::read(&annotations(selector, tolerations));
        assert_eq!((stored.policy.to_string().as_str(), stored.faults.len()), (meant, 1), "{selector}{tolerations}");
        let written = stored.policy.written_over(&annotations(selector, tolerations));
        assert_eq!(written.get(&stored.faults[0].annotation), stored.faults[0].repair.as_ref());
        assert_eq!(StoredPolicy::read(&written), StoredPolicy { policy: stored.policy, faults: Vec::new() });
    }
}

#[test]
fn no_repair_is_offered_where_it_would_be_a_guess() {
    for (selector, tolerations) in [
        ("the big nodes", ""),
        (r#"{"a": "b""#, ""),
        (r#"{"a": ["b", "c"]}"#, ""),
        (r#"{"a": "b", "a": "c",}"#, ""),
        (r#"{"a b": "c"}"#, ""),
        ("", r#"{"spot": "true"}"#),
        ("", r#"[{"key": "a", "efect": "NoSchedule",}]"#),
        ("", r#"[{"key": "a", "effect": "Never"}]"#),
    ] {
        let StoredPolicy { policy, faults } = StoredPolicy::read(&annotations(selector, tolerations));
        assert_eq!((policy, &faults[0].repair), (Policy::default(), &None), "{selector}{tolerations}");
    }
}

#[test]
fn a_fault_has_its_line_and_cause() {
    for (selector, line, cause) in [
        ("{\n  \"a\": \"b\",\n}", 3, "trailing comma"),
        ("{\n  \"a b\": \"c\",\n  \"d\": \"e\"\n}", 2, "is not a label"),
    ] {
        let fault = StoredPolicy::read(&annotations(selector, "")).faults.remove(0);
        assert!(fault.line == line && fault.cause.contains(cause) && !fault.cause.contains("column"), "{fault:?}");
    }
}

#[test]
fn an_annotation_that_keeps_its_meaning_keeps_its_text_and_an_empty_one_goes() {
    let before = annotations("a: b", r#"[ {"Key": "spot", "operator": "Exists", "note": "ours"} ]"#);
    assert_eq!(StoredPolicy::read(&before).policy.written_over(&before)[TOLERATIONS], before[TOLERATIONS]);
    assert_eq!(Policy::default().written_over(&before), StringMap::new());
}

#[test]
fn a_mistake_in_a_request_is_named() {
    for (body, field) in [
        (r#"{"nodeSelectors": {}}"#, "nodeSelectors"),
        (r#"{"nodeSelector": {"a": 1}}"#, "nodeSelector.a"),
        (r#"{"tolerations": [{"key": "a", "efect": "NoSchedule"}]}"#, "tolerations[0].efect"),
        (r#"{"tolerations": [{"value": "a"}]}"#, "tolerations[0]"),
        ("[null, null]", "policy"),
    ] {
        let problem = Policy::from_request(body).unwrap_err().to_string();
        assert!(problem.starts_with(field), "{problem}");
    }
}

#[test]
fn a_namespace_is_known_by_the_marks_of_its_manager() {
    let che = json!({ "app.kubernetes.io/part-of": "che.eclipse.org", "app.kubernetes.io/component": "workspaces-namespace" });
    let flux_over_helm = json!({ "app.kubernetes.io/managed-by": "Helm", "helm.toolkit.fluxcd.io/name": "teams" });
    for (metadata, manager) in [
        (json!({ "labels": che }), Some(Manager::Che)),
        (json!({ "annotations": { "argocd.argoproj.io/tracking-id": "teams:/Namespace:/a" } }), Some(Manager::ArgoCd)),
        (json!({ "labels": flux_over_helm }), Some(Manager::Flux)),
        (json!({ "labels": { "app.kubernetes.io/managed-by": "Helm" } }), Some(Manager::Helm)),
        (json!({ "labels": { "app.kubernetes.io/part-of": "che.eclipse.org" } }), None),
    ] {
        assert_eq!(berth_workloads::manager::of(&json!({ "metadata": metadata })), manager, "{metadata}");
    }
}
