//! JSON as each request of the KubeRay API, and as each object that its replies are made from.

#![no_main]

use berth_fuzz::{CLUSTER, NAMESPACE, check_rendering_again};
use berth_kuberay::{Cluster, ComputeTemplate, Events, Job, Service, Submission, SubmissionInfo, Workload};
use berth_workloads::{
    kinds,
    render::{self, Treatment},
};
use jiff::Timestamp;
use serde_json::{Value, json};

libfuzzer_sys::fuzz_target!(|body: &[u8]| {
    let Ok(value) = berth_kuberay::decode::<Value>(body) else { return };
    check::<Cluster>(body, &value);
    check::<Job>(body, &value);
    check::<Service>(body, &value);
    SubmissionInfo::read(&value);
    _ = berth_kuberay::decode::<Submission>(body).map(|submission| submission.request());
    if let Some(stored) = store(body) {
        let reply = ComputeTemplate::read(&stored).expect("what was stored can be read");
        assert_eq!(store(json!(reply).to_string().as_bytes()), Some(stored));
    }
});

fn store(body: &[u8]) -> Option<berth_k8s::ConfigMap> {
    berth_kuberay::decode::<ComputeTemplate>(body).ok()?.into_stored(NAMESPACE).ok()
}

fn check<W: Workload>(body: &[u8], value: &Value) {
    W::read(value, &Events::new(value["events"].as_array().cloned().unwrap_or_default()));
    let Ok(request) = berth_kuberay::decode::<W>(body) else { return };
    let Ok(object) = request.manifest(NAMESPACE, Timestamp::UNIX_EPOCH) else { return };
    let reply = json!(W::read(&object, &Events::default()));
    for field in ["name", "user"] {
        assert_eq!(reply[field], json!(request)[field]);
    }
    // Clients send back what they were given.
    berth_kuberay::decode::<W>(reply.to_string().as_bytes()).expect("a reply is a request");

    let kind = kinds::of(&object, &CLUSTER).expect("it is one of KubeRay's kinds");
    if let Ok(rendered) = render::render(&kind, object, NAMESPACE, Treatment::Layered, &CLUSTER) {
        check_rendering_again(&rendered, &CLUSTER);
    }
}
