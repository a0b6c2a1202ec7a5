//! The kinds that one forecast rests on, so that trouble with any other leaves it alone.

use berth_k8s::{Kind, Need};
use berth_model::forecast::Verdict;

use super::Workload;
use crate::{
    devices::Wanted,
    pod_set::{Origin, PodSet},
    snapshot::Snapshot,
};

const STORAGE: [Kind; 5] =
    [Kind::PersistentVolumeClaim, Kind::PersistentVolume, Kind::StorageClass, Kind::CSINode, Kind::VolumeAttachment];
/// Without one of these, admission seems to refuse pods that it takes.
const ADMITTING: [Kind; 3] = [Kind::PriorityClass, Kind::RuntimeClass, Kind::LimitRange];

/// Beyond the [essential](Need::Essential) kinds, without which there is no snapshot.
#[derive(Default)]
pub struct Reliance {
    /// There is no verdict without these.
    pub needs: Vec<Kind>,
    /// The workload names none of these, but the cluster may have one as a default.
    pub defaults: Vec<Kind>,
}

impl Reliance {
    /// What admission and the scheduler's filters read.
    pub(super) fn of(workload: &Workload) -> Self {
        let mut reliance = Self::default();
        if workload.incoming.iter().any(|one| Wanted::any(one, workload.snapshot)) {
            reliance.needs.extend(Kind::DEVICES);
        }
        for PodSet { pod, origin, .. } in workload.sets {
            if pod.spec.volumes.iter().any(|volume| volume.claim_name("").is_some()) {
                reliance.needs.extend(STORAGE);
                reliance.defaults.extend([Kind::CSIDriver, Kind::CSIStorageCapacity]);
            }
            if *origin != Origin::Stored {
                reliance.needs.extend([Kind::LimitRange, Kind::ResourceQuota]);
                reliance.needs.extend((!pod.spec.runtime_class_name.is_empty()).then_some(Kind::RuntimeClass));
                reliance.needs.extend((!pod.spec.priority_class_name.is_empty()).then_some(Kind::PriorityClass));
                reliance.defaults.push(Kind::PriorityClass);
            }
        }
        reliance
    }

    /// Each kind that is needed and has never been listed, with why not.
    pub fn unmet(&self, snapshot: &Snapshot) -> impl Iterator<Item = (Kind, String)> {
        self.needs.iter().filter_map(|&kind| Some((kind, snapshot.ignorance(kind)?)))
    }

    /// Which of the kinds may be out of date, in words.
    pub(super) fn staleness(&self, snapshot: &Snapshot) -> Option<String> {
        snapshot.staleness_of(|kind| {
            kind.need() == Need::Essential || self.needs.contains(&kind) || self.defaults.contains(&kind)
        })
    }

    /// Why a kind is missing with which the verdict might be another.
    pub(super) fn could_overturn(&self, verdict: Verdict, snapshot: &Snapshot) -> Option<String> {
        let found = self.unmet(snapshot).find(|(kind, _)| verdict != Verdict::Rejected || ADMITTING.contains(kind));
        found.map(|(_, cause)| cause)
    }
}
