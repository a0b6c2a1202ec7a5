//! Templates for the hardware that a cluster has: one for each accelerator, and a few sizes without any.

mod model;
mod nodes;
mod size;

use std::collections::BTreeMap;

use berth_k8s::{Kind, OS_LABEL, Object, devices::ResourceClaimTemplate};
use berth_model::{StringMap, accelerator::Accelerator, names, template::Template, words};
use berth_placement::{
    hardware::{DeviceKind, Offering, TPU_TOPOLOGY},
    pools::{self, Machine},
    snapshot::Snapshot,
};
use itertools::Itertools;
use serde_json::{Value, json};

pub use self::model::{Model, models};
use self::nodes::Target;
use crate::revision;

const ARCH_LABEL: &str = "kubernetes.io/arch";

pub struct Proposal {
    pub template: Template,
    /// The spec of the ResourceClaimTemplate that the template names.
    claim: Option<Value>,
}

/// What machines must have in common to share a template.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Hardware<'a> {
    offering: Option<&'a Offering>,
    devices: Option<&'a DeviceKind>,
    /// Each is `None` where it is the usual one.
    os: Option<&'a str>,
    arch: Option<&'a str>,
    topology: Option<&'a str>,
}

/// Whole cards come first, the largest leading.
pub fn for_cluster(snapshot: &Snapshot) -> Vec<Proposal> {
    let machines = pools::profiles(snapshot).into_iter().flat_map(|pool| pool.machines).collect_vec();
    let proposals = by_hardware(&machines).flat_map(|(hardware, alike)| {
        let target = Target::of(hardware, &alike, &machines, &StringMap::new());
        match hardware.offering {
            Some(offering) => target.accelerated(offering),
            None if target.is_set_aside() => Vec::new(),
            None => size::plain(&target.machines).map(|(title, size)| target.proposal(title, size, 0)).collect(),
        }
    });
    named(proposals.collect())
}

/// Their pods stay in the pool. It is empty if there is no such pool, or no size is known of its nodes.
pub fn for_pool(name: &str, snapshot: &Snapshot) -> Vec<Proposal> {
    let (own, others): (Vec<_>, Vec<_>) = pools::profiles(snapshot).into_iter().partition(|pool| pool.name == name);
    let Some(pool) = own.into_iter().next() else { return Vec::new() };
    let members = pool.machines.len();
    let machines = pool.machines.into_iter().chain(others.into_iter().flat_map(|pool| pool.machines)).collect_vec();
    let mut kinds = by_hardware(&machines[..members]).collect_vec();
    if kinds.iter().any(|(hardware, _)| hardware.offering.is_some()) {
        kinds.retain(|(hardware, _)| hardware.offering.is_some());
    }
    let proposals = kinds.iter().flat_map(|(hardware, alike)| {
        let target = Target::of(*hardware, alike, &machines, &pool.selector);
        match hardware.offering {
            Some(offering) => target.accelerated(offering),
            None => vec![target.proposal(name, size::quarter(&target.machines), 0)],
        }
    });
    let mut proposals = proposals.collect_vec();
    let are_models = proposals.len() > 1 && kinds.iter().any(|(hardware, _)| hardware.offering.is_some());
    for Proposal { template, .. } in &mut proposals {
        template.name = names::slug(&if are_models { format!("{name} {}", template.name) } else { name.to_owned() });
    }
    named(proposals)
}

fn by_hardware(machines: &[Machine]) -> impl Iterator<Item = (Hardware<'_>, Vec<&Machine>)> {
    let mut groups = BTreeMap::<_, Vec<_>>::new();
    for machine in machines {
        let label = |key: &str, usual: &str| machine.labels.get(key).map(String::as_str).filter(|own| *own != usual);
        let (os, arch, topology) = (label(OS_LABEL, "linux"), label(ARCH_LABEL, "amd64"), label(TPU_TOPOLOGY, ""));
        let plain = Hardware { offering: None, devices: None, os, arch, topology };
        let fitted = machine.accelerators.iter();
        let fitted =
            fitted.map(|it| Hardware { offering: Some(&it.offering), devices: it.devices.as_deref(), ..plain });
        for hardware in fitted.chain((!machine.is_accelerated()).then_some(plain)) {
            groups.entry(hardware).or_default().push(machine);
        }
    }
    let groups = groups.into_iter().flat_map(|(hardware, alike)| {
        let parts = if hardware.offering.is_some() && hardware.devices.is_none() {
            nodes::selectable(alike)
        } else {
            vec![alike]
        };
        parts.into_iter().map(move |part| (hardware, part))
    });
    groups.sorted_by_key(|(it, _)| (it.offering.is_none(), it.offering.map(|it| it.accelerator.rank())))
}

/// Namesakes are told apart by their titles, and failing that by a number.
fn named(mut proposals: Vec<Proposal>) -> Vec<Proposal> {
    let uses = proposals.iter().map(|one| one.template.name.clone()).counts();
    let mut taken = BTreeMap::<_, u32>::new();
    for Proposal { template, claim } in &mut proposals {
        if uses[&template.name] > 1 {
            template.name = names::slug(&template.display_name);
        }
        let turn = taken.entry(template.name.clone()).and_modify(|turn| *turn += 1).or_insert(1);
        if *turn > 1 {
            template.name = format!("{}-{turn}", template.name);
        }
        template.claim_template = claim.as_ref().map(|_| template.name.clone()).unwrap_or_default();
    }
    proposals
}

impl Target<'_> {
    fn accelerated(&self, offering: &Offering) -> Vec<Proposal> {
        let short = Accelerator { gigabytes: None, ..offering.accelerator.clone() }.to_string().replace(" MIG ", " ");
        let sizes = size::accelerated(offering, self.hardware, &self.machines).into_iter();
        let proposals = sizes.map(|(devices, size)| {
            let [title, name] = [offering.accelerator.to_string(), short.clone()]
                .map(|model| if devices > 1 { format!("{model} x{devices}") } else { model });
            let mut proposal = self.proposal(&title, size, devices);
            proposal.template.name = names::slug(&self.hardware.title(&name));
            proposal
        });
        proposals.collect()
    }

    /// `devices` is how many its claim asks for, if it has one.
    fn proposal(&self, title: &str, size: Template, devices: u32) -> Proposal {
        let display_name = self.hardware.title(title);
        let template = Template {
            name: names::slug(&display_name),
            display_name,
            node_selector: self.node_selector.clone(),
            node_affinity: self.node_affinity.clone(),
            tolerations: self.tolerations.clone(),
            ..size
        };
        Proposal { template, claim: self.hardware.devices.map(|kind| claim_for(kind, devices)) }
    }
}

impl Hardware<'_> {
    fn title(&self, start: &str) -> String {
        let os = self.os.map(|os| if os == "windows" { "Windows" } else { os });
        let unusual = [self.topology, os, self.arch].into_iter().flatten();
        match words::list(unusual.filter(|word| !word.eq_ignore_ascii_case(start)), usize::MAX) {
            unusual if unusual.is_empty() => start.to_owned(),
            unusual => format!("{start}, {unusual}"),
        }
    }
}

fn claim_for(DeviceKind { driver, class, traits, .. }: &DeviceKind, count: u32) -> Value {
    // A string of JSON is one of CEL too.
    let attributes = format!("device.attributes[{}]", json!(driver));
    let tests = traits
        .iter()
        .map(|(name, value)| format!("has({attributes}.{name}) && {attributes}.{name} == {}", json!(value)));
    let selectors = tests.map(|expression| json!({ "cel": { "expression": expression } })).collect_vec();
    let request =
        json!({ "name": "device", "exactly": { "deviceClassName": class, "count": count, "selectors": selectors } });
    json!({ "spec": { "devices": { "requests": [request] } } })
}

impl Proposal {
    /// It changes with anything that would be published.
    pub fn id(&self) -> String {
        format!("{}.{}", self.template.name, revision::of(&(&self.template, &self.claim)))
    }

    /// The cluster as it would be with its ResourceClaimTemplate.
    pub fn beside(&self, namespace: &str, snapshot: &Snapshot) -> Snapshot {
        let claim =
            self.claim_template(namespace).and_then(|claim| berth_k8s::read::<ResourceClaimTemplate>(claim).ok());
        snapshot.with(claim.map(|claim| Object::ResourceClaimTemplate(claim.into())))
    }

    /// The manifest of its ResourceClaimTemplate.
    pub fn claim_template(&self, namespace: &str) -> Option<Value> {
        let resource = Kind::ResourceClaimTemplate.resource();
        let metadata = json!({ "name": self.template.claim_template, "namespace": namespace });
        let spec = self.claim.as_ref()?;
        Some(json!({ "apiVersion": resource.api_version, "kind": resource.kind, "metadata": metadata, "spec": spec }))
    }
}
