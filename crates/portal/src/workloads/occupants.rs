//! What runs on some nodes, for someone who wants to empty them.

use berth_model::{access::Ability, names, problem::Problem, views::Occupants};
use berth_workloads::running;

use crate::{Session, compute};

const MOST_LISTED: usize = 5000;

impl Session {
    /// `nodes` is a label, as `KEY=VALUE`. Without a `namespace`, it looks in all in which the caller may read pods.
    pub async fn occupants(&self, nodes: &str, namespace: &str) -> Result<Occupants, Problem> {
        let (namespaces, is_cut) = self.readable_namespaces(namespace).await?;
        let (key, value) = label(nodes).map_err(|advice| Problem::at("nodes", advice))?;
        let snapshot = self.portal.feed.snapshot().await?;
        compute(move || {
            let nodes = snapshot.nodes.with_label(snapshot.nodes.all(), &key, &value);
            let mut found = namespaces.iter().flat_map(|namespace| running::occupants(namespace, &nodes, &snapshot));
            let items = found.by_ref().take(MOST_LISTED).collect();
            Ok(Occupants { nodes: nodes.len(), items, is_cut: is_cut || found.next().is_some() })
        })
        .await
    }

    /// With whether there may be more.
    async fn readable_namespaces(&self, only: &str) -> Result<(Vec<String>, bool), Problem> {
        if !only.is_empty() {
            return self.require(Ability::ReadPods, only).await.map(|()| (vec![only.to_owned()], false));
        }
        if self.can(Ability::ReadPods, "").await? {
            return Ok((self.portal.feed.snapshot().await?.pods.namespaces().map(str::to_owned).collect(), false));
        }
        let (own, mut readable) = (self.namespaces("").await?, Vec::new());
        for name in own.names {
            if self.can(Ability::ReadPods, &name).await? {
                readable.push(name);
            }
        }
        if readable.is_empty() {
            self.require(Ability::ReadPods, "").await?;
        }
        Ok((readable, own.has_more))
    }
}

fn label(text: &str) -> Result<(String, String), String> {
    let (key, value) = text.split_once('=').ok_or("Name the nodes by a label, like pool=general.")?;
    let (key, value) = (key.trim(), value.trim());
    names::label_key(key).and(names::label_value(value)).map(|()| (key.to_owned(), value.to_owned()))
}
