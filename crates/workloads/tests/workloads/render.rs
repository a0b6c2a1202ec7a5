use berth_model::{forecast::Code, layers::Layer};
use proptest::prelude::*;
use serde_json::{Value, json};

use crate::fixtures::*;

const PLAIN: &str = "containers: [{name: ray}]";

#[test]
fn each_layer_adds_its_values_and_is_named_as_their_source() {
    let rendered =
        rendered(ray_cluster("{containers: [{name: ray}], nodeSelector: {disk: ssd}}"), &team(r#"{"region":"eu"}"#));
    let sources: Vec<_> =
        rendered.resolved[0].node_selector.iter().map(|(key, one)| (key.as_str(), one.from.layer)).collect();
    assert_eq!(
        sources,
        [
            ("disk", Layer::Workload),
            ("kubernetes.io/os", Layer::Default),
            ("pool", Layer::Template),
            ("region", Layer::Namespace)
        ]
    );
    let expected = "{
        containers: [{name: ray, resources: {requests: {cpu: '2', memory: 4Gi}, limits: {cpu: '2', memory: 4Gi}}}],
        nodeSelector: {disk: ssd, kubernetes.io/os: linux, pool: cpu, region: eu},
        tolerations: [{key: spot, operator: Exists}]}";
    assert_eq!(*head(&rendered), yaml(expected));
}

#[test]
fn every_conflict_is_reported_at_once_with_both_values_and_sources() {
    let manifest = ray_cluster("containers: [{name: ray, resources: {limits: {cpu: 3, memory: 4096Mi}}}]");
    assert_eq!(
        conflicts(&rendered(manifest, &team(r#"{"pool":"gpu"}"#))),
        [
            r#"For head, the node selector pool is "cpu" in template small and "gpu" in namespace team."#,
            r#"For head, the resource cpu is "3" in the manifest and "2" in template small."#,
        ]
    );
}

#[test]
fn the_linux_default_only_fills_a_gap() {
    let os = |spec: &str, policy| {
        head(&rendered(ray_cluster(spec), &team(policy)))["nodeSelector"]["kubernetes.io/os"].clone()
    };
    assert_eq!(os(PLAIN, ""), "linux");
    assert_eq!(os(PLAIN, r#"{"kubernetes.io/os":"windows"}"#), "windows");
    assert_eq!(os("{containers: [{name: ray}], os: {name: windows}}", ""), "windows");
    assert_eq!(os("{containers: [{name: ray}], nodeSelector: {beta.kubernetes.io/os: windows}}", ""), Value::Null);
}

#[test]
fn a_value_that_someone_changed_is_theirs_and_is_not_taken_back() {
    let snapshot = team(r#"{"region":"eu"}"#);
    let mut edited = rendered(ray_cluster(PLAIN), &snapshot).object;
    edited["spec"]["headGroupSpec"]["template"]["spec"]["nodeSelector"]["region"] = "us".into();
    assert_eq!(
        conflicts(&rendered(edited, &snapshot)),
        [r#"For head, the node selector region is "us" in the manifest and "eu" in namespace team."#]
    );
}

#[test]
fn a_missing_template_or_a_malformed_policy_is_an_error_and_never_ignored() {
    let mut manifest = ray_cluster(PLAIN);
    manifest["spec"]["headGroupSpec"]["template"]["metadata"]["annotations"]["berth.dev/template"] = "huge".into();
    let rendered = rendered(manifest, &team(r#"{"region":"eu",}"#));
    let codes: Vec<_> = rendered.errors.iter().map(|error| error.code).collect();
    assert_eq!((codes, rendered.has_conflict()), (vec![Code::MalformedPolicy, Code::TemplateNotFound], true));
}

fn selector() -> impl Strategy<Value = String> {
    prop::collection::btree_map("[a-c]", "[xy]", 0..3).prop_map(|selector| json!(selector).to_string())
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 64, ..seeded() })]

    #[test]
    fn rendering_twice_changes_not_even_the_order_of_keys(own in selector(), policy in selector()) {
        let manifest = ray_cluster(&format!("{{containers: [{{name: ray}}, {{name: logs}}], nodeSelector: {own}, unknown: 1}}"));
        let once = rendered(manifest, &team(&policy));
        prop_assert_eq!(&head(&once)["unknown"], 1);
        prop_assert_eq!(rendered(once.object.clone(), &team(&policy)).object.to_string(), once.object.to_string());
    }

    #[test]
    fn an_earlier_policy_leaves_no_trace(own in selector(), old in selector(), new in selector()) {
        let manifest = ray_cluster(&format!("{{containers: [{{name: ray}}], nodeSelector: {own}}}"));
        let (moved, fresh) = (rendered(rendered(manifest.clone(), &team(&old)).object, &team(&new)), rendered(manifest, &team(&new)));
        prop_assert_eq!((moved.object, moved.conflicts), (fresh.object, fresh.conflicts));
    }
}
