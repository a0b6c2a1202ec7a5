//! A kind of workload as data. The comments of its fields are the descriptions in its definition.

mod faults;

use std::sync::OnceLock;

use berth_model::{StringMap, rule::Condition};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{Expression, Meta, Resource, api_structs};

/// In the value of a pod's label, these stand for the workload's name and the pod set's.
pub const NAME: &str = "$(name)";
pub const POD_SET: &str = "$(podSet)";

api_structs! {
    pub struct WorkloadKind {
        pub metadata: Meta,
        pub spec: Declaration,
        #[serde(skip)]
        names: OnceLock<(Resource, String)>,
    }

    #[derive(JsonSchema)]
    pub struct Declaration {
        /// The API group of the kind.
        pub group: String,
        pub version: String,
        pub kind: String,
        /// The pod templates of an object, the main one first.
        pub pod_sets: Vec<DeclaredSet>,
        /// The labels by which its pods are found. $(name) stands for the workload's name, and $(podSet) for the pod set's. Without any, pods are found by their owners.
        pub pod_labels: StringMap,
        /// CEL: whether its pods need each other, so that all must run at once. True if absent.
        pub gang: Option<Expression>,
        /// For pods in groups, each of which keeps a topology domain to itself.
        pub exclusive: Option<Exclusive>,
        /// A JSON pointer to a list of claim templates, of which each pod gets claims of its own.
        pub volume_claim_templates: String,
        pub state: State,
        /// What stops its pods and keeps the object.
        pub stop: Stop,
        /// What its operator does when a pod template changes.
        pub on_change: OnChange,
        /// Absent if Kueue does not queue it.
        pub kueue: Option<Kueue>,
        /// Objects that its operator would refuse.
        pub invalid: Vec<Case>,
        /// Objects that this declaration cannot describe. Their verdict is unknown.
        pub unknown: Vec<Case>,
    }

    #[derive(JsonSchema)]
    pub struct DeclaredSet {
        /// With a * in the template, each entry's name or key is added to it.
        pub name: String,
        /// A JSON pointer to a pod template. A * stands for each entry of a list or a map, which CEL then has as entry. An object that has nothing there has no such pod set.
        pub template: String,
        /// A JSON pointer to the pods' labels and annotations, if they are not the template's metadata.
        pub metadata: String,
        /// The name of the container that a compute template sizes. The first, if there is none of this name.
        pub container: String,
        /// CEL: whether an object has this pod set. True if absent.
        pub when: Option<Expression>,
        /// CEL: the number of pods. If absent, the number at replicas, or else 1.
        pub count: Option<Expression>,
        /// A JSON pointer to the number that scaling changes. It may have the template's *.
        pub replicas: String,
        /// CEL: whether it only serves the other pods, so that a compute template for all is not meant for it.
        pub helper: Option<Expression>,
        /// More labels that its pods have.
        pub pod_labels: StringMap,
        /// CEL: the part of a pod's spec that the operator adds. Its containers, initContainers, volumes, tolerations, schedulerName and priorityClassName count.
        pub adds: Option<Expression>,
    }

    #[derive(JsonSchema)]
    pub struct Exclusive {
        /// CEL: the key of a node label. An object for which it fails has no such groups.
        pub topology_key: Option<Expression>,
        /// CEL: the number of groups. Each has an equal share of each pod set.
        pub groups: Option<Expression>,
        /// The pod label that tells the groups apart.
        pub label: String,
    }

    /// Each is CEL. One that reads a field which is not there does not hold.
    #[derive(JsonSchema)]
    pub struct State {
        pub succeeded: Option<Expression>,
        pub failed: Option<Expression>,
        /// For a stop that only the status tells.
        pub stopped: Option<Expression>,
        /// What to say of its end.
        pub message: Option<Expression>,
    }

    #[derive(JsonSchema)]
    pub struct Stop {
        /// A JSON pointer to a field that is then true.
        pub field: String,
        /// An annotation that it then has.
        pub annotation: String,
    }

    #[derive(JsonSchema)]
    pub struct Kueue {
        /// Whether Kueue holds back the Workload, by the field that stops it, or its Pods.
        pub holds: Holds,
        /// CEL: whether it does so for an object. True if absent.
        pub when: Option<Expression>,
    }

    #[derive(JsonSchema)]
    pub struct Case {
        /// CEL.
        pub when: Option<Expression>,
        pub message: String,
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub enum OnChange {
    #[default]
    AllAtOnce,
    Rolling,
    NewPodsOnly,
    Refused,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub enum Holds {
    #[default]
    Workload,
    Pods,
}

/// What Berth finds of a `WorkloadKind`.
#[derive(Default, Serialize, JsonSchema)]
#[serde(default, rename_all = "camelCase")]
pub struct Status {
    pub observed_generation: Option<i64>,
    #[schemars(extend("x-kubernetes-list-type" = "map", "x-kubernetes-list-map-keys" = ["type"]))]
    pub conditions: Vec<Condition>,
}

impl WorkloadKind {
    /// Its plural is in its name, as a CustomResourceDefinition's is.
    pub fn resource(&self) -> &Resource {
        &self.names().0
    }

    /// The [qualified](crate::qualified) name of the kind.
    pub fn kind(&self) -> &str {
        &self.names().1
    }

    fn names(&self) -> &(Resource, String) {
        self.names.get_or_init(|| {
            let Declaration { group, version, kind, .. } = &self.spec;
            let plural = self.metadata.name.split('.').next().unwrap_or_default().to_owned();
            let api_version = format!("{group}/{version}");
            let name = crate::qualified(kind, &api_version).into_owned();
            (Resource { api_version: api_version.into(), kind: kind.clone().into(), plural: plural.into() }, name)
        })
    }
}

/// A field, after the list and the index of the item that has it.
type Place = (Option<(&'static str, usize)>, &'static str);

impl Declaration {
    /// Whether its pods or its state may depend on a field or a key of this name.
    pub fn mentions(&self, name: &str) -> bool {
        self.expressions().any(|(place, expression)| place.1 != "state.message" && expression.mentions(name))
    }

    fn expressions(&self) -> impl Iterator<Item = (Place, &Expression)> {
        let Self { pod_sets, gang, exclusive, state, kueue, invalid, unknown, .. } = self;
        let own = [
            ("gang", gang.as_ref()),
            ("exclusive.topologyKey", exclusive.as_ref().and_then(|it| it.topology_key.as_ref())),
            ("exclusive.groups", exclusive.as_ref().and_then(|it| it.groups.as_ref())),
            ("state.succeeded", state.succeeded.as_ref()),
            ("state.failed", state.failed.as_ref()),
            ("state.stopped", state.stopped.as_ref()),
            ("state.message", state.message.as_ref()),
            ("kueue.when", kueue.as_ref().and_then(|it| it.when.as_ref())),
        ];
        let of_sets = pod_sets.iter().enumerate().flat_map(|(index, set)| {
            [("when", &set.when), ("count", &set.count), ("helper", &set.helper), ("adds", &set.adds)]
                .map(|(field, expression)| ((Some(("podSets", index)), field), expression.as_ref()))
        });
        let of_cases = [("invalid", invalid), ("unknown", unknown)].into_iter().flat_map(|(list, cases)| {
            cases.iter().enumerate().map(move |(index, case)| ((Some((list, index)), "when"), case.when.as_ref()))
        });
        let all = own.into_iter().map(|(field, it)| ((None, field), it)).chain(of_sets).chain(of_cases);
        all.filter_map(|(field, expression)| Some((field, expression?)))
    }
}
