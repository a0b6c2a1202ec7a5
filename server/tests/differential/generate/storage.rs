//! Claims, volumes and attachment limits, and the volumes of a pod.

use serde_json::{Value, json};

use super::{
    Names,
    dice::{chance, few, maybe, pick, several},
    nodes::{HOST, ZONE, ZONES},
};

const DRIVER: &str = "disk.example.com";
const CLAIMS: [&str; 6] = ["claim-0", "claim-1", "claim-2", "claim-3", "claim-4", "claim-5"];

pub fn volumes(has_claims: bool) -> Vec<Value> {
    let volume = |claim: &str| {
        if has_claims && chance(80) {
            json!({"name": claim, "persistentVolumeClaim": {"claimName": if chance(96) { claim } else { "missing" }}})
        } else {
            let (kind, source) = inline_disk();
            json!({"name": claim, kind: source})
        }
    };
    few(&CLAIMS).into_iter().map(volume).collect()
}

fn inline_disk() -> (&'static str, Value) {
    let (disk, read_only) = (pick(&["one", "one", "two"]), chance(40));
    let iqn = format!("iqn.2001-04.com.example:{disk}");
    pick(&[
        ("gcePersistentDisk", json!({"pdName": disk, "readOnly": read_only})),
        ("awsElasticBlockStore", json!({"volumeID": disk, "readOnly": read_only})),
        ("iscsi", json!({"targetPortal": "10.0.0.9", "iqn": iqn, "lun": 0, "readOnly": read_only})),
        (
            "rbd",
            json!({"monitors": few(&["m1", "m2"]), "image": disk, "pool": maybe(30, || "rbd"), "readOnly": read_only}),
        ),
        ("emptyDir", json!({})),
    ])
}

pub fn objects(names: &Names) -> Vec<Value> {
    let topologies = maybe(70, || json!([{"matchLabelExpressions": [{"key": ZONE, "values": few(&ZONES)}]}]));
    let mut objects = vec![
        class("immediate", DRIVER, "Immediate", Value::Null),
        class("static", "kubernetes.io/no-provisioner", "WaitForFirstConsumer", Value::Null),
        class("dynamic", DRIVER, "WaitForFirstConsumer", topologies),
    ];
    for name in CLAIMS {
        if chance(60) {
            objects.extend(bound(name, names));
        } else {
            objects.push(unbound(name, names));
        }
    }
    objects.extend(several(1..=4, |index| available(index, names)));
    if chance(60) {
        objects.extend(names.nodes.iter().map(|node| maybe(80, || csi_node(node))));
        objects.extend(several(0..=3, |index| attachment(index, names)));
    }
    objects
}

fn class(name: &str, provisioner: &str, mode: &str, topologies: Value) -> Value {
    json!({
        "apiVersion": "storage.k8s.io/v1", "kind": "StorageClass", "metadata": {"name": name},
        "provisioner": provisioner, "volumeBindingMode": mode, "allowedTopologies": topologies,
    })
}

fn claim(name: &str, class: &str, access: &str, names: &Names) -> Value {
    json!({
        "apiVersion": "v1", "kind": "PersistentVolumeClaim", "metadata": {"name": name, "namespace": names.governed},
        "spec": {
            "storageClassName": class,
            "accessModes": [access],
            "resources": {"requests": {"storage": pick(&["1Gi", "5Gi", "10Gi"])}},
        },
    })
}

fn volume(name: &str, class: &str, access: &[&str], names: &Names) -> Value {
    let place = if chance(60) {
        json!({"key": ZONE, "operator": "In", "values": few(&ZONES)})
    } else {
        json!({"key": HOST, "operator": "In", "values": few(&names.nodes)})
    };
    json!({
        "apiVersion": "v1", "kind": "PersistentVolume", "metadata": {"name": name},
        "spec": {
            "storageClassName": class,
            "accessModes": access,
            "capacity": {"storage": pick(&["5Gi", "10Gi", "20Gi"])},
            "csi": {"driver": DRIVER, "volumeHandle": name},
            "nodeAffinity": maybe(45, || json!({"required": {"nodeSelectorTerms": [{"matchExpressions": [place]}]}})),
        },
    })
}

fn bound(name: &str, names: &Names) -> [Value; 2] {
    let access = pick(&["ReadWriteOnce", "ReadWriteMany", "ReadWriteOncePod"]);
    let mut volume = volume(name, "immediate", &[access], names);
    let zone_label = pick(&[ZONE, ZONE, "failure-domain.beta.kubernetes.io/zone"]);
    volume["metadata"]["labels"] = maybe(35, || json!({zone_label: few(&ZONES).join("__")}));
    volume["spec"]["claimRef"] = json!({"namespace": names.governed, "name": name});
    volume["status"] = json!({"phase": "Bound"});
    let mut claim = claim(name, "immediate", access, names);
    claim["metadata"]["annotations"] = maybe(96, || json!({"pv.kubernetes.io/bind-completed": "yes"}));
    claim["spec"]["volumeName"] = name.into();
    // Only a claim whose binding was completed can be in either phase.
    if claim["metadata"]["annotations"].is_object() {
        claim["status"] = json!({"phase": if chance(97) { "Bound" } else { "Lost" }});
    }
    [maybe(97, || volume), claim]
}

fn unbound(name: &str, names: &Names) -> Value {
    let class = if chance(15) { pick(&["immediate", "missing", ""]) } else { pick(&["static", "dynamic"]) };
    let mut claim = claim(name, class, pick(&["ReadWriteOnce", "ReadWriteOnce", "ReadWriteMany"]), names);
    claim["metadata"]["annotations"] = maybe(10, || json!({"volume.kubernetes.io/selected-node": pick(&names.nodes)}));
    claim["spec"]["selector"] = maybe(15, || json!({"matchLabels": {"speed": "fast"}}));
    claim["spec"]["volumeMode"] = maybe(8, || "Block");
    claim
}

fn available(index: usize, names: &Names) -> Value {
    let access: &[&str] = if chance(50) { &["ReadWriteOnce"] } else { &["ReadWriteOnce", "ReadWriteMany"] };
    let mut volume = volume(&format!("spare-{index}"), pick(&["static", "static", "static", "dynamic"]), access, names);
    volume["metadata"]["labels"] = maybe(50, || json!({"speed": "fast"}));
    volume["spec"]["volumeMode"] = maybe(8, || "Block");
    // Two volumes that are reserved for one claim would be tried in no fixed order.
    volume["spec"]["claimRef"] = maybe(12, || json!({"namespace": names.governed, "name": CLAIMS[index]}));
    volume["status"] = json!({"phase": if chance(90) { "Available" } else { "Released" }});
    volume
}

fn csi_node(node: &str) -> Value {
    let allocatable = maybe(90, || json!({"count": pick(&[0, 1, 1, 2, 3])}));
    json!({
        "apiVersion": "storage.k8s.io/v1", "kind": "CSINode", "metadata": {"name": node},
        "spec": {"drivers": [{"name": DRIVER, "nodeID": node, "allocatable": allocatable}]},
    })
}

fn attachment(index: usize, names: &Names) -> Value {
    json!({
        "apiVersion": "storage.k8s.io/v1", "kind": "VolumeAttachment", "metadata": {"name": format!("attachment-{index}")},
        "spec": {"attacher": DRIVER, "nodeName": pick(&names.nodes), "source": {"persistentVolumeName": pick(&CLAIMS)}},
    })
}
