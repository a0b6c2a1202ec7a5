//! A template made from a node pool.

use berth_model::{
    quantity::Quantity,
    resources::{self, CPU, MEMORY, Resources},
    taints::Toleration,
    template::Template,
};
use berth_placement::snapshot::PoolProfile;

/// Of a node without GPUs. With them, a pod takes one and its share of the rest.
const PODS_PER_NODE: u32 = 4;

/// Its pods fill the pool's smallest node, and strand as little of it as round numbers allow.
pub fn for_pool(name: &str, PoolProfile { selector, taints, room }: PoolProfile) -> Template {
    let gpu = room.iter().find(|(resource, _)| resources::is_gpu(resource));
    let pods = gpu.and_then(|(_, gpus)| gpus.holds(Quantity::units(1))).unwrap_or(PODS_PER_NODE);
    // The coarsest step that leaves no more than an eighth of the share unused.
    let share = |resource: &str, steps: [Quantity; 3]| {
        let whole = room.get(resource).copied().unwrap_or_default();
        let rounded = steps.map(|step| (step, whole.holds(step * pods).unwrap_or_default()));
        let (step, count) = rounded.into_iter().find(|(_, count)| *count >= 7).unwrap_or(rounded[2]);
        (resource.to_owned(), step * count.max(1))
    };
    let mut resources = Resources::from([
        share(CPU, [1000, 100, 10].map(Quantity::millis)),
        share(MEMORY, [1024, 128, 16].map(Quantity::mebibytes)),
    ]);
    resources.extend(gpu.map(|(resource, _)| (resource.clone(), Quantity::units(1))));
    Template {
        name: name.to_lowercase().replace('_', "-"),
        description: format!("{pods} of these fill one node of the pool {name}."),
        resources,
        node_selector: selector,
        tolerations: taints.iter().map(Toleration::from).collect(),
        ..Template::default()
    }
}
