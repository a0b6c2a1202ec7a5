//! How much of a flavor a ClusterQueue can use, with what it may borrow from a flat cohort.

use berth_k8s::{
    Object,
    kueue::{Admission, Amount, ClusterQueue, Cohort, FlavorAmounts, ResourceGroup},
};
use berth_model::quantity::Quantity;

use crate::snapshot::Snapshot;

/// Of one resource in one flavor.
#[derive(Clone, Copy, Debug)]
pub struct Quota {
    pub nominal: Quantity,
    pub used: Quantity,
    pub available: Quantity,
    /// What would be available if nothing were in use.
    pub most: Quantity,
}

/// A queue's part in its cohort. What it will not lend is kept apart, and is used up first.
struct Share {
    amount: Amount,
    used: Quantity,
    kept: Quantity,
}

impl Quota {
    pub fn of(queue: &ClusterQueue, flavor: &str, resource: &str, snapshot: &Snapshot) -> Self {
        let own = Share::of(queue, flavor, resource);
        let (nominal, used, cohort) = (own.amount.nominal_quota, own.used, &queue.spec.cohort_name);
        if cohort.is_empty() {
            return Self { nominal, used, available: above(nominal, used), most: nominal };
        }
        let members = snapshot.within::<ClusterQueue>("").filter(|member| member.spec.cohort_name == *cohort);
        let shares: Vec<_> = members.map(|member| Share::of(member, flavor, resource)).collect();
        let cohorts_own = snapshot
            .named::<Cohort>(cohort)
            .map(|cohort| declared(&cohort.spec.resource_groups, flavor, resource).nominal_quota);
        let pooled: Quantity =
            shares.iter().map(|share| share.amount.nominal_quota - share.kept).chain(cohorts_own).sum();
        let drawn: Quantity = shares.iter().map(|share| above(share.used, share.kept)).sum();
        let capped = |amount: Quantity, spent| {
            own.amount.borrowing_limit.map_or(amount, |limit| amount.min(above(nominal + limit, spent)))
        };
        let available = above(above(own.kept, used) + pooled, drawn);
        Self { nominal, used, available: capped(available, used), most: capped(own.kept + pooled, Quantity::ZERO) }
    }
}

/// The cluster once a workload has given back the quota that it holds.
pub fn released(admission: &Admission, snapshot: &Snapshot) -> Snapshot {
    let Some(mut queue) = snapshot.named::<ClusterQueue>(&admission.cluster_queue).cloned() else {
        return snapshot.clone();
    };
    for set in &admission.pod_set_assignments {
        for (resource, held) in &set.resource_usage {
            let flavors = queue.status.flavors_reservation.iter_mut();
            let amounts = flavors.filter(|one| set.flavors.get(resource) == Some(&one.name));
            let amounts = amounts.flat_map(|one| &mut one.resources).filter(|amount| amount.name == *resource);
            amounts.for_each(|amount| amount.total = above(amount.total, *held));
        }
    }
    snapshot.with([Object::ClusterQueue(queue.into())])
}

/// A queue that has also given out these amounts, each of a flavor and a resource.
pub(super) fn reserved(mut queue: ClusterQueue, amounts: &[(String, String, Quantity)]) -> Object {
    let flavors = &mut queue.status.flavors_reservation;
    for (flavor, resource, more) in amounts {
        let total = find(&*flavors, flavor, resource).total + *more;
        // The first entry is the one that is read.
        let resources = vec![Amount { name: resource.clone(), total, ..Amount::default() }];
        flavors.insert(0, FlavorAmounts { name: flavor.clone(), resources });
    }
    Object::ClusterQueue(queue.into())
}

impl Share {
    fn of(queue: &ClusterQueue, flavor: &str, resource: &str) -> Self {
        let amount = declared(&queue.spec.resource_groups, flavor, resource);
        let kept = amount.lending_limit.map_or(Quantity::ZERO, |lent| above(amount.nominal_quota, lent));
        Self { used: find(&queue.status.flavors_reservation, flavor, resource).total, amount, kept }
    }
}

fn declared(groups: &[ResourceGroup], flavor: &str, resource: &str) -> Amount {
    find(groups.iter().flat_map(|group| &group.flavors), flavor, resource)
}

fn find<'a>(flavors: impl IntoIterator<Item = &'a FlavorAmounts>, flavor: &str, resource: &str) -> Amount {
    let mut amounts = flavors.into_iter().filter(|one| one.name == flavor).flat_map(|one| &one.resources);
    amounts.find(|amount| amount.name == resource).cloned().unwrap_or_default()
}

/// By how much `amount` exceeds `mark`.
fn above(amount: Quantity, mark: Quantity) -> Quantity {
    (amount - mark).max(Quantity::ZERO)
}
