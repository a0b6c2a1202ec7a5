//! Jobs, and the kinds that make them.

use berth_k8s::{BadField, PersistentVolumeClaim, Resource, api_structs};
use berth_model::workload::Restart;
use serde_json::Value;

use super::{
    Audience, Data, Ends, Hooks, KindSpec, Lineage, MAIN, Maker, NEW_UID, NoHooks, Queueing, ScaleLimit, Slot, Trace,
    claim_volume, labels, name_of,
};
use crate::json;

pub(super) const NAME_LABEL: &str = "batch.kubernetes.io/job-name";
const SET_LABEL: &str = "jobset.sigs.k8s.io/jobset-name";
const REPLICATED_JOB_LABEL: &str = "jobset.sigs.k8s.io/replicatedjob-name";

pub static JOB: KindSpec = KindSpec {
    resource: Resource::new("batch/v1", "Job", "jobs"),
    audience: Audience::Users,
    slots: job,
    lineage: Lineage::Direct,
    pod_set_of: |_| None,
    ends: Ends::Condition,
    restart: |_| Some(Restart::Anew),
    scale_limit: |stored| work_left(&stored["spec"], &stored["status"]),
    queueing: |_| Some(Queueing::WHOLE),
    data: Data::Owned,
    hooks: &NoHooks,
};

pub static CRON_JOB: KindSpec = KindSpec {
    resource: Resource::new("batch/v1", "CronJob", "cronjobs"),
    audience: Audience::Users,
    slots: cron_job,
    lineage: Lineage::Through { children: &[&JOB], trace: Trace::None },
    pod_set_of: |_| None,
    ends: Ends::Never,
    restart: |_| Some(Restart::NextRun),
    scale_limit: |stored| work_left(&stored["spec"]["jobTemplate"]["spec"], &Value::Null),
    queueing: |_| Some(Queueing { labels: &["/spec/jobTemplate/metadata/labels"], hold: None, ..Queueing::WHOLE }),
    data: Data::Owned,
    hooks: &NoHooks,
};

pub static JOB_SET: KindSpec = KindSpec {
    resource: Resource::new("jobset.x-k8s.io/v1alpha2", "JobSet", "jobsets"),
    audience: Audience::Users,
    slots: job_set,
    lineage: Lineage::Through { children: &[&JOB], trace: Trace::Label(SET_LABEL) },
    pod_set_of: |labels| labels[REPLICATED_JOB_LABEL].as_str(),
    ends: Ends::Condition,
    restart: |_| Some(Restart::Anew),
    scale_limit: |_| ScaleLimit::None,
    queueing: |_| Some(Queueing::WHOLE),
    data: Data::Owned,
    hooks: &JobSetHooks,
};

api_structs! {
    struct JobSpec {
        parallelism: Option<u32>,
        completions: Option<u32>,
        suspend: bool,
        completion_mode: String,
    }

    struct JobSetSpec {
        suspend: bool,
        replicated_jobs: Vec<ReplicatedJob>,
        volume_claim_policies: Vec<ClaimPolicy>,
    }

    struct ClaimPolicy {
        templates: Vec<PersistentVolumeClaim>,
    }

    struct ReplicatedJob {
        name: String,
        replicas: Option<u32>,
    }
}

/// The pods of the Job whose spec is at a JSON pointer.
fn slot(object: &Value, at: &str, job: &str) -> Result<Slot, BadField> {
    let spec: JobSpec = json::read_at(object, at)?;
    let parallelism = spec.parallelism.unwrap_or(1);
    let mut default_labels = labels([
        (NAME_LABEL, job),
        ("job-name", job),
        ("batch.kubernetes.io/controller-uid", NEW_UID),
        ("controller-uid", NEW_UID),
    ]);
    if spec.completion_mode == "Indexed" {
        default_labels.extend(labels([("batch.kubernetes.io/job-completion-index", "0")]));
    }
    Ok(Slot {
        name: MAIN.to_owned(),
        count: parallelism.min(spec.completions.unwrap_or(u32::MAX)),
        replicas: Some(parallelism),
        replicas_at: Some(format!("{at}/parallelism")),
        is_suspended: spec.suspend,
        template: format!("{at}/template"),
        default_labels,
        owner: Some(&JOB.resource),
        ..Slot::default()
    })
}

/// A Job runs no more pods than it has completions left. Without `completions`, it starts none once one has succeeded.
fn work_left(spec: &Value, status: &Value) -> ScaleLimit {
    let count = |number: &Value| number.as_u64().and_then(|number| u32::try_from(number).ok());
    match (count(&spec["completions"]), count(&status["succeeded"]).unwrap_or(0)) {
        (None, 0) => ScaleLimit::None,
        (None, _) => ScaleLimit::Never("A pod has succeeded, so it starts no more.".to_owned()),
        (Some(completions), succeeded) => ScaleLimit::AtMost(completions.saturating_sub(succeeded)),
    }
}

fn job(object: &Value) -> Result<Vec<Slot>, BadField> {
    let name = name_of(object);
    Ok(vec![Slot { selector: labels([(NAME_LABEL, &name)]), ..slot(object, "/spec", &name)? }])
}

/// The pods of one run.
fn cron_job(object: &Value) -> Result<Vec<Slot>, BadField> {
    let name = name_of(object);
    let run = slot(object, "/spec/jobTemplate/spec", &format!("{name}-0"))?;
    let is_suspended = run.is_suspended || object["spec"]["suspend"] == true;
    Ok(vec![Slot { is_suspended, maker: Maker::Under(name), ..run }])
}

fn job_set(object: &Value) -> Result<Vec<Slot>, BadField> {
    let (spec, set): (JobSetSpec, _) = (json::read_at(object, "/spec")?, name_of(object));
    let claims = spec.volume_claim_policies.iter().flat_map(|policy| &policy.templates);
    let claims = claims.map(|claim| claim_volume(&claim.metadata.name, &format!("{}-{set}", claim.metadata.name)));
    let claims: Vec<_> = claims.collect();
    let slots = spec.replicated_jobs.into_iter().enumerate().map(|(index, ReplicatedJob { name, replicas })| {
        let one = slot(object, &format!("/spec/replicatedJobs/{index}/template/spec"), &format!("{set}-{name}-0"))?;
        let pod = object.pointer(&format!("{}/spec", one.template)).unwrap_or(&Value::Null);
        Ok(Slot {
            supplied_volumes: claims.iter().filter(|volume| mounts(pod, &volume["name"])).cloned().collect(),
            count: one.count.saturating_mul(replicas.unwrap_or(1)),
            replicas: None,
            replicas_at: None,
            is_suspended: spec.suspend,
            selector: labels([(SET_LABEL, &set), (REPLICATED_JOB_LABEL, &name)]),
            maker: Maker::Under(format!("{set}-{name}")),
            name,
            ..one
        })
    });
    slots.collect()
}

struct JobSetHooks;

impl Hooks for JobSetHooks {
    fn vocabulary(&self) -> &'static [&'static str] {
        &["replicatedJobs", "replicas", "template", "templates", "parallelism", "completions", "suspend"]
    }
}

fn mounts(pod_spec: &Value, volume: &Value) -> bool {
    let containers = ["containers", "initContainers"].into_iter().flat_map(|list| json::items(&pod_spec[list]));
    containers.flat_map(|container| json::items(&container["volumeMounts"])).any(|mount| mount["name"] == *volume)
}
