//! The `LimitRanger` plugin.

use berth_k8s::{LimitItem, LimitRange, Pod, Requirements};
use berth_model::{quantity::Quantity, resources::Resources};

use crate::{filters::Claimed, snapshot::Snapshot};

pub(super) fn fill(pod: &mut Pod, snapshot: &Snapshot) {
    for range in snapshot.within::<LimitRange>(&pod.metadata.namespace) {
        let (mut requests, mut limits) = (Resources::new(), Resources::new());
        for item in range.spec.limits.iter().filter(|item| item.r#type == "Container") {
            // A later source outranks an earlier, as when the API server fills in the range's own defaults.
            limits.extend([&item.max, &item.default].into_iter().flat_map(Clone::clone));
            requests.extend(
                [&item.min, &item.max, &item.default, &item.default_request].into_iter().flat_map(Clone::clone),
            );
        }
        for container in pod.spec.containers.iter_mut().chain(&mut pod.spec.init_containers) {
            fill_gaps(&mut container.resources.requests, &requests);
            fill_gaps(&mut container.resources.limits, &limits);
        }
    }
}

fn fill_gaps(own: &mut Resources, defaults: &Resources) {
    for (name, amount) in defaults {
        own.entry(name.clone()).or_insert(*amount);
    }
}

pub(super) fn faults(pod: &Pod, snapshot: &Snapshot) -> Vec<String> {
    let mut faults = Vec::new();
    for range in snapshot.within::<LimitRange>(&pod.metadata.namespace) {
        for item in &range.spec.limits {
            let subjects = match item.r#type.as_str() {
                "Container" => pod
                    .spec
                    .all_containers()
                    .map(|one| (format!("container {}", one.name), one.resources.clone()))
                    .collect(),
                "PersistentVolumeClaim" => claims(pod, snapshot),
                "Pod" => vec![("the pod".to_owned(), whole(pod))],
                _ => Vec::new(),
            };
            for (subject, resources) in subjects {
                let breaches = breaches(item, &resources);
                faults.extend(breaches.map(|(has, allowed)| {
                    format!("{subject} {has}, but the limit range {} {allowed}", range.metadata.name)
                }));
            }
        }
    }
    faults
}

/// Those that are made with the pod. A claim's request is held to the maximum too.
fn claims(pod: &Pod, snapshot: &Snapshot) -> Vec<(String, Requirements)> {
    let new = Claimed::by(pod, snapshot).filter(|one| one.is_new).filter_map(|one| {
        let size: Resources = [("storage".to_owned(), one.claim?.spec.resources.requests.storage)].into();
        Some((format!("the claim {}", one.name), Requirements { requests: size.clone(), limits: size }))
    });
    new.collect()
}

/// A range does not count a runtime's overhead.
fn whole(pod: &Pod) -> Requirements {
    let mut pod = pod.clone();
    pod.spec.overhead.clear();
    Requirements { requests: pod.requests(), limits: pod.limits() }
}

/// For each bound that is broken: what there is, and what the range allows.
fn breaches(item: &LimitItem, resources: &Requirements) -> impl Iterator<Item = (String, String)> {
    let amounts = |name: &String| (resources.requests.get(name).copied(), resources.limits.get(name).copied());
    let below = item.min.iter().filter_map(move |(name, min)| {
        let has = match amounts(name) {
            (None, _) => format!("requests no {name}"),
            (Some(request), _) if request < *min => format!("requests {request} {name}"),
            (_, Some(limit)) if limit < *min => format!("is limited to {limit} {name}"),
            _ => return None,
        };
        Some((has, format!("asks for at least {min}")))
    });
    let above = item.max.iter().filter_map(move |(name, max)| {
        let has = match amounts(name) {
            (_, None) => format!("has no {name} limit"),
            (_, Some(limit)) if limit > *max => format!("is limited to {limit} {name}"),
            (Some(request), _) if request > *max => format!("requests {request} {name}"),
            _ => return None,
        };
        Some((has, format!("allows at most {max}")))
    });
    let lopsided = item.max_limit_request_ratio.iter().filter_map(move |(name, ratio)| {
        let (request, limit) = amounts(name);
        let has = match (request.unwrap_or_default(), limit.unwrap_or_default()) {
            (request, limit) if request.is_zero() || limit.is_zero() => format!("lacks a request or a limit of {name}"),
            (request, limit) if exceeds(limit, request, *ratio) => {
                format!("requests {request} {name} and is limited to {limit}")
            }
            _ => return None,
        };
        Some((has, format!("allows a limit of at most {ratio} times the request")))
    });
    below.chain(above).chain(lopsided)
}

/// The API server divides floats here, and so refuses some ratios that are exactly at the bound. Agreeing with it
/// matters more than being exact.
fn exceeds(limit: Quantity, request: Quantity, ratio: Quantity) -> bool {
    limit.to_millis() as f64 / request.to_millis() as f64 * 1000.0 > ratio.to_millis() as f64
}
