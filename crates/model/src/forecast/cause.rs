use std::fmt;

use serde::{Deserialize, Serialize};

use crate::{
    quantity::Quantity,
    resources::{self, CPU, MEMORY, PODS},
    taints::Taint,
};

/// kube-scheduler's filter plugins, in the order in which it runs them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Filter {
    NodeUnschedulable,
    TaintToleration,
    NodeAffinity,
    NodeResourcesFit,
}

/// Why a node would not take a pod. It reads as a sentence about the node.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "type", rename_all = "camelCase", rename_all_fields = "camelCase")]
pub enum Cause {
    Cordoned,
    Taint { taint: Taint },
    Selector { key: String, value: String },
    Insufficient { resource: String, needs: Quantity, most_free: Quantity },
}

impl Cause {
    pub fn filter(&self) -> Filter {
        match self {
            Self::Cordoned => Filter::NodeUnschedulable,
            Self::Taint { .. } => Filter::TaintToleration,
            Self::Selector { .. } => Filter::NodeAffinity,
            Self::Insufficient { .. } => Filter::NodeResourcesFit,
        }
    }
}

impl fmt::Display for Cause {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Cordoned => write!(f, "is cordoned"),
            Self::Taint { taint } => write!(f, "has the taint {taint}"),
            Self::Selector { key, value } => write!(f, "does not match {key}={value}"),
            Self::Insufficient { resource, needs, .. } => match resource.as_str() {
                PODS => write!(f, "has no room for another pod"),
                CPU => write!(f, "needs {}", resources::describe(CPU, *needs)),
                MEMORY => write!(f, "needs {} of memory", resources::describe(MEMORY, *needs)),
                _ => write!(f, "needs {needs} {resource}"),
            },
        }
    }
}
