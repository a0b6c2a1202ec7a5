//! Hardware for someone who names a model of GPU and a count.

use berth_model::{
    accelerator::Accelerator,
    quantity::Quantity,
    resources::NVIDIA_GPU,
    template::{Range, Template},
};
use berth_placement::{hardware::Offering, pools, snapshot::Snapshot};
use itertools::Itertools;
use serde_json::Value;

use super::{Proposal, by_hardware, claim_for, nodes::Target, size};

/// The machines that have one model, and that one selector finds.
pub struct Model {
    pub accelerator: Accelerator,
    /// How many a pod can have.
    pub least: u32,
    pub most: u32,
    /// For the fewest.
    template: Template,
    /// Where they are had by a claim: the claim for one, and the size of a pod that takes the most.
    claimed: Option<(Value, Template)>,
}

/// Whole cards come first, the largest leading.
pub fn models(snapshot: &Snapshot) -> Vec<Model> {
    let machines = pools::profiles(snapshot).into_iter().flat_map(|pool| pool.machines).collect_vec();
    let models = by_hardware(&machines).filter_map(|(hardware, alike)| {
        Model::of(&Target::of(hardware, &alike, &machines, &[].into()), hardware.offering?)
    });
    models.collect()
}

impl Model {
    fn of(target: &Target, offering: &Offering) -> Option<Self> {
        let sizes = size::accelerated(offering, target.hardware, &target.machines);
        let placed = |size: &Template| Template {
            node_selector: target.node_selector.clone(),
            node_affinity: target.node_affinity.clone(),
            tolerations: target.tolerations_for_anyone(),
            ..size.clone()
        };
        let (template, (devices, whole)) = (placed(&sizes.first()?.1), sizes.last()?);
        let count = |amount: Quantity| u32::try_from(amount.to_units()).ok();
        let least = count(template.default_of(&offering.resource))?.max(1);
        let ranged = template.ranges.get(&offering.resource).and_then(|range| count(range.max?));
        Some(Self {
            accelerator: offering.accelerator.clone(),
            least,
            most: ranged.unwrap_or(least.max(*devices)),
            claimed: target.hardware.devices.map(|kind| (claim_for(kind, 1), placed(whole))),
            template,
        })
    }

    /// The resource under which a form asks for the count.
    pub fn counted_as(&self) -> &str {
        self.template.accelerator().unwrap_or(NVIDIA_GPU)
    }

    pub fn range(&self) -> Range {
        Range { min: Quantity::units(self.least.into()), max: Some(Quantity::units(self.most.into())) }
    }

    /// With the GPUs' share of a node. `claim` is the name for its ResourceClaimTemplate, if it needs one.
    pub fn sized(&self, count: u32, claim: &str) -> Proposal {
        let Some((spec, whole)) = &self.claimed else {
            let asked = [(self.counted_as().to_owned(), Quantity::units(count.into()))].into();
            let sized = self.template.clone().following(&asked);
            let fixed = Template { per_gpu: false, ranges: [].into(), whole_node: [].into(), ..sized };
            return Proposal { template: fixed, claim: None };
        };
        let (mut template, mut spec) = (self.template.clone(), spec.clone());
        template.resources.values_mut().for_each(|amount| *amount = *amount * count);
        spec["spec"]["devices"]["requests"][0]["exactly"]["count"] = count.into();
        let template = if count == self.most { whole.clone() } else { template };
        Proposal { template: Template { claim_template: claim.to_owned(), ..template }, claim: Some(spec) }
    }
}
