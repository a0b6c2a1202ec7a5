//! Claims that come in the same file as their workloads.

use crate::fixtures::*;

#[test]
fn a_compute_domain_stands_for_its_template_and_a_files_workloads_share_the_devices() {
    let cluster = [
        "{apiVersion: resource.k8s.io/v1, kind: DeviceClass, metadata: {name: compute-domain-default-channel.nvidia.com}}",
        "{apiVersion: resource.k8s.io/v1, kind: ResourceSlice, metadata: {name: one}, spec: {allNodes: true, devices: [{name: channel-0}]}}",
    ]
    .map(String::from);
    let domain = "{apiVersion: resource.nvidia.com/v1beta1, kind: ComputeDomain, metadata: {name: rack}, \
                  spec: {channel: {resourceClaimTemplate: {name: channel}}}}";
    let pod = |name: &str| {
        let spec =
            "containers: [{name: c, image: i}], resourceClaims: [{name: imex, resourceClaimTemplateName: channel}]";
        format!("{{apiVersion: v1, kind: Pod, metadata: {{name: {name}}}, spec: {{{spec}}}}}")
    };
    expect(&[pod("first")], &cluster, "unschedulable", "the ResourceClaimTemplate channel, which does not exist");
    expect(&[domain.into(), pod("first")], &cluster, "fits", "");
    expect(&[domain.into(), pod("first"), pod("second")], &cluster, "waits", "too few free devices for imex");
}
