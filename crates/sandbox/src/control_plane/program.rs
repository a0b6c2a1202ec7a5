//! The four programs, and how each is configured.

use std::{env, ffi::OsStr, fs, os::unix::fs::PermissionsExt, path::Path};

use serde_json::json;

use super::access::{CERTIFICATE, CERTIFICATES, CONTROLLERS_KUBECONFIG, KEY, TOKENS};
use crate::{
    Error, Result, Tuning,
    dir::{ETCD_DATA, write_private},
    tuning::Facts,
};

/// In a copy they would evict pods, delete those whose node is absent, and detach volumes that no kubelet reports.
const IDLE_CONTROLLERS: &str = "-taint-eviction-controller,-pod-garbage-collector-controller,\
                                -persistentvolume-attach-detach-controller";

// Sockets keep other users out of etcd, which has no authentication. Their paths are relative, since one may
// not be longer than 107 bytes, and look like `host:port`, since etcd accepts nothing else.
const ETCD_CLIENTS: &str = "unix://etcd-clients:0";
const ETCD_PEERS: &str = "unix://etcd-peers:0";

const KUBECONFIG: &str = "../kubeconfig";
const SCHEDULER_CONFIG: &str = "scheduler.json";

/// What differs between one control plane and the next.
pub struct Setup {
    pub api_port: u16,
    pub scheduler_port: Option<u16>,
    pub tuning: Tuning,
    /// Set if the cluster is a copy of another.
    pub copy: Option<Facts>,
}

#[derive(Clone, Copy, Debug)]
pub enum Program {
    Etcd,
    ApiServer,
    Scheduler,
    ControllerManager,
}

impl Program {
    const ALL: [Self; 4] = [Self::Etcd, Self::ApiServer, Self::Scheduler, Self::ControllerManager];

    pub fn name(self) -> &'static str {
        match self {
            Self::Etcd => "etcd",
            Self::ApiServer => "kube-apiserver",
            Self::Scheduler => "kube-scheduler",
            Self::ControllerManager => "kube-controller-manager",
        }
    }

    /// Names every program that `search_path` lacks, before any is started.
    pub fn require_all(search_path: &OsStr) -> Result<()> {
        let is_found = |name| env::split_paths(search_path).any(|folder| is_executable(&folder.join(name)));
        let missing: Vec<_> = Self::ALL.into_iter().map(Self::name).filter(|&name| !is_found(name)).collect();
        if missing.is_empty() { Ok(()) } else { Err(Error::MissingPrograms(missing)) }
    }

    /// Removes what a killed run of this program left in the way of the next.
    pub fn clean_up(self, working_dir: &Path) {
        if let Self::Etcd = self {
            for url in [ETCD_CLIENTS, ETCD_PEERS] {
                // If a socket stays, etcd says so in its log.
                let _ = fs::remove_file(working_dir.join(url.trim_start_matches("unix://")));
            }
        }
    }

    /// Writes the files that the arguments name.
    pub fn configure(self, working_dir: &Path, tuning: &Tuning) -> Result<()> {
        let Self::Scheduler = self else { return Ok(()) };
        let mut config = json!({
            "apiVersion": "kubescheduler.config.k8s.io/v1",
            "kind": "KubeSchedulerConfiguration",
            "clientConnection": {"kubeconfig": KUBECONFIG},
            "leaderElection": {"leaderElect": false},
        });
        if let Some(patch) = &tuning.scheduler_config {
            json_patch::merge(&mut config, patch);
        }
        write_private(&working_dir.join(SCHEDULER_CONFIG), &config.to_string())
    }

    /// Paths are relative to the working directory.
    pub fn arguments(self, setup: &Setup) -> Vec<String> {
        let mut arguments = self.own_arguments(setup);
        let gates = || setup.copy.and_then(Facts::gates);
        match self {
            Self::Etcd => arguments.extend_from_slice(&setup.tuning.etcd_flags),
            Self::ApiServer => {
                if !setup.tuning.controller_manager {
                    // Nothing would make the account that it demands. A repeated list flag adds to the list.
                    arguments.extend(flags(&[("disable-admission-plugins", "ServiceAccount")]));
                }
                if setup.copy.is_some_and(|facts| facts.extended_resource_toleration) {
                    arguments.extend(flags(&[("enable-admission-plugins", "ExtendedResourceToleration")]));
                }
                // With taints on devices, the scheduler does not start until it can list their rules.
                arguments.extend(gates().map(|_| "--runtime-config=resource.k8s.io/v1alpha3=true".to_owned()));
                arguments.extend(gates());
                arguments.extend_from_slice(&setup.tuning.api_server_flags);
            }
            Self::ControllerManager if setup.copy.is_some() => {
                arguments.extend(flags(&[("controllers", IDLE_CONTROLLERS)]));
            }
            Self::ControllerManager => arguments.extend_from_slice(&setup.tuning.controller_manager_flags),
            Self::Scheduler => arguments.extend(gates().into_iter().chain(setup.tuning.scheduler_flags.clone())),
        }
        arguments
    }

    fn own_arguments(self, setup: &Setup) -> Vec<String> {
        match self {
            Self::Etcd => flags(&[
                ("data-dir", ETCD_DATA),
                ("logger", "zap"),
                ("listen-client-urls", ETCD_CLIENTS),
                ("advertise-client-urls", ETCD_CLIENTS),
                ("listen-peer-urls", ETCD_PEERS),
                ("initial-advertise-peer-urls", ETCD_PEERS),
                ("initial-cluster", &format!("default={ETCD_PEERS}")),
            ]),
            Self::ApiServer => flags(&[
                ("etcd-servers", ETCD_CLIENTS),
                ("bind-address", "127.0.0.1"),
                ("advertise-address", "127.0.0.1"),
                ("secure-port", &setup.api_port.to_string()),
                ("cert-dir", CERTIFICATES),
                ("token-auth-file", TOKENS),
                ("authorization-mode", "RBAC"),
                ("service-account-issuer", "https://kubernetes.default.svc"),
                ("service-account-key-file", KEY),
                ("service-account-signing-key-file", KEY),
                ("service-cluster-ip-range", "10.96.0.0/16"),
                // Clusters allow it, and here no container runs.
                ("allow-privileged", "true"),
                // An endpoint may not be a loopback address.
                ("endpoint-reconciler-type", "none"),
                // It would taint every new node as not ready, and nothing would take that back.
                ("disable-admission-plugins", "TaintNodesByCondition"),
            ]),
            Self::Scheduler => flags(&[
                ("config", SCHEDULER_CONFIG),
                // Port 0 serves nothing.
                ("secure-port", &setup.scheduler_port.unwrap_or(0).to_string()),
                ("bind-address", "127.0.0.1"),
                ("tls-cert-file", CERTIFICATE),
                ("tls-private-key-file", KEY),
                ("authentication-kubeconfig", KUBECONFIG),
                ("authentication-skip-lookup", "true"),
                ("authorization-kubeconfig", KUBECONFIG),
            ]),
            Self::ControllerManager => flags(&[
                ("kubeconfig", CONTROLLERS_KUBECONFIG),
                ("leader-elect", "false"),
                ("secure-port", "0"),
                ("service-account-private-key-file", KEY),
                ("root-ca-file", CERTIFICATE),
                // It would evict the pods of nodes that send no heartbeat.
                ("controllers", "*,-node-lifecycle-controller"),
                // The default is a folder under /usr, which it would create.
                ("flex-volume-plugin-dir", "volume-plugins"),
            ]),
        }
    }
}

fn flags(flags: &[(&str, &str)]) -> Vec<String> {
    flags.iter().map(|(name, value)| format!("--{name}={value}")).collect()
}

fn is_executable(path: &Path) -> bool {
    path.metadata().is_ok_and(|file| file.is_file() && file.permissions().mode() & 0o111 != 0)
}

#[cfg(test)]
mod tests {
    use std::os::unix::fs::symlink;

    use super::*;

    #[test]
    fn every_missing_program_is_named_with_how_to_get_it() {
        let folder = tempfile::tempdir().unwrap();
        symlink("/bin/sh", folder.path().join("kube-apiserver")).unwrap();
        fs::write(folder.path().join("etcd"), "not executable").unwrap();
        let message = Program::require_all(folder.path().as_os_str()).unwrap_err().to_string();
        assert!(message.contains("PATH: etcd, kube-scheduler, kube-controller-manager."), "{message}");
        assert!(message.contains("scripts/sandbox"), "{message}");
    }
}
