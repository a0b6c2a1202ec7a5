//! The kinds of the `apps` group.

use berth_k8s::{BadField, Ephemeral, LabelSelector, PersistentVolumeClaim, Pod, Resource, Volume, api_structs};
use berth_model::{
    taints::{Effect, Operator, Toleration},
    workload::Restart,
};
use berth_placement::pod_set::Coverage;
use serde_json::Value;

use super::{
    Audience, Data, Ends, KindSpec, Lineage, MAIN, Maker, NEW_UID, NoHooks, Queueing, ScaleLimit, Slot, Trace,
    claim_volume, labels, name_of, owner,
};
use crate::json;

const HASH_LABEL: &str = "pod-template-hash";

pub static DEPLOYMENT: KindSpec = KindSpec {
    resource: apps("Deployment", "deployments"),
    audience: Audience::Users,
    slots: deployment,
    lineage: Lineage::Through { children: &[&REPLICA_SET], trace: Trace::Suffix(HASH_LABEL) },
    pod_set_of: |_| None,
    ends: Ends::Never,
    restart: |object| Some(by_strategy(&object["spec"])),
    scale_limit: unless_owned,
    queueing: |_| {
        let labels = &["/metadata/labels", "/spec/template/metadata/labels"];
        Some(Queueing { labels, is_pod_by_pod: true, hold: None, ..Queueing::WHOLE })
    },
    data: Data::Owned,
    hooks: &NoHooks,
};

pub static REPLICA_SET: KindSpec = KindSpec {
    resource: apps("ReplicaSet", "replicasets"),
    audience: Audience::Users,
    slots: |object| Ok(vec![replicated(object, &REPLICA_SET)?.0]),
    lineage: Lineage::Direct,
    pod_set_of: |_| None,
    ends: Ends::Never,
    restart: |_| Some(Restart::NewPodsOnly),
    scale_limit: unless_owned,
    queueing: |_| None,
    data: Data::Owned,
    hooks: &NoHooks,
};

pub static STATEFUL_SET: KindSpec = KindSpec {
    resource: apps("StatefulSet", "statefulsets"),
    audience: Audience::Users,
    slots: stateful_set,
    lineage: Lineage::Direct,
    pod_set_of: |_| None,
    ends: Ends::Never,
    restart: |object| Some(by_update_strategy(&object["spec"])),
    scale_limit: unless_owned,
    queueing: |_| Some(Queueing { hold: None, ..Queueing::WHOLE }),
    data: Data::PerOrdinal,
    hooks: &NoHooks,
};

pub static DAEMON_SET: KindSpec = KindSpec {
    resource: apps("DaemonSet", "daemonsets"),
    audience: Audience::Users,
    slots: daemon_set,
    lineage: Lineage::Direct,
    pod_set_of: |_| None,
    ends: Ends::Never,
    restart: |object| Some(by_update_strategy(&object["spec"])),
    scale_limit: |_| ScaleLimit::None,
    queueing: |_| None,
    data: Data::Owned,
    hooks: &NoHooks,
};

api_structs! {
    struct Spec {
        replicas: Option<u32>,
        selector: LabelSelector,
        template: Pod,
        volume_claim_templates: Vec<PersistentVolumeClaim>,
    }
}

const fn apps(kind: &'static str, plural: &'static str) -> Resource {
    Resource::new("apps/v1", kind, plural)
}

/// What the four kinds have in common. `owner` is the one that makes the pods.
fn replicated(object: &Value, owner: &'static KindSpec) -> Result<(Slot, Spec), BadField> {
    let spec: Spec = json::read_at(object, "/spec")?;
    let replicas = spec.replicas.unwrap_or(1);
    let selector =
        [&spec.selector.match_labels, &spec.template.metadata.labels].into_iter().find(|labels| !labels.is_empty());
    let slot = Slot {
        name: MAIN.to_owned(),
        count: replicas,
        replicas: Some(replicas),
        replicas_at: Some("/spec/replicas".to_owned()),
        template: "/spec/template".to_owned(),
        selector: selector.cloned().unwrap_or_default(),
        maker: Maker::Named(name_of(object)),
        owner: Some(&owner.resource),
        ..Slot::default()
    };
    Ok((slot, spec))
}

fn deployment(object: &Value) -> Result<Vec<Slot>, BadField> {
    let default_labels = labels([(HASH_LABEL, NEW_UID)]);
    Ok(vec![Slot { maker: Maker::Under(name_of(object)), default_labels, ..replicated(object, &REPLICA_SET)?.0 }])
}

fn stateful_set(object: &Value) -> Result<Vec<Slot>, BadField> {
    let (slot, spec) = replicated(object, &STATEFUL_SET)?;
    let names = spec.volume_claim_templates.iter().map(|claim| &claim.metadata.name);
    let supplied_volumes = names.map(|name| claim_volume(name, &format!("{name}-{}-0", name_of(object)))).collect();
    // Each pod gets claims of its own, just as from ephemeral volumes.
    let volumes = spec.volume_claim_templates.into_iter().map(|claim| Volume {
        name: claim.metadata.name.clone(),
        ephemeral: Some(Ephemeral { volume_claim_template: claim }.into()),
        ..Volume::default()
    });
    let default_labels = labels([("controller-revision-hash", NEW_UID), ("apps.kubernetes.io/pod-index", "0")]);
    Ok(vec![Slot { extra_volumes: volumes.collect(), supplied_volumes, default_labels, ..slot }])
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

fn unless_owned(stored: &Value) -> ScaleLimit {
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
