//! A pod, which is its own pod template.

use berth_k8s::Resource;
use berth_model::workload::Restart;
use berth_placement::pod_set::Origin;

use super::{Audience, Coded, Data, Ends, Hold, KindSpec, Lineage, MAIN, NoHooks, Queueing, ScaleLimit, Slot, Stop};

const RESOURCE: Resource = Resource::new("v1", "Pod", "pods");

pub static POD: KindSpec = KindSpec::Coded(&BARE);

static BARE: Coded = Coded {
    resource: RESOURCE,
    audience: Audience::Users,
    slots: |_, _| Ok(vec![itself(MAIN)]),
    lineage: Lineage::Itself,
    pod_set_of: |_| None,
    ends: Ends::Phase("phase"),
    restart: |_| Some(Restart::Anew),
    scale_limit: |_| ScaleLimit::None,
    queueing: |_| Some(Queueing { hold: Some(Hold::Gate), ..Queueing::WHOLE }),
    stop: Stop::Never,
    data: Data::Ephemeral,
    hooks: &NoHooks,
};

/// A pod that a controller made. Its pod set has the name that it has in the pod's workload, which does the queueing.
pub(crate) static MADE_POD: KindSpec = KindSpec::Coded(&Coded {
    slots: |pod, snapshot| {
        let name = super::all(snapshot).find_map(|kind| Some(kind.pod_set_of(&pod["metadata"]["labels"])?.to_owned()));
        Ok(vec![itself(name.as_deref().unwrap_or(MAIN))])
    },
    queueing: |_| None,
    resource: RESOURCE,
    ..BARE
});

fn itself(name: &str) -> Slot {
    Slot { name: name.to_owned(), count: 1, origin: Origin::Caller, ..Slot::default() }
}
