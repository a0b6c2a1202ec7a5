//! What the buttons of reading pages call. A button names its function and arguments, so it needs no island.
//!
//! `plan` is the digest of the plan that was shown. Without it nothing that exists is changed unseen.

pub mod settings;
pub mod webhook;
pub mod workloads;

use berth_model::consent::Consent;

use crate::forms::Agreement;

fn consent(plan: Option<String>) -> Consent {
    plan.map_or(Agreement::Nothing, Agreement::Plan).into()
}
