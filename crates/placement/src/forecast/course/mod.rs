//! A workload's course through time, as its controller and the cluster steer it.
//!
//! Each file puts its question to the next, and the last puts it to the stages:
//! `node_selector`, `steps`, `parts`, `rivals`, `rollout`.

mod node_selector;
mod parts;
mod rivals;
mod rollout;
mod steps;

pub(super) use self::{
    node_selector::{assess, node_selector_of},
    rivals::after_earlier,
};
