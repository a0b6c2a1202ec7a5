//! Objects that would make pods, and whose kind Berth does not know.

use berth_k8s::Kind;
use berth_model::{
    forecast::{Code, Forecast, Verdict, Victims, summarize},
    resources::{self, CPU, MEMORY},
};
use serde_json::Value;

use crate::{json::text, kinds, reading::documents::Document};

/// `namespace` is for an object that names none.
pub(super) fn forecast(document: &Document, namespace: &str) -> Option<Forecast> {
    let object = &document.value;
    let is_inert =
        Kind::of(object).is_some() || object["kind"] == "CustomResourceDefinition" || object["kind"] == "PodTemplate";
    let cause = format!(
        "it holds containers or resource requests, but Berth does not know this kind of {} and has not placed them",
        text(&object["apiVersion"])
    );
    (!is_inert && asks_for_room(object)).then(|| Forecast {
        kind: text(&object["kind"]),
        name: kinds::name_of(object),
        namespace: object["metadata"]["namespace"].as_str().unwrap_or(namespace).to_owned(),
        verdict: Verdict::Unknown,
        summary: summarize(Verdict::Unknown, &[], &[], &[]),
        errors: vec![Code::UnknownKind.says(format!("In {}.", document.error(cause)))],
        pod_sets: Vec::new(),
        conflicts: Vec::new(),
        warnings: Vec::new(),
        suggestions: Vec::new(),
        scale_up: Vec::new(),
        victims: Victims::default(),
        queue: None,
        completed: Vec::new(),
    })
}

fn asks_for_room(value: &Value) -> bool {
    match value {
        Value::Object(fields) => {
            let mut amounts =
                ["requests", "limits"].into_iter().filter_map(|list| value["resources"][list].as_object()).flatten();
            value["containers"][0].is_object()
                || value["container"]["image"].is_string()
                || (value["cores"].is_number() && value["memory"].is_string())
                || amounts.any(|(name, _)| name == CPU || name == MEMORY || resources::is_extended(name))
                || fields.values().any(asks_for_room)
        }
        Value::Array(items) => items.iter().any(asks_for_room),
        _ => false,
    }
}
