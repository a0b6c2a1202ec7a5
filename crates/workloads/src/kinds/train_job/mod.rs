//! A TrainJob, as Kubeflow Trainer 2.3 runs it: its runtime's JobSet, with its counts, its size and its patches.

mod patches;

use berth_k8s::{
    BadField, Kind, Pod, Resource, api_structs, or_default,
    trainer::{ClusterTrainingRuntime, RuntimeSpec, TrainingRuntime},
};
use berth_model::{
    forecast::{Code, Finding},
    workload::Restart,
};
use berth_placement::snapshot::Snapshot;
use serde_json::{Value, json};

use self::patches::Dialect;
pub(crate) use self::patches::forget_kueues_patch;
use super::{
    Audience, Coded, Completion, Data, Ends, Form, Hooks, KindSpec, Lineage, Patch, Queueing, Role, ScaleLimit, Slot,
    Stop, Trace,
    job::JOB,
    job_set::{JOB_SET, job_set},
    name_of, patch,
};
use crate::json::{self, items, text};

const STEP_LABEL: &str = "trainer.kubeflow.org/trainjob-ancestor-step";
/// The name of the container that trains, and by custom of its job.
const NODE: &str = "node";
const SIZE: &str = "/spec/trainer/resourcesPerNode";
const CLUSTER_RUNTIME: &str = "ClusterTrainingRuntime";

pub static TRAIN_JOB: KindSpec = KindSpec::Coded(&Coded {
    resource: Resource::new("trainer.kubeflow.org/v1alpha1", "TrainJob", "trainjobs"),
    audience: Audience::Users,
    slots,
    lineage: Lineage::Through { children: &[&JOB_SET, &JOB], trace: Trace::None },
    pod_set_of: |_| None,
    ends: Ends::Condition,
    restart: |_| Some(Restart::Anew),
    scale_limit: |_| ScaleLimit::Never("Trainer lets no one change its number of nodes.".to_owned()),
    queueing: |_| Some(Queueing::WHOLE),
    stop: Stop::SUSPEND,
    data: Data::Owned,
    hooks: &TrainJob,
});

api_structs! {
    struct Spec {
        runtime_ref: Reference,
        trainer: Trainer,
        suspend: bool,
    }

    struct Reference {
        name: String,
        kind: String,
    }

    struct Trainer {
        image: String,
        num_nodes: Option<u32>,
    }
}

struct TrainJob;

impl Hooks for TrainJob {
    fn complete(&self, object: &mut Value, _: &str, snapshot: &Snapshot) -> Completion {
        let runtime = runtime(object, snapshot);
        // A patch for a job that the runtime lacks would add one.
        if runtime.is_some() || self.runtimes().iter().all(|kind| snapshot.ignorance(*kind).is_none()) {
            let runtime = runtime.cloned().unwrap_or_else(usual_runtime);
            let jobs: Vec<_> = jobs_of(&runtime.template).iter().map(|job| text(&job["name"])).collect();
            if Dialect::of(object, snapshot).open(object, &jobs).is_some() {
                return Completion::default();
            }
        }
        let message = "Its pods were not placed: that takes Trainer 2.1 or later, and a runtime that Berth can read.";
        Completion { warnings: vec![Code::NotPlaced.says(message)], ..Completion::default() }
    }

    fn objections(&self, object: &Value, snapshot: &Snapshot) -> Vec<Finding> {
        let Reference { name, kind } = json::read_at(object, "/spec/runtimeRef").unwrap_or_default();
        let kind = or_default(&kind, CLUSTER_RUNTIME);
        match runtime(object, snapshot) {
            Some(_) => Vec::new(),
            None if name.is_empty() => vec![Code::InvalidSpec.says("A TrainJob needs a spec.runtimeRef with a name.")],
            None => {
                vec![Code::RuntimeNotFound.says(format!("Its pods come from the {kind} {name}, which was not found."))]
            }
        }
    }

    fn runtimes(&self) -> &'static [Kind] {
        &[Kind::ClusterTrainingRuntime, Kind::TrainingRuntime]
    }

    fn reads(&self, key: &str) -> bool {
        key == "manager" || key == patches::GENERATED
    }

    fn keep_foreign(&self, manifest: &mut Value, stored: &Value) -> Vec<String> {
        patches::keep_kueues_patch(manifest, stored);
        Vec::new()
    }

    fn vocabulary(&self) -> &'static [&'static str] {
        &["runtimeRef", "numNodes", "resourcesPerNode", "runtimePatches", "nodeSelector", "tolerations"]
    }
}

fn slots(object: &Value, snapshot: &Snapshot) -> Result<Vec<Slot>, BadField> {
    let (spec, dialect): (Spec, _) = (json::read_at(object, "/spec")?, Dialect::of(object, snapshot));
    let runtime = runtime(object, snapshot).cloned().unwrap_or_else(usual_runtime);
    let set = job_set_of(object, &spec, &runtime);
    let in_runtime = |fault: BadField| {
        json::bad_field("/spec/runtimeRef", format!("the runtime {} is malformed at {fault}", spec.runtime_ref.name))
    };
    let slots = job_set(&set).map_err(in_runtime)?.into_iter().zip(jobs_of(&set)).map(|(slot, job)| {
        let mut base = slot.declared(&set).map_err(in_runtime)?;
        let (own, others) = dialect.patches_of(object, &slot.name)?;
        let own_selector = others.iter().flat_map(|other| other.spec.node_selector.clone()).collect();
        for other in others {
            base = patch::overlay(&base, other)?;
        }
        let work = Work::of(job, &runtime);
        let is_sized = work.is_sized && patch::lead_with(&mut base.spec.containers, NODE);
        if is_sized && !spec.trainer.image.is_empty() {
            base.spec.containers[0].image.clone_from(&spec.trainer.image);
        }
        let patch = Patch {
            base,
            runtime: spec.runtime_ref.name.clone(),
            own_selector,
            is_inline: false,
            resources_at: is_sized.then(|| SIZE.to_owned()),
            replaces_size: dialect != Dialect::RuntimePatches,
        };
        let is_plain = work.is_counted && work.launchers == 0;
        let slot = Slot {
            role: if work.is_counted || is_sized { Role::Worker } else { Role::Helper },
            replicas: is_plain.then_some(slot.count),
            replicas_at: (is_plain && object["spec"]["trainer"].is_object())
                .then(|| "/spec/trainer/numNodes".to_owned()),
            lacks: vec!["priorityClassName", "runtimeClassName"],
            ..slot
        };
        match own {
            Some(template) => Ok(Slot { template, form: Form::Patch(patch.into()), ..slot }),
            None => unpatched(slot, &patch, object),
        }
    });
    slots.collect()
}

/// For a manifest that Berth has not given a patch of its own.
fn unpatched(slot: Slot, patch: &Patch, object: &Value) -> Result<Slot, BadField> {
    let mut slot = Slot { template: "/spec/trainer".to_owned(), ..slot };
    let Pod { metadata, spec, .. } = patch.apply(patch.own(&slot, object)?)?;
    slot.default_labels.extend(metadata.labels);
    Ok(Slot { form: Form::Fixed { spec: spec.into(), gets_policy: false }, ..slot })
}

/// What a TrainJob's `trainer` means for one job of its runtime.
struct Work {
    /// Whether it gets `numNodes`.
    is_counted: bool,
    /// How many of those another job runs.
    launchers: u32,
    /// Whether it gets `resourcesPerNode`.
    is_sized: bool,
}

impl Work {
    fn of(job: &Value, runtime: &RuntimeSpec) -> Self {
        let (is_trainer, is_node) = (is_trainer(job), job["name"] == NODE);
        match runtime.ml_policy.as_ref().and_then(|policy| policy.mpi.as_ref()) {
            None => Self { is_counted: is_trainer, launchers: 0, is_sized: is_trainer },
            Some(mpi) => Self {
                is_counted: is_node,
                launchers: mpi.run_launcher_as_node.into(),
                is_sized: is_trainer || (is_node && mpi.run_launcher_as_node),
            },
        }
    }
}

fn job_set_of(object: &Value, spec: &Spec, runtime: &RuntimeSpec) -> Value {
    let mut set = json!({});
    json_patch::merge(&mut set, &runtime.template);
    json_patch::merge(
        &mut set,
        &json!({ "metadata": { "name": name_of(object) }, "spec": { "suspend": spec.suspend } }),
    );
    for job in json::list_at(&mut set, "/spec/replicatedJobs").into_iter().flatten() {
        let work = Work::of(job, runtime);
        let asked = spec.trainer.num_nodes.filter(|_| work.is_counted);
        let asked =
            asked.map(|nodes| if work.launchers > 0 { nodes.saturating_sub(work.launchers).max(1) } else { nodes });
        let usual = runtime.ml_policy.as_ref().filter(|_| is_trainer(job)).map(|policy| policy.num_nodes.unwrap_or(1));
        let own = job["template"]["spec"]["parallelism"].as_u64();
        let count = asked.or(usual).map(u64::from).or(own).unwrap_or(1);
        json_patch::merge(job, &json!({ "template": { "spec": { "parallelism": count, "completions": count } } }));
        if job["template"]["metadata"]["labels"][STEP_LABEL].is_string() {
            json_patch::merge(job, &json!({ "replicas": 1 }));
        }
    }
    set
}

fn runtime<'a>(object: &Value, snapshot: &'a Snapshot) -> Option<&'a RuntimeSpec> {
    let Reference { name, kind } = json::read_at(object, "/spec/runtimeRef").ok()?;
    match or_default(&kind, CLUSTER_RUNTIME) {
        CLUSTER_RUNTIME => snapshot.named::<ClusterTrainingRuntime>(&name).map(|runtime| &runtime.spec),
        "TrainingRuntime" => {
            snapshot.get::<TrainingRuntime>(object["metadata"]["namespace"].as_str()?, &name).map(|it| &it.spec)
        }
        _ => None,
    }
}

/// What all of Trainer's own runtimes have in common. It stands in for one that is missing.
fn usual_runtime() -> RuntimeSpec {
    let pod = json!({ "spec": { "containers": [{ "name": NODE }] } });
    let job = json!({ "metadata": { "labels": { STEP_LABEL: "trainer" } }, "spec": { "template": pod } });
    let template = json!({ "spec": { "replicatedJobs": [{ "name": NODE, "template": job }] } });
    RuntimeSpec { template, ..RuntimeSpec::default() }
}

fn jobs_of(job_set: &Value) -> &[Value] {
    items(&job_set["spec"]["replicatedJobs"])
}

fn is_trainer(job: &Value) -> bool {
    job["template"]["metadata"]["labels"][STEP_LABEL] == "trainer"
}
