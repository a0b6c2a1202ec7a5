//! What each layer asks for.

use std::mem;

use berth_k8s::{Container, Namespace, Pod, PodSpec, Requirements, devices::PodClaim};
use berth_model::{
    StringMap,
    forecast::{Code, Finding},
    layers::{Conflict, Layer, Resolved, Source, Sourced},
    template::Template,
    words,
};
use berth_placement::{
    earned_tolerations,
    layers::{self, Contribution},
    snapshot::Snapshot,
};

use super::Treatment;
use crate::{
    kinds::{Form, QUEUE_LABEL, Slot, spark},
    policy::Policy,
    rule,
    template::{
        self, catalog,
        layer::{PRIORITY_CLASS, RUNTIME_CLASS, named},
        sizing,
    },
};

/// The layers that come from the cluster, and what is wrong with those that were asked for.
#[derive(Clone)]
pub(super) struct ClusterLayers<'a> {
    pub namespace: &'a str,
    snapshot: &'a Snapshot,
    pub treatment: Treatment,
    policy: Option<Contribution>,
    /// What the manifest and earlier pod sets say of the labels that all pod sets share.
    shared: Vec<Contribution>,
    pub errors: Vec<Finding>,
    pub warnings: Vec<Finding>,
}

impl<'a> ClusterLayers<'a> {
    pub fn of(namespace: &'a str, treatment: Treatment, snapshot: &'a Snapshot) -> Self {
        let object = snapshot.named::<Namespace>(namespace).filter(|_| treatment.has_layers());
        let (policy, errors) = match object.map(Policy::of).transpose() {
            Ok(policy) => (policy, Vec::new()),
            Err(fault) => (None, vec![Code::MalformedPolicy.says(fault.to_string())]),
        };
        let policy = policy.zip(object).map(|(policy, object)| policy.layer(object));
        Self { namespace, snapshot, treatment, policy, shared: Vec::new(), errors, warnings: Vec::new() }
    }

    /// Notes the workload's own labels, before any layer has added to them.
    pub fn with_own_labels(mut self, from: Source, labels: &StringMap) -> Self {
        let queue = labels.get_key_value(QUEUE_LABEL).map(|(key, queue)| (key.clone(), queue.clone()));
        self.shared.push(Contribution { workload_labels: queue.into_iter().collect(), ..Contribution::empty(from) });
        self
    }

    /// The template of this name, and its revision.
    pub fn template(&mut self, name: &str) -> Option<(Template, String)> {
        let missing = || Code::TemplateNotFound.says(format!("Namespace {} has no template {name}.", self.namespace));
        let found = catalog::find(self.namespace, name, self.snapshot).ok_or_else(missing).and_then(|config_map| {
            let template =
                template::read(config_map).map_err(|broken| Code::MalformedTemplate.says(broken.to_string()))?;
            Ok((template, template::revision(config_map)))
        });
        let found = found.map_err(|finding| self.errors.push(finding)).ok()?;
        self.errors
            .extend(found.0.disabled.then(|| Code::TemplateDisabled.says(format!("The template {name} is disabled."))));
        Some(found)
    }

    /// As much of a layer as the manifest has a place for.
    pub fn fitted(&mut self, whole: Contribution, slot: &Slot) -> Contribution {
        let mut layer = if matches!(slot.form, Form::Placement) { whole.clone().placement() } else { whole.clone() };
        if !slot.has_size() {
            (layer.resources, layer.claims) = Default::default();
        }
        self.warnings.extend((layer != whole).then(|| {
            Code::NotPlaced.says(format!(
                "The {} gives {} only its nodes: the manifest has no place there for the rest.",
                layer.from, slot.name
            ))
        }));
        // Without its devices the pod would start, and be of no use.
        self.errors.extend((!layer.claims.is_empty() && !matches!(slot.form, Form::Template)).then(|| {
            Code::NotPlaced.says(format!("{} has no place for the device claim of the {}.", slot.name, layer.from))
        }));
        let dropped = words::list(drop_refused(&mut layer, slot), usize::MAX);
        self.warnings.extend((!dropped.is_empty()).then(|| {
            Code::NotPlaced.says(format!(
                "{} does not get the {dropped} of the {}, which its operator would not take.",
                slot.name, layer.from
            ))
        }));
        layer
    }

    /// The namespace's layer.
    pub fn policy(&self) -> Option<&Contribution> {
        self.policy.as_ref()
    }

    /// The layers that follow a pod set's own and its template's: the policy, then the rules.
    pub fn imposed(&mut self, pod_set: &str) -> Vec<Contribution> {
        let mut layers = Vec::from_iter(self.policy.clone());
        for rule in rule::at_submission(self.namespace, self.snapshot).filter(|_| self.treatment.has_layers()) {
            let Some(layer) = rule::layer(rule, self.namespace, pod_set, self.snapshot) else { continue };
            match rule::faults(rule) {
                Some(fault) => self.errors.push(Code::MalformedRule.says(fault)),
                None => layers.push(layer),
            }
        }
        layers
    }

    /// The conflicts of a pod set's tolerations with the taints that rules reserve.
    pub fn reservation_conflicts(&self, pod_set: &str, resolved: &Resolved, is_daemon: bool) -> Vec<Conflict> {
        let tolerations = if self.treatment.has_layers() { &*resolved.tolerations } else { &[] };
        rule::reservation_conflicts(pod_set, tolerations, self.namespace, is_daemon, self.snapshot)
    }

    /// The same for the tolerations that admission would add to a pod that has its layers.
    pub fn earned_reservation_conflicts(&self, pod_set: &str, pod: &Pod, is_daemon: bool) -> Vec<Conflict> {
        if !self.treatment.has_layers() || !rule::reserves_any(self.snapshot) {
            return Vec::new();
        }
        let (from, earned) = (Source::new(Layer::Operator, "kube-apiserver"), earned_tolerations(pod, self.snapshot));
        let earned: Vec<_> = earned.into_iter().map(|toleration| from.gives(toleration)).collect();
        rule::reservation_conflicts(pod_set, &earned, self.namespace, is_daemon, self.snapshot)
    }

    /// Merges a pod set's layers, and the default after them.
    pub fn merge(&mut self, pod_set: &str, pod: &Pod, mut layers: Vec<Contribution>) -> (Resolved, Vec<Conflict>) {
        if let Some(layer) = layers.iter().find(|layer| !layer.workload_labels.is_empty()) {
            let own = Contribution {
                workload_labels: layer.workload_labels.clone(),
                ..Contribution::empty(layer.from.clone())
            };
            layers.splice(..0, self.shared.iter().filter(|earlier| **earlier != own).cloned());
            self.shared.push(own);
        }
        layers.extend(self.treatment.has_all_layers().then(|| Contribution::default_os(&pod.spec, &layers)));
        layers::merge(pod_set, &layers)
    }
}

pub(super) fn workload_layer(from: Source, pod: &Pod, template: Option<&Template>) -> Contribution {
    let first = pod.spec.containers.first().map(|container| &container.resources);
    let size =
        |own: &Requirements| Requirements { requests: sizing::requests_of(own, template), limits: own.limits.clone() };
    let claim = |own: &PodClaim| match own.resource_claim_name.as_str() {
        "" => (own.name.clone(), own.resource_claim_template_name.clone()),
        shared => (own.name.clone(), format!("the claim {shared}")),
    };
    Contribution {
        node_selector: pod.spec.node_selector.clone(),
        tolerations: pod.spec.tolerations.clone(),
        resources: first.map(size).unwrap_or_default(),
        labels: pod.metadata.labels.clone(),
        classes: named([
            (PRIORITY_CLASS, &pod.spec.priority_class_name),
            (RUNTIME_CLASS, &pod.spec.runtime_class_name),
        ]),
        claims: pod.spec.resource_claims.iter().map(claim).collect(),
        ..Contribution::empty(from)
    }
}

/// Takes from a layer what the pod set cannot be given, and names it.
fn drop_refused(layer: &mut Contribution, slot: &Slot) -> Vec<String> {
    let mut dropped = Vec::new();
    for &field in &slot.lacks {
        let had_any = match field {
            "nodeSelector" => !mem::take(&mut layer.node_selector).is_empty(),
            "tolerations" => !mem::take(&mut layer.tolerations).is_empty(),
            "affinity" => !mem::take(&mut layer.node_affinity).is_empty(),
            class => layer.classes.remove(class).is_some(),
        };
        dropped.extend(had_any.then(|| field.to_owned()));
    }
    if let Form::Spark(_) = slot.form {
        dropped.extend(spark::drop_inexpressible(&mut layer.resources));
    }
    dropped
}

/// A runtime's size is only a default, and so no part of it.
pub(super) fn runtime_layer(from: Source, pod: &Pod) -> Contribution {
    let PodSpec { node_selector, tolerations, .. } = pod.spec.clone();
    Contribution { node_selector, tolerations, ..Contribution::empty(from) }
}

pub(super) fn size_layer(size: &Requirements) -> Contribution {
    Contribution { resources: size.clone(), ..Contribution::empty(Source::berth()) }
}

/// A pod of one container that has just what was resolved.
pub(super) fn pod_of(resolved: &Resolved, namespace: &str) -> Pod {
    let [requests, limits] = [&resolved.resources.requests, &resolved.resources.limits]
        .map(|amounts| amounts.iter().map(|(name, amount)| (name.clone(), amount.value)).collect());
    let container =
        Container { resources: Requirements { requests, limits }, name: "main".to_owned(), ..Container::default() };
    let mut pod = Pod::default();
    namespace.clone_into(&mut pod.metadata.namespace);
    pod.spec.containers.push(container);
    place(&mut pod, resolved);
    resolved.node_affinity.iter().for_each(|one| pod.spec.require(&one.value));
    let class = |field: &str| resolved.classes.get(field).map(|one| one.value.clone()).unwrap_or_default();
    (pod.spec.priority_class_name, pod.spec.runtime_class_name) = (class(PRIORITY_CLASS), class(RUNTIME_CLASS));
    let claim = |(name, one): (&String, &Sourced<String>)| PodClaim {
        name: name.clone(),
        resource_claim_template_name: one.value.clone(),
        ..PodClaim::default()
    };
    pod.spec.resource_claims = resolved.claims.iter().map(claim).collect();
    let entry = |(key, one): (&String, &Sourced<String>)| (key.clone(), one.value.clone());
    pod.metadata.labels = resolved.labels.iter().chain(&resolved.workload_labels).map(entry).collect();
    pod.metadata.annotations = resolved.annotations.iter().map(entry).collect();
    pod
}

pub(super) fn place(pod: &mut Pod, resolved: &Resolved) {
    pod.spec.node_selector = resolved.node_selector.iter().map(|(key, one)| (key.clone(), one.value.clone())).collect();
    pod.spec.tolerations = resolved.tolerations.iter().map(|one| one.value.clone()).collect();
}
