//! What containers and pods ask of a node.

use serde_json::{Value, json};

use super::dice::{chance, maybe, pick};

pub const GPU: &str = "nvidia.com/gpu";
/// Both are in ascending order.
const CPU: [&str; 7] = ["0", "100m", "0.2505", "500m", "1", "1500m", "3"];
const MEMORY: [&str; 7] = ["0", "64Mi", "5e8", "1Gi", "1.5Gi", "2G", "5Gi"];

/// A container's `resources`, which are valid.
pub fn of_container() -> Value {
    let mut resources = json!({"requests": {}, "limits": {}});
    for (name, amounts) in [("cpu", CPU), ("memory", MEMORY)] {
        let request = fastrand::usize(..amounts.len());
        resources["requests"][name] = maybe(65, || amounts[request]);
        resources["limits"][name] = maybe(45, || pick(&amounts[request..]));
    }
    resources["requests"]["ephemeral-storage"] = maybe(8, || pick(&["1Gi", "6Gi", "20G"]));
    let mut exactly = |name: &str, amount: &str| {
        resources["limits"][name] = amount.into();
        resources["requests"][name] = maybe(50, || amount);
    };
    if chance(12) {
        exactly(GPU, pick(&["0", "1", "1", "2"]));
    }
    if chance(6) {
        exactly("hugepages-2Mi", pick(&["64Mi", "128Mi", "512Mi"]));
        // Huge pages are only valid beside memory or CPU.
        exactly("memory", "1Gi");
    }
    resources
}

/// A container's `resources` that break one of the API server's rules.
pub fn invalid() -> Value {
    pick(&[
        json!({"requests": {"cpu": "2"}, "limits": {"cpu": "1"}}),
        json!({"requests": {GPU: "1"}}),
        json!({"requests": {GPU: "1"}, "limits": {GPU: "2"}}),
    ])
}

/// A pod's own `resources`. They may be too small for its containers.
pub fn of_pod() -> Value {
    json!({
        "requests": {"cpu": maybe(60, || pick(&["2", "3500m"])), "memory": maybe(40, || pick(&["3Gi", "6Gi"]))},
        "limits": {"cpu": maybe(40, || pick(&["3500m", "6"])), "memory": maybe(40, || pick(&["6Gi", "12Gi"]))},
    })
}

/// The status of a pod whose container `name` has other resources than its spec asks for.
pub fn resizing(name: &str) -> Value {
    let amounts = || json!({"cpu": pick(&CPU), "memory": maybe(70, || pick(&MEMORY))});
    let pending = || json!({"type": "PodResizePending", "status": "True", "reason": pick(&["Infeasible", "Deferred"])});
    json!({
        "phase": "Running",
        "conditions": [maybe(50, pending)],
        "containerStatuses": [{
            "name": name,
            "resources": maybe(85, || json!({"requests": amounts()})),
            "allocatedResources": maybe(60, amounts),
        }],
    })
}

/// One host port. Containers that are given different `slot`s never clash within their pod.
pub fn host_port(slot: usize, on_host_network: bool) -> Value {
    let port = 8000 + slot;
    json!([{
        "containerPort": port,
        // On the host's network the API server fills it in.
        "hostPort": maybe(if on_host_network { 30 } else { 90 }, || port),
        "protocol": maybe(30, || pick(&["TCP", "UDP"])),
        "hostIP": maybe(35, || pick(&["0.0.0.0", "10.0.0.1", "10.0.0.2"])),
    }])
}
