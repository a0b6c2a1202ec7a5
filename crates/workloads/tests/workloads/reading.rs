//! Manifests as people save them.

use berth_model::forecast::Code;
use berth_placement::forecast::Detail;
use serde_json::{Value, json};

use crate::kinds::batch;

const CLEAN: &str = "\
apiVersion: batch/v1
kind: Job
metadata:
  name: train
spec:
  template:
    spec:
      volumes: [{name: v, secret: {defaultMode: 511}}]
      containers:
      - name: main
        resources:
          requests: {cpu: '0.5'}
          limits: {cpu: '0.5'}
        image: busybox
      restartPolicy: Never
";

fn objects(text: &str) -> Vec<Value> {
    batch(text, &[], "").unwrap().items.iter().map(|item| item.object().clone()).collect()
}

#[test]
fn every_ordinary_spelling_gives_the_same_object() {
    let as_json = json!(serde_saphyr::from_str::<Value>(CLEAN).unwrap());
    let exported = CLEAN.replace("  name: train\n", "  name: train\n  uid: u\n  resourceVersion: '7'\n").replace(
        "spec:\n  template:",
        "status: {active: 1}\nspec:\n  selector: {matchLabels: {controller-uid: u}}\n  template:",
    );
    for text in [
        format!("\u{feff}{}", CLEAN.replace('\n', "\r\n")),
        format!("# note\n---\n---\n{CLEAN}---\n# end\n"),
        CLEAN.replace("requests: {", "requests: &size {").replace("limits: {cpu: '0.5'}", "limits: *size"),
        CLEAN.replace("'0.5'", "0.5").replace("511", "0777"),
        json!({ "apiVersion": "v1", "kind": "List", "items": [as_json] }).to_string(),
        exported,
        CLEAN.replace("511", "511.0"),
        CLEAN
            .replace("      volumes:", "      nodeSelector:\n      tolerations:\n      volumes:")
            .replace("  name: train", "  name: train\n  labels:"),
        CLEAN.replace("        image:", "        image: first\n        image:"),
    ] {
        assert_eq!(objects(&text), objects(CLEAN), "{text}");
    }
}

#[test]
fn a_mistake_is_given_with_its_document_and_line() {
    let second = |text: String| format!("---\nkind: Service\n---\n{text}");
    let error = batch(&second(CLEAN.replace("limits: {cpu: '0.5'}", "limits: {cpu: half}")), &[], "").err().unwrap();
    assert!(
        error.contains("document 2 (Job train): line 16: spec.template.spec.containers[0].resources.limits.cpu"),
        "{error}"
    );
    assert!(batch("kind: Job\n  name: [", &[], "").err().unwrap().contains("line 2"));

    for (from, to, words) in [
        (
            "      volumes:",
            "      nodeselector: {}\n      volumes:",
            "line 11: spec.template.spec.nodeselector is not a field. Did you mean nodeSelector?",
        ),
        (
            "spec:\n  template",
            "spec:\n  paralelism: 2\n  template",
            "line 9: spec.paralelism is not a field. Did you mean parallelism?",
        ),
        ("limits: {", "limits: {memory: 512m, ", "limits.memory is 512m"),
    ] {
        let forecast = batch(&second(CLEAN.replace(from, to)), &[], "").unwrap().forecasts(Detail::Counts).remove(0);
        let first = forecast.errors.iter().chain(&forecast.warnings).next().unwrap();
        assert!(first.message.contains(words), "{first:?}");
    }
}

#[test]
fn other_objects_pass_through_in_order_and_unknown_containers_are_unknown() {
    let text = format!(
        "{{kind: Service, spec: {{a: 1}}}}\n---\n{CLEAN}---\n{{kind: Rollout, spec: {{containers: [{{name: c}}]}}}}"
    );
    assert_eq!(objects(&text)[0], json!({ "kind": "Service", "spec": { "a": 1 } }));
    assert_eq!(objects(&text)[2]["kind"], "Rollout");
    assert_eq!(
        batch(&text, &[], "").unwrap().unread.iter().map(|forecast| forecast.errors[0].code).collect::<Vec<_>>(),
        [Code::UnknownKind]
    );
}
