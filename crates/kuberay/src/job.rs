use berth_k8s::Resource;
use berth_model::{StringMap, problem::FieldErrors};
use berth_workloads::{
    json::{omit_empty, text},
    kinds::ray,
};
use jiff::Timestamp;
use serde_json::{Value, json};

use crate::{
    Events, Subject, Workload,
    cluster_spec::ClusterSpec,
    group::Shared,
    proto::{Count, Fraction, Seconds, ignored, lenient, messages},
    size::Size,
    workload::{Identity, NAME_LABEL, USER_LABEL},
};

const SUBMITTER_SIZE: Size<&str> = Size { cpu: "1", memory: "1Gi" };

messages! {
    pub struct Job {
        name: String,
        namespace: String,
        user: String,
        version: String,
        entrypoint: String,
        #[schema(inline)]
        metadata: StringMap,
        #[serde(alias = "runtime_env")]
        runtime_env: String,
        #[serde(alias = "job_id")]
        job_id: String,
        #[serde(alias = "shutdown_after_job_finishes")]
        shutdown_after_job_finishes: bool,
        #[serde(alias = "cluster_selector")]
        #[schema(inline)]
        cluster_selector: StringMap,
        #[serde(alias = "cluster_spec")]
        cluster_spec: Option<ClusterSpec>,
        #[serde(alias = "ttl_seconds_after_finished")]
        ttl_seconds_after_finished: Count,
        job_submitter: Option<Submitter>,
        entrypoint_num_cpus: Fraction,
        entrypoint_num_gpus: Fraction,
        entrypoint_resources: String,
        active_deadline_seconds: Seconds,
        #[serde(deserialize_with = "ignored")]
        #[schema(read_only)]
        created_at: String,
        #[serde(deserialize_with = "ignored")]
        #[schema(read_only)]
        delete_at: String,
        #[serde(deserialize_with = "ignored")]
        #[schema(read_only)]
        job_status: String,
        #[serde(deserialize_with = "ignored")]
        #[schema(read_only)]
        job_deployment_status: String,
        #[serde(deserialize_with = "ignored")]
        #[schema(read_only)]
        message: String,
        #[serde(deserialize_with = "ignored")]
        #[schema(read_only)]
        start_time: String,
        #[serde(deserialize_with = "ignored")]
        #[schema(read_only)]
        end_time: String,
        #[serde(deserialize_with = "ignored")]
        #[schema(read_only)]
        ray_cluster_name: String,
    }

    struct Submitter {
        image: String,
        cpu: String,
        memory: String,
    }
}

impl Workload for Job {
    fn resource() -> &'static Resource {
        ray::RAY_JOB.resource()
    }

    fn manifest(&self, namespace: &str, _: Timestamp) -> Result<Value, FieldErrors> {
        let identity = Identity { name: &self.name, namespace: &self.namespace, user: &self.user };
        let mut errors = identity.check(namespace, ray::LONGEST_OWNER_NAME);
        match (&self.cluster_spec, self.cluster_selector.is_empty()) {
            (Some(cluster), true) => cluster.check(&mut errors),
            (None, true) => errors.add("clusterSpec", "Give this or a clusterSelector."),
            (_, false) => {}
        }
        if let Some(submitter) = &self.job_submitter {
            submitter.size().check("jobSubmitter", &mut errors);
        }
        let shared = Shared { version: &self.version, envs: None, serves: false };
        let spec = omit_empty(json!({
            "entrypoint": self.entrypoint,
            "metadata": self.metadata,
            "runtimeEnvYAML": self.runtime_env,
            "jobId": self.job_id,
            "shutdownAfterJobFinishes": self.shutdown_after_job_finishes,
            "ttlSecondsAfterFinished": self.ttl_seconds_after_finished,
            "activeDeadlineSeconds": self.active_deadline_seconds,
            "clusterSelector": self.cluster_selector,
            "rayClusterSpec": self.cluster_spec.as_ref().map(|cluster| cluster.spec(&shared, &mut errors)),
            "submitterPodTemplate": self.job_submitter.as_ref().map(Submitter::pod_template),
            "entrypointNumCpus": self.entrypoint_num_cpus,
            "entrypointNumGpus": self.entrypoint_num_gpus,
            "entrypointResources": self.entrypoint_resources,
        }));
        errors.into_result(identity.object(Self::resource(), &[(NAME_LABEL, &self.name)], &self.metadata, spec))
    }

    fn subjects(_: &Value) -> Vec<Subject> {
        Vec::new()
    }

    fn read(object: &Value, _: &Events) -> Self {
        let (metadata, spec, status) = (&object["metadata"], &object["spec"], &object["status"]);
        let submitter = spec.get("submitterPodTemplate").filter(|_| !ray::has_generated_submitter(object));
        Self {
            name: text(&metadata["name"]),
            namespace: text(&metadata["namespace"]),
            user: text(&metadata["labels"][USER_LABEL]),
            version: text(&spec["rayClusterSpec"]["rayVersion"]),
            entrypoint: text(&spec["entrypoint"]),
            metadata: lenient(&spec["metadata"]),
            runtime_env: text(&spec["runtimeEnvYAML"]),
            job_id: text(&status["jobId"]),
            shutdown_after_job_finishes: spec["shutdownAfterJobFinishes"] == true,
            cluster_selector: lenient(&spec["clusterSelector"]),
            cluster_spec: spec.get("rayClusterSpec").map(ClusterSpec::read),
            ttl_seconds_after_finished: lenient(&spec["ttlSecondsAfterFinished"]),
            job_submitter: submitter.map(Submitter::read),
            entrypoint_num_cpus: lenient(&spec["entrypointNumCpus"]),
            entrypoint_num_gpus: lenient(&spec["entrypointNumGpus"]),
            entrypoint_resources: text(&spec["entrypointResources"]),
            active_deadline_seconds: lenient(&spec["activeDeadlineSeconds"]),
            created_at: text(&metadata["creationTimestamp"]),
            delete_at: text(&metadata["deletionTimestamp"]),
            job_status: text(&status["jobStatus"]),
            job_deployment_status: text(&status["jobDeploymentStatus"]),
            message: text(&status["message"]),
            start_time: text(&status["startTime"]),
            end_time: text(&status["endTime"]),
            ray_cluster_name: text(&status["rayClusterName"]),
        }
    }
}

impl Submitter {
    fn size(&self) -> Size<&str> {
        Size { cpu: &self.cpu, memory: &self.memory }
    }

    fn pod_template(&self) -> Value {
        let resources = self.size().requirements(&SUBMITTER_SIZE);
        let container = json!({ "name": "ray-job-submitter", "image": self.image, "resources": resources });
        json!({ "metadata": {}, "spec": { "containers": [container], "restartPolicy": "Never" } })
    }

    fn read(template: &Value) -> Self {
        let container = &template["spec"]["containers"][0];
        let Size { cpu, memory } = Size::read(&container["resources"]["limits"]);
        let unless = |amount: String, default: &str| if amount == default { String::new() } else { amount };
        Self {
            image: text(&container["image"]),
            cpu: unless(cpu, SUBMITTER_SIZE.cpu),
            memory: unless(memory, SUBMITTER_SIZE.memory),
        }
    }
}
