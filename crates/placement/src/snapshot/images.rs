//! Which nodes have pulled which images.

use std::sync::Arc;

use berth_k8s::Image;
use imbl::HashMap;

use super::{NodeId, NodeSet};

#[derive(Clone, Default)]
pub(crate) struct Images {
    by_name: HashMap<Arc<str>, Arc<Pulled>>,
    by_node: HashMap<NodeId, Arc<[Arc<str>]>>,
}

#[derive(Clone, Default)]
pub(crate) struct Pulled {
    /// As the first node reported it.
    pub bytes: i64,
    pub nodes: NodeSet,
}

impl Images {
    pub fn get(&self, name: &str) -> Option<&Pulled> {
        self.by_name.get(name).map(|pulled| &**pulled)
    }

    pub(super) fn set(&mut self, node: NodeId, images: &[Image]) {
        let new = || images.iter().flat_map(|image| image.names.iter().map(|name| (name.as_str(), image.size_bytes)));
        let old = self.by_node.get(&node).cloned().unwrap_or_default();
        if old.iter().map(|name| &**name).eq(new().map(|(name, _)| name)) {
            return;
        }
        for name in old.iter() {
            let Some(pulled) = self.by_name.get_mut(name).map(Arc::make_mut) else { continue };
            pulled.nodes.set(node, false);
            if pulled.nodes.is_empty() {
                self.by_name.remove(name);
            }
        }
        let names = new().map(|(name, bytes)| {
            let name = self.by_name.get_key_value(name).map_or_else(|| name.into(), |(shared, _)| shared.clone());
            let pulled =
                self.by_name.entry(name.clone()).or_insert_with(|| Pulled { bytes, ..Pulled::default() }.into());
            Arc::make_mut(pulled).nodes.set(node, true);
            name
        });
        let names = names.collect();
        self.by_node.insert(node, names);
    }
}
