use berth_model::problem::FieldErrors;
use berth_workloads::json::{items, omit_empty, text};
use serde_json::{Value, json};

use crate::{
    environment::{Environment, Source, ValueFrom},
    proto::{Seconds, lenient, messages},
    size::Size,
    volume::Volume,
};

const DEFAULT_SIZE: Size<&str> = Size { cpu: "500m", memory: "512Mi" };
/// The sources that the autoscaler takes whole, with their fields in an `envFrom`.
const WHOLE_SOURCES: [(Source, &str); 2] = [(Source::ConfigMap, "configMapRef"), (Source::Secret, "secretRef")];

messages! {
    pub struct AutoscalerOptions {
        idle_timeout_seconds: Seconds,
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
        self.size().check(at, errors);
    }

    fn size(&self) -> Size<&str> {
        Size { cpu: &self.cpu, memory: &self.memory }
    }

    pub fn spec(&self) -> Value {
        let Environment { values, values_from } = self.envs.clone().unwrap_or_default();
        let env_from = values_from.values().filter_map(|from| {
            let (_, field) = WHOLE_SOURCES.iter().find(|(source, _)| *source == from.source)?;
            Some(json!({ *field: { "name": from.name } }))
        });
        omit_empty(json!({
            "idleTimeoutSeconds": self.idle_timeout_seconds,
            "upscalingMode": self.upscaling_mode,
            "image": self.image,
            "imagePullPolicy": self.image_pull_policy.eq_ignore_ascii_case("always").then_some("Always"),
            "env": Environment { values, ..Environment::default() }.entries().collect::<Value>(),
            "envFrom": env_from.collect::<Value>(),
            "volumeMounts": self.volumes.iter().map(Volume::mount).collect::<Value>(),
            "resources": self.size().is_given().then(|| self.size().requirements(&DEFAULT_SIZE)),
        }))
    }

    pub fn read(spec: &Value) -> Self {
        let size = spec.get("resources").map(|all| Size::read(all.get("limits").unwrap_or(&all["requests"])));
        let (cpu, memory) = size.map(|size| (size.cpu, size.memory)).unwrap_or_default();
        let mut envs = Environment::read(items(&spec["env"]).iter());
        envs.values_from.extend(items(&spec["envFrom"]).iter().enumerate().filter_map(|(index, entry)| {
            let (source, found) =
                WHOLE_SOURCES.iter().find_map(|(source, field)| Some((*source, entry.get(field)?)))?;
            Some((index.to_string(), ValueFrom { source, name: text(&found["name"]), key: String::new() }))
        }));
        Self {
            idle_timeout_seconds: lenient(&spec["idleTimeoutSeconds"]),
            upscaling_mode: text(&spec["upscalingMode"]),
            image: text(&spec["image"]),
            image_pull_policy: text(&spec["imagePullPolicy"]),
            cpu,
            memory,
            envs: Some(envs).filter(|envs| *envs != Environment::default()),
            volumes: items(&spec["volumeMounts"]).iter().map(Volume::read_mount).collect(),
        }
    }
}
