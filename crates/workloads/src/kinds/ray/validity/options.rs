//! A cluster's authentication, TLS, network policy and history collector.

use berth_model::names;
use serde_json::Value;

use super::{Objections, groups, has_entries, has_text, is_at_least, ray_container, variable};
use crate::{json::items, kinds::ray::groups::COLLECTOR};

const TLS_VARIABLES: [&str; 4] = ["RAY_USE_TLS", "RAY_TLS_SERVER_CERT", "RAY_TLS_SERVER_KEY", "RAY_TLS_CA_CERT"];
const COLLECTORS_VARIABLES: [&str; 8] = [
    "POD_IP",
    "FQ_RAY_IP",
    "RAY_CLUSTER_NAME",
    "RAY_CLUSTER_NAMESPACE",
    "RAY_ROLE",
    "OWNER_KIND",
    "OWNER_NAME",
    "EVENTS_PORT",
];

impl Objections {
    pub(super) fn check_options(&mut self, spec: &Value) {
        let auth = &spec["authOptions"];
        let (has_token, uses_kubernetes) = (auth["mode"] == "token", auth["enableK8sTokenAuth"] == true);
        self.when(
            has_token && !is_at_least(spec, [2, 52]),
            "authOptions.mode: token needs a rayVersion of 2.52.0 or later",
        );
        self.when(uses_kubernetes && !has_token, "enableK8sTokenAuth needs authOptions.mode: token");
        self.when(
            uses_kubernetes && !is_at_least(spec, [2, 55]),
            "enableK8sTokenAuth needs a rayVersion of 2.55.0 or later",
        );
        self.when(uses_kubernetes && has_text(&auth["secretName"]), "enableK8sTokenAuth does not go with a secretName");
        if spec["tlsOptions"]["enabled"] == true {
            let containers = groups(spec).map(|(name, group)| (name, ray_container(group)));
            for (name, container) in containers.chain([("the autoscaler".to_owned(), &spec["autoscalerOptions"])]) {
                self.refuse_variables(&name, container, &TLS_VARIABLES);
                self.refuse_mount(&name, &container["volumeMounts"], "ray-tls", "/etc/ray/tls");
            }
        }
        if spec["networkPolicy"].is_object() {
            self.check_network_policy(&spec["networkPolicy"], items(&spec["workerGroupSpecs"]));
        }
        if spec["historyServerOptions"].is_object() {
            self.check_collector(spec, &spec["historyServerOptions"]["collectorOptions"]);
        }
    }

    pub(super) fn refuse_variables(&mut self, subject: &str, container: &Value, names: &[&str]) {
        for name in names {
            self.when(
                variable(container, name).is_some(),
                format_args!("{subject} sets {name}, which is the operator's to set"),
            );
        }
    }

    pub(super) fn refuse_mount(&mut self, subject: &str, mounts: &Value, name: &str, path: &str) {
        let is_taken = items(mounts).iter().any(|mount| mount["name"] == name || mount["mountPath"] == path);
        self.when(
            is_taken,
            format_args!("{subject} has a volume {name} or one at {path}, which is the operator's to add"),
        );
    }

    fn check_network_policy(&mut self, policy: &Value, workers: &[Value]) {
        let named = items(&policy["workerGroups"]);
        for (mode, idle) in [("DenyAllEgress", "ingressRules"), ("DenyAllIngress", "egressRules")] {
            let has_idle =
                [&policy["head"], &policy["worker"]].into_iter().chain(named).any(|rules| has_entries(&rules[idle]));
            self.when(
                policy["mode"] == mode && has_idle,
                format_args!("a networkPolicy of the mode {mode} takes no {idle}"),
            );
        }
        for name in workers.iter().map(|group| &group["groupName"]) {
            let is_label = names::dns_label(name.as_str().unwrap_or_default(), 63).is_ok();
            self.when(!is_label, format_args!("with a networkPolicy, the group's name {name} must be a DNS label"));
        }
        for name in named.iter().map(|rules| &rules["groupName"]) {
            let is_known = workers.iter().any(|group| group["groupName"] == *name);
            self.when(!is_known, format_args!("its networkPolicy names the group {name}, which it does not have"));
        }
    }

    fn check_collector(&mut self, spec: &Value, collector: &Value) {
        self.when(!has_text(&collector["image"]), "historyServerOptions needs collectorOptions with an image");
        self.refuse_variables("the collector", collector, &COLLECTORS_VARIABLES);
        for (name, group) in groups(spec) {
            let is_taken = items(&group["template"]["spec"]["containers"]).iter().any(|one| one["name"] == COLLECTOR);
            self.when(is_taken, format_args!("{name} has a container {COLLECTOR}, which is the operator's to add"));
        }
        let text = |name| {
            variable(collector, name).and_then(|one| one["value"].as_str()).unwrap_or_default().trim().to_lowercase()
        };
        let has = |name: &&str| {
            variable(collector, name).is_some_and(|one| has_text(&one["value"]) || one["valueFrom"].is_object())
        };
        let (secret, account) = ("AZURE_STORAGE_CONNECTION_STRING", "AZURE_STORAGE_ACCOUNT_URL");
        let needed: &[&str] = match (text("STORAGE_BACKEND").as_str(), text("AZURE_STORAGE_AUTH_MODE").as_str()) {
            ("", _) => return self.when(true, "the collector needs a value for STORAGE_BACKEND"),
            ("gcs", _) => &["GCS_BUCKET"],
            ("s3", _) => &["S3_REGION"],
            ("aliyunoss", _) => &["ALIYUN_BUCKET", "ALIYUN_ENDPOINT", "ALIYUN_REGION"],
            ("azureblob", "connection_string") => &[secret],
            ("azureblob", "workload_identity" | "default") => &[account],
            ("azureblob", _) if !has(&secret) => &[account],
            _ => &[],
        };
        needed.iter().for_each(|name| self.when(!has(name), format_args!("the collector needs {name}")));
    }
}
