//! What a forecast knows of a cluster.
//!
//! An [`Index`] takes watch events one at a time. A [`Snapshot`] is an immutable copy of it that costs a few
//! reference counts, and shares with later copies all that has not changed.

mod amounts;
mod index;
mod interner;
mod label_column;
mod labels;
mod load;
mod node_set;
mod nodes;
mod resident;
mod shelf;

use std::{collections::BTreeMap, sync::Arc};

pub(crate) use self::{
    amounts::{from_amount, to_amount},
    label_column::LabelColumn,
    load::Load,
    node_set::NodeId,
    resident::Footprint,
};
pub use self::{index::Index, labels::Labels, node_set::NodeSet, nodes::Nodes, resident::Resident, shelf::Shelf};
use crate::api::{ConfigMap, Kind, Malformed, Namespace};

#[derive(Clone, Default)]
pub struct Snapshot {
    pub nodes: Arc<Nodes>,
    pub pods: Shelf<Resident>,
    pub namespaces: Shelf<Arc<Namespace>>,
    pub templates: Shelf<Arc<ConfigMap>>,
    /// What all bound pods hold.
    pub(crate) load: Load,
    /// What DaemonSets' pods hold. They stay however long one waits.
    pub(crate) daemon_load: Load,
    unreadable: BTreeMap<Kind, Shelf<Arc<Malformed>>>,
    outages: BTreeMap<Kind, String>,
}

impl Snapshot {
    /// Why this may not be the cluster as it is now: a watch is down, or an object could not be read.
    pub fn staleness(&self) -> Option<String> {
        let outages = self
            .outages
            .iter()
            .map(|(kind, cause)| format!("{} are not being watched. {cause}", kind.resource().plural));
        let unreadable = self.unreadable.values().flat_map(Shelf::values).map(|fault| format!("cannot read {fault}"));
        outages.chain(unreadable).next().map(|cause| format!("What Berth knows may be out of date: {cause}"))
    }
}
