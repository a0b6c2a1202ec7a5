//! A template as a file to import, as a request's body, and as the `key=value` lines of a ConfigMap's data.

#![no_main]

use berth_fuzz::{CLUSTER, NAMESPACE, check_printing};
use berth_model::{StringMap, template::Template};
use berth_workloads::{
    render,
    template::{self, import},
};

libfuzzer_sys::fuzz_target!(|text: &str| {
    for incoming in import::read(text).unwrap_or_default() {
        check_holds(incoming.data(NAMESPACE, &StringMap::new()), &incoming.template);
        check(&incoming.template, &StringMap::new());
    }
    if let Ok(template) = template::from_request(text, "a") {
        check(&template, &StringMap::new());
    }
    let pairs = text.lines().filter_map(|line| line.split_once('='));
    let stored = template::stored(NAMESPACE, "a", pairs.map(|(key, value)| (key.into(), value.into())).collect());
    // An editor starts from what can be read of a broken template.
    let (template, _) = template::salvage(&stored);
    if template.faults().is_empty() {
        check(&template, &stored.data);
    }
});

fn check(template: &Template, stored: &StringMap) {
    let data = template::written_over(template, NAMESPACE, stored);
    assert_eq!(template::written_over(template, NAMESPACE, &data), data, "writing twice changed it");
    check_printing(&template::manifest(&template::stored(NAMESPACE, &template.name, data.clone())));
    check_holds(data, template);
    template::unseen_by_kuberay(template);
    _ = render::probe(template, NAMESPACE, &CLUSTER);
}

fn check_holds(data: StringMap, template: &Template) {
    assert_eq!(template::read(&template::stored(NAMESPACE, &template.name, data)).as_ref(), Ok(template));
}
