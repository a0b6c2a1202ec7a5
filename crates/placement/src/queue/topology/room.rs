//! The room in a topology's domains, in words.

use std::cmp::Reverse;

use berth_k8s::kueue::{ResourceFlavor, Topology};
use berth_model::{
    fleet::{DomainRoom, TopologyRoom},
    resources::{self, CPU},
    words,
};
use itertools::Itertools;

use super::{Closeness, Party, Search, Site, site::Domain};
use crate::{
    snapshot::{Snapshot, from_amount},
    well_known::HOSTNAME,
};

/// The labels by which some flavor's pods can be kept together.
pub fn levels(snapshot: &Snapshot) -> Vec<String> {
    let levels = snapshot.within::<Topology>("").flat_map(|topology| &topology.spec.levels);
    levels.map(|level| level.node_label.clone()).unique().collect()
}

/// For each flavor with a topology, the room at its narrowest level above the hosts. The roomiest domains come first.
pub fn rooms(snapshot: &Snapshot) -> Vec<TopologyRoom> {
    let nodes = &snapshot.nodes;
    let rooms =
        snapshot.within::<ResourceFlavor>("").filter(|it| !it.spec.topology_name.is_empty()).filter_map(|flavor| {
            let members = nodes.selected(&flavor.spec.node_labels);
            let mut accelerators = nodes.allocatable.resources().filter(|name| resources::is_accelerator(name));
            let resource = accelerators.find(|name| !nodes.offering(&members, name).is_empty()).unwrap_or(CPU);
            let site = Site::of(flavor, &[resource.into()], snapshot)?;
            let level = site.levels.iter().rposition(|level| level.key != HOSTNAME)?;
            let room = |domain: &Domain| {
                let free = domain.leaves.clone().map(|leaf| site.free(leaf, resource)).fold(0, i64::saturating_add);
                let all =
                    nodes.allocatable.total(resource, &site.nodes[domain.nodes.clone()].iter().copied().collect());
                let [free, total] =
                    [free, all].map(|amount| resources::rounded(resource, from_amount(resource, amount)));
                DomainRoom { name: site.label(level, domain).to_owned(), free, total }
            };
            Some(TopologyRoom {
                flavor: site.name().to_owned(),
                level: site.levels[level].key.to_owned(),
                noun: noun(site.levels[level].key).to_owned(),
                unit: unit(&site, resource),
                domains: site.levels[level].domains.iter().map(room).sorted_by_key(|one| Reverse(one.free)).collect(),
            })
        });
    rooms.collect()
}

/// "No rack has 16 free H100; r12 has 14."
pub(super) fn shortage(site: &Site, party: &Party, search: &Search) -> String {
    let (count, level) = (party.workers.count, &site.levels[party.level]);
    let mut pods = words::count(count, "pod");
    if party.slice_size > 1 {
        pods = format!("{pods}, with each {} in one {}", party.slice_size, noun(site.levels[party.slice_level].key));
    } else if let Some(leader) = &party.leader {
        pods = format!("{pods} beside {}", leader.charged.ask.name);
    }
    let roomiest = search.capacities(party.level).zip(&level.domains).min_by_key(|(room, _)| Reverse(*room));
    let Some((room, domain)) = roomiest.filter(|_| (0..site.leaf_count()).any(|leaf| party.is_open(site, leaf))) else {
        return format!("The flavor {} has no ready node that suits {}.", site.name(), party.workers.charged.ask.name);
    };
    if party.closeness != Closeness::Required {
        let room: i64 = search.capacities(party.level).sum();
        return format!("The nodes of {} have no room for {pods}; they have room for {room}.", site.name());
    }
    let by_accelerator =
        party.workers.charged.size.iter().find(|(name, _)| resources::is_accelerator(name)).and_then(|(name, each)| {
            let open = |domain: &Domain| domain.leaves.clone().filter(|leaf| party.is_open(site, *leaf));
            let free = |domain: &Domain| open(domain).map(|leaf| site.free(leaf, name)).fold(0, i64::saturating_add);
            let (domain, needed) =
                (level.domains.iter().min_by_key(|it| Reverse(free(it)))?, each.saturating_mul(count.into()));
            let label = site.label(party.level, domain);
            (free(domain) < needed).then(|| format!("{needed} free {}; {label} has {}", unit(site, name), free(domain)))
        });
    let by_pods = || format!("room for {pods}; {} has room for {room}", site.label(party.level, domain));
    format!("No {} has {}.", noun(level.key), by_accelerator.unwrap_or_else(by_pods))
}

/// `rack` for `example.com/rack`.
fn noun(level: &str) -> &str {
    let name = if level == HOSTNAME { "node" } else { level.rsplit('/').next().unwrap_or(level) };
    name.strip_prefix("gce-topology-").unwrap_or(name)
}

fn unit(site: &Site, resource: &str) -> String {
    let plain = if resources::is_gpu(resource) {
        "GPUs"
    } else if resource == CPU {
        "CPU"
    } else {
        resource
    };
    site.card(resource).unwrap_or(plain).to_owned()
}
