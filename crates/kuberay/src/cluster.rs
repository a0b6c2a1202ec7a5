use berth_k8s::Resource;
use berth_model::{StringMap, launch::RayCluster, names, problem::FieldErrors};
use berth_workloads::{json::text, kinds::ray};
use jiff::Timestamp;
use serde_json::Value;

use crate::{
    Events, Subject, Workload,
    cluster_spec::ClusterSpec,
    environment::Environment,
    event::Event,
    group::Shared,
    proto::{ignored, lenient, messages, proto_enums},
    workload::{CREATED_ANNOTATION, Identity, NAME_LABEL, USER_LABEL, annotations_of, stamp},
};

const STAGE_LABEL: &str = "ray.io/environment";
const VERSION_LABEL: &str = "ray.io/version";

proto_enums! {
    enum Stage { Dev = "DEV", Testing = "TESTING", Staging = "STAGING", Production = "PRODUCTION" }
}

messages! {
    pub struct Cluster {
        name: String,
        namespace: String,
        user: String,
        version: String,
        environment: Stage,
        #[serde(alias = "cluster_spec")]
        cluster_spec: ClusterSpec,
        #[schema(inline)]
        annotations: StringMap,
        envs: Option<Environment>,
        #[serde(deserialize_with = "ignored")]
        #[schema(read_only)]
        created_at: String,
        #[serde(deserialize_with = "ignored")]
        #[schema(read_only)]
        cluster_state: String,
        #[serde(deserialize_with = "ignored")]
        #[schema(read_only, inline)]
        service_endpoint: StringMap,
        #[serde(deserialize_with = "ignored")]
        #[schema(read_only)]
        events: Vec<Event>,
    }
}

impl Cluster {
    /// Whether a stored RayCluster takes job submissions.
    pub fn is_ready(object: &Value) -> bool {
        text(&object["status"]["state"]).eq_ignore_ascii_case("ready")
    }
}

impl Workload for Cluster {
    fn resource() -> &'static Resource {
        ray::RAY_CLUSTER.resource()
    }

    fn manifest(&self, namespace: &str, now: Timestamp) -> Result<Value, FieldErrors> {
        let identity = Identity { name: &self.name, namespace: &self.namespace, user: &self.user };
        let mut errors = identity.check(namespace, RayCluster::LONGEST_NAME);
        errors.note("version", names::label_value(&self.version));
        self.cluster_spec.check(&mut errors);

        let stage = Stage::NAMES[self.environment as usize];
        let labels = [(NAME_LABEL, &*self.name), (STAGE_LABEL, stage), (VERSION_LABEL, &self.version)];
        let mut annotations = self.annotations.clone();
        annotations.extend([stamp(CREATED_ANNOTATION, now)]);
        let serves = annotations.get("ray.io/enable-serve-service").is_some_and(|enabled| enabled == "true");
        let spec =
            self.cluster_spec.spec(&Shared { version: &self.version, envs: self.envs.as_ref(), serves }, &mut errors);
        errors.into_result(identity.object(Self::resource(), &labels, &annotations, spec))
    }

    fn subjects(object: &Value) -> Vec<Subject> {
        vec![Subject::of(Self::resource(), object)]
    }

    fn read(object: &Value, events: &Events) -> Self {
        let (metadata, labels) = (&object["metadata"], &object["metadata"]["labels"]);
        Self {
            name: text(&metadata["name"]),
            namespace: text(&metadata["namespace"]),
            user: text(&labels[USER_LABEL]),
            version: text(&labels[VERSION_LABEL]),
            environment: lenient(&labels[STAGE_LABEL]),
            cluster_spec: ClusterSpec::read(&object["spec"]),
            annotations: annotations_of(metadata),
            envs: None,
            created_at: text(&metadata["creationTimestamp"]),
            cluster_state: text(&object["status"]["state"]),
            service_endpoint: lenient(&object["status"]["endpoints"]),
            events: events.about(&Self::subjects(object), &text(&labels[NAME_LABEL])),
        }
    }
}
