use berth_model::{problem::FieldErrors, quantity::Quantity};
use berth_placement::api_structs;
use serde_json::{Value, json};

use super::{
    environment::{Environment, Source, ValueFrom},
    proto::Count,
    volume::Volume,
};
use crate::json::{items, omit_empty, text};

/// The sources that the autoscaler takes whole, with their fields in an `envFrom`.
const WHOLE_SOURCES: [(Source, &str); 2] = [(Source::ConfigMap, "configMapRef"), (Source::Secret, "secretRef")];

api_structs! {
    pub struct AutoscalerOptions {
        idle_timeout_seconds: Count,
        upscaling_mode: String,
        image: String,
        image_pull_policy: String,
        cpu: String,
        memory: String,
        envs: Option<Environment>,
        volumes: Vec<Volume>,
    }
}

impl AutoscalerOptions {
    pub fn check(&self, at: &str, errors: &mut FieldErrors) {
        for (field, amount) in [("cpu", &self.cpu), ("memory", &self.memory)] {
            if !amount.is_empty() {
                errors.note(format!("{at}.{field}"), amount.parse::<Quantity>());
            }
        }
    }

    pub fn spec(&self) -> Value {
        let or = |amount: &str, default: &str| if amount.is_empty() { default } else { amount }.to_owned();
        let size = json!({ "cpu": or(&self.cpu, "500m"), "memory": or(&self.memory, "512Mi") });
        let is_sized = !self.cpu.is_empty() || !self.memory.is_empty();
        let Environment { values, values_from } = self.envs.clone().unwrap_or_default();
        let env_from = values_from.values().filter_map(|from| {
            let (_, field) = WHOLE_SOURCES.iter().find(|(source, _)| *source == from.source)?;
            Some(json!({ *field: { "name": from.name } }))
        });
        omit_empty(json!({
            "idleTimeoutSeconds": Some(self.idle_timeout_seconds).filter(|seconds| **seconds > 0),
            "upscalingMode": self.upscaling_mode,
            "image": self.image,
            "imagePullPolicy": self.image_pull_policy.eq_ignore_ascii_case("always").then_some("Always"),
            "env": Environment { values, ..Environment::default() }.entries().collect::<Value>(),
            "envFrom": env_from.collect::<Value>(),
            "volumeMounts": self.volumes.iter().map(Volume::mount).collect::<Value>(),
            "resources": is_sized.then(|| json!({ "limits": size, "requests": size })),
        }))
    }

    pub fn read(spec: &Value) -> Self {
        let size = spec["resources"].get("limits").unwrap_or(&spec["resources"]["requests"]);
        let amount =
            |name: &str| super::proto::lenient::<Option<Quantity>>(&size[name]).map(|amount| amount.to_string());
        let mut envs = Environment::read(items(&spec["env"]).iter());
        envs.values_from.extend(items(&spec["envFrom"]).iter().enumerate().filter_map(|(index, entry)| {
            let (source, found) =
                WHOLE_SOURCES.iter().find_map(|(source, field)| Some((*source, entry.get(field)?)))?;
            Some((index.to_string(), ValueFrom { source, name: text(&found["name"]), key: String::new() }))
        }));
        Self {
            idle_timeout_seconds: (&spec["idleTimeoutSeconds"]).into(),
            upscaling_mode: text(&spec["upscalingMode"]),
            image: text(&spec["image"]),
            image_pull_policy: text(&spec["imagePullPolicy"]),
            cpu: amount("cpu").unwrap_or_default(),
            memory: amount("memory").unwrap_or_default(),
            envs: Some(envs).filter(|envs| *envs != Environment::default()),
            volumes: items(&spec["volumeMounts"]).iter().map(Volume::read_mount).collect(),
        }
    }
}
