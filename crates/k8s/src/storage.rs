use berth_model::quantity::Quantity;

use crate::{LabelSelector, Meta, NodeSelector, api_structs};

api_structs! {
    /// An entry of a pod's `volumes`. One of a type that Berth does not read has only its name.
    #[derive(Hash)]
    pub struct Volume {
        pub name: String,
        pub persistent_volume_claim: Option<ClaimName>,
        pub ephemeral: Option<Box<Ephemeral>>,
        pub empty_dir: Option<Box<EmptyDir>>,
        pub host_path: Option<Box<HostPath>>,
        pub gce_persistent_disk: Option<Box<InlineDisk>>,
        pub aws_elastic_block_store: Option<Box<InlineDisk>>,
        pub iscsi: Option<Box<InlineDisk>>,
        pub rbd: Option<Box<InlineDisk>>,
    }

    #[derive(Hash)]
    pub struct EmptyDir {
        pub medium: String,
    }

    #[derive(Hash)]
    pub struct HostPath {
        pub path: String,
    }

    #[derive(Hash)]
    pub struct ClaimName {
        pub claim_name: String,
    }

    #[derive(Hash)]
    pub struct Ephemeral {
        pub volume_claim_template: PersistentVolumeClaim,
    }

    /// The fields that tell one disk from another, of all four types.
    #[derive(Hash)]
    pub struct InlineDisk {
        pub pd_name: String,
        #[serde(rename = "volumeID")]
        pub volume_id: String,
        pub iqn: String,
        pub monitors: Vec<String>,
        pub pool: String,
        pub image: String,
        pub read_only: bool,
    }

    #[derive(Hash)]
    pub struct PersistentVolumeClaim {
        pub metadata: Meta,
        pub spec: ClaimSpec,
        pub status: Phase,
        /// Whether it comes with what is being forecast, and so has had no time to bind.
        #[serde(skip)]
        pub is_new: bool,
    }

    #[derive(Hash)]
    pub struct ClaimSpec {
        pub access_modes: Vec<String>,
        pub resources: ClaimResources,
        pub selector: Option<Box<LabelSelector>>,
        pub storage_class_name: Option<String>,
        pub volume_attributes_class_name: String,
        pub volume_mode: String,
        pub volume_name: String,
    }

    #[derive(Hash)]
    pub struct ClaimResources {
        pub requests: Size,
    }

    #[derive(Hash)]
    pub struct Size {
        pub storage: Quantity,
    }

    #[derive(Hash)]
    pub struct Phase {
        pub phase: String,
    }

    pub struct PersistentVolume {
        pub metadata: Meta,
        pub spec: VolumeSpec,
        pub status: Phase,
    }

    pub struct VolumeSpec {
        pub access_modes: Vec<String>,
        pub capacity: Size,
        pub claim_ref: Option<ClaimRef>,
        pub csi: Option<CsiSource>,
        pub node_affinity: VolumeAffinity,
        pub storage_class_name: String,
        pub volume_attributes_class_name: String,
        pub volume_mode: String,
    }

    pub struct ClaimRef {
        pub namespace: String,
        pub name: String,
    }

    pub struct CsiSource {
        pub driver: String,
        pub volume_handle: String,
    }

    pub struct VolumeAffinity {
        pub required: Option<NodeSelector>,
    }

    pub struct StorageClass {
        pub metadata: Meta,
        pub provisioner: String,
        pub volume_binding_mode: String,
        pub allowed_topologies: Vec<TopologyTerm>,
    }

    pub struct TopologyTerm {
        pub match_label_expressions: Vec<TopologyLabel>,
    }

    pub struct TopologyLabel {
        pub key: String,
        pub values: Vec<String>,
    }

    pub struct CSINode {
        pub metadata: Meta,
        pub spec: CsiNodeSpec,
    }

    pub struct CsiNodeSpec {
        pub drivers: Vec<CsiDriver>,
    }

    pub struct CsiDriver {
        pub name: String,
        pub allocatable: VolumeCount,
    }

    pub struct VolumeCount {
        pub count: Option<u32>,
    }

    pub struct CSIDriver {
        pub metadata: Meta,
        pub spec: DriverSpec,
    }

    pub struct DriverSpec {
        pub attach_required: Option<bool>,
        pub storage_capacity: bool,
        pub prevent_pod_scheduling_if_missing: bool,
    }

    pub struct CSIStorageCapacity {
        pub metadata: Meta,
        pub storage_class_name: String,
        /// `None` is no node.
        pub node_topology: Option<LabelSelector>,
        pub capacity: Option<Quantity>,
        pub maximum_volume_size: Option<Quantity>,
    }

    pub struct VolumeAttachment {
        pub metadata: Meta,
        pub spec: AttachmentSpec,
    }

    pub struct AttachmentSpec {
        pub attacher: String,
        pub node_name: String,
        pub source: AttachmentSource,
    }

    pub struct AttachmentSource {
        pub persistent_volume_name: String,
    }
}

/// A disk that a pod names directly, without a claim.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Disk {
    technology: &'static str,
    pub name: String,
    /// Ceph's monitors. Images of one name are one disk only within one Ceph cluster.
    monitors: Vec<String>,
    is_shareable: bool,
}

impl Volume {
    /// The claim that it uses in the pod of this name. An ephemeral volume's is made for the pod.
    pub fn claim_name(&self, pod: &str) -> Option<String> {
        let own = self.ephemeral.as_ref().map(|_| format!("{pod}-{}", self.name));
        self.persistent_volume_claim.as_ref().map(|claim| claim.claim_name.clone()).or(own)
    }

    pub fn disk(&self) -> Option<Disk> {
        let disk = |technology, source: &InlineDisk, name: &str| Disk {
            technology,
            name: name.to_owned(),
            monitors: source.monitors.clone(),
            // EBS cannot be mounted twice even to read.
            is_shareable: source.read_only && technology != "ebs",
        };
        let ceph_image =
            |rbd: &InlineDisk| format!("{}/{}", if rbd.pool.is_empty() { "rbd" } else { &rbd.pool }, rbd.image);
        (self.gce_persistent_disk.as_deref().map(|gce| disk("gce", gce, &gce.pd_name)))
            .or_else(|| self.aws_elastic_block_store.as_deref().map(|ebs| disk("ebs", ebs, &ebs.volume_id)))
            .or_else(|| self.iscsi.as_deref().map(|iscsi| disk("iscsi", iscsi, &iscsi.iqn)))
            .or_else(|| self.rbd.as_deref().map(|rbd| disk("rbd", rbd, &ceph_image(rbd))))
    }
}

impl Disk {
    pub fn collides_with(&self, other: &Self) -> bool {
        (self.technology, &self.name) == (other.technology, &other.name)
            && (self.monitors.is_empty() || self.monitors.iter().any(|monitor| other.monitors.contains(monitor)))
            && !(self.is_shareable && other.is_shareable)
    }
}

/// The annotation that came before `storageClassName`, and still outranks it.
const CLASS_ANNOTATION: &str = "volume.beta.kubernetes.io/storage-class";

impl PersistentVolumeClaim {
    /// `None` if it names none, not even the empty one.
    pub fn class_name(&self) -> Option<&str> {
        self.metadata.annotations.get(CLASS_ANNOTATION).or(self.spec.storage_class_name.as_ref()).map(String::as_str)
    }

    pub fn is_bound(&self) -> bool {
        !self.spec.volume_name.is_empty() && self.metadata.annotations.contains_key("pv.kubernetes.io/bind-completed")
    }

    /// The node that a volume is being provisioned for.
    pub fn selected_node(&self) -> Option<&str> {
        self.metadata.annotations.get("volume.kubernetes.io/selected-node").map(String::as_str)
    }
}

impl ClaimSpec {
    pub fn has_mode(&self, mode: &str) -> bool {
        self.access_modes.iter().any(|own| own == mode)
    }
}

impl PersistentVolume {
    pub fn class_name(&self) -> &str {
        self.metadata.annotations.get(CLASS_ANNOTATION).unwrap_or(&self.spec.storage_class_name)
    }
}

impl StorageClass {
    pub fn waits_for_pod(&self) -> bool {
        self.volume_binding_mode == "WaitForFirstConsumer"
    }

    pub fn provisions(&self) -> bool {
        !matches!(self.provisioner.as_str(), "" | "kubernetes.io/no-provisioner")
    }

    pub fn is_default(&self) -> bool {
        let says = |key: &str| self.metadata.annotations.get(key).is_some_and(|value| value == "true");
        says("storageclass.kubernetes.io/is-default-class") || says("storageclass.beta.kubernetes.io/is-default-class")
    }
}
