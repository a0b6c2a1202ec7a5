//! The handles that prove a right. Their fields are private, so each is made by its check and in no other way.
//!
//! Each can also do all that the handle which it came from can.

use std::ops::Deref;

use berth_cluster::Scope;
use berth_model::{access::Ability, problem::Problem};

use super::{ClusterHandle, NamespaceHandle};

/// A caller who may see a namespace's forecasts, and so its templates, policy, quota and queues.
pub struct Member(NamespaceHandle);

/// A caller who may see a namespace's pods.
pub struct PodReader(NamespaceHandle);

/// A caller who may see the placement rules, and what they reach.
pub struct RuleReader(ClusterHandle);

/// A caller who may see the node pools.
pub struct PoolReader(ClusterHandle);

impl NamespaceHandle {
    pub async fn member(&self) -> Result<Member, Problem> {
        self.cluster.require(Ability::Forecast, self.scope()).await?;
        Ok(Member(self.clone()))
    }

    pub async fn pod_reader(&self) -> Result<PodReader, Problem> {
        self.cluster.require(Ability::ReadPods, self.scope()).await?;
        Ok(PodReader(self.clone()))
    }
}

impl ClusterHandle {
    pub async fn rule_reader(&self) -> Result<RuleReader, Problem> {
        self.require(Ability::ReadRules, Scope::Cluster).await?;
        // What a rule reaches and conflicts with is about every namespace.
        self.require(Ability::ReadEverything, Scope::Cluster).await?;
        Ok(RuleReader(self.clone()))
    }

    pub async fn pool_reader(&self) -> Result<PoolReader, Problem> {
        self.require(Ability::ReadPools, Scope::Cluster).await?;
        Ok(PoolReader(self.clone()))
    }
}

macro_rules! deref {
    ($($authorized:ty => $handle:ty),*) => {$(
        impl Deref for $authorized {
            type Target = $handle;

            fn deref(&self) -> &$handle {
                &self.0
            }
        }
    )*};
}
deref!(Member => NamespaceHandle, PodReader => NamespaceHandle);
deref!(RuleReader => ClusterHandle, PoolReader => ClusterHandle);
