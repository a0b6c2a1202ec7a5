//! A pod's claims, with the volumes and classes behind them. Several filters read these.

use std::cmp::Reverse;

use berth_k8s::{CSIDriver, PersistentVolume, PersistentVolumeClaim, Pod, StorageClass};

use crate::snapshot::Snapshot;

/// The provisioners from before CSI whose disks attach to one node.
const IN_TREE_DISKS: [&str; 3] = ["kubernetes.io/aws-ebs", "kubernetes.io/azure-disk", "kubernetes.io/gce-pd"];

pub(crate) struct Claimed<'a> {
    pub name: String,
    /// `None` if it does not exist and nothing will make it.
    pub claim: Option<&'a PersistentVolumeClaim>,
    /// Whether each pod has its own, for which `claim` stands.
    pub is_template: bool,
    /// Whether it is made only with the workload.
    pub is_new: bool,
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
            // A StatefulSet's pod has the claim of its ordinal here, if that exists.
            let template = &ephemeral.volume_claim_template;
            let stored = snapshot.get::<PersistentVolumeClaim>(&template.metadata.namespace, &template.metadata.name);
            let claimed = match stored {
                Some(stored) => Self::of(stored.metadata.name.clone(), stored, stored.is_new, snapshot),
                None => Self::of(volume.name.clone(), template, true, snapshot),
            };
            Some(Self { is_template: true, ..claimed })
        })
    }

    pub fn named(name: String, namespace: &str, snapshot: &'a Snapshot) -> Self {
        match snapshot.get::<PersistentVolumeClaim>(namespace, &name) {
            Some(claim) => Self::of(name, claim, claim.is_new, snapshot),
            None => Self { name, claim: None, is_template: false, is_new: false, volume: None, class: None },
        }
    }

    fn of(name: String, claim: &'a PersistentVolumeClaim, is_new: bool, snapshot: &'a Snapshot) -> Self {
        let class = match claim.class_name() {
            Some(name) => snapshot.named(name),
            None => default_class(snapshot).filter(|_| is_new),
        };
        Self {
            name,
            claim: Some(claim),
            is_template: false,
            is_new,
            volume: snapshot.named(&claim.spec.volume_name),
            class,
        }
    }

    /// Empty if it has none.
    pub fn class_name(&self) -> &'a str {
        let known = self.class.map(|class| class.metadata.name.as_str());
        known.or_else(|| self.claim?.class_name()).unwrap_or_default()
    }

    /// Whether it gets its volume only once the scheduler has picked a node.
    pub fn waits_for_pod(&self) -> bool {
        self.claim.is_some_and(|claim| claim.spec.volume_name.is_empty())
            && self.class.is_some_and(StorageClass::waits_for_pod)
    }

    /// Whether its volume can be attached to only one node at a time.
    pub fn is_disk(&self, snapshot: &Snapshot) -> bool {
        let modes = self.volume.map(|volume| &volume.spec.access_modes);
        let modes = modes.or(self.claim.map(|claim| &claim.spec.access_modes));
        let driver = match self.volume {
            Some(volume) => volume.spec.csi.as_ref().map(|csi| csi.driver.as_str()),
            None => self.class.map(|class| class.provisioner.as_str()),
        };
        let attaches = |driver: &str| match snapshot.named::<CSIDriver>(driver) {
            Some(known) => known.spec.attach_required != Some(false),
            None => IN_TREE_DISKS.contains(&driver) || !(driver.is_empty() || driver.contains('/')),
        };
        modes.is_some_and(|modes| *modes == ["ReadWriteOnce"]) && driver.is_some_and(attaches)
    }
}

/// Of several, the newest.
pub(super) fn default_class(snapshot: &Snapshot) -> Option<&StorageClass> {
    let defaults = snapshot.within::<StorageClass>("").filter(|class| class.is_default());
    defaults.min_by_key(|class| Reverse(class.metadata.created()))
}
