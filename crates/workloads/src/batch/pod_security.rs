//! The Pod Security Standards, at the level that a namespace enforces. Only a dry run knows the cluster's exemptions.

use berth_k8s::Namespace;
use berth_model::{
    forecast::{Code, Finding},
    words,
};
use berth_placement::snapshot::Snapshot;
use serde_json::Value;

use crate::{json::items, render::Rendered};

const LEVEL: &str = "pod-security.kubernetes.io/enforce";
const CAPABILITIES: [&str; 13] = [
    "AUDIT_WRITE",
    "CHOWN",
    "DAC_OVERRIDE",
    "FOWNER",
    "FSETID",
    "KILL",
    "MKNOD",
    "NET_BIND_SERVICE",
    "SETFCAP",
    "SETGID",
    "SETPCAP",
    "SETUID",
    "SYS_CHROOT",
];
const SYSCTLS: [&str; 12] = [
    "kernel.shm_rmid_forced",
    "net.ipv4.ip_local_port_range",
    "net.ipv4.ip_local_reserved_ports",
    "net.ipv4.ip_unprivileged_port_start",
    "net.ipv4.ping_group_range",
    "net.ipv4.tcp_fin_timeout",
    "net.ipv4.tcp_keepalive_intvl",
    "net.ipv4.tcp_keepalive_probes",
    "net.ipv4.tcp_keepalive_time",
    "net.ipv4.tcp_rmem",
    "net.ipv4.tcp_syncookies",
    "net.ipv4.tcp_wmem",
];
const SELINUX_TYPES: [&str; 5] = ["", "container_t", "container_init_t", "container_kvm_t", "container_engine_t"];
const VOLUME_FIELDS: [&str; 10] = [
    "name",
    "configMap",
    "csi",
    "downwardAPI",
    "emptyDir",
    "ephemeral",
    "image",
    "persistentVolumeClaim",
    "projected",
    "secret",
];

pub(super) fn refusals(rendered: &Rendered, snapshot: &Snapshot) -> Vec<Finding> {
    let level =
        snapshot.named::<Namespace>(&rendered.namespace).and_then(|namespace| namespace.metadata.labels.get(LEVEL));
    let Some(level) = level.filter(|level| *level != "privileged") else { return Vec::new() };
    let refusals = rendered.pod_sets.iter().enumerate().filter_map(|(index, set)| {
        let pod = Pod::of(rendered.trial_pod(index).filter(|_| set.stays.len() < set.count.max(1) as usize)?);
        let stricter = (level != "baseline").then(|| pod.restricted()).into_iter().flatten();
        let broken = pod.baseline().into_iter().chain(stricter).filter(|(is_broken, _)| *is_broken);
        let broken = Some(words::list(broken.map(|(_, what)| what), 8)).filter(|broken| !broken.is_empty())?;
        let message =
            format!("The namespace enforces the Pod Security level {level}, which refuses {} for {broken}.", set.name);
        Some(Finding { pod_set: Some(set.name.clone()), ..Code::PodSecurity.says(message) })
    });
    refusals.collect()
}

struct Pod {
    spec: Value,
    annotations: Value,
}

impl Pod {
    fn of(mut pod: Value) -> Self {
        Self { spec: pod["spec"].take(), annotations: pod["metadata"]["annotations"].take() }
    }

    fn containers(&self) -> impl Iterator<Item = &Value> {
        items(&self.spec["containers"]).iter().chain(items(&self.spec["initContainers"]))
    }

    /// The security context of each container, and the pod's.
    fn contexts(&self) -> impl Iterator<Item = &Value> {
        self.containers().chain([&self.spec]).map(|one| &one["securityContext"])
    }

    /// For each container, a setting of its own or else the pod's.
    fn effective(&self, pointer: &str) -> impl Iterator<Item = Option<&Value>> {
        self.containers()
            .map(move |one| one["securityContext"].pointer(pointer).or(self.spec["securityContext"].pointer(pointer)))
    }

    fn adds_only(&self, allowed: &[&str]) -> bool {
        self.contexts().flat_map(|context| items(&context["capabilities"]["add"])).all(|added| is_among(added, allowed))
    }

    fn baseline(&self) -> Vec<(bool, &'static str)> {
        let any = |test: fn(&Value) -> bool| self.contexts().any(test);
        let mut ports = self.containers().flat_map(|one| items(&one["ports"]));
        let mut profiles = self.annotations.as_object().into_iter().flatten();
        let handlers =
            ["/livenessProbe", "/readinessProbe", "/startupProbe", "/lifecycle/postStart", "/lifecycle/preStop"];
        let mut handlers = self.containers().flat_map(|one| handlers.into_iter().filter_map(|at| one.pointer(at)));
        vec![
            (self.spec["hostNetwork"] == true, "hostNetwork"),
            (self.spec["hostPID"] == true, "hostPID"),
            (self.spec["hostIPC"] == true, "hostIPC"),
            (items(&self.spec["volumes"]).iter().any(|volume| volume["hostPath"].is_object()), "a hostPath volume"),
            (ports.any(|port| port["hostPort"].as_u64() > Some(0)), "a hostPort"),
            (any(|context| context["privileged"] == true), "a privileged container"),
            (any(|context| context["windowsOptions"]["hostProcess"] == true), "hostProcess"),
            (!self.adds_only(&CAPABILITIES), "adding capabilities beyond the default ones"),
            (
                self.spec["hostUsers"] != false && any(|context| context["procMount"] == "Unmasked"),
                "an unmasked procMount",
            ),
            (any(|context| context["seccompProfile"]["type"] == "Unconfined"), "an unconfined seccompProfile"),
            (
                any(|context| context["appArmorProfile"]["type"] == "Unconfined")
                    || profiles.any(|(key, profile)| {
                        key.starts_with("container.apparmor.security.") && profile == "unconfined"
                    }),
                "an unconfined AppArmor profile",
            ),
            (any(has_own_selinux), "its seLinuxOptions"),
            (
                !items(&self.spec["securityContext"]["sysctls"]).iter().all(|one| is_among(&one["name"], &SYSCTLS)),
                "unsafe sysctls",
            ),
            (
                handlers
                    .any(|handler| ["httpGet", "tcpSocket"].iter().any(|way| !is_among(&handler[way]["host"], &[""]))),
                "a host in a probe or a hook",
            ),
        ]
    }

    fn restricted(&self) -> Vec<(bool, &'static str)> {
        let mut fields =
            items(&self.spec["volumes"]).iter().filter_map(Value::as_object).flat_map(|volume| volume.keys());
        let own = || self.containers().map(|one| &one["securityContext"]);
        let is_linux = self.spec["os"]["name"] != "windows";
        let may_be_root = self.effective("/runAsNonRoot").any(|set| set.is_none())
            || self.contexts().any(|one| one["runAsNonRoot"] == false);
        vec![
            (
                fields.any(|field| field != "hostPath" && !VOLUME_FIELDS.contains(&field.as_str())),
                "a restricted type of volume",
            ),
            (may_be_root, "lacking runAsNonRoot: true"),
            (self.contexts().any(|context| context["runAsUser"] == 0), "runAsUser: 0"),
            (
                is_linux && own().any(|context| context["allowPrivilegeEscalation"] != false),
                "lacking allowPrivilegeEscalation: false",
            ),
            (is_linux && self.effective("/seccompProfile/type").any(|set| set.is_none()), "lacking a seccompProfile"),
            (
                is_linux && own().any(|context| items(&context["capabilities"]["drop"]).iter().all(|one| one != "ALL")),
                "not dropping ALL capabilities",
            ),
            (is_linux && !self.adds_only(&["NET_BIND_SERVICE"]), "adding capabilities other than NET_BIND_SERVICE"),
        ]
    }
}

fn has_own_selinux(context: &Value) -> bool {
    let options = &context["seLinuxOptions"];
    !(is_among(&options["type"], &SELINUX_TYPES)
        && is_among(&options["user"], &[""])
        && is_among(&options["role"], &[""]))
}

/// What is not set counts as empty.
fn is_among(value: &Value, allowed: &[&str]) -> bool {
    allowed.contains(&value.as_str().unwrap_or_default())
}
