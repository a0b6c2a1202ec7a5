//! What runs on some nodes, for someone who wants to empty them.

use berth_model::{names, problem::Problem, workload::Occupants};
use berth_workloads::running;

use crate::{ClusterHandle, Scope, compute};

const MOST_LISTED: usize = 5000;

impl ClusterHandle {
    /// `nodes` is a label, as `KEY=VALUE`. It looks in the namespaces of `scope` in which the caller may read pods.
    pub async fn occupants(&self, nodes: &str, scope: Scope<&str>) -> Result<Occupants, Problem> {
        let (snapshot, readable) = self.readable_pods(scope).await?;
        let (key, value) = label(nodes).map_err(|advice| Problem::at("nodes", advice))?;
        compute(move || {
            let nodes = snapshot.nodes.with_label(snapshot.nodes.all(), &key, &value);
            let namespaces = snapshot.pods.namespaces().filter(|namespace| readable.has(namespace));
            let mut found = namespaces.flat_map(|namespace| running::occupants(namespace, &nodes, &snapshot));
            let items = found.by_ref().take(MOST_LISTED).collect();
            Ok(Occupants { nodes: nodes.len(), items, is_cut: readable.is_cut() || found.next().is_some() })
        })
        .await
    }
}

fn label(text: &str) -> Result<(String, String), String> {
    let (key, value) = text.split_once('=').ok_or("Name the nodes by a label, like pool=general.")?;
    let (key, value) = (key.trim(), value.trim());
    names::label_key(key).and(names::label_value(value)).map(|()| (key.to_owned(), value.to_owned()))
}
