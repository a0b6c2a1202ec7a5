//! A queue's quota as people see it, and a cluster in which quota has changed hands.

use berth_k8s::{
    Kind, Object,
    kueue::{self, ClusterQueue, FlavorAmounts, Workload},
};
use berth_model::{quantity::Quantity, workload::QuotaRow};

use super::tree::Tree;
use crate::snapshot::{Amount, Holder, Index, Snapshot, Usage, from_amount};

pub(super) fn quantity(resource: &str, amount: Amount) -> Quantity {
    from_amount(resource, amount.clamp(i64::MIN.into(), i64::MAX.into()) as i64)
}

pub fn quota_rows(queue: &ClusterQueue, snapshot: &Snapshot) -> Vec<QuotaRow> {
    let (tree, place) = Tree::around(queue, snapshot);
    let lines = queue.flavors().flat_map(|flavor| flavor.resources.iter().map(|one| (&flavor.name, one)));
    let rows = lines.filter_map(|(flavor, kueue::Amount { name, nominal_quota, .. })| {
        let line = tree.line(flavor, name)?;
        let [used, available] =
            [tree.account(place, line).used, tree.available(place, line)].map(|amount| quantity(name, amount));
        Some(QuotaRow { flavor: flavor.clone(), resource: name.clone(), nominal: *nominal_quota, used, available })
    });
    rows.collect()
}

/// The cluster once a workload has given back what it holds.
pub fn released(workload: &Workload, snapshot: &Snapshot) -> Snapshot {
    snapshot.changed(|index| Holder::of(workload).into_iter().for_each(|holder| release(index, &holder)))
}

pub(super) fn release(index: &mut Index, holder: &Holder) {
    index.remove(Kind::Workload, &holder.namespace, &holder.name);
    index.admissions().release(holder);
    report(index, holder, -1);
}

pub(super) fn reserve(index: &mut Index, holder: &Holder) {
    index.admissions().hold(holder.clone().into());
    report(index, holder, 1);
}

/// Changes a queue's status as Kueue would.
fn report(index: &mut Index, holder: &Holder, sign: Amount) {
    let Some(mut queue) = index.snapshot().named::<ClusterQueue>(&holder.cluster_queue).cloned() else { return };
    let flavors = &mut queue.status.flavors_reservation;
    for Usage { flavor, resource, amount } in &holder.usage {
        let change = quantity(resource, amount * sign);
        let totals = flavors.iter_mut().filter(|one| one.name == **flavor).flat_map(|one| &mut one.resources);
        match totals.into_iter().find(|one| one.name == **resource) {
            Some(one) => one.total = (one.total + change).max(Quantity::ZERO),
            None => {
                let total = kueue::Amount {
                    name: resource.to_string(),
                    total: change.max(Quantity::ZERO),
                    ..Default::default()
                };
                flavors.push(FlavorAmounts { name: flavor.to_string(), resources: vec![total] });
            }
        }
    }
    index.apply(Object::ClusterQueue(queue.into()));
}
