//! The cluster's nodes as a whole: their map, and who can run on them.

mod overlay;
mod reach;
mod what_if;

use berth_model::{
    access::Ability,
    cluster::NodeChoices,
    fleet::{Fleet, FleetChoices, FleetQuery, FleetView, NodeFacts},
    problem::Problem,
};
use berth_placement::{
    forecast::{self, Chart, Paint, Window},
    pools, queue,
    snapshot::Snapshot,
};
use berth_workloads::template::catalog;
use futures::future::try_join_all;
use itertools::Itertools;

use self::overlay::Overlay;
use crate::{Member, Scope, compute, specs::pool_card, trusted::require_namespace};

const MOST_TILES: usize = 400;
const TABLE_ROWS: usize = 50;
const MOST_CHOICES: usize = 100;

impl Member {
    pub async fn fleet(&self, query: FleetQuery) -> Result<Fleet, Problem> {
        let snapshot = self.snapshot().await?;
        let home = if query.namespace.is_empty() { self.name() } else { &query.namespace }.to_owned();
        self.cluster.namespace(&home).member().await?;
        require_namespace(&snapshot, &home)?;
        if !query.pod.is_empty() {
            self.cluster.namespace(&home).pod_reader().await?;
        }
        let (sees_pods, sees_pools) = tokio::try_join!(
            self.cluster.can(Ability::ReadPods, Scope::Namespace(&home)),
            self.cluster.can(Ability::ReadPools, Scope::Cluster)
        )?;
        let mut fleet = compute(move || {
            let overlay = Overlay::asked(&query, &home, &snapshot)?;
            let paint = overlay.as_ref().and_then(Overlay::paint).unwrap_or(Paint::Free(query.colour));
            let chart = Chart::new(&snapshot, paint);
            Ok(Fleet {
                nodes: snapshot.nodes.all().len(),
                meters: chart.meters(),
                accelerators: pools::accelerators(&snapshot),
                topologies: queue::rooms(&snapshot),
                map: chart.draw(&query.group, &query.find, &query.only, window(&query)),
                node: chart.facts(&query.node),
                overlay: overlay.map(|overlay| overlay.summary),
                pools: if sees_pools {
                    pools::summaries(&snapshot).into_iter().map(pool_card).collect()
                } else {
                    Vec::new()
                },
                choices: choices(&snapshot, &home, sees_pods),
            })
        })
        .await?;
        if let Some(node) = &mut fleet.node {
            self.hide_others_pods(node).await?;
        }
        Ok(fleet)
    }

    pub async fn node_choices(&self) -> Result<NodeChoices, Problem> {
        let snapshot = self.any_snapshot().await?;
        compute(move || Ok(forecast::node_choices(&snapshot))).await
    }

    async fn hide_others_pods(&self, node: &mut NodeFacts) -> Result<(), Problem> {
        if self.cluster.can(Ability::ReadPods, Scope::Cluster).await? {
            return Ok(());
        }
        let namespaces = node.pods.iter().map(|pod| pod.namespace.clone()).dedup().collect_vec();
        let answers =
            try_join_all(namespaces.iter().map(|name| self.cluster.can(Ability::ReadPods, Scope::Namespace(name))))
                .await?;
        let open = namespaces.iter().zip(answers).filter_map(|(name, can)| can.then_some(name)).collect_vec();
        node.hidden_pods = node.pods.extract_if(.., |pod| !open.contains(&&pod.namespace)).count();
        Ok(())
    }
}

fn window(&FleetQuery { view, ref only, page, .. }: &FleetQuery) -> Window {
    match view {
        FleetView::Table => Window::Nodes { page, size: TABLE_ROWS },
        FleetView::Map if only.is_empty() => Window::Groups { page, tiles: MOST_TILES },
        FleetView::Map => Window::Nodes { page, size: MOST_TILES },
    }
}

fn choices(snapshot: &Snapshot, namespace: &str, sees_pods: bool) -> FleetChoices {
    let waiting = snapshot.waiting.within(namespace).take(if sees_pods { MOST_CHOICES } else { 0 });
    FleetChoices {
        labels: snapshot.nodes.label_values().map(|(key, _)| key.to_owned()).collect(),
        templates: catalog::usable(namespace, snapshot).map(|template| template.name).collect(),
        waiting_pods: waiting.map(|(name, _)| name.to_owned()).collect(),
    }
}
