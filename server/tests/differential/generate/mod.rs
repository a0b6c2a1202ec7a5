//! Small clusters, and pods and workloads to place on them. All draw on few names, so that they often meet.

mod devices;
mod dice;
mod neighbours;
mod nodes;
mod pods;
mod policies;
mod pools;
mod resources;
mod storage;
mod stories;
mod workloads;

pub use devices::{Ask, Fleet};
use dice::{pruned, several};
pub use pools::{Growing, Pool};
use serde_json::{Value, json};
pub use stories::{Story, classes};
pub use workloads::Workload;

const PODS: usize = 16;
const WORKLOADS: usize = 2;
pub const CASES_PER_SCENARIO: usize = PODS + WORKLOADS;

/// One cluster and its cases.
pub struct Scenario {
    pub seed: u64,
    /// In the order in which they can be created.
    pub objects: Vec<Value>,
    pub pods: Vec<Value>,
    pub workloads: Vec<Workload>,
}

/// What the objects of a scenario may refer to.
struct Names {
    nodes: Vec<String>,
    /// The namespace with the claims, limit ranges and quotas.
    governed: String,
    /// A namespace that admits every valid pod.
    open: String,
}

impl Scenario {
    pub fn new(seed: u64) -> Self {
        fastrand::seed(seed);
        // Without a controller manager a namespace cannot be deleted, so each scenario has its own.
        let names = Names {
            nodes: several(3..=8, |index| format!("node-{index}")),
            governed: format!("governed-{seed}"),
            open: format!("open-{seed}"),
        };
        let namespaces = [(&names.governed, "red"), (&names.open, "blue")].map(
            |(name, team)| json!({"apiVersion": "v1", "kind": "Namespace", "metadata": {"name": name, "labels": {"team": team}}}),
        );
        let objects = namespaces
            .into_iter()
            .chain(names.nodes.iter().map(|name| nodes::node(name)))
            .chain(storage::objects(&names))
            .chain(pods::residents(&names))
            .chain(policies::objects(&names));
        Self {
            seed,
            objects: objects.map(pruned).filter(Value::is_object).collect(),
            pods: (0..PODS).map(|index| pruned(pods::candidate(index, &names))).collect(),
            workloads: vec![workloads::job(&names), workloads::ray_cluster(&names)],
        }
    }
}
