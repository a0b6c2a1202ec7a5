use berth_model::{StringMap, problem::FieldErrors};
use berth_workloads::{
    json::{items, omit_empty, text},
    render::{self, KUBERAY_TEMPLATE_ANNOTATION},
};
use serde_json::{Value, json};

use crate::{
    environment::{Environment, Source, ValueFrom},
    proto::{Count, lenient, messages},
    volume::Volume,
    workload::annotations_of,
};

const IMAGE_ANNOTATION: &str = "ray.io/compute-image";

// What the operator or the platform sets on pods, which replies leave out.
const RESERVED_ANNOTATIONS: [&str; 8] = [
    "ray.io/health-state",
    "ray.io/ft-enabled",
    "openshift.io/scc",
    "cni.projectcalico.org/podIP",
    "cni.projectcalico.org/podIPs",
    "cni.projectcalico.org/containerID",
    "k8s.v1.cni.cncf.io/network-status",
    "k8s.v1.cni.cncf.io/networks-status",
];
const RESERVED_LABELS: [&str; 8] = [
    "app.kubernetes.io/created-by",
    "app.kubernetes.io/name",
    "ray.io/cluster",
    "ray.io/cluster-dashboard",
    "ray.io/group",
    "ray.io/identifier",
    "ray.io/is-ray-node",
    "ray.io/node-type",
];
const RESERVED_ENV: [&str; 4] = ["RAY_CLUSTER_NAME", "RAY_PORT", "RAY_ADDRESS", "RAY_USAGE_STATS_KUBERAY_IN_USE"];
const RESERVED_WORKER_ENV: [&str; 3] = ["FQ_RAY_IP", "RAY_IP", "REDIS_PASSWORD"];

messages! {
    /// A `HeadGroupSpec` or a `WorkerGroupSpec`. They differ only in a few fields, which the other leaves at zero.
    pub struct Group {
        #[serde(alias = "group_name")]
        group_name: String,
        #[serde(alias = "compute_template")]
        compute_template: String,
        image: String,
        #[serde(alias = "service_type")]
        service_type: String,
        enable_ingress: bool,
        replicas: Count,
        #[serde(alias = "min_replicas")]
        min_replicas: Count,
        #[serde(alias = "max_replicas")]
        max_replicas: Count,
        #[serde(alias = "ray_start_params")]
        #[schema(inline)]
        ray_start_params: StringMap,
        volumes: Vec<Volume>,
        #[serde(alias = "service_account")]
        service_account: String,
        #[serde(alias = "image_pull_secret")]
        image_pull_secret: String,
        environment: Option<Environment>,
        #[schema(inline)]
        annotations: StringMap,
        #[schema(inline)]
        labels: StringMap,
        image_pull_policy: String,
        #[serde(alias = "security_context")]
        security_context: Option<SecurityContext>,
    }

    struct SecurityContext {
        capabilities: Option<Capabilities>,
        privileged: Option<bool>,
    }

    struct Capabilities {
        add: Vec<String>,
        drop: Vec<String>,
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum Role {
    Head,
    Worker,
}

/// What a cluster gives all its groups.
pub struct Shared<'a> {
    pub version: &'a str,
    pub envs: Option<&'a Environment>,
    pub serves: bool,
}

impl Group {
    pub fn check(&self, role: Role, at: &str, errors: &mut FieldErrors) {
        let is_head = role == Role::Head;
        let faults = [
            ("computeTemplate", self.compute_template.is_empty(), "This is required."),
            ("rayStartParams", is_head && self.ray_start_params.is_empty(), "Give at least one parameter."),
            ("groupName", !is_head && self.group_name.is_empty(), "This is required."),
            ("maxReplicas", !is_head && *self.max_replicas == 0, "It must be at least 1."),
            ("minReplicas", !is_head && self.min_replicas > self.max_replicas, "It cannot be above maxReplicas."),
            (
                "imagePullPolicy",
                !["", "Always", "IfNotPresent"].contains(&&*self.image_pull_policy),
                "Use Always or IfNotPresent.",
            ),
        ];
        for (field, _, advice) in faults.into_iter().filter(|(_, is_wrong, _)| *is_wrong) {
            errors.add(format!("{at}.{field}"), advice);
        }
        for (index, volume) in self.volumes.iter().enumerate() {
            errors.note(format!("{at}.volumes[{index}]"), volume.check());
        }
    }

    /// As a RayCluster's `headGroupSpec`, or an entry of its `workerGroupSpecs`.
    pub fn spec(&self, role: Role, shared: &Shared) -> Value {
        let mut spec = match role {
            Role::Head => omit_empty(json!({ "serviceType": self.service_type, "enableIngress": self.enable_ingress })),
            Role::Worker => json!({
                "groupName": self.group_name,
                "replicas": self.replicas,
                // Protobuf cannot tell 0 from absent, and KubeRay takes it for absent.
                "minReplicas": if *self.min_replicas == 0 { self.replicas } else { self.min_replicas },
                "maxReplicas": self.max_replicas,
                "scaleStrategy": {},
            }),
        };
        spec["rayStartParams"] = json!(self.ray_start_params);
        spec["template"] = self.pod_template(role, shared);
        spec
    }

    fn pod_template(&self, role: Role, shared: &Shared) -> Value {
        let mut annotations = StringMap::from([
            (KUBERAY_TEMPLATE_ANNOTATION.to_owned(), self.compute_template.clone()),
            (IMAGE_ANNOTATION.to_owned(), self.image.clone()),
        ]);
        annotations.extend(self.annotations.clone());
        annotations.insert(render::TEMPLATE_ANNOTATION.to_owned(), self.compute_template.clone());
        let env = shared.envs.into_iter().chain(&self.environment).flat_map(Environment::entries);
        let container = omit_empty(json!({
            "name": role.container(),
            "image": berth_k8s::or_default(&self.image, &format!("rayproject/ray:{}", shared.version)),
            "imagePullPolicy": if self.image_pull_policy.is_empty() { "IfNotPresent" } else { &self.image_pull_policy },
            "env": role.own_env().into_iter().chain(env).collect::<Value>(),
            "ports": role.ports(shared.serves),
            "lifecycle": (role == Role::Worker).then(|| json!({
                "preStop": { "exec": { "command": ["/bin/sh", "-c", "ray stop"] } },
            })),
            "volumeMounts": self.volumes.iter().map(Volume::mount).collect::<Value>(),
            "securityContext": self.security_context.as_ref().map(SecurityContext::with_capabilities),
        }));
        json!({
            "metadata": omit_empty(json!({ "annotations": annotations, "labels": self.labels })),
            "spec": omit_empty(json!({
                "containers": [container],
                "volumes": self.volumes.iter().map(Volume::entry).collect::<Value>(),
                "serviceAccountName": self.service_account,
                "imagePullSecrets": (!self.image_pull_secret.is_empty()).then(|| json!([{
                    "name": self.image_pull_secret,
                }])),
            })),
        })
    }

    pub fn read(role: Role, spec: &Value) -> Self {
        let (metadata, pod) = (&spec["template"]["metadata"], &spec["template"]["spec"]);
        let container = items(&pod["containers"]).iter().find(|one| one["name"] == role.container());
        let container = container.unwrap_or(&Value::Null);
        let (mut annotations, mut labels) = (annotations_of(metadata), lenient::<StringMap>(&metadata["labels"]));
        annotations.retain(|key, _| !RESERVED_ANNOTATIONS.contains(&key.as_str()));
        labels.retain(|key, _| !RESERVED_LABELS.contains(&key.as_str()));
        let reserved = role.reserved_env();
        let env = items(&container["env"]).iter().filter(|entry| !reserved.contains(&entry["name"]));
        Self {
            group_name: text(&spec["groupName"]),
            compute_template: annotations.remove(KUBERAY_TEMPLATE_ANNOTATION).unwrap_or_default(),
            image: annotations.remove(IMAGE_ANNOTATION).unwrap_or_default(),
            service_type: text(&spec["serviceType"]),
            enable_ingress: spec["enableIngress"] == true,
            replicas: (&spec["replicas"]).into(),
            min_replicas: (&spec["minReplicas"]).into(),
            max_replicas: (&spec["maxReplicas"]).into(),
            ray_start_params: lenient(&spec["rayStartParams"]),
            volumes: Volume::read_all(pod),
            service_account: text(&pod["serviceAccountName"]),
            image_pull_secret: text(&pod["imagePullSecrets"][0]["name"]),
            environment: container.get("env").map(|_| Environment::read(env)),
            annotations,
            labels,
            image_pull_policy: Some(text(&pod["containers"][0]["imagePullPolicy"]))
                .filter(|policy| policy == "Always")
                .unwrap_or_default(),
            security_context: lenient::<Option<SecurityContext>>(&container["securityContext"])
                .map(|one| one.with_capabilities()),
        }
    }
}

impl SecurityContext {
    /// KubeRay writes `capabilities` even when it is empty.
    fn with_capabilities(&self) -> Self {
        Self { capabilities: Some(self.capabilities.clone().unwrap_or_default()), ..*self }
    }
}

impl Role {
    fn container(self) -> &'static str {
        match self {
            Self::Head => "ray-head",
            Self::Worker => "ray-worker",
        }
    }

    fn ports(self, serves: bool) -> Value {
        const HEAD: [(&str, u16); 4] = [("redis", 6379), ("head", 10001), ("dashboard", 8265), ("metrics", 8080)];
        const SERVE: [(&str, u16); 2] = [("dashboard-agent", 52365), ("serve", 8000)];
        let head = HEAD.into_iter().chain(SERVE.into_iter().filter(|_| serves));
        match self {
            Self::Head => head.map(|(name, port)| json!({ "name": name, "containerPort": port })).collect(),
            Self::Worker => json!([{ "containerPort": 80 }]),
        }
    }

    /// The names of the variables that replies leave out.
    fn reserved_env(self) -> Vec<Value> {
        let operators =
            RESERVED_ENV.into_iter().chain(RESERVED_WORKER_ENV.into_iter().filter(|_| self == Self::Worker));
        self.own_env().iter().map(|entry| entry["name"].clone()).chain(operators.map(Value::from)).collect()
    }

    /// The variables that this API gives every Ray container.
    fn own_env(self) -> Vec<Value> {
        let field = |variable, key: &str| {
            ValueFrom { source: Source::Field, name: String::new(), key: key.to_owned() }.entry(variable)
        };
        let size = |variable: &str, resource: &str| {
            let from = json!({ "containerName": self.container(), "resource": resource, "divisor": "0" });
            json!({ "name": variable, "valueFrom": { "resourceFieldRef": from } })
        };
        match self {
            Self::Head => vec![field("MY_POD_IP", "status.podIP")],
            Self::Worker => vec![
                json!({ "name": "RAY_DISABLE_DOCKER_CPU_WARNING", "value": "1" }),
                json!({ "name": "TYPE", "value": "worker" }),
                size("CPU_REQUEST", "requests.cpu"),
                size("CPU_LIMITS", "limits.cpu"),
                size("MEMORY_REQUESTS", "requests.memory"),
                size("MEMORY_LIMITS", "limits.memory"),
                field("MY_POD_NAME", "metadata.name"),
                field("MY_POD_IP", "status.podIP"),
            ],
        }
    }
}
