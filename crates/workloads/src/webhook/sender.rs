//! Who sends a request. Anyone can write an owner reference, so what counts is whether its sender is that controller.

use berth_k8s::is_custom_group;
use berth_placement::snapshot::Snapshot;
use serde_json::Value;

use super::Request;
use crate::{json, kinds};

/// Prefixes of the user names of Kubernetes' own controllers.
const CONTROL_PLANE: [&str; 2] = ["system:kube-controller-manager", "system:serviceaccount:kube-system:"];
const SERVICE_ACCOUNT: &str = "system:serviceaccount:";
const KUBELET: &str = "system:node:";
/// The API server adds this to the user of a token that was made for a pod.
const POD_UID: &str = "authentication.kubernetes.io/pod-uid";

/// What a service account has been shown to be.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct SenderRights {
    /// The operator of the kind that owns the object.
    pub is_operator: bool,
    pub is_kueue: bool,
}

/// What a service account acts as if it were.
///
/// Operators' accounts have no fixed names. What tells them is the right to write the status of their kinds, which no
/// role for people has.
pub struct Claims<'a> {
    /// The controller of the kind that this owner reference names.
    pub operator_of: Option<&'a Value>,
    /// The controller of Kueue's Workloads.
    pub kueue: bool,
}

/// How far the owner of an object answers for it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Ownership {
    /// It has none, or a person says so.
    None,
    /// A machine says so, and is not known to be that owner's controller.
    Claimed,
    /// Its controller sends it, but Berth has not seen what that works from.
    Unreviewed,
    /// Its controller sends it, and works from an object that was judged when it was stored.
    Reviewed,
}

impl Claims<'_> {
    pub fn granted(&self) -> SenderRights {
        SenderRights { is_operator: self.operator_of.is_some(), is_kueue: self.kueue }
    }
}

impl Request {
    /// Nothing for a sender whose name says it all.
    pub fn claims(&self) -> Claims<'_> {
        let is_open = self.is_from(&[SERVICE_ACCOUNT]) && !self.is_from(&CONTROL_PLANE);
        Claims {
            operator_of: owner_of(&self.object).filter(|owner| is_open && is_custom(owner)),
            kueue: is_open && self.old_object.is_some(),
        }
    }

    pub(super) fn ownership(&self, rights: SenderRights, snapshot: &Snapshot) -> Ownership {
        let Some(owner) = owner_of(&self.object) else { return Ownership::None };
        let is_owner_itself =
            owner["kind"] == "Pod" && self.user_info.extra[POD_UID][0] == owner["uid"] && owner["uid"].is_string();
        if self.is_from(&CONTROL_PLANE) || rights.is_operator {
            // A pod is no template for others.
            let is_reviewed = kinds::of(owner, snapshot).is_some_and(|kind| kind.hooks().answers_for_its_pods())
                && owner["kind"] != "Pod";
            if is_reviewed { Ownership::Reviewed } else { Ownership::Unreviewed }
        } else if self.is_from(&[KUBELET]) && owner["kind"] == "Node" {
            // It only mirrors a static pod, which runs already.
            Ownership::Reviewed
        } else if is_owner_itself {
            Ownership::Unreviewed
        } else if self.is_from(&[SERVICE_ACCOUNT]) {
            Ownership::Claimed
        } else {
            Ownership::None
        }
    }

    pub(super) fn is_from_kueue(&self, rights: SenderRights) -> bool {
        rights.is_kueue || self.is_from(&CONTROL_PLANE)
    }

    fn is_from(&self, prefixes: &[&str]) -> bool {
        prefixes.iter().any(|prefix| self.user_info.username.starts_with(prefix))
    }
}

/// The reference to an object's controller.
pub(super) fn owner_of(object: &Value) -> Option<&Value> {
    json::items(&object["metadata"]["ownerReferences"]).iter().find(|owner| owner["controller"] == true)
}

/// Only the control plane runs the controllers of Kubernetes' own kinds.
fn is_custom(owner: &Value) -> bool {
    let group = owner["apiVersion"].as_str().and_then(|version| version.split_once('/'));
    group.is_some_and(|(group, _)| is_custom_group(group))
}
