//! Dynamic resource allocation, as kube-scheduler's structured allocator does it.
//!
//! The [`Inventory`] is what drivers publish, and a [`Ledger`] what claims hold of it. A [`Demand`] is what a workload's
//! pods ask for, and an [`Allotment`] gives it to them one pod at a time.

mod allocator;
mod allotment;
mod demand;
mod inventory;
mod ledger;
mod selection;
mod wanted;

pub(crate) use self::{
    allocator::Refusal,
    allotment::Allotment,
    demand::Demand,
    inventory::Inventory,
    ledger::Ledger,
    wanted::{Source, Wanted, backing, held_by, is_judged},
};
