//! A RayJob: a cluster, or a selected one, and the pod that submits the work to it.

use berth_k8s::{BadField, Container, PodSpec, Requirements, Resource};
use berth_model::forecast::{Code, Finding};
use berth_placement::snapshot::Snapshot;
use serde_json::{Map, Value, json};

use super::{RAY_CLUSTER, VOCABULARY, cluster_name, groups, validity};
use crate::{
    json,
    kinds::{
        Audience, Coded, Completion, Data, Ends, Form, Hooks, KindSpec, Lineage, Maker, Queueing, Role, Slot, Stop,
        Trace, Variable,
        job::{JOB, NAME_LABEL},
        labels, name_of, size,
    },
};

const CLUSTER: &str = "/spec/rayClusterSpec";
const SUBMITTER: &str = "/spec/submitterPodTemplate";
const CONTAINER: &str = "ray-job-submitter";
/// On a submitter's template that Berth wrote in place of the operator's default.
const GENERATED: &str = "berth.dev/generated";

pub static RAY_JOB: KindSpec = KindSpec::Coded(&Coded {
    resource: Resource::new("ray.io/v1", "RayJob", "rayjobs"),
    audience: Audience::Users,
    slots: |object, _| slots(object),
    lineage: Lineage::Through { children: &[&RAY_CLUSTER, &JOB], trace: Trace::None },
    pod_set_of: groups::pod_set_of,
    ends: Ends::Phase("jobDeploymentStatus"),
    restart: |_| None,
    scale_limit: |stored| super::through_its_cluster(&stored["status"]),
    queueing,
    stop: Stop::SUSPEND,
    data: Data::Owned,
    hooks: &RayJob,
});

struct RayJob;

impl Hooks for RayJob {
    /// The operator's default submitter has no selector or tolerations, and can get some only by being spelt out.
    fn complete(&self, object: &mut Value, namespace: &str, snapshot: &Snapshot) -> Completion {
        if mode(object) != "K8sJobMode"
            || (object["spec"]["submitterPodTemplate"].is_object() && !has_generated_submitter(object))
        {
            return Completion::default();
        }
        let namespace = object["metadata"]["namespace"].as_str().unwrap_or(namespace);
        let image = match object["spec"]["clusterSelector"][groups::CLUSTER_LABEL].as_str() {
            Some(cluster) => snapshot.get(namespace, cluster).and_then(berth_k8s::RayCluster::head_image),
            None => {
                object["spec"]["rayClusterSpec"]["headGroupSpec"]["template"]["spec"]["containers"][0]["image"].as_str()
            }
        };
        match (image.map(Value::from), has_generated_submitter(object)) {
            (Some(image), true) => {
                json::object_at(object, &format!("{SUBMITTER}/spec/containers/0"))
                    .map(|own| own.insert("image".into(), image));
            }
            (Some(image), false) => {
                let pod = json!({ "restartPolicy": "Never", "containers": [{ "name": CONTAINER, "image": image }] });
                let template = json!({ "metadata": { "annotations": { GENERATED: "true" } }, "spec": pod });
                json::object_at(object, "/spec").map(|spec| spec.insert("submitterPodTemplate".to_owned(), template));
            }
            (None, true) => {}
            (None, false) => {
                let message = "The submitter was not placed: \
                               it takes its image from the cluster's head, which Berth cannot read.";
                return Completion { warnings: vec![Code::NotPlaced.says(message)], ..Completion::default() };
            }
        }
        Completion::default()
    }

    fn variables(&self, object: &Value, slot: &Slot) -> Vec<Variable> {
        if slot.template == SUBMITTER { Vec::new() } else { cluster_name::variables(object, CLUSTER, slot) }
    }

    fn objections(&self, object: &Value, _: &Snapshot) -> Vec<Finding> {
        validity::of_job(object)
    }

    fn scale(&self, object: &Value, pod_set: &str, replicas: u32, pods: &[&str]) -> Option<Value> {
        groups::scale(object, CLUSTER, pod_set, replicas, pods)
    }

    fn vocabulary(&self) -> &'static [&'static str] {
        VOCABULARY
    }
}

fn slots(object: &Value) -> Result<Vec<Slot>, BadField> {
    let (name, spec) = (name_of(object), &object["spec"]);
    let selects = spec["clusterSelector"].as_object().is_some_and(|selector| !selector.is_empty());
    let has_cluster = !selects && spec["rayClusterSpec"].is_object();
    let mut slots = if has_cluster { groups::slots(object, CLUSTER, Maker::Under(name.clone()))? } else { Vec::new() };
    let resources = Requirements { requests: size(500, 200), limits: size(1000, 1024) };
    let default = Container { name: CONTAINER.to_owned(), resources, ..Container::default() };
    match (mode(object), slots.first_mut()) {
        ("SidecarMode", Some(head)) => head.extra_containers.push(default),
        ("K8sJobMode", _) => slots.push(Slot {
            name: "submitter".to_owned(),
            role: if selects { Role::Worker } else { Role::Helper },
            count: 1,
            template: SUBMITTER.to_owned(),
            default_size: has_generated_submitter(object).then(|| default.resources.clone()),
            form: if spec["submitterPodTemplate"].is_object() {
                Form::Template
            } else {
                Form::Fixed {
                    spec: PodSpec { containers: vec![default], ..PodSpec::default() }.into(),
                    gets_policy: false,
                }
            },
            selector: labels([(NAME_LABEL, &name)]),
            maker: Maker::Named(name.clone()),
            owner: Some(JOB.resource()),
            ..Slot::default()
        }),
        _ => {}
    }
    slots.iter_mut().for_each(|slot| slot.is_suspended = spec["suspend"] == true);
    Ok(slots)
}

fn queueing(object: &Value) -> Option<Queueing<'static>> {
    // Kueue passes over one that only borrows a cluster.
    let queueing = object.pointer(CLUSTER).map(|_| super::queueing(object, CLUSTER))?;
    let selects = !object["spec"]["clusterSelector"].as_object().is_none_or(Map::is_empty);
    let lingers = object["spec"]["shutdownAfterJobFinishes"] != true;
    let refusal = selects
        .then_some("a RayJob cannot have both a clusterSelector and a rayClusterSpec")
        .or(lingers.then_some("a RayJob needs shutdownAfterJobFinishes"));
    Some(Queueing { refusal: refusal.or(queueing.refusal), ..queueing })
}

fn mode(object: &Value) -> &str {
    object["spec"]["submissionMode"].as_str().unwrap_or("K8sJobMode")
}

pub fn has_generated_submitter(object: &Value) -> bool {
    object["spec"]["submitterPodTemplate"]["metadata"]["annotations"][GENERATED] == "true"
}
