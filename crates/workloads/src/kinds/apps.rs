//! The kinds of the `apps` group.

use berth_k8s::{BadField, LabelSelector, PersistentVolumeClaim, Pod, Resource, api_structs};
use berth_model::{
    names,
    taints::{Effect, Operator, Toleration},
    workload::Restart,
};
use berth_placement::pod_set::Coverage;
use k8s_openapi::api::apps::v1;
use serde_json::Value;

use super::{
    Audience, Coded, Data, Ends, Fault, Hooks, KindSpec, Lineage, MAIN, Maker, NEW_UID, Queueing, ScaleLimit, Slot,
    Stop, Trace, faults, labels, name_fault, name_of, owner, rolling,
};
use crate::json;

const HASH_LABEL: &str = "pod-template-hash";

pub static DEPLOYMENT: KindSpec = KindSpec::Coded(&Coded {
    resource: apps("Deployment", "deployments"),
    audience: Audience::Users,
    slots: |object, _| deployment(object),
    lineage: Lineage::Through { children: &[&REPLICA_SET], trace: Trace::Suffix(HASH_LABEL) },
    pod_set_of: |_| None,
    ends: Ends::Never,
    restart: |object| Some(by_strategy(&object["spec"])),
    scale_limit: unless_owned,
    queueing: |_| {
        let labels = &["/metadata/labels", "/spec/template/metadata/labels"];
        Some(Queueing { labels, ..Queueing::POD_BY_POD })
    },
    stop: Stop::Replicas,
    data: Data::Owned,
    hooks: &Replicated::Deployment,
});

pub static REPLICA_SET: KindSpec = KindSpec::Coded(&Coded {
    resource: apps("ReplicaSet", "replicasets"),
    audience: Audience::Users,
    slots: |object, _| Ok(vec![replicated(object, &REPLICA_SET)?.0]),
    lineage: Lineage::Direct,
    pod_set_of: |_| None,
    ends: Ends::Never,
    restart: |_| Some(Restart::NewPodsOnly),
    scale_limit: unless_owned,
    queueing: |_| None,
    stop: Stop::Replicas,
    data: Data::Owned,
    hooks: &Replicated::ReplicaSet,
});

pub static STATEFUL_SET: KindSpec = KindSpec::Coded(&Coded {
    resource: apps("StatefulSet", "statefulsets"),
    audience: Audience::Users,
    slots: |object, _| stateful_set(object),
    lineage: Lineage::Direct,
    pod_set_of: |_| None,
    ends: Ends::Never,
    restart: |object| Some(by_update_strategy(&object["spec"])),
    scale_limit: unless_owned,
    queueing: |_| Some(Queueing { hold: None, ..Queueing::WHOLE }),
    stop: Stop::Replicas,
    data: Data::PerOrdinal,
    hooks: &Replicated::StatefulSet,
});

pub static DAEMON_SET: KindSpec = KindSpec::Coded(&Coded {
    resource: apps("DaemonSet", "daemonsets"),
    audience: Audience::Users,
    slots: |object, _| daemon_set(object),
    lineage: Lineage::Direct,
    pod_set_of: |_| None,
    ends: Ends::Never,
    restart: |object| Some(by_update_strategy(&object["spec"])),
    scale_limit: |_| ScaleLimit::None,
    queueing: |_| None,
    stop: Stop::Never,
    data: Data::Owned,
    hooks: &Replicated::DaemonSet,
});

api_structs! {
    pub(super) struct Spec {
        pub replicas: Option<u32>,
        pub selector: LabelSelector,
        pub template: Pod,
        pub volume_claim_templates: Vec<PersistentVolumeClaim>,
        pub ordinals: Ordinals,
    }

    pub(super) struct Ordinals {
        start: u32,
    }
}

/// The four kinds, as far as the API server's rules for them differ.
enum Replicated {
    Deployment,
    ReplicaSet,
    StatefulSet,
    DaemonSet,
}

impl Hooks for Replicated {
    fn unknown_fields(&self, spec: &Value) -> Vec<String> {
        let read = match self {
            Self::Deployment => json::unknown_fields::<v1::DeploymentSpec>,
            Self::ReplicaSet => json::unknown_fields::<v1::ReplicaSetSpec>,
            Self::StatefulSet => json::unknown_fields::<v1::StatefulSetSpec>,
            Self::DaemonSet => json::unknown_fields::<v1::DaemonSetSpec>,
        };
        read(spec).0
    }

    fn faults(&self, object: &Value) -> Vec<Fault> {
        let Ok(spec) = json::read_at::<Spec>(object, "/spec") else { return Vec::new() };
        let own = match self {
            Self::Deployment => rolling::faults_of_deployment(&object["spec"]["strategy"]),
            // A label of its pods holds the name and a hash.
            Self::StatefulSet => name_fault(names::dns_label(&name_of(object), 52)),
            Self::ReplicaSet | Self::DaemonSet => Vec::new(),
        };
        [spec.faults(object), own].concat()
    }
}

impl Spec {
    pub(super) fn faults(&self, object: &Value) -> Vec<Fault> {
        let Self { selector, template, .. } = self;
        let restarts = &object["spec"]["template"]["spec"]["restartPolicy"];
        let rules = [
            (selector.is_empty(), "selector", "is required, and must pick the labels of the pod template"),
            (
                !selector.matches_map(&template.metadata.labels),
                "selector",
                "does not match spec.template.metadata.labels",
            ),
            (
                restarts.is_string() && restarts != "Always",
                "template/spec/restartPolicy",
                "can only be Always. Work that ends is a Job",
            ),
            (
                template.spec.active_deadline_seconds.is_some(),
                "template/spec/activeDeadlineSeconds",
                "is only for pods that end",
            ),
        ];
        faults("/spec", rules)
    }
}

const fn apps(kind: &'static str, plural: &'static str) -> Resource {
    Resource::new("apps/v1", kind, plural)
}

/// What the four kinds have in common. `owner` is the one that makes the pods.
fn replicated(object: &Value, owner: &'static KindSpec) -> Result<(Slot, Spec), BadField> {
    let spec = json::read_at(object, "/spec")?;
    Ok((slot(object, owner, &spec), spec))
}

pub(super) fn slot(object: &Value, owner: &'static KindSpec, spec: &Spec) -> Slot {
    let replicas = spec.replicas.unwrap_or(1);
    let selector =
        [&spec.selector.match_labels, &spec.template.metadata.labels].into_iter().find(|labels| !labels.is_empty());
    Slot {
        name: MAIN.to_owned(),
        count: replicas,
        replicas: Some(replicas),
        replicas_at: Some("/spec/replicas".to_owned()),
        template: "/spec/template".to_owned(),
        selector: selector.cloned().unwrap_or_default(),
        maker: Maker::Named(name_of(object)),
        owner: Some(owner.resource()),
        siblings: Some(spec.selector.clone()),
        ..Slot::default()
    }
}

fn deployment(object: &Value) -> Result<Vec<Slot>, BadField> {
    let default_labels = labels([(HASH_LABEL, NEW_UID)]);
    let (mut slot, _) = replicated(object, &REPLICA_SET)?;
    slot.siblings.iter_mut().for_each(|siblings| siblings.match_labels.extend(default_labels.clone()));
    let pace = rolling::of_deployment(&object["spec"], slot.count);
    Ok(vec![Slot { maker: Maker::Under(name_of(object)), default_labels, pace, ..slot }])
}

fn stateful_set(object: &Value) -> Result<Vec<Slot>, BadField> {
    let (slot, spec) = replicated(object, &STATEFUL_SET)?;
    let slot = slot.with_own_claims(spec.volume_claim_templates, &name_of(object));
    let default_labels = labels([("controller-revision-hash", NEW_UID), ("apps.kubernetes.io/pod-index", "0")]);
    let ordinals = Some(spec.ordinals.start..spec.ordinals.start.saturating_add(slot.count));
    Ok(vec![Slot { default_labels, ordinals, ..slot }])
}

fn daemon_set(object: &Value) -> Result<Vec<Slot>, BadField> {
    let (slot, spec) = replicated(object, &DAEMON_SET)?;
    let extra_tolerations = daemon_tolerations(spec.template.spec.host_network);
    let count = object["status"]["desiredNumberScheduled"].as_u64().and_then(|count| count.try_into().ok());
    Ok(vec![Slot {
        per_node: Some(Coverage::AllNodes),
        count: count.unwrap_or(0),
        replicas: None,
        replicas_at: None,
        extra_tolerations,
        pace: rolling::of_daemon_set(&object["spec"]),
        siblings: None,
        ..slot
    }])
}

/// What the controller lets every one of its pods tolerate.
fn daemon_tolerations(host_network: bool) -> Vec<Toleration> {
    let evicting = ["not-ready", "unreachable"].map(|condition| (condition, Effect::NoExecute));
    let refusing = ["disk-pressure", "memory-pressure", "pid-pressure", "unschedulable"].into_iter();
    let refusing =
        refusing.chain(host_network.then_some("network-unavailable")).map(|condition| (condition, Effect::NoSchedule));
    let tolerations = evicting.into_iter().chain(refusing).map(|(condition, effect)| Toleration {
        key: format!("node.kubernetes.io/{condition}"),
        operator: Operator::Exists,
        effect: Some(effect),
        ..Toleration::default()
    });
    tolerations.collect()
}

pub(super) fn unless_owned(stored: &Value) -> ScaleLimit {
    owner(stored).map_or(ScaleLimit::None, |owner| ScaleLimit::Never(format!("{owner} sets its count.")))
}

fn by_strategy(deployment: &Value) -> Restart {
    match deployment["strategy"]["type"].as_str() {
        _ if deployment["paused"] == true => Restart::Nothing,
        Some("Recreate") => Restart::AllAtOnce,
        _ => Restart::Rolling,
    }
}

fn by_update_strategy(spec: &Value) -> Restart {
    match spec["updateStrategy"]["type"].as_str() {
        Some("OnDelete") => Restart::NewPodsOnly,
        Some("Recreate") => Restart::AllAtOnce,
        _ => Restart::Rolling,
    }
}
