//! Mistakes that Berth's own reading would pass over: misspelt fields, values of the wrong type, memory in millibytes.

use berth_k8s::{BadField, Pod};
use berth_model::{forecast::Code, quantity::Quantity, resources};
use itertools::Itertools;
use k8s_openapi::api::core::v1::PodTemplateSpec;
use serde_json::Value;

use crate::{
    json,
    kinds::{Form, KindSpec, Slot},
};

/// The fields whose misspelling would change where pods land.
const PLACEMENT_FIELDS: &[&str] = &[
    "nodeSelector",
    "nodeName",
    "tolerations",
    "affinity",
    "nodeAffinity",
    "podAffinity",
    "podAntiAffinity",
    "resources",
    "requests",
    "limits",
    "containers",
    "initContainers",
    "topologySpreadConstraints",
    "priorityClassName",
    "runtimeClassName",
    "replicas",
    "parallelism",
    "completions",
    "template",
    "selector",
    "metadata",
    "operator",
    "effect",
];
/// Below these stand names that people choose freely.
const FREE_FORM: [&str; 9] =
    ["metadata", "status", "selector", "nodeSelector", "rayStartParams", "labels", "resources", "variables", "env"];

pub(super) const MOST_REMARKS: usize = 20;

/// Fields that are often indented one level off, by where they belong.
const POD_FIELDS: &[&str] = &[
    "affinity",
    "containers",
    "hostNetwork",
    "imagePullSecrets",
    "initContainers",
    "nodeName",
    "nodeSelector",
    "priorityClassName",
    "restartPolicy",
    "runtimeClassName",
    "schedulerName",
    "serviceAccountName",
    "tolerations",
    "topologySpreadConstraints",
    "volumes",
];
const WORKLOAD_FIELDS: &[&str] = &["replicas", "parallelism", "completions", "backoffLimit", "strategy", "selector"];
const HOMES: [(&[&str], &str); 6] = [
    (POD_FIELDS, "the pod template's spec"),
    (
        &["args", "command", "env", "envFrom", "image", "imagePullPolicy", "ports", "resources", "volumeMounts"],
        "a container",
    ),
    (&["limits", "requests"], "a container's resources"),
    (&["cpu", "memory"], "the requests or limits of a container's resources"),
    (&["nodeAffinity", "podAffinity", "podAntiAffinity"], "affinity"),
    (WORKLOAD_FIELDS, "the workload's spec, beside the template"),
];

#[derive(Clone)]
pub(super) struct Remark {
    pub code: Code,
    pub path: String,
    pub advice: String,
    /// Set if a dry run of that set's pod would settle it.
    pub pod_set: Option<String>,
    /// Whether the API server would refuse it.
    pub is_fatal: bool,
}

impl Remark {
    pub fn fatal(code: Code, path: String, advice: String) -> Self {
        Self { code, path, advice, pod_set: None, is_fatal: true }
    }

    fn warning(code: Code, path: String, advice: String) -> Self {
        Self { is_fatal: false, ..Self::fatal(code, path, advice) }
    }

    /// A field that Berth has never heard of may be a newer one, and is only a warning.
    fn unknown(pointer: &str) -> Self {
        let (parent, key) = pointer.rsplit_once('/').unwrap_or_default();
        let home = HOMES.iter().find(|(fields, _)| fields.contains(&key));
        let advice = match (home, nearest(key, PLACEMENT_FIELDS)) {
            _ if parent == "/spec" && WORKLOAD_FIELDS.contains(&key) => "is not a field of this kind.".to_owned(),
            (Some((_, home)), _) => format!("is in the wrong place. It belongs in {home}."),
            (_, Some(near)) if near == key => "is in the wrong place.".to_owned(),
            (_, Some(near)) => format!("is not a field. Did you mean {near}?"),
            _ => {
                return Self::warning(
                    Code::UnknownField,
                    json::dotted(pointer),
                    "is not a field that Kubernetes 1.34 knows.".to_owned(),
                );
            }
        };
        Self::fatal(Code::UnknownField, json::dotted(pointer), advice)
    }
}

pub(super) fn remarks(kind: &KindSpec, object: &Value, slots: &[Slot]) -> Vec<Remark> {
    let mut remarks = Vec::new();
    let templates = slots.iter().filter(|slot| matches!(slot.form, Form::Template)).map(|slot| slot.template.as_str());
    let templates: Vec<_> = templates.collect();
    for pointer in &templates {
        check_template(object, pointer, &mut remarks);
        check_surroundings(object, pointer, kind, &mut remarks);
    }
    remarks.extend(
        kind.hooks().unknown_fields(&object["spec"]).iter().map(|field| Remark::unknown(&format!("/spec{field}"))),
    );
    let vocabulary = if kind.hooks().vocabulary().is_empty() { PLACEMENT_FIELDS } else { kind.hooks().vocabulary() };
    if kind.hooks().knows_its_fields() {
        check_spelling(&object["spec"], "/spec", vocabulary, &templates, &mut remarks);
    }
    remarks.into_iter().unique_by(|remark| remark.path.clone()).take(MOST_REMARKS).collect()
}

/// No object on the way to a pod's spec has a field of that spec.
fn check_surroundings(object: &Value, template: &str, kind: &KindSpec, remarks: &mut Vec<Remark>) {
    let above = template.match_indices('/').filter(|_| kind.hooks().knows_its_fields());
    let ends = above.map(|(end, _)| end).chain([template.len()]);
    for pointer in ends.map(|end| &template[..end]) {
        let keys = object.pointer(pointer).and_then(Value::as_object).into_iter().flat_map(|fields| fields.keys());
        let strays = keys.filter(|key| POD_FIELDS.contains(&key.as_str()));
        remarks.extend(strays.map(|key| Remark::unknown(&format!("{pointer}/{key}"))));
    }
}

/// Kubernetes' own types know every field of a pod.
fn check_template(object: &Value, pointer: &str, remarks: &mut Vec<Remark>) {
    let Some(found) = object.pointer(pointer) else { return };
    let template = serde_json::json!({ "metadata": found["metadata"], "spec": found["spec"] });
    let at = |path: String| format!("{}.{path}", json::dotted(pointer)).trim_start_matches('.').to_owned();
    let (unknown, fault) = json::unknown_fields::<PodTemplateSpec>(&template);
    remarks.extend(unknown.into_iter().map(|field| Remark::unknown(&format!("{pointer}{field}"))));
    remarks.extend(
        fault.map(|BadField { path, cause }| Remark::fatal(Code::InvalidPod, at(path), format!("has an {cause}."))),
    );

    let spec = json::read_at::<Pod>(object, pointer).unwrap_or_default().spec;
    for (field, containers) in [("containers", &spec.containers), ("initContainers", &spec.init_containers)] {
        for (index, container) in containers.iter().enumerate() {
            let lists = [("requests", &container.resources.requests), ("limits", &container.resources.limits)];
            for (list, (name, amount)) in
                lists.into_iter().flat_map(|(list, amounts)| amounts.iter().map(move |one| (list, one)))
            {
                if resources::is_bytes(name) && !amount.is_zero() && *amount < Quantity::mebibytes(1) {
                    let advice = format!(
                        "is {amount}, less than a mebibyte: a bare number is bytes, \
                         and m is thousandths. Write Mi or Gi."
                    );
                    remarks.push(Remark::warning(
                        Code::TinyQuantity,
                        at(format!("spec.{field}[{index}].resources.{list}.{name}")),
                        advice,
                    ));
                }
            }
        }
    }
}

/// Outside pod templates, a field is suspect only if it is very nearly one that Berth knows.
fn check_spelling(value: &Value, pointer: &str, vocabulary: &[&str], templates: &[&str], remarks: &mut Vec<Remark>) {
    if remarks.len() >= MOST_REMARKS || templates.iter().any(|template| template.is_empty() || *template == pointer) {
        return;
    }
    for (index, item) in json::items(value).iter().enumerate() {
        check_spelling(item, &format!("{pointer}/{index}"), vocabulary, templates, remarks);
    }
    for (key, field) in value.as_object().into_iter().flatten().filter(|(key, _)| !FREE_FORM.contains(&key.as_str())) {
        let pointer = format!("{pointer}/{key}");
        if let Some(near) = nearest(key, vocabulary).filter(|near| near != key) {
            remarks.push(Remark::fatal(
                Code::UnknownField,
                json::dotted(&pointer),
                format!("is not a field. Did you mean {near}?"),
            ));
        }
        check_spelling(field, &pointer, vocabulary, templates, remarks);
    }
}

fn nearest<'a>(key: &str, known: &[&'a str]) -> Option<&'a str> {
    let distance = |word: &&str| strsim::osa_distance(&key.to_lowercase(), &word.to_lowercase());
    let alike = known.iter().copied().filter(|word| word.len().abs_diff(key.len()) <= 1);
    alike.min_by_key(distance).filter(|word| distance(word) <= 1)
}
