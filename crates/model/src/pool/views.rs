use serde::Serialize;
use utoipa::ToSchema;

use super::{PoolForm, PoolSource, UnreadablePool};
use crate::{StringMap, manager::Manager, taints::Taint};

#[derive(Clone, Debug, PartialEq)]
pub struct PoolOverview {
    pub pools: Vec<PoolCard>,
    /// The declarations that only give a size to one of Karpenter's pools.
    pub sizings: Vec<String>,
    pub unreadable: Vec<UnreadablePool>,
    pub undeclared: Vec<UndeclaredPool>,
    /// Whether the cluster has the definition of `DeclaredPool`.
    pub is_installed: bool,
}

/// A pool that can grow, in words.
#[derive(Clone, Debug, PartialEq, Serialize, ToSchema)]
pub struct PoolCard {
    pub name: String,
    pub source: PoolSource,
    pub nodes: usize,
    /// It follows the pool's name in a sentence.
    pub halted: Option<String>,
    /// Each with what is in use.
    pub limits: Vec<String>,
    pub accelerators: Vec<String>,
    pub sizes: Vec<String>,
    pub labels: Vec<String>,
    pub choices: Vec<String>,
    pub taints: Vec<String>,
}

/// A pool that has nodes, and of which nothing says that it can grow.
#[derive(Clone, Debug, PartialEq)]
pub struct UndeclaredPool {
    pub name: String,
    pub nodes: usize,
    pub accelerators: Vec<String>,
    /// The node to declare it from.
    pub node: String,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct PoolEditor {
    pub form: PoolForm,
    pub manager: Option<Manager>,
}

/// What it takes to give a pool to a namespace.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct PoolGrant {
    pub pool: String,
    pub selector: StringMap,
    pub taints: Vec<Taint>,
    /// One that all its nodes have and no others, so that reserving it closes just this pool.
    pub own_taint: Option<Taint>,
}
