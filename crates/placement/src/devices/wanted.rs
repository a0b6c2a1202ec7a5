//! The claims of a pod: those that it lists, and those that the scheduler makes for its extended resources.

use std::{borrow::Cow, cmp::Reverse};

use berth_k8s::{
    Feature,
    devices::{DeviceClaim, DeviceClass, PodClaim, ResourceClaim, ResourceClaimTemplate},
};
use berth_model::forecast::Cause;

use crate::{
    effort,
    filters::IncomingPod,
    snapshot::{Footprint, PodInfo, Snapshot},
};

pub(crate) struct Wanted<'a> {
    /// As the pod's author knows it.
    pub name: &'a str,
    pub source: Source<'a>,
    pub devices: Cow<'a, DeviceClaim>,
}

#[derive(Clone, Copy)]
pub(crate) enum Source<'a> {
    /// Each pod gets a claim of its own.
    Template(&'a ResourceClaimTemplate),
    /// All the pods share it.
    Claim(&'a ResourceClaim),
    /// Each pod gets a claim of its own, on a node whose device plugins offer none of the resource.
    Resource,
}

impl<'a> Wanted<'a> {
    pub fn by(incoming: &'a IncomingPod, snapshot: &'a Snapshot) -> impl Iterator<Item = Result<Self, Cause>> {
        let IncomingPod { pod, footprint, .. } = incoming;
        // A pod that exists has had its claims made.
        let made = |entry: &PodClaim| {
            let status = pod.status.resource_claim_statuses.iter().find(|status| status.name == entry.name)?;
            snapshot.get::<ResourceClaim>(&pod.metadata.namespace, &status.resource_claim_name)
        };
        Self::of(footprint, &pod.metadata.namespace, snapshot, made)
    }

    pub fn any(incoming: &IncomingPod, snapshot: &Snapshot) -> bool {
        Wanted::by(incoming, snapshot).next().is_some()
    }

    pub fn of(
        footprint: &'a Footprint,
        namespace: &'a str,
        snapshot: &'a Snapshot,
        made: impl Fn(&PodClaim) -> Option<&'a ResourceClaim>,
    ) -> impl Iterator<Item = Result<Self, Cause>> {
        let entries = footprint.device_claims.iter().filter(|entry| is_judged(entry, snapshot));
        let listed = entries.map(move |entry| {
            let (name, template) = (&entry.resource_claim_name, &entry.resource_claim_template_name);
            let missing = |kind: &str, name: &str| Cause::DeviceObject { kind: kind.to_owned(), name: name.to_owned() };
            let (source, spec) = match made(entry).or_else(|| snapshot.get(namespace, name)) {
                Some(claim) if claim.metadata.deletion_timestamp.is_none() => (Source::Claim(claim), &claim.spec),
                _ if template.is_empty() => return Err(missing("ResourceClaim", name)),
                _ => {
                    let found = snapshot.get(namespace, template);
                    let found: &ResourceClaimTemplate =
                        found.ok_or_else(|| missing("ResourceClaimTemplate", template))?;
                    (Source::Template(found), &found.spec.spec)
                }
            };
            Ok(Self { name: &entry.name, source, devices: Cow::Borrowed(&spec.devices) })
        });
        listed.chain(footprint.requests.iter().filter_map(|(name, amount)| {
            let devices =
                DeviceClaim::of(&backing(name, snapshot)?.metadata.name, (*amount).try_into().unwrap_or(u32::MAX));
            Some(Ok(Self { name, source: Source::Resource, devices: Cow::Owned(devices) }))
        }))
    }
}

/// A snapshot of Berth 0.1 does not say where a stored pod's claims come from.
pub(crate) fn is_judged(entry: &PodClaim, snapshot: &Snapshot) -> bool {
    let is_known = !(entry.resource_claim_name.is_empty() && entry.resource_claim_template_name.is_empty());
    is_known && snapshot.release().has(Feature::DeviceClaims)
}

/// The class that serves a resource. Of several, the newest.
pub(crate) fn backing<'a>(resource: &str, snapshot: &'a Snapshot) -> Option<&'a DeviceClass> {
    let classes = snapshot.within::<DeviceClass>("").filter(|class| class.backs(resource));
    let honoured = classes.filter(|class| {
        let is_named = class.spec.extended_resource_name == resource;
        snapshot.release().has(Feature::DevicesAsResources) || (is_named && class.metadata.is_stored())
    });
    honoured.min_by_key(|class| Reverse(class.metadata.created()))
}

/// The claims that are reserved for a pod of the snapshot.
pub(crate) fn held_by<'a>(namespace: &str, pod: &str, snapshot: &'a Snapshot) -> Vec<&'a ResourceClaim> {
    let has_claims = |pod: &PodInfo| Wanted::of(&pod.footprint, namespace, snapshot, |_| None).next().is_some();
    if !snapshot.pods.get(namespace, pod).is_some_and(has_claims) {
        return Vec::new();
    }
    let claims = snapshot.within::<ResourceClaim>(namespace).inspect(|_| effort::spend(2));
    claims.filter(|claim| claim.status.reserved_for.iter().any(|user| user.name == pod)).collect()
}
