use berth_placement::api::Object;
use berth_workloads::policy::Policy;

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
