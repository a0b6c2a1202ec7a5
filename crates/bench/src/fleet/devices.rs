//! A fleet whose GPUs are in ResourceSlices, with the attributes that NVIDIA's driver gives them.

use berth_k8s::Kind;
use serde_json::{Value, json};

use super::object;

pub const GPUS_PER_NODE: usize = 8;
const DRIVER: &str = "gpu.nvidia.com";
const NAMESPACE: &str = "default";
/// The product, its architecture and its GiB.
const MODELS: [(&str, &str, u32); 4] = [
    ("NVIDIA H100 80GB HBM3", "Hopper", 80),
    ("NVIDIA A100-SXM4-40GB", "Ampere", 40),
    ("NVIDIA L40S", "Ada Lovelace", 45),
    ("NVIDIA L4", "Ada Lovelace", 22),
];

pub fn nodes(count: usize) -> impl Iterator<Item = (Kind, Value)> {
    (0..count).map(|number| {
        let (name, size) = (node(number), json!({"cpu": "96", "memory": "1Ti", "pods": "110"}));
        let status = json!({"capacity": size, "allocatable": size, "nodeInfo": {"kubeletVersion": "v1.34.0"}});
        let metadata = json!({"name": name, "labels": {"kubernetes.io/hostname": name}});
        (Kind::Node, json!({"apiVersion": "v1", "kind": "Node", "metadata": metadata, "status": status}))
    })
}

/// The class, and a slice for each node.
pub fn slices(nodes: usize) -> impl Iterator<Item = (Kind, Value)> {
    let expression = format!("device.driver == '{DRIVER}' && device.attributes['{DRIVER}'].type == 'gpu'");
    let class =
        object(Kind::DeviceClass, "", DRIVER, json!({"spec": {"selectors": [{"cel": {"expression": expression}}]}}));
    let slices = (0..nodes).map(|number| {
        let (name, devices) = (node(number), (0..GPUS_PER_NODE).map(|minor| device(number, minor)));
        let pool = json!({"name": name, "generation": 1, "resourceSliceCount": 1});
        let spec = json!({"driver": DRIVER, "nodeName": name, "pool": pool, "devices": devices.collect::<Value>()});
        object(Kind::ResourceSlice, "", &name, json!({"spec": spec}))
    });
    [class].into_iter().chain(slices)
}

/// One for each node, which holds from one to all of its GPUs.
pub fn held_claims(nodes: usize) -> impl Iterator<Item = (Kind, Value)> {
    (0..nodes).map(|number| {
        let count = 1 + number / MODELS.len() % GPUS_PER_NODE;
        let (kind, mut claim) = claim(&node(number), count, "true");
        let result = |minor| json!({"request": "gpus", "driver": DRIVER, "pool": node(number), "device": format!("gpu-{minor}")});
        claim["status"] = json!({"allocation": {"devices": {"results": (0..count).map(result).collect::<Value>()}}});
        (kind, claim)
    })
}

/// A claim by model and memory, and a pod that uses it. No two `variant`s have the same selector.
pub fn probe(name: &str, count: usize, variant: usize) -> [(Kind, Value); 2] {
    let model = ["h100", "a100", "l40s", "l4"][variant % MODELS.len()];
    let expression = format!(
        "device.attributes['{DRIVER}'].productName.lowerAscii().matches('^.*{model}.*$') && \
         device.capacity['{DRIVER}'].memory.isGreaterThan(quantity('{}Mi'))",
        16_000 + variant
    );
    let resources = json!({"requests": {"cpu": "4", "memory": "16Gi"}, "claims": [{"name": "gpus"}]});
    let spec = json!({
        "resourceClaims": [{"name": "gpus", "resourceClaimName": name}],
        "containers": [{"name": "main", "image": "example.com/probe:1", "resources": resources}],
    });
    let pod = json!({"apiVersion": "v1", "kind": "Pod", "metadata": {"namespace": NAMESPACE}, "spec": spec});
    [claim(name, count, &expression), (Kind::Pod, pod)]
}

fn claim(name: &str, count: usize, expression: &str) -> (Kind, Value) {
    let exactly =
        json!({"deviceClassName": DRIVER, "count": count, "selectors": [{"cel": {"expression": expression}}]});
    let spec = json!({"devices": {"requests": [{"name": "gpus", "exactly": exactly}]}});
    object(Kind::ResourceClaim, NAMESPACE, name, json!({"spec": spec}))
}

fn device(node: usize, minor: usize) -> Value {
    let (product, architecture, gibibytes) = MODELS[node % MODELS.len()];
    let attributes = json!({
        "type": {"string": "gpu"},
        "uuid": {"string": format!("GPU-{node:08x}-{minor:04x}-4000-8000-000000000000")},
        "productName": {"string": product},
        "brand": {"string": "Nvidia"},
        "architecture": {"string": architecture},
        "addressingMode": {"string": "HMM"},
        "cudaComputeCapability": {"version": "9.0.0"},
        "driverVersion": {"version": "570.148.8"},
        "cudaDriverVersion": {"version": "12.8.0"},
        "resource.kubernetes.io/pciBusID": {"string": format!("0000:{:02x}:00.0", 0x18 + minor * 0x10)},
        "resource.kubernetes.io/pcieRoot": {"string": format!("pci0000:{:02x}", 0x15 + minor * 0x10)},
        "resource.kubernetes.io/numaNode": {"int": minor / 4},
    });
    json!({"name": format!("gpu-{minor}"), "attributes": attributes, "capacity": {"memory": {"value": format!("{gibibytes}Gi")}}})
}

fn node(number: usize) -> String {
    format!("gpu-{number}")
}
