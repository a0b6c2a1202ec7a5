//! Mistakes that Berth's own reading would pass over: misspelt fields, values of the wrong type, memory in millibytes.

use berth_k8s::Pod;
use berth_model::{forecast::Code, quantity::Quantity, resources};
use itertools::Itertools;
use k8s_openapi::api::core::v1::PodTemplateSpec;
use serde::Deserialize;
use serde_ignored::Path;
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
const HOMES: [(&[&str], &str); 6] = [
    (POD_FIELDS, "the pod template's spec"),
    (
        &["args", "command", "env", "envFrom", "image", "imagePullPolicy", "ports", "resources", "volumeMounts"],
        "a container",
    ),
    (&["limits", "requests"], "a container's resources"),
    (&["cpu", "memory", "nvidia.com/gpu"], "the requests or limits of a container's resources"),
    (&["nodeAffinity", "podAffinity", "podAntiAffinity"], "affinity"),
    (
        &["replicas", "parallelism", "completions", "backoffLimit", "strategy", "selector"],
        "the workload's spec, beside the template",
    ),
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

    /// `None` for a field that Berth has never heard of, which may be a newer one.
    fn stray(key: &str, path: String) -> Option<Self> {
        let home = HOMES
            .iter()
            .find(|(fields, _)| fields.contains(&key))
            .map(|(_, home)| format!("is in the wrong place. It belongs in {home}."));
        let advice = home
            .or_else(|| nearest(key, PLACEMENT_FIELDS).map(|near| format!("is not a field. Did you mean {near}?")))?;
        Some(Self::fatal(Code::UnknownField, path, advice))
    }
}

pub(super) fn remarks(kind: &KindSpec, object: &Value, slots: &[Slot]) -> Vec<Remark> {
    let mut remarks = Vec::new();
    let templates = slots.iter().filter(|slot| matches!(slot.form, Form::Template)).map(|slot| slot.template.as_str());
    let templates: Vec<_> = templates.collect();
    for pointer in &templates {
        check_template(object, pointer, &mut remarks);
        check_surroundings(object, pointer, &mut remarks);
    }
    let vocabulary = if kind.hooks.vocabulary().is_empty() { PLACEMENT_FIELDS } else { kind.hooks.vocabulary() };
    check_spelling(&object["spec"], "/spec", vocabulary, &templates, &mut remarks);
    remarks.into_iter().unique_by(|remark| remark.path.clone()).take(MOST_REMARKS).collect()
}

/// No object on the way to a pod's spec has a field of that spec.
fn check_surroundings(object: &Value, template: &str, remarks: &mut Vec<Remark>) {
    let ends = template.match_indices('/').map(|(end, _)| end).chain([template.len()]);
    for pointer in ends.map(|end| &template[..end]) {
        let keys = object.pointer(pointer).and_then(Value::as_object).into_iter().flat_map(|fields| fields.keys());
        let strays = keys.filter(|key| POD_FIELDS.contains(&key.as_str()));
        remarks.extend(strays.filter_map(|key| Remark::stray(key, json::dotted(&format!("{pointer}/{key}")))));
    }
}

/// Kubernetes' own types know every field of a pod.
fn check_template(object: &Value, pointer: &str, remarks: &mut Vec<Remark>) {
    let Some(found) = object.pointer(pointer) else { return };
    let template = serde_json::json!({ "metadata": found["metadata"], "spec": found["spec"] });
    let at = |path: String| format!("{}.{path}", json::dotted(pointer)).trim_start_matches('.').to_owned();
    let mut note_unknown = |path: Path| {
        let field = at(json::dotted(&pointer_of(&path)));
        let stray = if let Path::Map { key, .. } = &path { Remark::stray(key, field.clone()) } else { None };
        let unheard_of =
            || Remark::warning(Code::UnknownField, field, "is not a field that Kubernetes 1.34 knows.".to_owned());
        remarks.push(stray.unwrap_or_else(unheard_of));
    };
    let mut track = serde_path_to_error::Track::new();
    let tracked = serde_path_to_error::Deserializer::new(&template, &mut track);
    if let Err(error) = PodTemplateSpec::deserialize(serde_ignored::Deserializer::new(tracked, &mut note_unknown)) {
        remarks.push(Remark::fatal(Code::InvalidPod, at(track.path().to_string()), format!("has an {error}.")));
    }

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

fn pointer_of(path: &Path) -> String {
    match path {
        Path::Root => String::new(),
        Path::Seq { parent, index } => format!("{}/{index}", pointer_of(parent)),
        Path::Map { parent, key } => format!("{}/{key}", pointer_of(parent)),
        Path::Some { parent } | Path::NewtypeStruct { parent } | Path::NewtypeVariant { parent } => pointer_of(parent),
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
