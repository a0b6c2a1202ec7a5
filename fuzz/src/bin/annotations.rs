//! The text of an annotation: as each half of a namespace's policy, and as `berth.dev/applied`.

#![no_main]

use std::collections::BTreeSet;

use berth_fuzz::{CLUSTER, NAMESPACE, check_rendering_again};
use berth_model::StringMap;
use berth_workloads::{
    documents,
    kinds::ray::RAY_CLUSTER,
    policy::{self, NODE_SELECTOR, Policy, StoredPolicy, TOLERATIONS},
    render::{self, Treatment},
};
use serde_json::json;

libfuzzer_sys::fuzz_target!(|text: &str| {
    for key in [NODE_SELECTOR, TOLERATIONS] {
        check_policy(StringMap::from([(key.to_owned(), text.to_owned())]));
    }
    if let Ok(policy) = Policy::from_request(text) {
        check_holds(&policy.written_over(&StringMap::new()), &policy);
    }
    // Rendering is slow, and anything but a list is refused at once.
    if text.trim_start().starts_with('[') && text.contains("podSet") {
        check_record(text);
    }
});

fn check_policy(annotations: StringMap) {
    let StoredPolicy { policy, faults } = StoredPolicy::read(&annotations);
    for fault in faults {
        fault.repair.into_iter().for_each(|repair| check_holds(&[(fault.annotation.clone(), repair)].into(), &policy));
    }
    check_holds(&policy.written_over(&annotations), &policy);

    let exported = policy::manifest(NAMESPACE, &policy).expect("a policy can be printed");
    let mut read = documents::read(&exported).expect("what is printed can be read");
    let annotations = read[0].value["metadata"]["annotations"].take();
    check_holds(&serde_json::from_value(annotations).expect("annotations are text"), &policy);
}

fn check_holds(annotations: &StringMap, policy: &Policy) {
    let read = StoredPolicy::read(annotations);
    assert_eq!(read.faults, []);
    assert_eq!(read.policy.node_selector, policy.node_selector);
    assert_eq!(BTreeSet::from_iter(&read.policy.tolerations), BTreeSet::from_iter(&policy.tolerations));
}

fn check_record(text: &str) {
    let term = json!({ "matchExpressions": [{ "key": "zone", "operator": "In", "values": ["a"] }] });
    let pod = json!({
        "containers": [
            { "name": "ray", "resources": { "requests": { "cpu": "2" }, "limits": { "cpu": "2" } } },
            { "name": "logs", "env": [{ "name": "A", "value": "b" }] },
        ],
        "nodeSelector": { "pool": "cpu" },
        "tolerations": [{ "key": "spot", "operator": "Exists" }],
        "affinity": { "nodeAffinity": { "requiredDuringSchedulingIgnoredDuringExecution": { "nodeSelectorTerms": [term] } } },
    });
    let template = json!({ "metadata": { "annotations": { "berth.dev/template": "small" } }, "spec": pod });
    let stored = json!({
        "apiVersion": "ray.io/v1",
        "kind": "RayCluster",
        "metadata": { "name": "a", "labels": { "tier": "gold" }, "annotations": { "berth.dev/applied": text } },
        "spec": { "headGroupSpec": { "template": template } },
    });
    let Ok(today) = render::render(&RAY_CLUSTER, stored.clone(), NAMESPACE, Treatment::Layered, &CLUSTER) else {
        return;
    };
    render::drift(&stored, &today, &CLUSTER).expect("the record was just read");
    render::as_stored(&RAY_CLUSTER, stored, NAMESPACE, &CLUSTER).expect("the record was just read");
    check_rendering_again(&today, &CLUSTER);
}
