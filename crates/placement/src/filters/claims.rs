//! A pod's claims, with the volumes and classes behind them. Four filters read these.

use berth_k8s::{PersistentVolume, PersistentVolumeClaim, Pod, StorageClass};

use crate::snapshot::Snapshot;

pub(crate) struct Claimed<'a> {
    pub name: String,
    /// `None` if it does not exist and nothing will make it.
    pub claim: Option<&'a PersistentVolumeClaim>,
    /// Whether `claim` is only a template, from which each pod will get its own.
    pub is_template: bool,
    pub volume: Option<&'a PersistentVolume>,
    pub class: Option<&'a StorageClass>,
}

impl<'a> Claimed<'a> {
    pub fn by(pod: &'a Pod, snapshot: &'a Snapshot) -> impl Iterator<Item = Self> {
        pod.spec.volumes.iter().filter_map(move |volume| {
            let claimed = Self::named(volume.claim_name(&pod.metadata.name)?, &pod.metadata.namespace, snapshot);
            let Some(ephemeral) = volume.ephemeral.as_ref().filter(|_| claimed.claim.is_none()) else {
                return Some(claimed);
            };
            let template = &ephemeral.volume_claim_template;
            let class = match template.class_name() {
                Some(name) => snapshot.named(name),
                None => snapshot.within::<StorageClass>("").find(|class| class.is_default()),
            };
            Some(Self { name: volume.name.clone(), claim: Some(template), is_template: true, volume: None, class })
        })
    }

    pub fn named(name: String, namespace: &str, snapshot: &'a Snapshot) -> Self {
        let claim = snapshot.get::<PersistentVolumeClaim>(namespace, &name);
        let volume = claim.and_then(|claim| snapshot.named(&claim.spec.volume_name));
        let class = claim.and_then(|claim| snapshot.named(claim.class_name()?));
        Self { name, claim, is_template: false, volume, class }
    }

    /// Whether it gets its volume only once the scheduler has picked a node.
    pub fn waits_for_pod(&self) -> bool {
        self.claim.is_some_and(|claim| claim.spec.volume_name.is_empty())
            && self.class.is_some_and(StorageClass::waits_for_pod)
    }
}
