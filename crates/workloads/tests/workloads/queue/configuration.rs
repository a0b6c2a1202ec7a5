use berth_k8s::{Kind, Object};
use berth_model::forecast::Code;
use serde_json::json;

use super::{Kueue, queued};
use crate::fixtures::{job, yaml};

fn configured(settings: &str) -> Kueue {
    Kueue::default()
        .queue("q", "4", "")
        .configured(&format!("{{integrations: {{frameworks: [batch/job]}}, {settings}}}"))
}

#[test]
fn resources_are_excluded_and_transformed() {
    let mut job = queued(1);
    job["spec"]["template"]["spec"]["containers"][0]["resources"] =
        yaml("{requests: {cpu: 1}, limits: {example.com/chip: 2}}");
    let replaced =
        |cpu| format!("transformations: [{{input: example.com/chip, strategy: Replace, outputs: {{cpu: {cpu}}}}}]");
    for (counting, expected) in [
        ("", "unschedulable"),
        ("excludeResourcePrefixes: [example.com/]", "fits"),
        ("quotaCheckStrategy: IgnoreUndeclared", "fits"),
        (&replaced("1500m"), "fits"),
        (&replaced("1501m"), "unschedulable"),
    ] {
        assert_eq!(configured(&format!("resources: {{{counting}}}")).outcome(job.clone()), expected, "{counting}");
    }
}

#[test]
fn claimed_devices_count_under_their_mapped_name() {
    let requests = "requests: [{name: r, exactly: {deviceClassName: chips, count: 3}}]";
    let template = format!(
        "{{kind: ResourceClaimTemplate, metadata: {{name: t, namespace: team}}, spec: {{spec: {{devices: {{{requests}}}}}}}}}"
    );
    let claiming =
        |pods| job("kueue.x-k8s.io/queue-name: q", pods, "resourceClaims: [{name: c, resourceClaimTemplateName: t}]");
    let mapped =
        configured("resources: {deviceClassMappings: [{name: cpu, deviceClassNames: [chips]}]}").with(&template);
    assert_eq!([1, 2].map(|pods| mapped.outcome(claiming(pods))), ["fits", "unschedulable"]);
    assert_eq!(configured("").with(&template).outcome(claiming(1)), "unschedulable");
    assert_eq!(Kueue::default().queue("q", "4", "").with(&template).outcome(claiming(1)), "unknown");
}

#[test]
fn only_the_kinds_and_namespaces_that_it_manages_are_queued() {
    let elsewhere = configured("managedJobsNamespaceSelector: {matchLabels: {tier: tin}}");
    let other_kinds = Kueue::default().queue("q", "4", "").configured("integrations: {frameworks: [pod]}");
    for forecast in [elsewhere, other_kinds].map(|kueue| kueue.forecast(queued(5))) {
        assert_eq!((forecast.queue, forecast.warnings[0].code), (None, Code::NotQueued));
    }
    assert_eq!(configured("manageJobsWithoutQueueName: true").outcome(job("", 1, "")), "unschedulable");
}

#[test]
fn a_tenants_namesake_configures_nothing() {
    let mut kueue = Kueue::default().queue("q", "4", "").configured("integrations: {frameworks: [pod]}");
    kueue.others = kueue.others.iter().map(|object| object.replace("kueue-system", "team")).collect();
    assert_eq!(kueue.outcome(queued(5)), "unschedulable");
}

#[test]
fn a_snapshot_file_keeps_it() {
    let data =
        json!({"controller_manager_config.yaml": "{fairSharing: {}, resources: {excludeResourcePrefixes: [a]}}"});
    let read = Kind::KueueConfig.read(json!({"metadata": {"name": "kueue-manager-config"}, "data": data})).unwrap();
    assert!(matches!(&read, Object::KueueConfig(it) if it.data.configuration.as_ref().unwrap().fair_sharing.is_some()));
    assert_eq!(Kind::KueueConfig.read(json!(read.document())).unwrap(), read);
}
