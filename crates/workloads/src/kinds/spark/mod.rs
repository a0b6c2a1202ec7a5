//! A SparkApplication, as the Spark operator 2.5 runs it. A field outranks `sparkConf`, and that the pod template.

mod size;

use berth_k8s::{Affinity, BadField, Container, Meta, Pod, Resource, Volume, api_structs};
use berth_model::{
    StringMap,
    forecast::{Code, Finding},
    taints::Toleration,
    workload::{Ending, Restart},
};
use berth_placement::snapshot::Snapshot;
use serde_json::Value;

pub(crate) use self::size::drop_inexpressible;
use super::{
    Audience, Coded, Data, Ends, Form, Hooks, KindSpec, Lineage, Maker, Queueing, Role, ScaleLimit, Slot, Stop, Trace,
    labels, name_of, patch, pod::POD,
};
use crate::json::{self, items, text};

const NAME_LABEL: &str = "sparkoperator.k8s.io/app-name";
const ROLE_LABEL: &str = "spark-role";
const CONF: &str = "/spec/sparkConf";

pub static SPARK_APPLICATION: KindSpec = KindSpec::Coded(&Coded {
    resource: Resource::new("sparkoperator.k8s.io/v1beta2", "SparkApplication", "sparkapplications"),
    audience: Audience::Users,
    slots: |object, _| slots(object),
    lineage: Lineage::Through { children: &[&POD], trace: Trace::Label(NAME_LABEL) },
    pod_set_of: |labels| labels[ROLE_LABEL].as_str().filter(|_| labels[NAME_LABEL].is_string()),
    ends: Ends::Otherwise(ending),
    restart: |_| Some(Restart::AllAtOnce),
    scale_limit: |_| ScaleLimit::Never("Any change runs it again from the start.".to_owned()),
    queueing,
    stop: Stop::SUSPEND,
    data: Data::Owned,
    hooks: &SparkApplication,
});

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Process {
    Driver,
    Executor,
}

api_structs! {
    struct Fields {
        template: Pod,
        node_selector: StringMap,
        tolerations: Vec<Toleration>,
        affinity: Option<Affinity>,
        priority_class_name: String,
        scheduler_name: Option<String>,
        host_network: bool,
        sidecars: Vec<Container>,
        init_containers: Vec<Container>,
    }
}

struct SparkApplication;

impl Hooks for SparkApplication {
    fn objections(&self, object: &Value, _: &Snapshot) -> Vec<Finding> {
        let spec = &object["spec"];
        let selects = |part: &Value| part["nodeSelector"].is_object();
        let is_twice = selects(spec) && (selects(&spec["driver"]) || selects(&spec["executor"]));
        let twice =
            "The Spark operator takes spec.nodeSelector or those of the driver and the executors, and not both.";
        is_twice.then(|| Code::InvalidSpec.says(twice)).into_iter().collect()
    }

    /// The driver makes the executors, and may make any pod.
    fn answers_for_its_pods(&self) -> bool {
        false
    }

    fn reruns(&self) -> bool {
        true
    }

    fn reads(&self, key: &str) -> bool {
        let is_setting = ["spark.dynamicAllocation.", "spark.executor.instances"].iter().any(|it| key.starts_with(it));
        is_setting || key == "state" || key.contains(".node.selector.") || size::reads(key)
    }

    fn vocabulary(&self) -> &'static [&'static str] {
        &[
            "driver",
            "executor",
            "instances",
            "coreRequest",
            "coreLimit",
            "memoryOverhead",
            "nodeSelector",
            "tolerations",
        ]
    }
}

fn slots(object: &Value) -> Result<Vec<Slot>, BadField> {
    let slot = |process: Process| Slot {
        name: process.name().to_owned(),
        count: 1,
        is_suspended: object["spec"]["suspend"] == true,
        template: process.at(""),
        metadata_at: Some(process.at("")),
        form: Form::Spark(process),
        lacks: vec!["runtimeClassName"],
        selector: labels([(NAME_LABEL, &name_of(object)), (ROLE_LABEL, process.name())]),
        maker: Maker::Labelled,
        ..Slot::default()
    };
    let instances = number(object, "/spec/executor/instances", "spark.executor.instances")?;
    let is_dynamic = object["spec"]["dynamicAllocation"]["enabled"] == true;
    let executors = if is_dynamic || setting(object, "spark.dynamicAllocation.enabled") == Some("true") {
        // The operator passes these fields on only if it is their own switch that is on.
        let bound = |name: &str| {
            let field = if is_dynamic { format!("/spec/dynamicAllocation/{name}") } else { String::new() };
            number(object, &field, &format!("spark.dynamicAllocation.{name}"))
        };
        let instances = instances.or((!is_dynamic).then_some(1));
        let count = [bound("minExecutors")?, bound("initialExecutors")?, instances].into_iter().flatten().max();
        Slot { count: count.unwrap_or(0), most: bound("maxExecutors")?, ..slot(Process::Executor) }
    } else {
        let count = instances.unwrap_or(1);
        let replicas_at = Some(Process::Executor.at("/instances"));
        Slot { count, replicas: Some(count), replicas_at, ..slot(Process::Executor) }
    };
    Ok(vec![Slot { role: Role::Helper, ..slot(Process::Driver) }, executors])
}

impl Process {
    /// The pod with only the amounts that the manifest itself gives.
    pub(super) fn own(self, object: &Value) -> Result<Pod, BadField> {
        let (fields, spec): (Fields, _) = (json::read_at(object, &self.at(""))?, &object["spec"]);
        let Pod { mut metadata, spec: mut pod, .. } = fields.template;
        let main = format!("spark-kubernetes-{}", self.name());
        patch::lead_with(&mut pod.containers, &main);
        pod.containers.extend(pod.containers.is_empty().then(Container::default));
        pod.containers[0].name = main;
        pod.containers[0].image = text(self.field(object, "image").unwrap_or(&spec["image"]));
        size::give_own(self, object, &mut pod.containers[0].resources)?;
        pod.containers.extend(fields.sidecars);
        pod.init_containers.extend(fields.init_containers);

        pod.node_selector.extend(settings(object, "spark.kubernetes.node.selector."));
        pod.node_selector.extend(json::read_at::<StringMap>(object, "/spec/nodeSelector")?);
        pod.node_selector.extend(settings(object, &self.selector_prefix()).chain(fields.node_selector));
        pod.tolerations.extend(fields.tolerations);
        pod.affinity = fields.affinity.unwrap_or(pod.affinity);
        pod.host_network |= fields.host_network;
        if !fields.priority_class_name.is_empty() {
            pod.priority_class_name = fields.priority_class_name;
        }
        let schedulers = [self.conf("kubernetes.{}.scheduler.name"), "spark.kubernetes.scheduler.name".to_owned()];
        let scheduler = (spec["batchScheduler"].as_str().or(fields.scheduler_name.as_deref()))
            .or_else(|| schedulers.iter().find_map(|key| setting(object, key)));
        pod.scheduler_name = scheduler.map_or(pod.scheduler_name, str::to_owned);
        pod.volumes.extend(self.volumes(object)?);

        let Meta { labels, annotations, .. } = json::read_at(object, &self.at(""))?;
        metadata.labels.extend(json::read_at::<StringMap>(object, "/metadata/labels")?.into_iter().chain(labels));
        metadata.annotations.extend(annotations);
        Ok(Pod { metadata, spec: pod, ..Pod::default() })
    }

    pub(super) fn pod(self, object: &Value) -> Result<Pod, BadField> {
        let mut pod = self.own(object)?;
        size::give_defaults(self, object, &mut pod.spec.containers[0].resources)?;
        Ok(pod)
    }

    /// Beside `spec.nodeSelector` the operator refuses a process's own, and takes the same as a setting.
    pub(super) fn selector_setting(self, object: &Value, key: &str) -> Option<(String, String)> {
        object["spec"]["nodeSelector"].is_object().then(|| (CONF.to_owned(), self.selector_prefix() + key))
    }

    /// A pod gets only those that its process mounts.
    fn volumes(self, object: &Value) -> Result<Vec<Volume>, BadField> {
        let mounts = items(self.field(object, "volumeMounts").unwrap_or(&Value::Null));
        let volumes = items(&object["spec"]["volumes"]).iter().enumerate();
        let mounted = volumes.filter(|(_, volume)| mounts.iter().any(|mount| mount["name"] == volume["name"]));
        mounted.map(|(index, _)| json::read_at(object, &format!("/spec/volumes/{index}"))).collect()
    }

    fn name(self) -> &'static str {
        if self == Self::Driver { "driver" } else { "executor" }
    }

    fn at(self, below: &str) -> String {
        format!("/spec/{}{below}", self.name())
    }

    fn field<'a>(self, object: &'a Value, name: &str) -> Option<&'a Value> {
        object["spec"][self.name()].get(name).filter(|value| !value.is_null())
    }

    /// The key of a setting. `{}` stands for the process.
    fn conf(self, key: &str) -> String {
        format!("spark.{}", key.replace("{}", self.name()))
    }

    fn selector_prefix(self) -> String {
        self.conf("kubernetes.{}.node.selector.")
    }
}

fn setting<'a>(object: &'a Value, key: &str) -> Option<&'a str> {
    object["spec"]["sparkConf"][key].as_str().map(str::trim)
}

/// Those whose keys begin with `prefix`, without it.
fn settings(object: &Value, prefix: &str) -> impl Iterator<Item = (String, String)> {
    let all = object["spec"]["sparkConf"].as_object().into_iter().flatten();
    all.filter_map(move |(key, value)| Some((key.strip_prefix(prefix)?.to_owned(), text(value))))
}

/// The field at a JSON pointer, or else a setting, as `parse` reads it.
fn read<T>(
    object: &Value,
    field: &str,
    key: &str,
    parse: impl Fn(&str) -> Result<T, &'static str>,
) -> Result<Option<T>, BadField> {
    let own = object.pointer(field).filter(|_| !field.is_empty()).map(|value| (value, json::dotted(field)));
    let given = own.into_iter().chain([(&object["spec"]["sparkConf"][key], format!("spec.sparkConf.{key}"))]);
    let Some((value, path)) = given.into_iter().find(|(value, _)| !value.is_null()) else { return Ok(None) };
    let text = value.as_str().map_or_else(|| value.to_string(), |text| text.trim().to_owned());
    parse(&text).map(Some).map_err(|cause| BadField { path, cause: cause.to_owned() })
}

fn number(object: &Value, field: &str, key: &str) -> Result<Option<u32>, BadField> {
    read(object, field, key, |text| text.parse().map_err(|_| "it is not a whole number from 0 up"))
}

fn ending(status: &Value) -> Option<Ending> {
    let state = &status["applicationState"];
    let failed = state["state"] == "FAILED";
    (failed || state["state"] == "COMPLETED").then(|| Ending { failed, message: text(&state["errorMessage"]) })
}

fn queueing(object: &Value) -> Option<Queueing<'static>> {
    let spec = &object["spec"];
    let refusal = (spec["dynamicAllocation"]["enabled"] == true)
        .then_some("a SparkApplication cannot have dynamic allocation")
        .or(spec["mode"].as_str().is_some_and(|mode| mode != "cluster").then_some("its mode must be cluster"));
    Some(Queueing { refusal, ..Queueing::WHOLE })
}
