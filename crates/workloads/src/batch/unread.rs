//! Objects that would make pods, and whose kind Berth does not know.

use berth_k8s::{Kind, is_custom_group};
use berth_model::{
    forecast::{Code, Forecast, Verdict, Victims, summarize},
    resources::{self, CPU, MEMORY},
    words,
};
use berth_placement::snapshot::Snapshot;
use serde_json::Value;

use crate::{
    json::text,
    kinds::{self, declared},
    reading::documents::Document,
};

/// `namespace` is for an object that names none.
pub(super) fn forecast(document: &Document, namespace: &str, snapshot: &Snapshot) -> Option<Forecast> {
    let object = &document.value;
    let is_inert =
        Kind::of(object).is_some() || object["kind"] == "CustomResourceDefinition" || object["kind"] == "PodTemplate";
    let cause = format!(
        "it holds containers or resource requests, but Berth does not know this kind of {} and has not placed them. {}",
        text(&object["apiVersion"]),
        remedy(object, snapshot),
    );
    (!is_inert && asks_for_room(object)).then(|| Forecast {
        kind: berth_k8s::kind_of(object).into_owned(),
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
        start: None,
        cost: None,
        completed: Vec::new(),
    })
}

/// What to say of a file that has nothing to forecast.
pub(super) fn no_workload<'a>(objects: impl Iterator<Item = &'a Value>, snapshot: &Snapshot) -> String {
    let known = words::list(kinds::all(snapshot).map(|kind| kind.name().to_owned()), usize::MAX);
    let is_custom =
        |object: &&Value| text(&object["apiVersion"]).split_once('/').is_some_and(|it| is_custom_group(it.0));
    let unknown = objects.filter(is_custom).find(|object| Kind::of(object).is_none()).map(|object| {
        let (kind, version) = (text(&object["kind"]), text(&object["apiVersion"]));
        format!(" It does not know the {kind} of {version}. {}.", remedy(object, snapshot))
    });
    format!("There is no workload in it. Berth places {known}.{}", unknown.unwrap_or_default())
}

fn remedy(object: &Value, snapshot: &Snapshot) -> String {
    let declared = snapshot.declarations().find(|declared| declared.resource().describes(object));
    match declared.and_then(|declared| Some((&declared.metadata.name, declared::fault(declared, snapshot)?))) {
        Some((name, fault)) => {
            format!("The WorkloadKind {name} is wrong at {}", fault.to_string().trim_end_matches('.'))
        }
        None => "An admin can declare the kind with a WorkloadKind".to_owned(),
    }
}

fn asks_for_room(value: &Value) -> bool {
    match value {
        Value::Object(fields) => {
            let is_amount =
                |name: &String| [CPU, MEMORY, "gpu"].contains(&name.as_str()) || resources::is_extended(name);
            let sizes =
                [&value["resources"], &value["resource"], &value["resourcesPerNode"], &value["computeResources"]];
            let lists = sizes.into_iter().flat_map(|size| [size, &size["requests"], &size["limits"]]);
            let runs = ["command", "args", "script", "source"].iter().any(|field| fields.contains_key(*field));
            value["containers"][0].is_object()
                || value["container"]["image"].is_string()
                || value["steps"][0]["image"].is_string()
                || (value["image"].is_string() && runs)
                || ["cores", "coreRequest", "instances"]
                    .iter()
                    .any(|field| fields.contains_key(*field) && value["memory"].is_string())
                || lists
                    .filter_map(Value::as_object)
                    .flatten()
                    .any(|(name, amount)| is_amount(name) && !amount.is_object())
                || fields.values().any(asks_for_room)
        }
        Value::Array(items) => items.iter().any(asks_for_room),
        _ => false,
    }
}
