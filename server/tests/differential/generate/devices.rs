//! Nodes with devices, and what pods ask of them. Each fleet has drivers and nodes of its own.

use serde_json::{Value, json};

use super::dice::{chance, maybe, pick, pruned, several};

const API: &str = "resource.k8s.io/v1";

pub struct Fleet {
    /// Of its namespace, and the start of every other name.
    pub name: String,
    pub objects: Vec<Value>,
    pub asks: Vec<Ask>,
}

/// Pods that are alike.
pub struct Ask {
    pub pods: usize,
    /// The `devices` of a claim. Without, they ask for an extended resource.
    pub devices: Option<Value>,
    pub is_shared: bool,
    /// Whether as many are bound wherever each one lands.
    pub has_one_outcome: bool,
}

impl Fleet {
    pub fn new(seed: u64) -> Self {
        fastrand::seed(seed);
        let name = format!("fleet-{seed}");
        let labels = json!({"resource.kubernetes.io/admin-access": "true"});
        let mut objects =
            vec![json!({"apiVersion": "v1", "kind": "Namespace", "metadata": {"name": name, "labels": labels}})];
        objects.extend(["gpu", "nic"].map(|kind| {
            let selector = json!({"cel": {"expression": format!("device.driver == '{kind}.{name}.io'")}});
            let resource = (kind == "gpu").then(|| format!("{name}.io/gpu"));
            let spec = json!({"selectors": [selector], "extendedResourceName": resource});
            json!({"apiVersion": API, "kind": "DeviceClass", "metadata": {"name": format!("{kind}.{name}.io")}, "spec": spec})
        }));
        let nodes = several(2..=3, |index| format!("{name}-{index}"));
        objects.extend(nodes.iter().map(|node| {
            let room = json!({"cpu": "64", "memory": "64Gi", "pods": "110", format!("{name}.io/gpu"): maybe(15, || "2")});
            let labels = json!({"fleet": name, "rack": pick(&["a", "b"])});
            json!({"apiVersion": "v1", "kind": "Node", "metadata": {"name": node, "labels": labels}, "status": {"capacity": room}})
        }));
        objects.extend(nodes.iter().filter(|_| chance(90)).map(|node| gpus(&name, node)));
        objects.push(rack_nics(&name));
        let asks = (0..4).map(|_| ask(&name)).collect();
        Self { objects: objects.into_iter().map(pruned).collect(), asks, name }
    }
}

fn slice(driver: &str, pool: &str, mut spec: Value) -> Value {
    (spec["driver"], spec["pool"]) = (json!(driver), json!({"name": pool, "generation": 1, "resourceSliceCount": 1}));
    json!({"apiVersion": API, "kind": "ResourceSlice", "metadata": {"name": pool}, "spec": spec})
}

fn gpus(fleet: &str, node: &str) -> Value {
    // The scheduler of 1.34 seems to keep the counters of a tainted partition that it passes over, so none has one.
    let is_partitioned = chance(35);
    let devices = several(2..=6, |index| {
        let part = json!([{"counterSet": "card", "counters": {"cores": {"value": pick(&["1", "2", "4"])}}}]);
        json!({
            "name": format!("gpu-{index}"),
            "attributes": {
                "model": {"string": pick(&["A100", "H100"])},
                "driverVersion": {"version": pick(&["535.9.1", "570.86.15"])},
                "example.io/numa": maybe(90, || json!({"int": fastrand::u32(..2)})),
            },
            "capacity": {"memory": {"value": pick(&["40Gi", "80Gi"])}},
            "consumesCounters": is_partitioned.then_some(part),
            "taints": maybe(if is_partitioned { 0 } else { 20 }, || json!([{"key": "example.io/worn", "effect": "NoSchedule"}])),
        })
    });
    let counters = is_partitioned.then(|| json!([{"name": "card", "counters": {"cores": {"value": "7"}}}]));
    slice(&format!("gpu.{fleet}.io"), node, json!({"nodeName": node, "devices": devices, "sharedCounters": counters}))
}

fn rack_nics(fleet: &str) -> Value {
    let devices = several(
        1..=4,
        |index| json!({"name": format!("nic-{index}"), "attributes": {"example.io/numa": {"int": fastrand::u32(..2)}}}),
    );
    let term = json!({"matchExpressions": [{"key": "rack", "operator": "In", "values": ["a"]}]});
    slice(&format!("nic.{fleet}.io"), fleet, json!({"nodeSelector": {"nodeSelectorTerms": [term]}, "devices": devices}))
}

fn ask(fleet: &str) -> Ask {
    let pods = fastrand::usize(1..=4);
    if chance(15) {
        return Ask { pods, devices: None, is_shared: false, has_one_outcome: true };
    }
    let mut requests = several(1..=2, |index| {
        let ways = chance(25).then(|| several(2..=2, |rank| way(fleet, Some(format!("way-{rank}")))));
        json!({"name": format!("gpu-{index}"), "exactly": ways.is_none().then(|| way(fleet, None)), "firstAvailable": ways})
    });
    let (has_nic, is_shared) = (chance(15), chance(15));
    requests.extend(has_nic.then(|| json!({"name": "nic", "exactly": {"deviceClassName": format!("nic.{fleet}.io")}})));
    let constraints = maybe(30, || json!([{"matchAttribute": "example.io/numa"}]));
    let devices = Some(pruned(json!({"requests": requests, "constraints": constraints})));
    Ask { pods, devices, is_shared, has_one_outcome: !has_nic }
}

fn way(fleet: &str, name: Option<String>) -> Value {
    let own = format!("['gpu.{fleet}.io']");
    let expression = pick(&[
        format!("device.attributes{own}.model.lowerAscii().matches('^h')"),
        format!("device.capacity{own}.memory.isGreaterThan(quantity('40Gi'))"),
        format!("device.attributes{own}.driverVersion.compareTo(semver('550.0.0')) < 0"),
        "device.attributes['example.io'].?numa.orValue(1) == 1".to_owned(),
    ]);
    let is_all = chance(10);
    json!({
        "deviceClassName": format!("gpu.{fleet}.io"),
        "selectors": maybe(45, || json!([{"cel": {"expression": expression}}])),
        "allocationMode": is_all.then_some("All"),
        "count": (!is_all).then(|| pick(&[1, 1, 2])),
        "adminAccess": (name.is_none() && chance(5)).then_some(true),
        "tolerations": maybe(30, || json!([{"key": "example.io/worn", "operator": "Exists"}])),
        "name": name,
    })
}
