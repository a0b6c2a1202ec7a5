use berth_k8s::Resource;
use berth_model::{StringMap, problem::FieldErrors};
use berth_workloads::{
    json::{omit_empty, text},
    kinds::ray,
};
use jiff::Timestamp;
use serde_json::{Value, json};

use crate::{
    Cluster, Events, Subject, Workload,
    cluster_spec::ClusterSpec,
    event::Event,
    group::Shared,
    proto::{Seconds, ignored, lenient, messages},
    workload::{CREATED_ANNOTATION, Identity, USER_LABEL, stamp},
};

const UPDATED_ANNOTATION: &str = "ray.io/update-timestamp";
/// KubeRay's `deleteAt` for a service that is not being deleted.
const NEVER: &str = "1969-12-31T23:59:59Z";

messages! {
    pub struct Service {
        name: String,
        namespace: String,
        user: String,
        version: String,
        #[serde(alias = "serve_config_V2")]
        serve_config_v2: String,
        #[serde(alias = "service_unhealthy_second_threshold")]
        service_unhealthy_second_threshold: Seconds,
        #[serde(alias = "deployment_unhealthy_second_threshold")]
        deployment_unhealthy_second_threshold: Seconds,
        #[serde(alias = "cluster_spec")]
        cluster_spec: ClusterSpec,
        #[serde(deserialize_with = "ignored")]
        #[schema(read_only)]
        ray_service_status: Option<Status>,
        #[serde(deserialize_with = "ignored")]
        #[schema(read_only)]
        created_at: String,
        #[serde(deserialize_with = "ignored")]
        #[schema(read_only)]
        delete_at: String,
    }

    struct Status {
        ray_service_events: Vec<Event>,
        ray_cluster_name: String,
        ray_cluster_state: String,
        #[schema(inline)]
        service_endpoint: StringMap,
        serve_application_status: Vec<Application>,
    }

    struct Application {
        name: String,
        status: String,
        message: String,
        serve_deployment_status: Vec<Deployment>,
    }

    struct Deployment {
        deployment_name: String,
        status: String,
        message: String,
    }
}

impl Service {
    /// As [`manifest`](Workload::manifest), to take the place of the service `name`.
    pub fn replacement(&self, namespace: &str, name: &str, now: Timestamp) -> Result<Value, FieldErrors> {
        let mut errors = self.check(namespace);
        if self.name != name {
            errors.add("name", format!("It must be {name:?}, as in the path."));
        }
        self.object(stamp(UPDATED_ANNOTATION, now), errors)
    }

    fn identity(&self) -> Identity<'_> {
        Identity { name: &self.name, namespace: &self.namespace, user: &self.user }
    }

    fn check(&self, namespace: &str) -> FieldErrors {
        let mut errors = self.identity().check(namespace, ray::LONGEST_OWNER_NAME);
        self.cluster_spec.check(&mut errors);
        if self.serve_config_v2.is_empty() {
            errors.add("serveConfigV2", "This is required.");
        }
        errors
    }

    fn object(&self, annotation: (String, String), mut errors: FieldErrors) -> Result<Value, FieldErrors> {
        let spec = omit_empty(json!({
            "serveConfigV2": self.serve_config_v2,
            "rayClusterConfig": self.cluster_spec.spec(
                &Shared { version: &self.version, envs: None, serves: true },
                &mut errors,
            ),
            "serviceUnhealthySecondThreshold": self.service_unhealthy_second_threshold,
            "deploymentUnhealthySecondThreshold": self.deployment_unhealthy_second_threshold,
        }));
        errors.into_result(self.identity().object(Self::resource(), &[], &[annotation].into(), spec))
    }
}

impl Workload for Service {
    fn resource() -> &'static Resource {
        ray::RAY_SERVICE.resource()
    }

    fn manifest(&self, namespace: &str, now: Timestamp) -> Result<Value, FieldErrors> {
        self.object(stamp(CREATED_ANNOTATION, now), self.check(namespace))
    }

    fn subjects(object: &Value) -> Vec<Subject> {
        let name = text(&object["status"]["activeServiceStatus"]["rayClusterName"]);
        let cluster = Subject { name, ..Subject::of(Cluster::resource(), object) };
        [Subject::of(Self::resource(), object), cluster].into_iter().filter(|one| !one.name.is_empty()).collect()
    }

    fn read(object: &Value, events: &Events) -> Self {
        let (metadata, spec) = (&object["metadata"], &object["spec"]);
        let (name, active) = (text(&metadata["name"]), &object["status"]["activeServiceStatus"]);
        let status = Status {
            ray_service_events: events.about(&Self::subjects(object), &name),
            ray_cluster_name: text(&active["rayClusterName"]),
            ray_cluster_state: text(&active["rayClusterStatus"]["state"]),
            service_endpoint: lenient(&active["rayClusterStatus"]["endpoints"]),
            serve_application_status: each(&active["applicationStatuses"], Application::read),
        };
        Self {
            name,
            namespace: text(&metadata["namespace"]),
            user: text(&metadata["labels"][USER_LABEL]),
            version: text(&spec["rayClusterConfig"]["rayVersion"]),
            serve_config_v2: text(&spec["serveConfigV2"]),
            service_unhealthy_second_threshold: lenient(&spec["serviceUnhealthySecondThreshold"]),
            deployment_unhealthy_second_threshold: lenient(&spec["deploymentUnhealthySecondThreshold"]),
            cluster_spec: ClusterSpec::read(&spec["rayClusterConfig"]),
            ray_service_status: Some(status),
            created_at: text(&metadata["creationTimestamp"]),
            delete_at: metadata["deletionTimestamp"].as_str().unwrap_or(NEVER).to_owned(),
        }
    }
}

impl Application {
    fn read(name: &str, stored: &Value) -> Self {
        Self {
            name: name.to_owned(),
            status: text(&stored["status"]),
            message: text(&stored["message"]),
            serve_deployment_status: each(&stored["serveDeploymentStatuses"], Deployment::read),
        }
    }
}

impl Deployment {
    fn read(name: &str, stored: &Value) -> Self {
        Self { deployment_name: name.to_owned(), status: text(&stored["status"]), message: text(&stored["message"]) }
    }
}

fn each<T>(by_name: &Value, read: fn(&str, &Value) -> T) -> Vec<T> {
    by_name.as_object().into_iter().flatten().map(|(name, stored)| read(name, stored)).collect()
}
