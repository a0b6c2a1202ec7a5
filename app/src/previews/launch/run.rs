//! A notebook, a training run or an endpoint, as `berth run` and as a request.

use axum::http::Method;
use berth_model::launch::{Intent, LaunchRequest};
use serde_json::json;

use crate::{
    components::copy_as::{self, CopyAs},
    urls,
    visit::Visit,
};

pub fn of(visit: &Visit, request: &LaunchRequest, yaml: &str) -> CopyAs {
    let mut body = json!(request);
    if let Some(fields) = body.as_object_mut() {
        fields.retain(|_, value| ![json!(null), json!(""), json!([]), json!({})].contains(value));
    }
    let path = format!("namespaces/{}/launches", urls::escape(&visit.ns));
    let words = words(request, &visit.ns);
    CopyAs {
        yaml: Some(yaml.to_owned()),
        curl: copy_as::curl_json(visit, Method::POST, &path, &body),
        cli: Some(copy_as::line(&words.iter().map(String::as_str).collect::<Vec<_>>())),
    }
}

/// It reads secrets from its environment, so they are in none of its words.
fn words(request: &LaunchRequest, namespace: &str) -> Vec<String> {
    let number = |number: Option<u32>| number.map(|number| number.to_string()).unwrap_or_default();
    let intent = if request.intent == Intent::Train { "" } else { request.intent.slug() };
    let single = [
        ("-n", namespace),
        ("--as", intent),
        ("--image", &request.image),
        ("--template", &request.template),
        ("--gpus", &request.gpus),
        ("--cpu", &request.cpu),
        ("--memory", &request.memory),
        ("--nodes", &number(request.nodes)),
        ("--time-limit", &request.time_limit),
        ("--ide", &request.ide),
        ("--home-size", &request.home_size),
        ("--port", &number(request.port.map(u32::from))),
        ("--ready-path", &request.ready_path),
        ("--registry-user", &request.registry_user),
        ("--volume-size", &request.volume_size),
        ("--storage-class", &request.storage_class),
        ("--shared-memory", &request.shared_memory),
        ("--service-account", &request.service_account),
        ("--queue", &request.queue),
        ("--topology", &request.topology),
    ]
    .map(|(flag, value)| (flag, value.to_owned()));
    let flags = single
        .into_iter()
        .chain(request.env.iter().map(|(name, value)| ("--env", format!("{name}={value}"))))
        .chain(request.secrets.keys().map(|name| ("--secret", name.clone())))
        .chain(request.secret_refs.iter().map(|(name, key)| ("--secret-ref", format!("{name}={key}"))))
        .chain(request.volumes.iter().map(|(path, claim)| ("--volume", format!("{claim}:{path}"))));
    let flags = flags.filter(|(_, value)| !value.is_empty()).flat_map(|(flag, value)| [flag.to_owned(), value]);
    let command = request.command.first().map(|_| "--".to_owned()).into_iter().chain(request.command.clone());
    ["berth", "run", &request.name].map(str::to_owned).into_iter().chain(flags).chain(command).collect()
}
