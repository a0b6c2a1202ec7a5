//! Mistakes that Berth's own reading would pass over: misspelt fields, values of the wrong type, memory in millibytes.

use berth_k8s::Pod;
use berth_model::{forecast::Code, quantity::Quantity, resources};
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

const MOST_REMARKS: usize = 20;

pub(crate) struct Remark {
    pub code: Code,
    pub path: String,
    pub advice: String,
}

pub(crate) fn remarks(kind: &KindSpec, object: &Value, slots: &[Slot]) -> Vec<Remark> {
    let mut remarks = Vec::new();
    let templates = slots.iter().filter(|slot| matches!(slot.form, Form::Template)).map(|slot| slot.template.as_str());
    let templates: Vec<_> = templates.collect();
    for pointer in &templates {
        check_template(object, pointer, &mut remarks);
    }
    let vocabulary = if kind.hooks.vocabulary().is_empty() { PLACEMENT_FIELDS } else { kind.hooks.vocabulary() };
    check_spelling(&object["spec"], "/spec", vocabulary, &templates, &mut remarks);
    remarks.truncate(MOST_REMARKS);
    remarks
}

/// Kubernetes' own types know every field of a pod.
fn check_template(object: &Value, pointer: &str, remarks: &mut Vec<Remark>) {
    let Some(found) = object.pointer(pointer) else { return };
    let template = serde_json::json!({ "metadata": found["metadata"], "spec": found["spec"] });
    let at = |path: String| format!("{}.{path}", json::dotted(pointer)).trim_start_matches('.').to_owned();
    let mut note_unknown = |path: Path| {
        let advice = match &path {
            Path::Map { key, .. } => {
                nearest(key, PLACEMENT_FIELDS).map(|near| format!("is not a field. Did you mean {near}?"))
            }
            _ => None,
        };
        let advice = advice.unwrap_or_else(|| "is not a field that Kubernetes 1.34 knows.".to_owned());
        remarks.push(Remark { code: Code::UnknownField, path: at(json::dotted(&pointer_of(&path))), advice });
    };
    let mut track = serde_path_to_error::Track::new();
    let tracked = serde_path_to_error::Deserializer::new(&template, &mut track);
    if let Err(error) = PodTemplateSpec::deserialize(serde_ignored::Deserializer::new(tracked, &mut note_unknown)) {
        remarks.push(Remark {
            code: Code::InvalidPod,
            path: at(track.path().to_string()),
            advice: format!("has an {error}."),
        });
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
                    remarks.push(Remark {
                        code: Code::TinyQuantity,
                        path: at(format!("spec.{field}[{index}].resources.{list}.{name}")),
                        advice,
                    });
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
            remarks.push(Remark {
                code: Code::UnknownField,
                path: json::dotted(&pointer),
                advice: format!("is not a field. Did you mean {near}?"),
            });
        }
        check_spelling(field, &pointer, vocabulary, templates, remarks);
    }
}

fn nearest<'a>(key: &str, known: &[&'a str]) -> Option<&'a str> {
    let distance = |word: &&str| strsim::osa_distance(&key.to_lowercase(), &word.to_lowercase());
    let alike = known.iter().copied().filter(|word| word.len().abs_diff(key.len()) <= 1);
    alike.min_by_key(distance).filter(|word| distance(word) <= 1)
}
