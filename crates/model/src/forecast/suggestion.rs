use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::Verdict;
use crate::{StringMap, price::Cost, quantity::Quantity, selector::Requirement};

/// Changes that were forecast together, with the verdict that they got.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Suggestion {
    pub message: String,
    pub verdict: Verdict,
    pub changes: Vec<Change>,
    /// When it would start with them and without, in a sentence, if it waits and a time is known.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub comparison: Option<String>,
    /// With the changes. `None` where a price is missing.
    #[serde(default)]
    pub cost: Option<Cost>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(tag = "type", rename_all = "camelCase", rename_all_fields = "camelCase")]
pub enum Change {
    #[schema(rename_all = "camelCase")]
    Template { pod_set: String, name: String },
    #[schema(rename_all = "camelCase")]
    Replicas { pod_set: String, replicas: u32 },
    /// Of the first container.
    #[schema(rename_all = "camelCase")]
    Request { pod_set: String, resource: String, amount: Quantity },
    /// A label's key or value, in the manifest's selector or node affinity, or else in the named template's selector.
    #[schema(rename_all = "camelCase")]
    Respell { pod_set: String, template: Option<String>, from: String, to: String },
    /// Ask for another extended resource, in every container.
    #[schema(rename_all = "camelCase")]
    Device { pod_set: String, from: String, to: String },
    /// Give each spread constraint `nodeTaintsPolicy: Honor`.
    #[schema(rename_all = "camelCase")]
    HonorTaints { pod_set: String },
    /// Roll out with `maxSurge: 0` and `maxUnavailable: 1`.
    NoSurge,
    /// Roll out with the strategy `Recreate`.
    Recreate,
    /// Give up the manifest's own resources for the template's.
    Resize,
    /// Added to each term of a Ray head's required node affinity.
    #[schema(rename_all = "camelCase")]
    AvoidSpot { pod_set: String, requirements: Vec<Requirement> },
    /// Added to a Ray head's pod.
    #[schema(rename_all = "camelCase")]
    KeepNode {
        pod_set: String,
        #[schema(inline)]
        annotations: StringMap,
    },
}

/// What a button that applies a suggestion sends.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Amendment {
    /// Its place among the workloads of a file, from 0.
    pub workload: usize,
    pub changes: Vec<Change>,
}

impl Suggestion {
    /// What sets it apart in time and money, a sentence each.
    pub fn notes(&self) -> impl Iterator<Item = String> {
        self.comparison.clone().into_iter().chain(self.cost.as_ref().map(|cost| format!("It then costs {cost}.")))
    }
}

impl Change {
    /// The same change to a pod set of another name.
    #[must_use]
    pub fn in_pod_set(mut self, name: &str) -> Self {
        match &mut self {
            Self::Template { pod_set, .. }
            | Self::Replicas { pod_set, .. }
            | Self::Request { pod_set, .. }
            | Self::Respell { pod_set, .. }
            | Self::Device { pod_set, .. }
            | Self::HonorTaints { pod_set }
            | Self::AvoidSpot { pod_set, .. }
            | Self::KeepNode { pod_set, .. } => name.clone_into(pod_set),
            Self::NoSurge | Self::Recreate | Self::Resize => {}
        }
        self
    }

    /// The template that it corrects. Any other change is to the workload.
    pub fn template_to_edit(&self) -> Option<&str> {
        if let Self::Respell { template, .. } = self { template.as_deref() } else { None }
    }
}
