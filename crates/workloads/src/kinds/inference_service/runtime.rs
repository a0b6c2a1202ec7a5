//! The runtime that serves a predictor's model.

use std::cmp::Reverse;

use berth_k8s::{
    BadField, Meta, api_structs,
    kserve::{ClusterServingRuntime, Format, RuntimeSpec, ServingRuntime},
};
use berth_model::forecast::{Code, Finding};
use berth_placement::snapshot::Snapshot;
use serde_json::Value;

use super::PREDICTOR;
use crate::json;

/// An older manifest has one of these in the place of `model`. It is also the name of the format.
const FRAMEWORKS: [&str; 10] =
    ["sklearn", "tensorflow", "xgboost", "pytorch", "triton", "onnx", "huggingface", "pmml", "lightgbm", "paddle"];
/// The first is the one that KServe likes best.
const PROTOCOLS: [&str; 4] = ["v1", "v2", "grpc-v1", "grpc-v2"];

api_structs! {
    pub(super) struct Model {
        /// The predictor's field that holds it.
        #[serde(skip)]
        pub field: &'static str,
        pub model_format: Format,
        runtime: String,
        protocol_version: Option<String>,
    }
}

#[derive(Clone, Copy)]
pub(super) struct Runtime<'a> {
    pub metadata: &'a Meta,
    pub spec: &'a RuntimeSpec,
}

impl Model {
    /// `None` for a predictor with a container of its own.
    pub fn of(object: &Value) -> Result<Option<Self>, BadField> {
        let found = ["model"].into_iter().chain(FRAMEWORKS).find(|field| object["spec"][PREDICTOR][field].is_object());
        let Some(field) = found else { return Ok(None) };
        let mut model = Self { field, ..json::read_at(object, &format!("/spec/{PREDICTOR}/{field}"))? };
        if field != "model" {
            field.clone_into(&mut model.model_format.name);
        }
        if matches!(field, "onnx" | "huggingface") || matches!(&*model.model_format.name, "triton" | "vLLM") {
            model.protocol_version.get_or_insert_with(|| "v2".to_owned());
        }
        Ok(Some(model))
    }

    pub fn runtime<'a>(&self, object: &Value, snapshot: &'a Snapshot) -> Result<Runtime<'a>, Finding> {
        let own = snapshot.within::<ServingRuntime>(object["metadata"]["namespace"].as_str().unwrap_or_default());
        let shared = snapshot.within::<ClusterServingRuntime>("").map(|it| (&it.metadata, &it.spec));
        let all = own.map(|it| (&it.metadata, &it.spec)).chain(shared);
        let mut all = all.map(|(metadata, spec)| Runtime { metadata, spec });
        let (name, format) = (&self.runtime, &self.model_format.name);
        if name.is_empty() {
            let has_workers = object["spec"][PREDICTOR]["workerSpec"].is_object();
            let fitting = all.filter(|runtime| self.is_offered(runtime.spec, has_workers));
            return fitting.min_by_key(|runtime| self.rank(runtime)).ok_or_else(|| {
                Code::RuntimeNotFound.says(format!(
                    "Its pods come from a ServingRuntime or ClusterServingRuntime for the format {format}, and none was found."
                ))
            });
        }
        let found = all.find(|runtime| runtime.metadata.name == *name).ok_or_else(|| {
            Code::RuntimeNotFound.says(format!("Its pods come from the serving runtime {name}, which was not found."))
        })?;
        let cause = match found.spec {
            RuntimeSpec { disabled: true, .. } => "is disabled".to_owned(),
            spec if self.formats_in(spec).next().is_none() => format!("does not serve the format {format}"),
            spec if self.protocol_version.is_some() && !self.is_spoken_by(spec) => "lacks its protocol".to_owned(),
            _ => return Ok(found),
        };
        Err(Code::InvalidSpec.says(format!("KServe makes no pods for it: the serving runtime {name} {cause}.")))
    }

    fn is_offered(&self, spec: &RuntimeSpec, has_workers: bool) -> bool {
        !(spec.disabled || spec.multi_model)
            && spec.worker_spec.is_some() == has_workers
            && self.formats_in(spec).any(|format| format.auto_select)
            && self.is_spoken_by(spec)
    }

    fn formats_in<'a>(&self, spec: &'a RuntimeSpec) -> impl Iterator<Item = &'a Format> {
        let Format { name, version, .. } = &self.model_format;
        let formats = spec.supported_model_formats.iter();
        formats.filter(move |format| format.name == *name && (version.is_none() || format.version == *version))
    }

    fn is_spoken_by(&self, spec: &RuntimeSpec) -> bool {
        let wanted = self.protocol_version.as_deref().unwrap_or(PROTOCOLS[0]);
        spec.protocol_versions.is_empty() || spec.protocol_versions.iter().any(|protocol| protocol == wanted)
    }

    /// The least comes first. Among equals, names decide.
    fn rank<'a>(&self, Runtime { metadata, spec }: &Runtime<'a>) -> impl Ord + use<'a> {
        let format = spec.supported_model_formats.iter().find(|format| format.name == self.model_format.name);
        let protocol = PROTOCOLS.iter().position(|known| spec.protocol_versions.iter().any(|own| own == known));
        (
            metadata.namespace.is_empty(),
            Reverse(format.and_then(|format| format.priority)),
            protocol.unwrap_or(PROTOCOLS.len()),
            Reverse(metadata.created()),
        )
    }
}
