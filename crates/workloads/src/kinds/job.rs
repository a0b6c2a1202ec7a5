//! Jobs and CronJobs.

use berth_k8s::{BadField, Resource, api_structs};
use berth_model::{names, workload::Restart};
use berth_placement::pod_set::Pace;
use k8s_openapi::api::batch::v1;
use serde_json::Value;

use super::{
    Audience, Coded, Data, Ends, Fault, Hooks, KindSpec, Lineage, MAIN, Maker, NEW_UID, Queueing, ScaleLimit, Slot,
    Stop, Trace, faults, labels, name_fault, name_of,
};
use crate::json;

pub(super) const NAME_LABEL: &str = "batch.kubernetes.io/job-name";

pub static JOB: KindSpec = KindSpec::Coded(&Coded {
    resource: Resource::new("batch/v1", "Job", "jobs"),
    audience: Audience::Users,
    slots: |object, _| job(object),
    lineage: Lineage::Direct,
    pod_set_of: |_| None,
    ends: Ends::Condition,
    restart: |_| Some(Restart::Anew),
    scale_limit: |stored| work_left(&stored["spec"], &stored["status"]),
    queueing: |_| Some(Queueing::WHOLE),
    stop: Stop::SUSPEND,
    data: Data::Owned,
    hooks: &JobHooks,
});

pub static CRON_JOB: KindSpec = KindSpec::Coded(&Coded {
    resource: Resource::new("batch/v1", "CronJob", "cronjobs"),
    audience: Audience::Users,
    slots: |object, _| cron_job(object),
    lineage: Lineage::Through { children: &[&JOB], trace: Trace::None },
    pod_set_of: |_| None,
    ends: Ends::Never,
    restart: |_| Some(Restart::NextRun),
    scale_limit: |stored| work_left(&stored["spec"]["jobTemplate"]["spec"], &Value::Null),
    queueing: |_| Some(Queueing { labels: &["/spec/jobTemplate/metadata/labels"], hold: None, ..Queueing::WHOLE }),
    stop: Stop::SUSPEND,
    data: Data::Owned,
    hooks: &CronJobHooks,
});

api_structs! {
    struct JobSpec {
        parallelism: Option<u32>,
        completions: Option<u32>,
        suspend: bool,
        completion_mode: String,
    }
}

/// The pods of the Job whose spec is at a JSON pointer.
pub(super) fn slot(object: &Value, at: &str, job: &str) -> Result<Slot, BadField> {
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
        pace: pace(spec.completion_mode == "Indexed" && has_subdomain(object, at)),
        owner: Some(JOB.resource()),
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

/// Pods that find each other by name need each other.
pub(super) fn pace(has_names: bool) -> Pace {
    if has_names { Pace::Together } else { Pace::Waves }
}

pub(super) fn has_subdomain(object: &Value, spec: &str) -> bool {
    object.pointer(&format!("{spec}/template/spec/subdomain")).is_some_and(|name| name.is_string() && name != "")
}

struct JobHooks;

impl Hooks for JobHooks {
    fn unknown_fields(&self, spec: &Value) -> Vec<String> {
        json::unknown_fields::<v1::JobSpec>(spec).0
    }

    fn faults(&self, object: &Value) -> Vec<Fault> {
        // A label of its pods holds the name.
        [name_fault(names::label_value(&name_of(object))), faults_of_spec(object, "/spec")].concat()
    }
}

struct CronJobHooks;

impl Hooks for CronJobHooks {
    fn unknown_fields(&self, spec: &Value) -> Vec<String> {
        json::unknown_fields::<v1::CronJobSpec>(spec).0
    }

    fn faults(&self, object: &Value) -> Vec<Fault> {
        let schedule = object["spec"]["schedule"].as_str().unwrap_or_default();
        let is_cron = schedule.starts_with('@') || schedule.contains("TZ=") || schedule.split_whitespace().count() == 5;
        let length = names::require(name_of(object).len() <= 52, "Use at most 52 characters.");
        let schedule = faults("/spec", [(!is_cron, "schedule", "needs five fields, as in 0 3 * * *")]);
        [name_fault(length), schedule, faults_of_spec(object, "/spec/jobTemplate/spec")].concat()
    }
}

fn faults_of_spec(object: &Value, at: &str) -> Vec<Fault> {
    let spec = object.pointer(at).unwrap_or(&Value::Null);
    let (restarts, is_indexed) = (&spec["template"]["spec"]["restartPolicy"], spec["completionMode"] == "Indexed");
    let needs_never = spec["podFailurePolicy"].is_object();
    let rules = [
        (restarts != "Never" && restarts != "OnFailure", "template/spec/restartPolicy", "must be Never or OnFailure"),
        (
            needs_never && restarts == "OnFailure",
            "template/spec/restartPolicy",
            "must be Never beside a failure policy",
        ),
        // Without both counts, each is 1.
        (
            is_indexed && spec["completions"].is_null() && !spec["parallelism"].is_null(),
            "completions",
            "is required for an Indexed Job",
        ),
    ];
    faults(at, rules)
}
