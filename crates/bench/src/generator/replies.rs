//! As much of Kubernetes' API as `berth serve` asks for.

use std::{collections::HashMap, sync::Arc};

use axum::{
    Json,
    extract::{Query, State},
    http::{Method, StatusCode, Uri},
    response::{IntoResponse, Response},
};
use berth_k8s::{Kind, Resource};
use berth_workloads::kinds;
use itertools::Itertools;
use serde_json::{Value, json};

use super::{Generator, Stored, silence};

const PAGE: usize = 500;
/// Those that do not come with Kubernetes.
const INSTALLED: [&str; 2] = ["berth.dev", "kueue.x-k8s.io"];

pub(super) async fn answer(
    State(generator): State<Arc<Generator>>,
    Query(query): Query<HashMap<String, String>>,
    method: Method,
    uri: Uri,
    body: String,
) -> Response {
    if method != Method::GET {
        return Json(accepted(body.parse().unwrap_or_default())).into_response();
    }
    let parts = uri.path().split('/').collect_vec();
    let (api_version, rest) = match parts.as_slice() {
        ["", "api", version, rest @ ..] => ((*version).to_owned(), rest),
        ["", "apis", group, version, rest @ ..] => (format!("{group}/{version}"), rest),
        _ => return missing(),
    };
    let known = Kind::served().map(Kind::resource).chain(kinds::built_in().iter().map(|kind| kind.resource()));
    let known = known.filter(|resource| resource.api_version == api_version).collect_vec();
    if known.iter().any(|resource| resource.is_custom() && !INSTALLED.contains(&resource.group())) {
        return missing();
    }
    let (namespace, plural, name) = match *rest {
        [] => return Json(discovery(&api_version, &known)).into_response(),
        ["namespaces", namespace, plural, ref name @ ..] => (Some(namespace), plural, name.first()),
        [plural, ref name @ ..] => (None, plural, name.first()),
    };
    let all = generator.listings.get(plural).map_or(&[][..], Vec::as_slice);
    let mut objects = all.iter().filter(|one| namespace.is_none_or(|namespace| one.namespace == namespace));
    match (name, query.get("watch")) {
        (Some(name), _) => {
            objects.find(|one| one.name == *name).map_or_else(missing, |one| one.json.clone().into_response())
        }
        (_, Some(_)) if plural == "pods" => generator.clone().changes().into_response(),
        (_, Some(_)) => silence().into_response(),
        // Only other programs' settings are asked for by a field, and this fleet has none.
        _ if query.contains_key("fieldSelector") => page([].iter(), 0).into_response(),
        _ => page(objects, query.get("continue").and_then(|start| start.parse().ok()).unwrap_or(0)).into_response(),
    }
}

fn accepted(mut object: Value) -> Value {
    if object["kind"].as_str().is_some_and(|kind| kind.ends_with("AccessReview")) {
        object["status"] = json!({ "allowed": true });
    }
    object
}

fn discovery(api_version: &str, resources: &[&Resource]) -> Value {
    let resources = resources.iter().map(|Resource { kind, plural, .. }| {
        json!({ "name": plural, "kind": kind, "singularName": "", "namespaced": true, "verbs": [] })
    });
    json!({ "groupVersion": api_version, "resources": resources.collect::<Value>() })
}

fn missing() -> Response {
    let status = json!({ "kind": "Status", "status": "Failure", "reason": "NotFound", "code": 404 });
    (StatusCode::NOT_FOUND, Json(status)).into_response()
}

fn page<'a>(objects: impl Iterator<Item = &'a Stored>, start: usize) -> String {
    let mut rest = objects.skip(start);
    let items = rest.by_ref().take(PAGE).map(|one| &one.json).join(",");
    let metadata = json!({ "resourceVersion": "1", "continue": rest.next().map(|_| (start + PAGE).to_string()) });
    format!(r#"{{"metadata":{metadata},"items":[{items}]}}"#)
}
