//! The data that would go with an object.

use std::collections::HashSet;

use berth_k8s::{Owner, PersistentVolumeClaim};
use berth_model::{
    plan::{Consequence, ConsequenceCode as Code},
    problem::Problem,
    words,
};
use berth_placement::snapshot::Snapshot;
use serde_json::Value;

use super::StoredWorkload;
use crate::{
    json::{items, text},
    kinds::{self, Data},
};

/// By group and kind, with what deleting one loses.
const IRREPLACEABLE: [(&str, &str, &str); 6] = [
    ("", "PersistentVolumeClaim", "its data"),
    ("", "PersistentVolume", "its data"),
    ("", "Namespace", "everything in it"),
    ("apiextensions.k8s.io", "CustomResourceDefinition", "every object of its kind"),
    ("snapshot.storage.k8s.io", "VolumeSnapshot", "its data"),
    ("snapshot.storage.k8s.io", "VolumeSnapshotContent", "its data"),
];

/// How to delete an object that is to be made anew.
pub struct Replacement {
    /// What it owns must outlive it. Its successor adopts the claims, and its pods are to be deleted one by one.
    pub orphans: bool,
    pub consequence: Option<Consequence>,
}

/// Fails for an object that cannot be deleted without a loss of data. `immutable` is why it would have to be.
pub fn replacement(
    stored: &Value,
    workload: Option<&StoredWorkload>,
    immutable: &[String],
    snapshot: &Snapshot,
) -> Result<Replacement, Problem> {
    let (group, kind) = group_and_kind(stored);
    let claims = workload.map_or_else(|| owned_by(stored, |_| false, snapshot), |workload| workload.claims(snapshot));
    let refusal = |loss: &str| {
        Problem::Inapplicable(format!(
            "{kind} {} cannot be changed in {}, and Berth does not replace it, since {loss} would be lost. \
             Undo that change, use another name, or delete it yourself.",
            text(&stored["metadata"]["name"]),
            words::list(immutable, 5),
        ))
    };
    if let Some((.., loss)) = IRREPLACEABLE.iter().find(|one| (one.0, one.1) == (group, kind)) {
        return Err(refusal(loss));
    }
    let data = data_of(stored);
    if data == Data::Files {
        return Err(refusal("its files"));
    }
    if data == Data::PerOrdinal {
        // The policy counts too, since the snapshot may not have its newest claims.
        let orphans = !claims.is_empty() || retention(stored)["whenDeleted"] == "Delete";
        let consequence = Code::ClaimsKept.about(claims, |claims| format!("Its claims stay: {claims}."));
        return Ok(Replacement { orphans, consequence });
    }
    if !claims.is_empty() && data != Data::Ephemeral {
        return Err(refusal(&format!("the data in {}", words::list(claims, 5))));
    }
    let is_unknown = workload.is_none() && !items(&stored["metadata"]["finalizers"]).is_empty();
    let cleanup =
        || Code::DataDeleted.says("Its operator cleans up after it, and Berth cannot tell what that deletes.");
    Ok(Replacement { orphans: false, consequence: is_unknown.then(cleanup) })
}

impl StoredWorkload {
    /// Those that it owns, or a controller between it and its pods does, such as a CronJob's Job.
    pub(super) fn claims(&self, snapshot: &Snapshot) -> Vec<String> {
        let (slots, namespace) = (self.slots_of(&self.object, snapshot), self.namespace());
        let pods = slots.iter().flat_map(|slot| slot.pods(&self.object, namespace, snapshot));
        let controllers: HashSet<_> = pods.filter_map(|(_, pod)| pod.controller.as_deref()).collect();
        let is_made = |owner: &Owner| {
            let mut made = slots.iter().filter(|slot| slot.owner.is_some());
            made.any(|slot| {
                let controls_a_pod = || controllers.iter().any(|one| one.name == owner.name);
                slot.is_made_by(owner, &self.object, namespace, snapshot).unwrap_or_else(controls_a_pod)
            })
        };
        owned_by(&self.object, is_made, snapshot)
    }

    /// Those of its pods' ephemeral volumes.
    pub(super) fn claims_of_pods(&self, snapshot: &Snapshot) -> Vec<String> {
        let (slots, namespace) = (self.slots_of(&self.object, snapshot), self.namespace());
        let pods = slots.iter().flat_map(|slot| slot.pods(&self.object, namespace, snapshot));
        let pods: HashSet<_> = pods.map(|(name, _)| name).collect();
        owned(namespace, |owner| owner.kind == "Pod" && pods.contains(owner.name.as_str()), snapshot)
    }
}

/// The files that an operator deletes with a workload, in claims that others share.
pub(super) fn files_of(stored: &Value) -> Option<Consequence> {
    (data_of(stored) == Data::Files).then(|| Code::DataDeleted.says("Its files are deleted."))
}

pub(super) fn deleted(mut claims: Vec<String>) -> Option<Consequence> {
    claims.sort();
    claims.dedup();
    Code::ClaimsDeleted.about(claims, |claims| format!("These claims are deleted, with their data: {claims}."))
}

/// The names of the claims that the garbage collector would delete with an object.
/// `is_made` tells the controllers that it has made in turn.
fn owned_by(object: &Value, is_made: impl Fn(&Owner) -> bool, snapshot: &Snapshot) -> Vec<String> {
    let metadata = &object["metadata"];
    let is_it =
        |owner: &Owner| berth_k8s::kind_of(object) == owner.kind && metadata["name"] == owner.name || is_made(owner);
    owned(&text(&metadata["namespace"]), is_it, snapshot)
}

fn owned(namespace: &str, is_gone: impl Fn(&Owner) -> bool, snapshot: &Snapshot) -> Vec<String> {
    let claims = snapshot.within::<PersistentVolumeClaim>(namespace).map(|claim| &claim.metadata);
    let goes = |owners: &[Owner]| !owners.is_empty() && owners.iter().all(&is_gone);
    claims.filter(|claim| goes(&claim.owner_references)).map(|claim| claim.name.clone()).collect()
}

/// Those of the ordinals that a StatefulSet gives up in becoming `updated`, if its policy is to delete them.
pub(super) fn scaled_away(stored: &Value, updated: &Value, snapshot: &Snapshot) -> Vec<String> {
    if data_of(updated) != Data::PerOrdinal || retention(updated)["whenScaled"] != "Delete" {
        return Vec::new();
    }
    let [before, after] = [stored, updated].map(|set| {
        let start = set["spec"]["ordinals"]["start"].as_u64().unwrap_or(0);
        start..start.saturating_add(set["spec"]["replicas"].as_u64().unwrap_or(1))
    });
    let (metadata, templates) = (&stored["metadata"], items(&stored["spec"]["volumeClaimTemplates"]));
    let prefix = |template: &Value| format!("{}-{}-", text(&template["metadata"]["name"]), text(&metadata["name"]));
    let prefixes: Vec<_> = templates.iter().map(prefix).collect();
    let is_given_up = |name: &String| {
        let mut ordinals = prefixes.iter().filter_map(|prefix| name.strip_prefix(prefix)?.parse().ok());
        ordinals.any(|ordinal| before.contains(&ordinal) && !after.contains(&ordinal))
    };
    let claims = snapshot.within::<PersistentVolumeClaim>(&text(&metadata["namespace"]));
    claims.map(|claim| claim.metadata.name.clone()).filter(is_given_up).collect()
}

fn data_of(object: &Value) -> Data {
    kinds::built_in().iter().find(|kind| kind.resource().describes(object)).map_or(Data::Owned, |kind| kind.data())
}

fn retention(stateful_set: &Value) -> &Value {
    &stateful_set["spec"]["persistentVolumeClaimRetentionPolicy"]
}

fn group_and_kind(object: &Value) -> (&str, &str) {
    let group = object["apiVersion"].as_str().and_then(|version| version.split_once('/')).map(|(group, _)| group);
    (group.unwrap_or_default(), object["kind"].as_str().unwrap_or_default())
}
