//! Fills in what the API server requires and a snapshot leaves out, and takes out what it would not accept twice.

use serde_json::{Value, json};

use super::kinds::Kind;
use crate::objects::SIMULATED;

/// Stands for an image, a driver or an address that the snapshot does not name.
const UNKNOWN: &str = "unknown.invalid";

/// The fields of a PersistentVolume's spec that are not its source.
const VOLUME_SETTINGS: [&str; 9] = [
    "accessModes",
    "capacity",
    "claimRef",
    "mountOptions",
    "nodeAffinity",
    "persistentVolumeReclaimPolicy",
    "storageClassName",
    "volumeAttributesClassName",
    "volumeMode",
];

pub fn complete(kind: Kind, object: &mut Value) {
    let name = object["metadata"]["name"].clone();
    match kind.name {
        "Node" => fill(object, json!({"metadata": {"labels": {SIMULATED: "true"}}})),
        "Pod" => pod(object),
        "PersistentVolumeClaim" => fill(object, json!({"spec": claim_spec()})),
        "PersistentVolume" => {
            fill(object, json!({"spec": {"accessModes": ["ReadWriteOnce"], "capacity": {"storage": "1"}}}));
            if let Some(spec) = object.get_mut("spec") {
                persistent_volume(spec, &name);
            }
        }
        "StorageClass" => fill(object, json!({"provisioner": UNKNOWN})),
        "RuntimeClass" => fill(object, json!({"handler": "unknown"})),
        "CSINode" => items(object, "/spec/drivers").for_each(|driver| fill(driver, json!({"nodeID": name}))),
        "VolumeAttachment" => fill(object, json!({"spec": {"attacher": UNKNOWN}})),
        "DeviceClass" => fill(object, json!({"spec": {}})),
        "ResourceSlice" => fill(object, json!({"spec": {"pool": {"resourceSliceCount": 1}}})),
        "ResourceClaim" => device_claim(object),
        _ => {}
    }
}

/// A snapshot does not say which request a device is for, and no forecast asks.
fn device_claim(claim: &mut Value) {
    let request = claim["spec"]["devices"]["requests"][0]["name"].clone();
    items(claim, "/status/allocation/devices/results").for_each(|result| fill(result, json!({"request": request})));
}

fn pod(pod: &mut Value) {
    // The first can only be added to a pod that exists, and the API server works out the second.
    json_patch::merge(pod, &json!({"spec": {"ephemeralContainers": null}}));
    if pod.get("status").is_some() {
        json_patch::merge(pod, &json!({"status": {"qosClass": null, "ephemeralContainerStatuses": null}}));
    }
    for list in ["/spec/initContainers", "/spec/containers"] {
        for container in items(pod, list) {
            fill(container, json!({"image": UNKNOWN}));
            for port in items(container, "/ports") {
                let host_port = port["hostPort"].as_u64().filter(|&number| number > 0);
                fill(port, json!({"containerPort": host_port.unwrap_or(1)}));
            }
        }
    }
    for volume in items(pod, "/spec/volumes") {
        // It would become an `emptyDir`, and so count as local data.
        if volume.as_object().is_some_and(|fields| fields.keys().all(|field| field == "name")) {
            fill(volume, json!({"projected": {}}));
        }
        complete_source(volume);
    }
    for claim in items(pod, "/spec/resourceClaims").filter(|claim| claim["resourceClaimName"].is_null()) {
        fill(claim, json!({"resourceClaimTemplateName": UNKNOWN}));
    }
    items(pod, "/spec/topologySpreadConstraints").for_each(drop_merged_keys);
    for side in ["podAffinity", "podAntiAffinity"] {
        let terms = |mode| format!("/spec/affinity/{side}/{mode}DuringSchedulingIgnoredDuringExecution");
        items(pod, &terms("required")).for_each(drop_merged_keys);
        items(pod, &terms("preferred")).filter_map(|it| it.get_mut("podAffinityTerm")).for_each(drop_merged_keys);
    }
}

/// The API server adds these keys to a new pod's selector, and refuses a key that it finds there already.
fn drop_merged_keys(term: &mut Value) {
    let merged: Vec<_> = items(term, "/labelSelector/matchExpressions").map(|it| it["key"].clone()).collect();
    for list in ["matchLabelKeys", "mismatchLabelKeys"] {
        if let Some(Value::Array(keys)) = term.get_mut(list) {
            keys.retain(|key| !merged.contains(key));
        }
    }
}

fn persistent_volume(spec: &mut Value, name: &Value) {
    if spec.as_object().is_some_and(|fields| fields.keys().all(|field| VOLUME_SETTINGS.contains(&field.as_str()))) {
        // No filter counts or compares a volume of this type.
        fill(spec, json!({"nfs": {"server": UNKNOWN, "path": "/"}}));
    }
    if let Some(csi) = spec.get_mut("csi") {
        fill(csi, json!({"volumeHandle": name}));
    }
    complete_source(spec);
}

fn complete_source(volume: &mut Value) {
    let required = [
        ("iscsi", json!({"targetPortal": UNKNOWN})),
        ("ephemeral", json!({"volumeClaimTemplate": {"spec": claim_spec()}})),
        ("csi", json!({"driver": UNKNOWN})),
    ];
    for (source, fields) in required {
        if let Some(source) = volume.get_mut(source) {
            fill(source, fields);
        }
    }
}

fn claim_spec() -> Value {
    json!({"accessModes": ["ReadWriteOnce"], "resources": {"requests": {"storage": "1"}}})
}

/// Adds the fields of `defaults` that `value` lacks, at any depth.
fn fill(value: &mut Value, defaults: Value) {
    match (value, defaults) {
        (Value::Object(fields), Value::Object(defaults)) => {
            defaults.into_iter().for_each(|(name, default)| fill(fields.entry(name).or_insert(Value::Null), default));
        }
        (absent @ Value::Null, default) => *absent = default,
        _ => {}
    }
}

fn items<'a>(value: &'a mut Value, pointer: &str) -> impl Iterator<Item = &'a mut Value> + use<'a> {
    value.pointer_mut(pointer).and_then(Value::as_array_mut).into_iter().flatten()
}
