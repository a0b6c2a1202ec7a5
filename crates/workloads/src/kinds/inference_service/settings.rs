//! How a cluster's KServe and Knative are set up.

use berth_k8s::{
    Requirements,
    kserve::{KnativeFeatures, PodSpecFeatures, ServingConfig},
};
use berth_model::{
    forecast::{Code, Finding},
    resources::{CPU, MEMORY},
};
use berth_placement::snapshot::Snapshot;
use itertools::Itertools;
use serde_json::Value;

use crate::kinds::size;

pub(super) const MODE: &str = "serving.kserve.io/deploymentMode";
/// Anyone could give a ConfigMap the same name in a namespace of their own.
const HOMES: [&str; 4] = ["kserve", "kubeflow", "opendatahub", "redhat-ods-applications"];
const KNATIVES_HOME: &str = "knative-serving";

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Mode {
    Standard,
    Knative,
    ModelMesh,
}

pub(super) struct Settings {
    /// `None` if neither the object nor the cluster says.
    pub mode: Option<Mode>,
    pub default_size: Requirements,
    /// The fields of a pod's spec that Knative is known to refuse.
    pub refused: Vec<&'static str>,
    /// Those that it refuses unless it was told otherwise, which Berth cannot see.
    doubted: Vec<&'static str>,
}

impl Settings {
    pub fn of(object: &Value, snapshot: &Snapshot) -> Self {
        let config = HOMES.iter().find_map(|home| snapshot.get::<ServingConfig>(home, ServingConfig::NAME));
        let [deploy, service]: [Value; 2] =
            [config.map(|it| &it.data.deploy), config.map(|it| &it.data.inference_service)]
                .map(|text| text.and_then(|text| serde_json::from_str(text).ok()).unwrap_or_default());
        let modes = [
            &object["status"]["deploymentMode"],
            &object["metadata"]["annotations"][MODE],
            &deploy["defaultDeploymentMode"],
        ];
        let mode = modes.into_iter().find_map(|mode| match mode.as_str()? {
            "Standard" | "RawDeployment" => Some(Mode::Standard),
            "Knative" | "Serverless" => Some(Mode::Knative),
            "ModelMesh" => Some(Mode::ModelMesh),
            _ => None,
        });
        let [requests, limits] = ["Request", "Limit"].map(|list| {
            let amount = |name: &str| service["resource"][format!("{name}{list}")].as_str()?.parse().ok();
            let configured = [CPU, MEMORY].into_iter().filter_map(|name| Some((name.to_owned(), amount(name)?)));
            // These are the amounts that KServe ships with.
            if config.is_some() { configured.collect() } else { size(1_000, 2_048) }
        });
        let features = snapshot.get::<KnativeFeatures>(KNATIVES_HOME, KnativeFeatures::NAME);
        let (refused, doubted) = match features {
            _ if mode != Some(Mode::Knative) => Default::default(),
            Some(features) => (refused(&features.data), Vec::new()),
            None => (Vec::new(), refused(&PodSpecFeatures::default())),
        };
        Self { mode, default_size: Requirements { requests, limits }, refused, doubted }
    }

    /// One for each field that the manifest has, and that Knative would or might refuse.
    pub fn refusals(&self, object: &Value) -> impl Iterator<Item = Finding> {
        let refused = self.refused.iter().map(|field| (Code::InvalidSpec, field));
        let fields = refused.chain(self.doubted.iter().map(|field| (Code::FeatureGate, field)));
        let components = object["spec"].as_object().into_iter().flatten();
        let given =
            fields.cartesian_product(components.collect_vec()).filter(|((_, field), (_, spec))| !spec[field].is_null());
        given.map(|((code, field), (name, _))| {
            code.says(format!(
                "Knative refuses spec.{name}.{field} unless kubernetes.podspec-{} is enabled in its config-features.",
                field.to_lowercase()
            ))
        })
    }
}

fn refused(features: &PodSpecFeatures) -> Vec<&'static str> {
    let flags = [
        ("nodeSelector", &features.node_selector),
        ("tolerations", &features.tolerations),
        ("affinity", &features.affinity),
        ("priorityClassName", &features.priority_class_name),
        ("runtimeClassName", &features.runtime_class_name),
    ];
    let is_on = |flag: &str| ["enabled", "allowed"].iter().any(|on| flag.eq_ignore_ascii_case(on));
    flags.into_iter().filter(|(_, flag)| !is_on(flag)).map(|(field, _)| field).collect()
}
