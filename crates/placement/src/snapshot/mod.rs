//! What a forecast knows of a cluster.
//!
//! An [`Index`] takes watch events one at a time. A [`Snapshot`] is an immutable copy of it that costs a few
//! reference counts, and shares with later copies all that has not changed.

mod admissions;
mod allowance;
mod amounts;
mod ancestry;
mod backlog;
mod census;
mod constraints;
mod counter;
mod devices;
mod experience;
mod footprint;
mod images;
mod index;
mod interner;
mod label_column;
mod labels;
mod load;
mod namespaced;
mod node_set;
mod nodes;
mod pod_info;
mod pools;
mod precedents;
mod roster;
mod settings;
mod sizes;
mod view;

use std::{
    cell::LazyCell,
    collections::{BTreeMap, BTreeSet},
    sync::{Arc, LazyLock},
};

use berth_k8s::{
    ClusterFacts, Kind, KubeSchedulerConfiguration, Malformed, Namespace, Need, Object, Pod, PodSpec, Profile, Release,
    Stored, WorkloadKind,
    kueue::{Configuration, KueueConfig, Workload},
};
use itertools::Itertools;
use jiff::Timestamp;

pub(crate) use self::{
    admissions::{Admissions, Amount, Holder, Seat, Size, Usage},
    amounts::{from_amount, to_amount},
    ancestry::JOBS,
    backlog::{Pending, Rival},
    constraints::{Constraints, Likeness, Wishes},
    footprint::{Footprint, Pull},
    label_column::LabelColumn,
    load::Load,
    node_set::{Column, NodeId},
    nodes::Positions,
    pools::POOL_LABELS,
    sizes::SeenSize,
};
pub use self::{
    ancestry::Ancestry,
    experience::Experience,
    index::Index,
    labels::Labels,
    namespaced::Namespaced,
    node_set::NodeSet,
    nodes::Nodes,
    pod_info::PodInfo,
    precedents::Preemption,
    settings::{Derived, Settings},
};
use crate::recent::Recent;

#[derive(Clone, Default)]
pub struct Snapshot {
    pub nodes: Arc<Nodes>,
    pub pods: Namespaced<PodInfo>,
    /// The pods that wait for a node, whole.
    pub waiting: Namespaced<Arc<Pod>>,
    backlog: backlog::Backlog,
    /// What it becomes once some of those have had their turn. Only unchanged copies share these.
    sequels: Arc<Recent<Vec<(usize, usize)>, Snapshot>>,
    /// Every kind but nodes and pods.
    objects: BTreeMap<Kind, Namespaced<Object>>,
    pub settings: Settings,
    /// What all bound pods hold.
    pub(crate) load: Load,
    /// What DaemonSets' pods hold. They stay however long one waits.
    pub(crate) daemon_load: Load,
    /// The nodes that each of Karpenter's pools has had, by pool and instance type.
    pub(crate) sizes: Namespaced<Arc<SeenSize>>,
    pub(crate) admissions: Admissions,
    devices: devices::Devices,
    departures: imbl::Vector<precedents::Departure>,
    preemptions: imbl::Vector<Preemption>,
    /// A pod of each set of the Workloads that wait for quota.
    pub(crate) queued: Namespaced<Arc<[PodInfo]>>,
    /// The moment from which start times are counted. Without one, none is given.
    pub now: Option<Timestamp>,
    pub experience: Arc<Experience>,
    unreadable: BTreeMap<Kind, Namespaced<Arc<Malformed>>>,
    outages: BTreeMap<Kind, String>,
    /// The kinds whose outage began before they were ever listed.
    unlisted: BTreeSet<Kind>,
    silence: Option<String>,
}

impl Snapshot {
    pub fn get<T: Stored>(&self, namespace: &str, name: &str) -> Option<&T> {
        self.objects.get(&T::KIND)?.get(namespace, name).and_then(T::of)
    }

    /// Whether it holds an object of this kind and name. It does not tell for nodes and pods.
    pub fn has(&self, object: &Object) -> bool {
        let metadata = object.metadata();
        self.objects
            .get(&object.kind())
            .is_some_and(|of_kind| of_kind.get(&metadata.namespace, &metadata.name).is_some())
    }

    /// An object that has no namespace.
    pub fn named<T: Stored>(&self, name: &str) -> Option<&T> {
        self.get("", name)
    }

    /// A snapshot of nodes alone says nothing about namespaces.
    pub fn lacks_namespace(&self, name: &str) -> bool {
        self.named::<Namespace>(name).is_none() && self.within::<Namespace>("").next().is_some()
    }

    /// For a selector of namespaces.
    pub fn namespace_labels<'a>(&'a self, name: &'a str) -> impl Fn(&str) -> Option<&'a str> {
        let labels = LazyCell::new(|| self.named::<Namespace>(name).map(|it| &it.metadata.labels));
        // The API server gives every namespace this label, and a snapshot written by hand may lack it.
        move |key| {
            if key == "kubernetes.io/metadata.name" { Some(name) } else { (*labels)?.get(key).map(String::as_str) }
        }
    }

    /// In the order of their names. Objects that have no namespace are within `""`.
    pub fn within<'a, T: Stored + 'a>(&'a self, namespace: &str) -> impl Iterator<Item = &'a T> + use<'a, T> {
        let objects = self.objects.get(&T::KIND).map(|of_kind| of_kind.within(namespace));
        objects.into_iter().flatten().filter_map(|(_, object)| T::of(object))
    }

    /// In every namespace.
    pub fn every<'a, T: Stored + 'a>(&'a self) -> impl Iterator<Item = &'a T> {
        self.objects.get(&T::KIND).into_iter().flat_map(Namespaced::values).filter_map(T::of)
    }

    /// In the order of their names, and whether they are right or wrong.
    pub fn declarations(&self) -> impl Iterator<Item = &Arc<WorkloadKind>> {
        let objects = self.objects.get(&Kind::WorkloadKind).into_iter().flat_map(Namespaced::values);
        objects.filter_map(|object| if let Object::WorkloadKind(declared) = object { Some(declared) } else { None })
    }

    /// Whether a namespace's pods and workloads are known to be just as in another copy. It takes no walk over them.
    pub fn is_same_in(&self, namespace: &str, other: &Self) -> bool {
        let is_same = |kind: &Kind| match (self.objects.get(kind), other.objects.get(kind)) {
            (Some(own), Some(others)) => own.shares(namespace, others),
            (own, others) => own.is_none() && others.is_none(),
        };
        self.pods.shares(namespace, &other.pods) && ancestry::JOBS.iter().chain(&[Kind::Workload]).all(is_same)
    }

    /// The namespaces that have pods, or Workloads that wait for quota or hold it. Each once.
    pub fn busy_namespaces(&self) -> impl Iterator<Item = &str> {
        let queued = self.objects.get(&Kind::Workload).into_iter().flat_map(Namespaced::namespaces);
        itertools::merge(self.pods.namespaces(), queued).dedup()
    }

    pub fn kueues_configuration(&self) -> Option<&Configuration> {
        let found = KueueConfig::NAMESPACES.iter().find_map(|home| self.get::<KueueConfig>(home, KueueConfig::NAME));
        found?.data.configuration.as_ref()
    }

    /// Kueue's Workloads that wait for quota.
    pub fn pending_workloads(&self) -> &Namespaced<Arc<Workload>> {
        &self.admissions.pending
    }

    /// The configuration of the scheduler that a pod names. `None` for one that Berth knows nothing of.
    pub(crate) fn profile(&self, pod: &PodSpec) -> Option<&Profile> {
        static DEFAULT: LazyLock<Profile> = LazyLock::new(Profile::default);
        let given = self.named::<KubeSchedulerConfiguration>(KubeSchedulerConfiguration::NAME);
        let own = given.and_then(|given| given.profile(&pod.scheduler_name));
        own.or_else(|| pod.uses_default_scheduler().then_some(&DEFAULT))
    }

    /// Whether the API server runs `ExtendedResourceToleration`: as Berth was told, or else as stored pods show.
    pub fn tolerates_devices(&self) -> Option<bool> {
        let told = self.named::<ClusterFacts>(ClusterFacts::NAME).and_then(|facts| facts.extended_resource_toleration);
        told.or_else(|| self.load.all_tolerate_devices())
    }

    /// Whose rules to follow: as Berth was told, or else as the newest kubelet shows.
    pub fn release(&self) -> Release {
        let told = self.named::<ClusterFacts>(ClusterFacts::NAME).and_then(|facts| facts.kubernetes_version);
        told.or_else(|| self.nodes.kubelets.keys().next_back().copied()).unwrap_or(Release::ASSUMED)
    }

    /// Why a kind is not being watched.
    pub fn outage(&self, kind: Kind) -> Option<&str> {
        self.outages.get(&kind).map(String::as_str)
    }

    /// Why nothing is known of a kind. To find no object of it then means nothing.
    pub fn ignorance(&self, kind: Kind) -> Option<String> {
        let cause = self.outage(kind).filter(|_| self.unlisted.contains(&kind))?;
        Some(format!("Berth cannot list {}. {cause}", kind.resource().plural))
    }

    pub(crate) fn unreadable(&self, kind: Kind) -> impl Iterator<Item = &Malformed> {
        self.unreadable.get(&kind).into_iter().flat_map(Namespaced::values).map(|fault| &**fault)
    }

    /// Why this may not be the cluster as it is now: a watch is down, or an object could not be read.
    pub fn staleness(&self) -> Option<String> {
        // Many clusters use no devices, and only forecasts that do are held up by them.
        let is_unused = |kind: Kind| Kind::DEVICES.contains(&kind) && self.unlisted.contains(&kind);
        self.staleness_of(|kind| kind.need() < Need::Pools && !is_unused(kind))
    }

    /// Whether a kind is being watched, and the API server answers.
    pub fn is_current(&self, kind: Kind) -> bool {
        self.silence.is_none() && self.outage(kind).is_none()
    }

    pub(crate) fn staleness_of(&self, matters: impl Fn(Kind) -> bool) -> Option<String> {
        let outages = self
            .outages
            .iter()
            .filter(|(kind, _)| matters(**kind))
            .map(|(kind, cause)| format!("{} are not being watched. {cause}", kind.resource().plural));
        // Anything but a node may be another tenant's, and so is not named.
        let unreadable =
            self.unreadable.values().flat_map(Namespaced::values).filter(|fault| matters(fault.kind)).map(|fault| {
                match fault.kind {
                    Kind::Node => format!("cannot read {fault}"),
                    kind => format!("cannot read a {kind}, which Berth's log names."),
                }
            });
        self.silence
            .clone()
            .into_iter()
            .chain(outages)
            .chain(unreadable)
            .next()
            .map(|cause| format!("What Berth knows may be out of date: {cause}"))
    }
}
