//! How tests and benchmarks change the control plane.

use serde::{Deserialize, Serialize};
use serde_json::Value;

/// Changes to the control plane. The default is what [`Sandbox::start`](crate::Sandbox::start) runs.
#[derive(Clone, Debug)]
pub struct Tuning {
    /// A JSON merge patch for the `KubeSchedulerConfiguration`.
    pub scheduler_config: Option<Value>,
    /// Gives the scheduler a loopback port, for [`Sandbox::scheduler_metrics`](crate::Sandbox::scheduler_metrics).
    pub scheduler_metrics: bool,
    /// If false, nothing is scheduled until [`Sandbox::start_scheduler`](crate::Sandbox::start_scheduler).
    pub scheduler: bool,
    /// If false, pods need no service account, no quota is counted, and no garbage is collected.
    pub controller_manager: bool,
    /// If false, Kueue's kinds are there and nothing acts on them.
    pub kueue: bool,
    /// If false, no declared pool grows.
    pub autoscaler: bool,
    /// Whole arguments, such as `--watch-cache=false`. They come after the sandbox's own.
    pub api_server_flags: Vec<String>,
    /// As `api_server_flags`.
    pub etcd_flags: Vec<String>,
    /// As `api_server_flags`.
    pub controller_manager_flags: Vec<String>,
    /// As `api_server_flags`.
    pub scheduler_flags: Vec<String>,
}

impl Default for Tuning {
    fn default() -> Self {
        Self {
            scheduler_config: None,
            scheduler_metrics: false,
            scheduler: true,
            controller_manager: true,
            kueue: true,
            autoscaler: true,
            api_server_flags: Vec::new(),
            etcd_flags: Vec::new(),
            controller_manager_flags: Vec::new(),
            scheduler_flags: Vec::new(),
        }
    }
}

/// What a snapshot says about its API server.
#[derive(Clone, Copy, Debug, Default, Deserialize, Serialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Facts {
    pub extended_resource_toleration: bool,
    /// Whether its devices use what Kubernetes 1.36 has on by default.
    pub newer_devices: bool,
}

impl Facts {
    /// The flag for each of the control plane's programs, if it takes one.
    pub fn gates(self) -> Option<String> {
        const GATES: &str =
            "DRAExtendedResource=true,DRADeviceTaints=true,DRAPartitionableDevices=true,DRAConsumableCapacity=true";
        self.newer_devices.then(|| format!("--feature-gates={GATES}"))
    }
}
