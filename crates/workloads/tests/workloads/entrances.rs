//! Which address or Service a workload is opened at.

use berth_placement::snapshot::Snapshot;
use berth_workloads::running::entrance::{self, Way};

use crate::fixtures::{kind_of, pods_of, replicated, yaml};

/// Each service is a name, and its other fields.
fn way(workload: &str, services: &[(&str, &str)]) -> String {
    let mut object = yaml(workload);
    object["metadata"]["namespace"] = "team".into();
    let services: Vec<_> =
        services.iter().map(|(name, rest)| yaml(&format!("{{metadata: {{name: {name}}}, {rest}}}"))).collect();
    match entrance::of(kind_of(&object), &object, &services, &Snapshot::default()).map(|found| found.way) {
        Ok(Way::Link(url)) => url,
        Ok(Way::Service { name, port }) => format!("{name}:{port}"),
        Err(problem) => problem.to_string(),
    }
}

#[test]
fn only_a_service_that_selects_its_pods_is_a_workloads_own() {
    let way = |services: &[(&str, &str)]| way(&replicated("Deployment", &pods_of("i", 1, "")), services);
    let (own, other) = (
        "spec: {selector: {app: x}, ports: [{port: 80, targetPort: 81}]}",
        "spec: {selector: {app: y}, ports: [{port: 80}]}",
    );
    assert_eq!(way(&[("x", other), ("web", own)]), "web:80");
    assert_eq!(way(&[("web", &own.replace("ports", "clusterIP: None, ports"))]), "web:81");
    assert_eq!(
        way(&[("web", &format!("{own}, status: {{loadBalancer: {{ingress: [{{hostname: a.example}}]}}}}"))]),
        "http://a.example:80/"
    );
    assert_eq!(way(&[("x", other)]), "Deployment x has no Service to open.");
    assert!(way(&[("x", &own.replace("ports", "type: ExternalName, ports"))]).contains("is an alias for another host"));
    assert!(way(&[("x", "spec: {ports: [{port: 80}]}")]).contains("has no selector"));
}

#[test]
fn a_ray_job_opens_the_dashboard_of_its_cluster() {
    let job = "{apiVersion: ray.io/v1, kind: RayJob, metadata: {name: j}, status: {rayClusterName: j-abc}}";
    let head = "spec: {selector: {a: b}, ports: [{name: client, port: 10001}, {name: dashboard, port: 8266}]}";
    assert_eq!(way(job, &[("j-abc-head-svc", head)]), "j-abc-head-svc:8266");
}

#[test]
fn only_the_address_of_a_page_becomes_a_link() {
    let workspace = |url: &str| {
        way(
            &format!(
                "{{apiVersion: workspace.devfile.io/v1alpha2, kind: DevWorkspace, metadata: {{name: w}}, status: {{mainUrl: '{url}'}}}}"
            ),
            &[],
        )
    };
    assert_eq!(workspace("https://che.example/w/"), "https://che.example/w/");
    for url in ["javascript:alert(1)", "http://w.team.svc.cluster.local", "https://a.example/ b"] {
        assert_eq!(workspace(url), "DevWorkspace w has no Service to open.");
    }
}
