//! The pods of a predictor, a transformer or an explainer.

use berth_k8s::{BadField, Container, Pod, PodSpec, Requirements, Volume, api_structs};
use berth_model::{
    StringMap,
    forecast::{Code, Finding},
};
use berth_placement::pod_set::Pace;
use serde_json::{Value, json};

use super::{
    AUTOSCALER, NAME_LABEL, PREDICTOR, STOP, multi_node,
    runtime::{Model, Runtime},
    settings::{Mode, Settings},
};
use crate::{
    json::{self, items},
    kinds::{Form, Maker, Patch, Slot, claim_volume, labels, name_of, patch, rolling, size},
};

const MAIN_CONTAINER: &str = "kserve-container";

pub(super) struct Component<'a> {
    pub name: &'static str,
    pub object: &'a Value,
    pub settings: &'a Settings,
}

api_structs! {
    struct Replicas {
        min_replicas: Option<u32>,
        max_replicas: u32,
    }
}

impl Component<'_> {
    pub fn slot(&self, model: Option<&Model>, runtime: Option<Runtime>) -> Result<Slot, BadField> {
        let (Self { name, object, settings }, at) = (self, self.at(""));
        let inline = self.inline_field(model);
        let place = items(&self.spec()["containers"]).iter().position(|one| one["name"] == MAIN_CONTAINER).unwrap_or(0);
        let main_at = self.at(&inline.map_or_else(|| format!("/containers/{place}"), |field| format!("/{field}")));
        let mut own: PodSpec = json::read_at(object, &at)?;
        let main: Container = json::read_at(object, &main_at)?;
        if inline.is_none() && place < own.containers.len() {
            own.containers.remove(place);
        }

        let mut base = runtime.map(pod_of).unwrap_or_default();
        if !patch::lead_with(&mut base.spec.containers, MAIN_CONTAINER) {
            // KServe gives its defaults only to a container that has no runtime.
            let resources = if model.is_none() { settings.default_size.clone() } else { Requirements::default() };
            base.spec
                .containers
                .insert(0, Container { name: MAIN_CONTAINER.to_owned(), resources, ..Container::default() });
        }
        let is_unsized = runtime.is_some() && base.spec.containers[0].resources.is_empty();
        if !main.image.is_empty() {
            base.spec.containers[0].image = main.image;
        }
        for container in &mut own.containers {
            if let Some(mut theirs) = base.spec.containers.iter().find(|it| it.name == container.name).cloned() {
                patch::resize(&mut theirs, container.clone());
                *container = theirs;
            }
        }
        base.metadata.labels.extend(json::read_at::<StringMap>(object, "/metadata/labels")?);
        let base = patch::overlay(&base, Pod { spec: own, ..Pod::default() })?;
        let helpers = self.helpers(object.pointer(&main_at).unwrap_or(&Value::Null), model)?;

        let patch = Patch {
            base,
            runtime: runtime.map_or_else(|| "kserve".to_owned(), |runtime| runtime.metadata.name.clone()),
            is_inline: true,
            resources_at: object.pointer(&main_at).map(|_| format!("{main_at}/resources")),
            ..Patch::default()
        };
        let stop = object["metadata"]["annotations"][STOP].as_str();
        Ok(Slot {
            name: (*name).to_owned(),
            is_suspended: stop.is_some_and(|stop| stop.eq_ignore_ascii_case("true")),
            template: at.clone(),
            metadata_at: Some(at),
            form: Form::Patch(patch.into()),
            lacks: settings.refused.clone(),
            // A server that asks for nothing would be forecast to fit anywhere. A limit could kill it, so it gets none.
            default_size: is_unsized
                .then(|| Requirements { requests: settings.default_size.requests.clone(), ..Requirements::default() }),
            selector: labels([(NAME_LABEL, &name_of(object)), ("component", name)]),
            maker: Maker::Labelled,
            extra_containers: helpers.containers,
            extra_init_containers: helpers.init_containers,
            extra_volumes: helpers.volumes,
            ..self.counts()?
        })
    }

    /// Why KServe's webhook would refuse it.
    pub fn objection(&self, model: Option<&Model>) -> Option<Finding> {
        let containers = items(&self.spec()["containers"]);
        let Replicas { min_replicas: least, max_replicas: most } = json::read_at(self.object, &self.at("")).ok()?;
        let cause = match self.inline_field(model) {
            None if containers.is_empty() => "has neither a model nor containers".to_owned(),
            Some(field) if containers.iter().any(|one| one["name"] == MAIN_CONTAINER) => {
                format!("has both {field} and a container named {MAIN_CONTAINER}")
            }
            _ if most > 0 && least > Some(most) => "has a minReplicas above its maxReplicas".to_owned(),
            _ => multi_node::fault(self.object).filter(|_| self.name == PREDICTOR)?.to_owned(),
        };
        Some(Code::InvalidSpec.says(format!("KServe refuses it: spec.{} {cause}.", self.name)))
    }

    /// The field that is its main container, unless that is the first of its `containers`.
    fn inline_field(&self, model: Option<&Model>) -> Option<&'static str> {
        model.map(|model| model.field).or(self.spec()["art"].is_object().then_some("art"))
    }

    /// One that may scale to zero is forecast for its first pod.
    fn counts(&self) -> Result<Slot, BadField> {
        let Replicas { min_replicas, max_replicas } = json::read_at(self.object, &self.at(""))?;
        let (least, is_knative) = (min_replicas.unwrap_or(1), self.settings.mode == Some(Mode::Knative));
        let class = self.object["metadata"]["annotations"][AUTOSCALER].as_str();
        let is_fixed = !is_knative && class == Some("none");
        let count = if is_fixed { least } else { least.max(1) };
        let strategy = json!({ "strategy": self.spec()["deploymentStrategy"] });
        Ok(Slot {
            count,
            replicas: Some(count),
            replicas_at: Some(self.at("/minReplicas")),
            most: Some(max_replicas).filter(|most| *most > count && !is_fixed),
            may_idle: least == 0 && (self.settings.mode != Some(Mode::Standard) || class == Some("keda")),
            pace: if is_knative { Pace::Beside } else { rolling::of_deployment(&strategy, count) },
            ..Slot::default()
        })
    }

    /// What KServe and Knative add, in the sizes that they ship with.
    fn helpers(&self, main: &Value, model: Option<&Model>) -> Result<PodSpec, BadField> {
        let (spec, mut pod) = (self.spec(), PodSpec::default());
        let variable = items(&main["env"]).iter().find(|variable| variable["name"] == "STORAGE_URI");
        let listed = items(&spec["storageUris"]).iter().map(|one| &one["uri"]);
        let given = [&main["storageUri"], &main["storage"]["path"]].into_iter().chain(variable.map(|it| &it["value"]));
        let uris: Vec<_> = given.chain(listed).filter_map(Value::as_str).collect();
        let helper = |name: &str| Container {
            name: name.to_owned(),
            resources: Requirements { requests: size(100, 100), limits: size(1_000, 1_024) },
            ..Container::default()
        };
        let mut downloads = false;
        for (number, uri) in uris.iter().enumerate() {
            match uri.split_once("://") {
                Some(("pvc", path)) => {
                    let claim = path.split('/').next().unwrap_or_default();
                    pod.volumes.push(berth_k8s::read::<Volume>(claim_volume(&format!("model-{number}"), claim))?);
                }
                Some(("oci", _)) => pod.containers.push(Container::sized("modelcar", size(10, 15))),
                Some(("oci+native", _)) => {}
                _ => downloads = true,
            }
        }
        if downloads && items(&spec["initContainers"]).iter().all(|own| own["name"] != "storage-initializer") {
            pod.init_containers.push(helper("storage-initializer"));
        }
        let pulls_models = uris.is_empty()
            && items(&spec["containers"]).is_empty()
            && model.is_some_and(|model| model.model_format.name != "huggingface");
        let has_agent = pulls_models || spec["logger"].is_object() || spec["batcher"].is_object();
        pod.containers.extend(has_agent.then(|| helper("agent")));
        pod.containers.extend((self.settings.mode == Some(Mode::Knative)).then(|| Container {
            resources: Requirements { requests: size(25, 0), ..Requirements::default() },
            ..helper("queue-proxy")
        }));
        Ok(pod)
    }

    fn spec(&self) -> &Value {
        &self.object["spec"][self.name]
    }

    fn at(&self, below: &str) -> String {
        format!("/spec/{}{below}", self.name)
    }
}

fn pod_of(Runtime { spec, .. }: Runtime) -> Pod {
    let mut pod = Pod { spec: spec.pod.clone(), ..Pod::default() };
    pod.metadata.labels.clone_from(&spec.labels);
    pod
}
