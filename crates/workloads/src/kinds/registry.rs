//! Finding a kind: among Berth's own, and then among those that the cluster declares.

use std::sync::{Arc, LazyLock};

use berth_k8s::WorkloadKind;
use berth_placement::snapshot::Snapshot;
use serde_json::Value;

use super::{
    KindSpec, apps, declared, dev_workspace, inference_service, job, job_set, pod, ray, replication_controller, spark,
    submariner, train_job,
};

const SHORT_NAMES: [(&str, &str); 12] = [
    ("po", "Pod"),
    ("deploy", "Deployment"),
    ("sts", "StatefulSet"),
    ("ds", "DaemonSet"),
    ("rs", "ReplicaSet"),
    ("rc", "ReplicationController"),
    ("cj", "CronJob"),
    ("lws", "LeaderWorkerSet"),
    ("isvc", "InferenceService"),
    ("sparkapp", "SparkApplication"),
    ("vcjob", "Job.batch.volcano.sh"),
    ("vj", "Job.batch.volcano.sh"),
];

static BUILT_IN: LazyLock<Vec<KindSpec>> = LazyLock::new(|| {
    let coded = [
        &ray::RAY_CLUSTER,
        &ray::RAY_JOB,
        &ray::RAY_SERVICE,
        &pod::POD,
        &job::JOB,
        &job::CRON_JOB,
        &apps::DEPLOYMENT,
        &apps::REPLICA_SET,
        &apps::STATEFUL_SET,
        &apps::DAEMON_SET,
        &replication_controller::REPLICATION_CONTROLLER,
        &job_set::JOB_SET,
        &train_job::TRAIN_JOB,
        &spark::SPARK_APPLICATION,
        &inference_service::INFERENCE_SERVICE,
        &dev_workspace::DEV_WORKSPACE,
        &submariner::SUBMARINER,
    ];
    coded.into_iter().cloned().chain(declared::EMBEDDED.iter().cloned().map(KindSpec::Declared)).collect()
});

pub fn built_in() -> &'static [KindSpec] {
    &BUILT_IN
}

pub fn all(snapshot: &Snapshot) -> impl Iterator<Item = KindSpec> {
    find(snapshot, |_| true, |_| true)
}

/// `kind` is a [`KindSpec::name`].
pub fn named(kind: &str, snapshot: &Snapshot) -> Option<KindSpec> {
    find(snapshot, |spec| spec.name() == kind, |declared| declared.kind() == kind).next()
}

pub fn is_known(kind: &str, snapshot: &Snapshot) -> bool {
    named(kind, snapshot).is_some()
}

/// `None` for an object that is no workload.
pub fn of(object: &Value, snapshot: &Snapshot) -> Option<KindSpec> {
    find(snapshot, |spec| spec.resource().describes(object), |declared| declared.resource().describes(object)).next()
}

/// As `kubectl` takes a kind: in any case, as a plural, by its short name, or with its group.
pub fn typed(word: &str, snapshot: &Snapshot) -> Option<KindSpec> {
    let (word, rest) = word.split_once('.').unwrap_or((word, ""));
    if let Some((_, kind)) = SHORT_NAMES.into_iter().find(|(short, _)| *short == word) {
        return named(kind, snapshot);
    }
    let is_called = |spec: &KindSpec| {
        [&spec.resource().kind, &spec.resource().plural].iter().any(|name| name.eq_ignore_ascii_case(word))
    };
    all(snapshot).filter(is_called).min_by_key(|spec| !rest.ends_with(spec.resource().group()))
}

/// The declared kind and the name of the workload that a pod's labels tell.
pub(crate) fn labelled<'a>(
    label: &impl Fn(&str) -> Option<&'a str>,
    snapshot: &'a Snapshot,
) -> Option<(&'a str, &'a str)> {
    let traced = |declared: &'a Arc<WorkloadKind>| Some((declared, declared::trace(&declared.spec, label)?.workload));
    let by_admins =
        || snapshot.declarations().filter_map(traced).find(|(it, _)| declared::fault(it, snapshot).is_none());
    let (declared, workload) = declared::EMBEDDED.iter().find_map(traced).or_else(by_admins)?;
    Some((declared.kind(), workload))
}

fn find(
    snapshot: &Snapshot,
    is_built_in: impl Fn(&KindSpec) -> bool,
    is_declared: impl Fn(&WorkloadKind) -> bool,
) -> impl Iterator<Item = KindSpec> {
    let own = built_in().iter().filter(move |spec| is_built_in(spec)).cloned();
    let sound = snapshot.declarations().filter(move |one| is_declared(one) && declared::fault(one, snapshot).is_none());
    own.chain(sound.cloned().map(KindSpec::Declared))
}
