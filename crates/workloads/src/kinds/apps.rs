//! The kinds of the `apps` group.

use berth_model::taints::{Effect, Operator, Toleration};
use berth_placement::{
    api::{BadField, Ephemeral, LabelSelector, PersistentVolumeClaim, Pod, Resource, Volume},
    api_structs,
    forecast::Coverage,
};
use serde_json::Value;

use super::{Kind, MAIN, Maker, NEW_UID, Queueing, ScaleLimit, Slot, claim_volume, labels, name_of};
use crate::{json, running};

pub struct Deployment;
pub struct ReplicaSet;
pub struct StatefulSet;
pub struct DaemonSet;

api_structs! {
    struct Spec {
        replicas: Option<u32>,
        selector: LabelSelector,
        template: Pod,
        volume_claim_templates: Vec<PersistentVolumeClaim>,
    }
}

const fn apps(kind: &'static str, plural: &'static str) -> Resource {
    Resource { api_version: "apps/v1", kind, plural }
}

/// What the four kinds have in common. `owner` is the one that makes the pods.
fn replicated(object: &Value, owner: &dyn Kind) -> Result<(Slot, Spec), BadField> {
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
        owner: Some(owner.resource()),
        ..Slot::default()
    };
    Ok((slot, spec))
}

fn unless_owned(stored: &Value) -> ScaleLimit {
    running::owner(stored).map_or(ScaleLimit::None, |owner| ScaleLimit::Never(format!("{owner} sets its count.")))
}

impl Kind for Deployment {
    fn resource(&self) -> Resource {
        apps("Deployment", "deployments")
    }

    fn slots(&self, object: &Value) -> Result<Vec<Slot>, BadField> {
        let default_labels = labels([("pod-template-hash", NEW_UID)]);
        Ok(vec![Slot { maker: Maker::Under(name_of(object)), default_labels, ..replicated(object, &ReplicaSet)?.0 }])
    }

    fn scale_limit(&self, stored: &Value) -> ScaleLimit {
        unless_owned(stored)
    }

    fn queueing(&self, _: &Value) -> Option<Queueing> {
        Some(Queueing {
            labels: &["/metadata/labels", "/spec/template/metadata/labels"],
            is_pod_by_pod: true,
            hold: None,
            ..Queueing::WHOLE
        })
    }
}

impl Kind for ReplicaSet {
    fn resource(&self) -> Resource {
        apps("ReplicaSet", "replicasets")
    }

    fn slots(&self, object: &Value) -> Result<Vec<Slot>, BadField> {
        Ok(vec![replicated(object, self)?.0])
    }

    fn scale_limit(&self, stored: &Value) -> ScaleLimit {
        unless_owned(stored)
    }
}

impl Kind for StatefulSet {
    fn resource(&self) -> Resource {
        apps("StatefulSet", "statefulsets")
    }

    fn slots(&self, object: &Value) -> Result<Vec<Slot>, BadField> {
        let (slot, spec) = replicated(object, self)?;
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

    fn scale_limit(&self, stored: &Value) -> ScaleLimit {
        unless_owned(stored)
    }

    fn queueing(&self, _: &Value) -> Option<Queueing> {
        Some(Queueing { hold: None, ..Queueing::WHOLE })
    }
}

impl Kind for DaemonSet {
    fn resource(&self) -> Resource {
        apps("DaemonSet", "daemonsets")
    }

    fn slots(&self, object: &Value) -> Result<Vec<Slot>, BadField> {
        let (slot, spec) = replicated(object, self)?;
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
