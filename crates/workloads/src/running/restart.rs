//! What each kind's controller does when its pod templates change.

use berth_model::views::Restart;
use serde_json::Value;

/// `None` if the controller would ignore the change.
pub fn restart(object: &Value) -> Option<Restart> {
    let spec = &object["spec"];
    let strategy =
        ["strategy", "updateStrategy", "upgradeStrategy"].iter().find_map(|field| spec[field]["type"].as_str());
    Some(match (object["kind"].as_str()?, strategy) {
        ("RayJob", _) => return None,
        ("Pod" | "Job" | "JobSet", _) => Restart::Anew,
        ("CronJob", _) => Restart::NextRun,
        ("Deployment", _) if spec["paused"] == true => Restart::Nothing,
        ("DevWorkspace", _) | (_, Some("Recreate")) => Restart::AllAtOnce,
        ("ReplicaSet" | "RayCluster", _) | (_, Some("OnDelete" | "None")) => Restart::NewPodsOnly,
        ("RayService", _) => Restart::SecondCluster,
        _ => Restart::Rolling,
    })
}
