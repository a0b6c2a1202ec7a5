//! What Kueue charges for one pod.

use std::collections::BTreeMap;

use berth_k8s::{
    Pod,
    kueue::{ClusterQueue, Counting, DeviceMapping},
};
use berth_model::{
    forecast::{Code, Finding, Verdict},
    quantity::Quantity,
    resources::{PODS, Resources},
};

use super::{Ask, Lot};
use crate::{
    admission,
    devices::{Source, Wanted, backing},
    snapshot::{Amount, Footprint, Size, Snapshot, to_amount},
};

/// A pod set, and what each of its pods takes.
pub(super) struct Charged<'a> {
    pub ask: &'a Ask,
    pub quota: BTreeMap<String, Amount>,
    /// Of a node. Exclusions and transformations do not change it.
    pub size: Size,
}

type Obstacle = (Verdict, Finding);

pub(super) fn of_lot<'a>(
    lot: &'a Lot,
    queue: &ClusterQueue,
    snapshot: &Snapshot,
) -> Result<Vec<Charged<'a>>, Obstacle> {
    lot.asks.iter().map(|ask| of_ask(ask, queue, snapshot)).collect()
}

fn of_ask<'a>(ask: &'a Ask, queue: &ClusterQueue, snapshot: &Snapshot) -> Result<Charged<'a>, Obstacle> {
    let (pod, plain) = (admission::as_kueue_sees(&ask.pod, snapshot), Counting::default());
    let counting = snapshot.kueues_configuration().map_or(&plain, |configuration| &configuration.resources);
    if let Some(resource) = above_its_limit(&pod) {
        return Err(never(
            ask,
            &format!("with the defaults of a limit range it requests more {resource} than its limit"),
        ));
    }
    let (footprint, mut requests) = (Footprint::of(&pod), pod.requests());
    requests.retain(|name, _| !counting.exclude_resource_prefixes.iter().any(|prefix| name.starts_with(prefix)));
    let mut quota = BTreeMap::new();
    for (name, amount) in transformed(&requests, counting).into_iter().chain(claimed(ask, &footprint, snapshot)?) {
        let mapping = backing(&name, snapshot).and_then(|class| mapping_of(&class.metadata.name, counting));
        let name = mapping.map_or(name, |mapping| mapping.name.clone());
        let amount = Amount::from(to_amount(&name, amount));
        *quota.entry(name).or_default() += amount;
    }
    // Even none of a resource gets a flavor, but needs no quota.
    let is_lenient = counting.quota_check_strategy == "IgnoreUndeclared" || ask.count == 0;
    quota.retain(|name, amount| queue.group_of(name).is_some() || (*amount > 0 && !is_lenient));
    quota.extend(queue.group_of(PODS).map(|_| (PODS.to_owned(), 1)));
    Ok(Charged { ask, quota, size: footprint.requests.into() })
}

fn never(ask: &Ask, cause: &str) -> Obstacle {
    (Verdict::Unschedulable, Code::QueueQuota.says(format!("Kueue never admits {}: {cause}.", ask.name)))
}

fn above_its_limit(pod: &Pod) -> Option<&String> {
    pod.spec.all_containers().map(|container| &container.resources).find_map(|own| {
        let mut requests = own.requests.iter();
        Some(requests.find(|(name, amount)| own.limits.get(*name).is_some_and(|limit| *amount > limit))?.0)
    })
}

fn transformed(requests: &Resources, counting: &Counting) -> Vec<(String, Quantity)> {
    let (mut kept, mut made) = (Vec::new(), Resources::new());
    for (name, &amount) in requests {
        let rule = counting.transformations.iter().find(|rule| rule.input == *name);
        kept.extend(rule.is_none_or(|rule| rule.strategy != "Replace").then(|| (name.clone(), amount)));
        let Some(rule) = rule else { continue };
        let input = requests.get(&rule.multiply_by).map_or(amount, |factor| product(amount, *factor));
        for (output, factor) in &rule.outputs {
            *made.entry(output.clone()).or_default() += product(input, *factor);
        }
    }
    kept.extend(made.into_iter().map(|(name, amount)| (name, amount.max(Quantity::ZERO))));
    kept
}

fn product(a: Quantity, b: Quantity) -> Quantity {
    let millis = Amount::from(a.to_millis()) * Amount::from(b.to_millis()) / 1000;
    Quantity::millis(millis.clamp(i64::MIN.into(), i64::MAX.into()) as i64)
}

fn mapping_of<'a>(class: &str, counting: &'a Counting) -> Option<&'a DeviceMapping> {
    counting.device_class_mappings.iter().find(|mapping| mapping.device_class_names.iter().any(|own| own == class))
}

/// The devices of its claims, under the names that Kueue's configuration gives their classes.
fn claimed(ask: &Ask, footprint: &Footprint, snapshot: &Snapshot) -> Result<Vec<(String, Quantity)>, Obstacle> {
    let unknown = |cause: &str| {
        (Verdict::Unknown, Code::ResourceClaims.says(format!("{} has a device claim. {cause}", ask.name)))
    };
    let mut devices = Vec::new();
    // The forecast of its nodes reports a claim that is missing.
    for Wanted { source, devices: claim, .. } in
        Wanted::of(footprint, &ask.pod.metadata.namespace, snapshot, |_| None).flatten()
    {
        let counting = match (source, snapshot.kueues_configuration()) {
            (Source::Resource, _) => continue,
            (_, None) => {
                return Err(unknown("Berth does not see Kueue's configuration, which says how that is counted."));
            }
            (Source::Claim(_), _) => return Err(never(ask, "it takes claims only from a ResourceClaimTemplate")),
            (Source::Template(_), Some(configuration)) => &configuration.resources,
        };
        for request in &claim.requests {
            let exact = request.exactly.as_ref().filter(|one| one.admin_access || one.allocation_mode != "All");
            let exact = exact.ok_or_else(|| never(ask, "it takes only requests for an exact number of devices"))?;
            let class = &exact.device_class_name;
            match mapping_of(class, counting) {
                _ if exact.admin_access => {}
                None => return Err(never(ask, &format!("its configuration does not map the DeviceClass {class}"))),
                Some(mapping) if !mapping.sources.is_empty() => {
                    return Err(unknown("Kueue counts those devices by their size, which Berth does not model."));
                }
                Some(mapping) => devices.push((mapping.name.clone(), Quantity::units(exact.count.max(1).into()))),
            }
        }
    }
    Ok(devices)
}
