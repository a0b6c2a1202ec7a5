//! Making an object as it was saved the same as a clean one.

use serde_json::Value;

const SERVER_METADATA: [&str; 6] =
    ["uid", "resourceVersion", "creationTimestamp", "generation", "managedFields", "selfLink"];
const SERVER_ANNOTATIONS: [&str; 2] =
    ["kubectl.kubernetes.io/last-applied-configuration", "deployment.kubernetes.io/revision"];
const JOB_LABELS: [&str; 4] =
    ["batch.kubernetes.io/controller-uid", "controller-uid", "batch.kubernetes.io/job-name", "job-name"];
/// How the name of the volume with a pod's service account token begins. The rest is random.
const TOKEN_VOLUME: &str = "kube-api-access-";

/// Removes what the API server added to an object that was read back from it.
pub(crate) fn forget_server_fields(object: &mut Value) {
    if SERVER_METADATA.iter().all(|field| object["metadata"][field].is_null()) {
        return;
    }
    remove(object, "", &["status"]);
    remove(object, "/metadata", &SERVER_METADATA);
    remove(object, "/metadata/annotations", &SERVER_ANNOTATIONS);
    if berth_k8s::kind_of(object) == "Job" && object["spec"]["manualSelector"] != true {
        remove(object, "/spec", &["selector"]);
        remove(object, "/metadata/labels", &JOB_LABELS);
        remove(object, "/spec/template/metadata/labels", &JOB_LABELS);
    }
    if object["kind"] == "Pod" {
        remove(object, "/spec", &["nodeName"]);
        object.get_mut("spec").into_iter().for_each(forget_token_volume);
    }
}

/// From a pod's `volumes`, and from each container's `volumeMounts`.
fn forget_token_volume(spec: &mut Value) {
    let is_token = |item: &Value| item["name"].as_str().is_some_and(|name| name.starts_with(TOKEN_VOLUME));
    for (field, value) in spec.as_object_mut().into_iter().flatten() {
        match (field.as_str(), value.as_array_mut()) {
            ("volumes" | "volumeMounts", Some(items)) => items.retain(|item| !is_token(item)),
            ("containers" | "initContainers", Some(items)) => items.iter_mut().for_each(forget_token_volume),
            _ => {}
        }
    }
}

pub(crate) fn remove(object: &mut Value, pointer: &str, keys: &[&str]) {
    if let Some(fields) = object.pointer_mut(pointer).and_then(Value::as_object_mut) {
        fields.retain(|key, _| !keys.contains(&key.as_str()));
    }
}

/// Turns `cpu: 0.5` into `cpu: "0.5"`. A custom kind's schema takes a quantity only as a string or a whole number.
pub(crate) fn quote_fractions(value: &mut Value) {
    match value {
        Value::Array(items) => items.iter_mut().for_each(quote_fractions),
        Value::Object(fields) => {
            let lists = fields.get_mut("resources").and_then(Value::as_object_mut).into_iter().flatten();
            let lists = lists.filter(|(list, _)| matches!(list.as_str(), "requests" | "limits"));
            let amounts =
                lists.filter_map(|(_, amounts)| amounts.as_object_mut()).flat_map(|amounts| amounts.values_mut());
            amounts.filter(|amount| amount.is_f64()).for_each(|amount| *amount = amount.to_string().into());
            fields.values_mut().for_each(quote_fractions);
        }
        _ => {}
    }
}

/// Turns `2.0` into `2`, as `kubectl` does on its way from YAML to JSON.
pub(crate) fn round_whole_numbers(value: &mut Value) {
    match value {
        Value::Array(items) => items.iter_mut().for_each(round_whole_numbers),
        Value::Object(fields) => fields.values_mut().for_each(round_whole_numbers),
        _ => {
            if let Some(number) =
                value.as_f64().filter(|number| value.is_f64() && number.fract() == 0.0 && number.abs() < 1e15)
            {
                *value = (number as i64).into();
            }
        }
    }
}
