//! A DevWorkspace has no pod template.
//! Its placement goes into a patch that the operator applies to the workspace's pod.

use berth_k8s::{BadField, Container, PodSpec, Requirements, Resource};
use berth_model::{
    forecast::Code,
    quantity::Quantity,
    resources::{CPU, MEMORY},
    workload::Restart,
};
use berth_placement::snapshot::Snapshot;
use serde_json::Value;

use super::{
    Audience, Coded, Completion, Data, Ends, Form, Hooks, KindSpec, Lineage, Role, ScaleLimit, Slot, Stop, Trace,
    apps::REPLICA_SET, job::JOB, labels, name_of, size,
};
use crate::json;

const NAME_LABEL: &str = "controller.devfile.io/devworkspace_name";
const OVERRIDES: &str = "/spec/template/attributes/pod-overrides";
const COMPONENTS: &str = "/spec/template/components";
const DEFAULT_MEMORY: Quantity = Quantity::mebibytes(128);

pub static DEV_WORKSPACE: KindSpec = KindSpec::Coded(&Coded {
    resource: Resource::new("workspace.devfile.io/v1alpha2", "DevWorkspace", "devworkspaces"),
    audience: Audience::Users,
    slots: |object, _| slots(object),
    lineage: Lineage::Through { children: &[&REPLICA_SET, &JOB], trace: Trace::Label(NAME_LABEL) },
    pod_set_of: |_| None,
    ends: Ends::Never,
    restart: |_| Some(Restart::AllAtOnce),
    scale_limit: |_| ScaleLimit::None,
    queueing: |_| None,
    stop: Stop::Started("/spec/started"),
    data: Data::Files,
    hooks: &DevWorkspace,
});

struct DevWorkspace;

impl Hooks for DevWorkspace {
    fn complete(&self, object: &mut Value, _: &str, _: &Snapshot) -> Completion {
        let components = object.pointer(COMPONENTS).map_or(&[][..], json::items).to_vec();
        for component in &components {
            hoist(object, &component["attributes"]["pod-overrides"]["spec"]);
        }
        let spec = &object["spec"];
        let has_more = !json::items(&spec["contributions"]).is_empty()
            || spec["template"]["parent"].is_object()
            || components.iter().any(|component| component["plugin"].is_object());
        let message = "Its contributions, parent or plugins add containers that only the operator \
                       can resolve. Their requests are not counted.";
        Completion {
            warnings: has_more.then(|| Code::UnresolvedContainers.says(message)).into_iter().collect(),
            ..Completion::default()
        }
    }

    fn vocabulary(&self) -> &'static [&'static str] {
        &[
            "started",
            "template",
            "components",
            "component",
            "container",
            "attributes",
            "memoryRequest",
            "memoryLimit",
            "cpuRequest",
            "cpuLimit",
        ]
    }
}

fn slots(object: &Value) -> Result<Vec<Slot>, BadField> {
    let template = &object["spec"]["template"];
    let storage = template["attributes"]["controller.devfile.io/storage-type"].as_str().unwrap_or("per-user");
    let containers =
        json::items(&template["components"]).iter().enumerate().filter(|(_, one)| one["container"].is_object());
    let mut components = containers.map(|(index, _)| format!("{COMPONENTS}/{index}"));
    let component = components.next();
    let others: Vec<_> = components.map(|at| container(object, &at)).collect::<Result<_, _>>()?;
    let clones = ["projects", "dependentProjects", "starterProjects"]
        .iter()
        .any(|list| !json::items(&template[list]).is_empty());
    let workspace = Slot {
        name: "workspace".to_owned(),
        count: (object["spec"]["started"] == true).into(),
        template: OVERRIDES.to_owned(),
        form: Form::Overrides { component },
        selector: labels([(NAME_LABEL, &name_of(object))]),
        extra_containers: others
            .into_iter()
            .chain((storage == "async").then(|| Container::sized("async-storage-sidecar", size(0, 64))))
            .collect(),
        extra_init_containers: clones.then(|| Container::sized("project-clone", size(100, 128))).into_iter().collect(),
        ..Slot::default()
    };
    let cleanup =
        ["per-user", "common", "async"].contains(&storage).then(|| operators_pod("cleanup", Role::Cleanup, 5, 32));
    let server = (storage == "async").then(|| operators_pod("async-storage", Role::Helper, 0, 256));
    Ok([Some(workspace), cleanup, server].into_iter().flatten().collect())
}

/// A pod that gets the namespace's policy from the operator, and that the workspace's patch does not reach.
fn operators_pod(name: &str, role: Role, millicores: i64, mebibytes: u32) -> Slot {
    let spec = PodSpec { containers: vec![Container::sized(name, size(millicores, mebibytes))], ..PodSpec::default() };
    Slot {
        name: name.to_owned(),
        role,
        count: 1,
        form: Form::Fixed { spec: spec.into(), gets_policy: true },
        ..Slot::default()
    }
}

/// The workspace's patch is applied last and its tolerations replace the list, so it must carry its components' too.
fn hoist(object: &mut Value, own: &Value) -> Option<()> {
    for toleration in json::items(&own["tolerations"]) {
        let all = json::list_at(object, &format!("{OVERRIDES}/spec/tolerations"))?;
        all.extend((!all.contains(toleration)).then(|| toleration.clone()));
    }
    for (key, value) in own["nodeSelector"].as_object()? {
        json::object_at(object, &format!("{OVERRIDES}/spec/nodeSelector"))?.entry(key).or_insert_with(|| value.clone());
    }
    Some(())
}

/// Where a component keeps one amount: a JSON pointer to an object, and the key in it.
/// `list` is `requests` or `limits`.
pub(crate) fn place_of(component: &str, list: &str, resource: &str) -> (String, String) {
    match resource {
        CPU | MEMORY => (
            format!("{component}/container"),
            format!("{resource}{}", if list == "limits" { "Limit" } else { "Request" }),
        ),
        _ => (format!("{component}/attributes/container-overrides/resources/{list}"), resource.to_owned()),
    }
}

/// The container of the component at a JSON pointer.
pub(super) fn container(object: &Value, component: &str) -> Result<Container, BadField> {
    let mut resources: Requirements =
        json::read_at(object, &format!("{component}/attributes/container-overrides/resources"))?;
    for (list, amounts) in [("requests", &mut resources.requests), ("limits", &mut resources.limits)] {
        for resource in [CPU, MEMORY] {
            let (map, key) = place_of(component, list, resource);
            let pointer = format!("{map}/{key}");
            if object.pointer(&pointer).is_some_and(|amount| !amount.is_null() && amount != "") {
                amounts.entry(resource.to_owned()).or_insert(json::read_at(object, &pointer)?);
            }
        }
    }
    let name = object.pointer(component).map(|component| json::text(&component["name"])).unwrap_or_default();
    Ok(Container { name, resources, ..Container::default() })
}

/// The operator's request for a container that names none.
pub(super) fn fill_memory(container: &mut Container) {
    let default = container.resources.limits.get(MEMORY).map_or(DEFAULT_MEMORY, |limit| DEFAULT_MEMORY.min(*limit));
    container.resources.requests.entry(MEMORY.to_owned()).or_insert(default);
}
