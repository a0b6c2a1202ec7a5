//! A request to launch by intent, and the manifest that it becomes.

#![no_main]

use berth_fuzz::{CLUSTER, NAMESPACE, check_manifest};
use berth_workloads::{
    documents,
    forms::{self, Context},
};

libfuzzer_sys::fuzz_target!(|body: &str| {
    let Ok(launch) = forms::from_request(body, "q") else { return };
    let digest = &|text: &str| text.len().to_string();
    let context =
        Context { namespace: NAMESPACE, snapshot: &CLUSTER, salt: "salt", fingerprint: digest, password: digest };
    let Ok((manifest, _)) = forms::manifest(&launch, &context) else { return };
    documents::read(&manifest).expect("what a launch becomes can be read");
    check_manifest(&manifest);
});
