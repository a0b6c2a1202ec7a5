//! How large a proposed template's pods are. Each function gives a template that has only a size and a description.

use berth_model::{
    quantity::Quantity,
    resources::{CPU, MEMORY, Resources, TPU},
    template::{Range, Template},
};
use berth_placement::{
    hardware::Offering,
    pools::{Fitted, Machine, Standing},
};
use itertools::Itertools;

use super::Hardware;

/// A title, cores and GiB. Machines come in powers of two, of which the system keeps a part.
const PLAIN: [(&str, i64, u32); 3] = [("CPU small", 2, 7), ("CPU medium", 7, 28), ("CPU large", 30, 112)];
const PODS_PER_NODE: u32 = 4;

/// A pod takes every device of these.
const NETWORKS: [&str; 4] = ["vpc.amazonaws.com/efa", "nvidia.com/hostdev", "nvidia.com/mlnxnics", "mellanox.com/"];
/// The amount is how many pods may share the network card, so one is enough.
const SHARED_NETWORKS: &str = "rdma/";
/// EFA's driver allocates its buffers from them.
const HUGE_PAGES: &str = "hugepages-2Mi";

/// The usual sizes that some machine holds, or else one that suits small machines.
pub(super) fn plain(machines: &[&Machine]) -> impl Iterator<Item = (&'static str, Template)> {
    let sizes = PLAIN.map(|(title, cores, gibibytes)| {
        let amounts = [(CPU, Quantity::units(cores)), (MEMORY, Quantity::mebibytes(gibibytes << 10))];
        (title, Resources::from(amounts.map(|(name, amount)| (name.to_owned(), amount))))
    });
    let holds = |machine: &&Machine, size: &Resources| size.iter().all(|(name, amount)| room(machine, name) >= *amount);
    let held = sizes.into_iter().filter(move |(_, size)| machines.iter().any(|machine| holds(machine, size)));
    let held = held.map(|(title, resources)| (title, Template { resources, ..Template::default() }));
    held.pad_using(1, |_| (PLAIN[0].0, quarter(machines)))
}

pub(super) fn quarter(machines: &[&Machine]) -> Template {
    let description = format!("{PODS_PER_NODE} of these fill the smallest node.");
    Template { resources: share(machines, |_| (1, PODS_PER_NODE)), description, ..Template::default() }
}

/// One accelerator with its share of the node, with how many a pod gets. People choose the number where a pod has a use
/// for several. A claim's number is fixed, so then there is a second template for a whole node.
pub(super) fn accelerated(offering: &Offering, hardware: Hardware, machines: &[&Machine]) -> Vec<(u32, Template)> {
    let is_wanted = |it: &&Fitted| it.offering == *offering && it.devices.as_deref() == hardware.devices;
    let count = |machine: &Machine| machine.accelerators.iter().find(is_wanted).map_or(0, |it| it.count);
    let largest = machines.iter().copied().max_set_by_key(|machine| count(machine));
    let is_whole = offering.accelerator.is_whole();
    let most = largest.first().filter(|_| is_whole).map_or(1, |machine| count(machine));
    let commonest = largest.iter().copied().filter(|_| is_whole).map(networks).sorted().dedup_with_count().max();
    let whole_node = commonest.map(|(_, networks)| networks).unwrap_or_default();
    let size_for = |devices: u32, among: &[&Machine]| {
        share(among, |machine| {
            let parts = machine.accelerators.iter().map(|it| it.count.saturating_mul(it.offering.accelerator.parts()));
            // A driver lists a card, and also each way to slice it.
            let all = if hardware.devices.is_some() { parts.max() } else { parts.reduce(u32::saturating_add) };
            (offering.accelerator.parts().saturating_mul(devices), all.unwrap_or(1))
        })
    };
    if hardware.devices.is_some() {
        let whole = (most > 1).then(|| (most, size_for(most, &largest).into_iter().chain(whole_node).collect()));
        let sizes = [(1, size_for(1, machines))].into_iter().chain(whole);
        return sizes.map(|(devices, resources)| (devices, Template { resources, ..Template::default() })).collect();
    }
    // GKE gives a pod all of a node's TPUs or none.
    let least = if offering.resource == TPU { most } else { 1 };
    let mut template =
        Template { resources: size_for(least, machines), whole_node, per_gpu: most > least, ..Template::default() };
    let [min, max] = [least, most].map(|count| Quantity::units(count.into()));
    template.resources.insert(offering.resource.clone(), min);
    template.ranges.extend(template.per_gpu.then(|| (offering.resource.clone(), Range { min, max: Some(max) })));
    vec![(1, template)]
}

fn networks(machine: &Machine) -> Resources {
    let mut networks = machine.room.clone();
    networks.retain(|name, _| NETWORKS.iter().any(|start| name.starts_with(start)));
    if networks.contains_key(NETWORKS[0]) {
        networks.extend(machine.room.get_key_value(HUGE_PAGES).map(|(name, amount)| (name.clone(), *amount)));
    }
    let shared = machine.room.keys().filter(|name| name.starts_with(SHARED_NETWORKS));
    networks.into_iter().chain(shared.map(|name| (name.clone(), Quantity::units(1)))).collect()
}

/// The CPU and memory that every machine has for a pod. `portion` gives the pod's share of one, as a fraction.
fn share(machines: &[&Machine], portion: impl Fn(&Machine) -> (u32, u32)) -> Resources {
    let largest = machines.iter().map(|machine| portion(machine).1).max_set();
    let of = |resource: &str, steps @ [.., finest]: [Quantity; 3]| {
        let share = |machine: &&Machine| {
            let (own, all) = portion(machine);
            let whole = room(machine, resource).holds(finest).unwrap_or_default();
            ((u64::from(whole) * u64::from(own)).checked_div(all.into()).unwrap_or_default(), largest == [all])
        };
        let (planned, present): (Vec<_>, Vec<_>) = machines.iter().partition(|it| it.standing == Standing::Planned);
        let shares = planned.iter().map(|it| share(it).0).chain(least(present.iter().map(share)));
        let share = finest * shares.min().unwrap_or_default().try_into().unwrap_or(u32::MAX);
        // The coarsest step that leaves no more than an eighth of the share unused.
        let rounded = steps.map(|step| (step, share.holds(step).unwrap_or_default()));
        let (step, count) = rounded.into_iter().find(|(_, count)| *count >= 7).unwrap_or(rounded[2]);
        (resource.to_owned(), step * count.max(1))
    };
    [of(CPU, [1000, 100, 10].map(Quantity::millis)), of(MEMORY, [1024, 128, 16].map(Quantity::mebibytes))].into()
}

/// One node that has far less than all the others is taken to be broken, unless it is marked as the one with the most GPUs.
fn least(shares: impl Iterator<Item = (u64, bool)>) -> Option<u64> {
    match shares.k_smallest(3).collect_vec()[..] {
        [(first, false), (second, _), _] if first < second - second / 8 => Some(second),
        [(first, _), ..] => Some(first),
        [] => None,
    }
}

fn room(machine: &Machine, resource: &str) -> Quantity {
    machine.room.get(resource).copied().unwrap_or_default()
}
