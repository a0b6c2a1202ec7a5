//! An InferenceService, as KServe 0.20 runs it. Each component has the fields of a pod's spec among its own.

mod component;
mod multi_node;
mod runtime;
mod settings;

use berth_k8s::{BadField, Kind, Resource};
use berth_model::{
    forecast::{Code, Finding},
    workload::Restart,
};
use berth_placement::snapshot::Snapshot;
use serde_json::Value;

use self::{
    component::Component,
    runtime::Model,
    settings::{MODE, Mode, Settings},
};
use super::{
    Audience, Coded, Data, Ends, Hooks, KindSpec, Lineage, Queueing, ScaleLimit, Slot, Stop, Trace,
    apps::{DEPLOYMENT, REPLICA_SET},
};
use crate::json::items;

const NAME_LABEL: &str = "serving.kserve.io/inferenceservice";
const STOP: &str = "serving.kserve.io/stop";
const AUTOSCALER: &str = "serving.kserve.io/autoscalerClass";
const PREDICTOR: &str = "predictor";
const WORKER: &str = "worker";

pub static INFERENCE_SERVICE: KindSpec = KindSpec::Coded(&Coded {
    resource: Resource::new("serving.kserve.io/v1beta1", "InferenceService", "inferenceservices"),
    audience: Audience::Users,
    slots,
    lineage: Lineage::Through { children: &[&DEPLOYMENT, &REPLICA_SET], trace: Trace::Label(NAME_LABEL) },
    pod_set_of: |labels| {
        let is_worker = labels["app"].as_str().is_some_and(|app| app.ends_with("-predictor-worker"));
        labels[NAME_LABEL].as_str().and(if is_worker { Some(WORKER) } else { labels["component"].as_str() })
    },
    ends: Ends::Never,
    restart: |_| Some(Restart::Rolling),
    scale_limit: |_| {
        ScaleLimit::Never("Its autoscaler sets its count, between minReplicas and maxReplicas.".to_owned())
    },
    queueing: |_| Some(Queueing::POD_BY_POD),
    stop: Stop::Annotation(STOP),
    data: Data::Owned,
    hooks: &InferenceService,
});

struct InferenceService;

impl Hooks for InferenceService {
    fn objections(&self, object: &Value, snapshot: &Snapshot) -> Vec<Finding> {
        let (settings, model) = (Settings::of(object, snapshot), Model::of(object).ok().flatten());
        let runtime = model.as_ref().and_then(|model| model.runtime(object, snapshot).err());
        let malformed = components(object, &settings)
            .filter_map(|component| component.objection(model.as_ref().filter(|_| component.name == PREDICTOR)));
        let unmodelled = [
            (settings.mode == Some(Mode::ModelMesh), "ModelMesh loads the model into pods that others share."),
            (!items(&object["spec"]["canary"]).is_empty(), "Berth does not place the pods of its canaries."),
        ];
        let unmodelled = unmodelled.into_iter().filter(|(is_so, _)| *is_so).map(|(_, it)| Code::NotModelled.says(it));
        runtime.into_iter().chain(malformed).chain(unmodelled).chain(settings.refusals(object)).collect()
    }

    fn runtimes(&self) -> &'static [Kind] {
        &[Kind::ClusterServingRuntime, Kind::ServingRuntime]
    }

    fn reads(&self, key: &str) -> bool {
        [STOP, AUTOSCALER, MODE, "deploymentMode", "protocolVersion", "runtime", "version"].contains(&key)
    }

    fn vocabulary(&self) -> &'static [&'static str] {
        &["predictor", "transformer", "minReplicas", "maxReplicas", "modelFormat", "nodeSelector", "tolerations"]
    }
}

fn slots(object: &Value, snapshot: &Snapshot) -> Result<Vec<Slot>, BadField> {
    let (settings, model) = (Settings::of(object, snapshot), Model::of(object)?);
    let runtime = model.as_ref().and_then(|model| model.runtime(object, snapshot).ok());
    let mut slots = Vec::new();
    for component in components(object, &settings) {
        let (model, runtime) = if component.name == PREDICTOR { (model.as_ref(), runtime) } else { (None, None) };
        let mut slot = component.slot(model, runtime)?;
        let spread = runtime.filter(|_| object["spec"][PREDICTOR]["workerSpec"].is_object());
        let workers = spread.map(|runtime| multi_node::workers(&mut slot, object, runtime)).transpose()?;
        slots.extend([slot].into_iter().chain(workers));
    }
    Ok(slots)
}

fn components<'a>(object: &'a Value, settings: &'a Settings) -> impl Iterator<Item = Component<'a>> {
    let others = ["transformer", "explainer"].into_iter().filter(|name| object["spec"][name].is_object());
    [PREDICTOR].into_iter().chain(others).map(|name| Component { name, object, settings })
}
