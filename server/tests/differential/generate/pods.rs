//! Pods that are on a node already, and pods to judge.

use serde_json::{Value, json};

use super::{
    Names,
    dice::{chance, maybe, pick, several},
    neighbours, nodes, policies, resources, storage,
};

/// The finished ones come first. When a pod ends, the scheduler frees its host ports even if another pod holds them too.
pub fn residents(names: &Names) -> Vec<Value> {
    let mut pods = several(3..=14, |index| resident(index, names));
    pods.sort_by_key(|pod| !matches!(pod["status"]["phase"].as_str(), Some("Succeeded" | "Failed")));
    pods
}

fn resident(index: usize, names: &Names) -> Value {
    let mut pod = pod(&format!("resident-{index}"), names, 35);
    pod["spec"]["nodeName"] = pick(&names.nodes).into();
    pod["spec"]["affinity"] = json!({
        "podAffinity": maybe(8, || neighbours::affinity(names)),
        "podAntiAffinity": maybe(12, || neighbours::affinity(names)),
    });
    if chance(6) {
        pod["spec"]["resources"] = json!({"requests": {"cpu": "3"}});
        pod["spec"]["containers"] = json!([{"name": "main", "image": "none"}]);
        pod["spec"]["initContainers"] = Value::Null;
    }
    match fastrand::u32(..100) {
        0..10 => pod["status"] = json!({"phase": pick(&["Succeeded", "Failed"])}),
        10..20 => pod["metadata"]["finalizers"] = json!(["berth.dev/terminating"]),
        20..40 => pod["status"] = resources::resizing("main"),
        _ => {}
    }
    pod
}

pub fn candidate(index: usize, names: &Names) -> Value {
    let mut pod = pod(&format!("pod-{index}"), names, 20);
    let spec = &mut pod["spec"];
    spec["tolerations"] = maybe(45, nodes::tolerations);
    spec["nodeSelector"] = maybe(12, nodes::selector);
    spec["affinity"] = json!({
        "nodeAffinity": maybe(25, || nodes::affinity(names)),
        "podAffinity": maybe(20, || neighbours::affinity(names)),
        "podAntiAffinity": maybe(20, || neighbours::affinity(names)),
    });
    spec["topologySpreadConstraints"] = maybe(30, neighbours::spread);
    spec["resources"] = maybe(10, resources::of_pod);
    spec["runtimeClassName"] = maybe(12, policies::runtime_class_name);
    spec["priorityClassName"] = maybe(20, policies::priority_class_name);
    spec["activeDeadlineSeconds"] = maybe(20, || 3600);
    if chance(3) {
        spec["containers"][0]["resources"] = resources::invalid();
    }
    pod
}

fn pod(name: &str, names: &Names, percent_with_ports: u32) -> Value {
    let is_governed = chance(70);
    let (has_ports, on_host_network) = (chance(percent_with_ports), chance(20));
    let mut slots = [0, 1, 2, 3];
    if chance(50) {
        fastrand::shuffle(&mut slots);
    }
    let container = |name: &str, slot: usize| {
        json!({
            "name": name,
            "image": "none",
            "resources": maybe(85, resources::of_container),
            "ports": maybe(if has_ports { 80 } else { 0 }, || resources::host_port(slots[slot], on_host_network)),
        })
    };
    let init = |name, slot| {
        let mut init = container(name, slot);
        init["restartPolicy"] = maybe(50, || "Always");
        init
    };
    json!({
        "apiVersion": "v1", "kind": "Pod",
        "metadata": {
            "name": name,
            "namespace": if is_governed { &names.governed } else { &names.open },
            "labels": neighbours::labels(),
        },
        "spec": {
            "hostNetwork": on_host_network,
            "initContainers": maybe(25, || [init("first", 2), maybe(50, || init("second", 3))]),
            "containers": [container("main", 0), maybe(20, || container("helper", 1))],
            "volumes": maybe(if is_governed { 50 } else { 15 }, || storage::volumes(is_governed)),
        },
    })
}
