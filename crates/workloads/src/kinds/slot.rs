//! A pod set's place in a manifest.

use std::ops::Range;

use berth_k8s::{
    BadField, Container, Ephemeral, LabelSelector, Meta, Owner, PersistentVolumeClaim, Pod, PodSpec, Requirements,
    Resource, Volume,
};
use berth_model::{StringMap, limits::MOST_POD_SETS, taints::Toleration};
use berth_placement::{
    pod_set::{Coverage, Origin, Pace, Part, Steps},
    snapshot::{Labels, PodInfo, Snapshot},
};
use serde_json::Value;

use super::{Patch, claim_volume, dev_workspace, spark};
use crate::json;

#[derive(Clone, Debug, Default)]
pub struct Slot {
    pub name: String,
    pub role: Role,
    /// A Ray cluster does not outlive its head's pod.
    pub is_head: bool,
    pub count: u32,
    /// How many pods Kueue takes quota for, where it counts otherwise than the controller.
    pub charged: Option<u32>,
    /// Set for a DaemonSet, whose nodes decide its count.
    pub per_node: Option<Coverage>,
    /// The number that scaling sets. It differs from `count` where a replica is several pods.
    pub replicas: Option<u32>,
    /// A JSON pointer to `replicas`, for a set that is scaled by changing just that.
    pub replicas_at: Option<String>,
    /// The least that `replicas` may be, unless that bound is lowered with it.
    pub fewest: u32,
    /// The most that `replicas` may be, unless that bound is raised with it.
    pub ceiling: Option<u32>,
    /// How many pods an autoscaler may grow it to.
    pub most: Option<u32>,
    /// `count` is then how many pods there will be once it is resumed.
    pub is_suspended: bool,
    /// Whether it has no pods while no one uses it.
    pub may_idle: bool,
    pub origin: Origin,
    pub pace: Pace,
    pub steps: Steps,
    pub parts: Vec<Part>,
    /// Whether a controller of its own makes its pods, at the same time as the other sets' do.
    pub races: bool,
    /// For a StatefulSet. Each pod has a claim for each of `extra_volumes`, which outlives it.
    pub ordinals: Option<Range<u32>>,
    /// The claims that the controller makes for all pods to share.
    pub claims: Vec<PersistentVolumeClaim>,
    /// The pods that the scheduler spreads by default.
    pub siblings: Option<LabelSelector>,

    /// A JSON pointer to the pod template, or to what stands in for one.
    pub template: String,
    /// A JSON pointer to the pods' labels and annotations, if they are not in the template's `metadata`.
    pub metadata_at: Option<String>,
    pub form: Form,
    /// What the layers cannot give it, because its operator would refuse that. A class is named by its field.
    pub lacks: Vec<&'static str>,
    /// The place in a whole template of the container that a size is for. [`declared`](Self::declared) has it first.
    pub main_container: usize,
    /// The size of its first container when neither the manifest nor a template gives one.
    pub default_size: Option<Requirements>,

    /// Labels that all its pods have. With `maker`, they tell them from all others in the namespace.
    pub selector: StringMap,
    /// The selectors of the workload's other sets that come first for a pod which both match.
    pub outranked_by: Vec<StringMap>,
    pub maker: Maker,
    /// The kind of the controller that owns its pods directly.
    pub owner: Option<&'static Resource>,
    /// Labels that the controller gives unless the template has them.
    pub default_labels: StringMap,
    /// Labels that the controller gives whatever the template has.
    pub extra_labels: StringMap,
    pub extra_containers: Vec<Container>,
    pub extra_init_containers: Vec<Container>,
    pub extra_volumes: Vec<Volume>,
    /// The volumes that the controller adds, as it writes them. Containers may mount them without declaring them.
    pub supplied_volumes: Vec<Value>,
    pub extra_tolerations: Vec<Toleration>,
    /// The controller gives it to pods whose template names none.
    pub scheduler: Option<String>,
    pub default_priority_class: String,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Role {
    #[default]
    Worker,
    /// It runs beside the others, and a template that is chosen for all of them is not meant for it.
    Helper,
    /// It runs when the others are gone, so it needs no room beside them and does not decide the verdict.
    Cleanup,
    /// It is switched off. Its settings get the layers, and it is not forecast.
    Absent,
}

/// How much of the pods a manifest can say.
#[derive(Clone, Debug, Default)]
pub enum Form {
    /// A whole pod template.
    #[default]
    Template,
    /// A DevWorkspace's patch on its pod, with the size in the component at this JSON pointer.
    Overrides { component: Option<String> },
    /// Placement and a size, which the operator lays over a pod of its own.
    Patch(Box<Patch>),
    /// A SparkApplication's driver or executors.
    Spark(spark::Process),
    /// A node selector and tolerations.
    Placement,
    /// Nothing: the operator makes this pod, and may give it the namespace's policy itself.
    Fixed { spec: Box<PodSpec>, gets_policy: bool },
}

/// The name of the controller that owns the pods directly.
#[derive(Clone, Debug, Default)]
pub enum Maker {
    #[default]
    Any,
    Named(String),
    /// This name and a generated suffix, as a Deployment's ReplicaSets have.
    Under(String),
    /// Whichever. The selector alone tells the pods.
    Labelled,
}

impl Slot {
    /// A JSON pointer to where the manifest has a field of the pod's spec.
    pub(crate) fn spec(&self, field: &str) -> String {
        let spec = match &self.form {
            Form::Patch(patch) if patch.is_inline => "",
            Form::Spark(_) => "",
            _ => "/spec",
        };
        format!("{}{spec}/{field}", self.template).trim_end_matches('/').to_owned()
    }

    /// The same for `labels` and `annotations`.
    pub(crate) fn metadata(&self, field: &str) -> String {
        self.metadata_at
            .as_ref()
            .map_or_else(|| format!("{}/metadata/{field}", self.template), |at| format!("{at}/{field}"))
    }

    /// The same for the first container's `resources`, if they are written as Kubernetes has them.
    pub(crate) fn resources(&self) -> Option<String> {
        match &self.form {
            Form::Template => Some(self.spec(&format!("containers/{}/resources", self.main_container))),
            Form::Patch(patch) => patch.resources_at.clone(),
            _ => None,
        }
    }

    /// Where an entry of the node selector goes: a JSON pointer to a map, and the key in it.
    pub(crate) fn selector_entry(&self, object: &Value, key: &str) -> (String, String) {
        let setting = if let Form::Spark(process) = self.form { process.selector_setting(object, key) } else { None };
        setting.unwrap_or_else(|| (self.spec("nodeSelector"), key.to_owned()))
    }

    /// The name of what gives its pods more than the manifest says.
    pub(crate) fn runtime(&self) -> Option<&str> {
        match &self.form {
            Form::Patch(patch) => Some(&patch.runtime),
            Form::Spark(_) => Some("spark"),
            _ => None,
        }
    }

    /// As [`declared`](Self::declared), less what comes from a runtime or is the operator's default.
    pub(crate) fn own(&self, object: &Value) -> Result<Pod, BadField> {
        match &self.form {
            Form::Patch(patch) => patch.own(self, object),
            Form::Spark(process) => process.own(object),
            _ => self.declared(object),
        }
    }

    /// The pod as far as the manifest declares it.
    pub fn declared(&self, object: &Value) -> Result<Pod, BadField> {
        match &self.form {
            Form::Template => {
                let mut pod: Pod = json::read_at(object, &self.template)?;
                pod.spec.containers.get_mut(..=self.main_container).into_iter().for_each(|upto| upto.rotate_right(1));
                if let Some(at) = &self.metadata_at {
                    let Meta { labels, annotations, .. } = json::read_at(object, at)?;
                    pod.metadata = Meta { labels, annotations, ..Meta::default() };
                }
                Ok(pod)
            }
            Form::Patch(patch) => patch.apply(patch.own(self, object)?),
            Form::Spark(process) => process.pod(object),
            Form::Overrides { component } => {
                let mut pod: Pod = json::read_at(object, &self.template)?;
                pod.spec.containers =
                    component.iter().map(|at| dev_workspace::container(object, at)).collect::<Result<_, _>>()?;
                Ok(pod)
            }
            Form::Placement => {
                let mut pod = Pod::default();
                pod.metadata.annotations = json::read_at(object, &self.metadata("annotations"))?;
                let PodSpec { node_selector, tolerations, .. } = json::read_at(object, &self.spec(""))?;
                pod.spec = PodSpec { node_selector, tolerations, ..PodSpec::default() };
                Ok(pod)
            }
            Form::Fixed { spec, .. } => Ok(Pod { spec: PodSpec::clone(spec), ..Pod::default() }),
        }
    }

    /// The pod that the controller would make from what is declared.
    pub(crate) fn pod(&self, mut pod: Pod, namespace: &str) -> Pod {
        namespace.clone_into(&mut pod.metadata.namespace);
        let own = std::mem::replace(&mut pod.metadata.labels, self.default_labels.clone());
        pod.metadata.labels.extend(own.into_iter().chain(self.extra_labels.clone()).chain(self.selector.clone()));
        pod.spec.containers.extend_from_slice(&self.extra_containers);
        pod.spec.init_containers.extend_from_slice(&self.extra_init_containers);
        pod.spec.volumes.retain(|own| self.extra_volumes.iter().all(|extra| extra.name != own.name));
        pod.spec.volumes.extend_from_slice(&self.extra_volumes);
        pod.spec.tolerations.extend_from_slice(&self.extra_tolerations);
        self.scheduler.iter().for_each(|scheduler| pod.spec.scheduler_name.clone_from(scheduler));
        if pod.spec.priority_class_name.is_empty() {
            pod.spec.priority_class_name.clone_from(&self.default_priority_class);
        }
        if matches!(self.form, Form::Overrides { .. }) {
            pod.spec.containers.iter_mut().for_each(dev_workspace::fill_memory);
        }
        pod
    }

    pub(crate) fn is_writable(&self) -> bool {
        !matches!(self.form, Form::Fixed { .. })
    }

    /// Whether a template's resources have somewhere to go.
    pub(crate) fn has_size(&self) -> bool {
        matches!(self.form, Form::Spark(_) | Form::Overrides { component: Some(_) }) || self.resources().is_some()
    }

    /// Each pod gets claims of its own, just as from ephemeral volumes.
    pub(super) fn with_own_claims(mut self, templates: Vec<PersistentVolumeClaim>, workload: &str) -> Self {
        for mut claim in templates {
            let name = std::mem::take(&mut claim.metadata.name);
            self.supplied_volumes.push(claim_volume(&name, &format!("{name}-{workload}-0")));
            let ephemeral = Some(Ephemeral { volume_claim_template: claim }.into());
            self.extra_volumes.push(Volume { name, ephemeral, ..Volume::default() });
        }
        self
    }

    /// The pods that this set of `object` has now, by name.
    pub fn pods<'a>(&self, object: &Value, namespace: &str, snapshot: &'a Snapshot) -> Vec<(&'a str, &'a PodInfo)> {
        if self.origin != Origin::Controller {
            let name = object["metadata"]["name"].as_str();
            return name.and_then(|name| snapshot.pods.entry(namespace, name)).into_iter().collect();
        }
        let may_be_own = |controller: Option<&Owner>| match controller {
            _ if matches!(self.maker, Maker::Labelled) => true,
            Some(controller) => {
                self.is_made_by(controller, object, namespace, snapshot).unwrap_or(!self.selector.is_empty())
            }
            // A controller adopts the orphans that its selector matches. Only its own name tells that selector.
            None => !self.selector.is_empty() && !matches!(self.maker, Maker::Under(_)),
        };
        let is_selected = |labels: &Labels| {
            labels.includes(&self.selector) && !self.outranked_by.iter().any(|other| labels.includes(other))
        };
        snapshot.pods.selected(namespace, is_selected, may_be_own).collect()
    }

    /// Whether a controller is `object` or one that it made for this set. Where the snapshot lacks a link between them,
    /// the controller's name decides. `None` if that tells nothing either.
    pub(crate) fn is_made_by(
        &self,
        controller: &Owner,
        object: &Value,
        namespace: &str,
        snapshot: &Snapshot,
    ) -> Option<bool> {
        if self.owner.is_some_and(|owner| owner.kind != controller.kind) {
            return Some(false);
        }
        let metadata = &object["metadata"];
        let [name, uid] = ["name", "uid"].map(|field| metadata[field].as_str().unwrap_or_default());
        let ancestry = snapshot.ancestry(namespace, controller);
        ancestry.includes(&berth_k8s::kind_of(object), name, uid).or_else(|| self.maker.is(&controller.name))
    }
}

/// A pod that several sets select is of the one that names most labels, and of the first among equals.
pub(super) fn tell_apart(slots: &mut [Slot]) {
    let is_ambiguous = |slot: &Slot| slot.role.runs() && matches!(slot.maker, Maker::Labelled | Maker::Any);
    let rivals = slots.iter().enumerate().filter(|(_, slot)| is_ambiguous(slot)).take(MOST_POD_SETS);
    let rivals: Vec<_> = rivals.map(|(place, slot)| (place, slot.selector.clone())).collect();
    for (place, own) in &rivals {
        let outranks = |(other, selector): &&(usize, StringMap)| {
            (selector.len() > own.len() || other < place) && own.iter().all(|(key, it)| selector.get(key) == Some(it))
        };
        slots[*place].outranked_by = rivals.iter().filter(outranks).map(|(_, selector)| selector.clone()).collect();
    }
}

impl Role {
    /// Whether it has pods while its workload runs.
    pub fn runs(self) -> bool {
        matches!(self, Self::Worker | Self::Helper)
    }
}

impl Maker {
    fn is(&self, owner: &str) -> Option<bool> {
        match self {
            Self::Any | Self::Labelled => None,
            Self::Named(name) => Some(name == owner),
            // Older KubeRay releases put the kind between the name and the suffix.
            Self::Under(name) => {
                Some(owner.rsplit_once('-').is_some_and(|(stem, _)| stem.trim_end_matches("-raycluster") == name))
            }
        }
    }
}
