//! How a Deployment and a DaemonSet replace their pods.

use berth_placement::pod_set::Pace;
use serde_json::Value;

use super::{Fault, faults};

pub(super) fn of_deployment(spec: &Value, replicas: u32) -> Pace {
    if spec["strategy"]["type"] == "Recreate" || spec["paused"] == true {
        return Pace::Together;
    }
    let bounds = &spec["strategy"]["rollingUpdate"];
    let [surge, unavailable] = ["maxSurge", "maxUnavailable"]
        .map(|bound| hundredths(&bounds[bound], replicas).unwrap_or(25 * u64::from(replicas)));
    // Rounding may leave neither, and the controller then lets one go.
    let unavailable = (unavailable / 100).max((surge == 0).into());
    Pace::Rolling { unavailable: unavailable.try_into().unwrap_or(u32::MAX) }
}

pub(super) fn of_daemon_set(spec: &Value) -> Pace {
    let strategy = &spec["updateStrategy"];
    let surges = hundredths(&strategy["rollingUpdate"]["maxSurge"], 1).is_some_and(|surge| surge > 0);
    if surges && strategy["type"] != "OnDelete" { Pace::Beside } else { Pace::Together }
}

pub(super) fn faults_of_deployment(strategy: &Value) -> Vec<Fault> {
    let bounds = &strategy["rollingUpdate"];
    let is_stuck = ["maxSurge", "maxUnavailable"].iter().all(|bound| hundredths(&bounds[bound], 1) == Some(0));
    let is_known = matches!(strategy["type"].as_str(), None | Some("Recreate" | "RollingUpdate"));
    let rules = [
        (!is_known, "type", "must be RollingUpdate or Recreate"),
        (strategy["type"] == "Recreate" && bounds.is_object(), "rollingUpdate", "does not go with the type Recreate"),
        (is_stuck, "rollingUpdate/maxUnavailable", "may not be 0 when maxSurge is 0"),
    ];
    faults("/spec/strategy", rules)
}

/// A number or a percentage, in hundredths of a pod.
fn hundredths(bound: &Value, replicas: u32) -> Option<u64> {
    let percent = || Some(bound.as_str()?.strip_suffix('%')?.parse::<u64>().ok()?.saturating_mul(replicas.into()));
    bound.as_u64().map(|pods| pods.saturating_mul(100)).or_else(percent)
}
