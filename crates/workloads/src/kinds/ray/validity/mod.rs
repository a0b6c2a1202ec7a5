//! What the API server stores and the KubeRay operator then makes no pods for.

mod cluster;
mod job;
mod options;

use std::fmt::Display;

use berth_model::{
    forecast::{Code, Finding},
    launch::RayCluster,
    names,
};
use serde_json::Value;

use crate::json::items;

/// The operator adds six characters to name the cluster of a job or a service.
pub const LONGEST_OWNER_NAME: usize = RayCluster::LONGEST_NAME - 6;

#[derive(Default)]
struct Objections(Vec<Finding>);

pub(super) fn of_cluster(object: &Value) -> Vec<Finding> {
    let mut all = Objections::to_name(object, RayCluster::LONGEST_NAME);
    let origin = &object["metadata"]["labels"]["ray.io/originated-from-crd"];
    let strategy = object["spec"]["upgradeStrategy"]["type"].as_str();
    all.when(!matches!(strategy, None | Some("Recreate" | "None")), "upgradeStrategy.type must be Recreate or None");
    all.when(
        strategy.is_some() && (origin == "RayJob" || origin == "RayService"),
        "a job's or a service's cluster takes no upgradeStrategy",
    );
    all.check_cluster(&object["spec"], &object["metadata"]["annotations"]);
    all.0
}

pub(super) fn of_job(object: &Value) -> Vec<Finding> {
    let mut all = Objections::to_name(object, LONGEST_OWNER_NAME);
    all.check_job(&object["spec"]);
    all.check_owned_cluster(object, "rayClusterSpec");
    all.0
}

pub(super) fn of_service(object: &Value) -> Vec<Finding> {
    const INCREMENTAL: &str = "NewClusterWithIncrementalUpgrade";
    let (mut all, spec) = (Objections::to_name(object, LONGEST_OWNER_NAME), &object["spec"]);
    let (cluster, strategy) = (&spec["rayClusterConfig"], spec["upgradeStrategy"]["type"].as_str());
    let timeout =
        object["metadata"]["annotations"]["ray.io/initializing-timeout"].as_str().filter(|text| !text.is_empty());
    all.when(
        timeout.is_some_and(|text| !is_positive_duration(text)),
        "ray.io/initializing-timeout must be a positive duration, such as 5m",
    );
    all.when(
        has_text(&cluster["headGroupSpec"]["headService"]["metadata"]["name"]),
        "its headService may not have a name",
    );
    all.when(
        !matches!(strategy, None | Some("None" | "NewCluster" | INCREMENTAL)),
        format_args!("upgradeStrategy.type must be NewCluster, {INCREMENTAL} or None"),
    );
    all.when(
        is_negative(&spec["rayClusterDeletionDelaySeconds"]),
        "rayClusterDeletionDelaySeconds may not be negative",
    );
    if strategy == Some(INCREMENTAL) {
        let options = &spec["upgradeStrategy"]["clusterUpgradeOptions"];
        let surge = options["maxSurgePercent"].as_i64().unwrap_or(100);
        let needs = [
            (autoscales(cluster), "enableInTreeAutoscaling"),
            ((0..=100).contains(&surge), "a maxSurgePercent from 0 to 100"),
            (
                options["stepSizePercent"].as_i64().is_some_and(|step| (0..=surge).contains(&step)),
                "a stepSizePercent from 0 to maxSurgePercent",
            ),
            (options["intervalSeconds"].as_i64() > Some(0), "intervalSeconds above 0"),
            (has_text(&options["gatewayClassName"]), "a gatewayClassName"),
        ];
        needs
            .into_iter()
            .for_each(|(is_met, need)| all.when(!is_met, format_args!("an incremental upgrade needs {need}")));
    }
    all.check_owned_cluster(object, "rayClusterConfig");
    all.0
}

impl Objections {
    fn to_name(object: &Value, longest: usize) -> Self {
        let mut all = Self::default();
        let is_bad =
            object["metadata"]["name"].as_str().is_some_and(|name| names::service_name(name, longest).is_err());
        all.when(
            is_bad,
            format_args!("its name must be a DNS label of at most {longest} characters that starts with a letter"),
        );
        all
    }

    fn when(&mut self, is_wrong: bool, cause: impl Display) {
        self.0.extend(
            is_wrong
                .then(|| Code::InvalidSpec.says(format!("The KubeRay operator will make no pods for it: {cause}."))),
        );
    }

    fn check_owned_cluster(&mut self, object: &Value, field: &str) {
        let spec = &object["spec"][field];
        self.when(spec["authOptions"]["enableK8sTokenAuth"] == true, "only a RayCluster may have enableK8sTokenAuth");
        self.check_cluster(spec, &object["metadata"]["annotations"]);
    }
}

fn autoscales(cluster: &Value) -> bool {
    cluster["enableInTreeAutoscaling"] == true
}

fn has_text(value: &Value) -> bool {
    value.as_str().is_some_and(|text| !text.is_empty())
}

fn has_entries(value: &Value) -> bool {
    value.as_object().is_some_and(|entries| !entries.is_empty()) || !items(value).is_empty()
}

fn is_negative(value: &Value) -> bool {
    value.as_i64().is_some_and(|number| number < 0)
}

/// Seconds, or a duration as Go reads it.
fn is_positive_duration(text: &str) -> bool {
    let mut units = text.split(|c: char| c.is_ascii_digit() || c == '.').filter(|unit| !unit.is_empty());
    let has_units =
        text.ends_with(['s', 'm', 'h']) && units.all(|unit| ["ns", "us", "µs", "ms", "s", "m", "h"].contains(&unit));
    let is_duration = has_units && text.starts_with(|c: char| c.is_ascii_digit() || c == '.');
    (is_duration || text.parse::<u64>().is_ok()) && text.contains(|c| ('1'..='9').contains(&c))
}

/// The first container of a head or a worker group is Ray's.
fn ray_container(group: &Value) -> &Value {
    &group["template"]["spec"]["containers"][0]
}

fn variable<'a>(container: &'a Value, name: &str) -> Option<&'a Value> {
    items(&container["env"]).iter().find(|variable| variable["name"] == name)
}

/// Each with its name in a sentence. The head is first.
fn groups(cluster: &Value) -> impl Iterator<Item = (String, &Value)> {
    let workers =
        items(&cluster["workerGroupSpecs"]).iter().map(|group| (format!("the group {}", group["groupName"]), group));
    std::iter::once(("the head".to_owned(), &cluster["headGroupSpec"])).chain(workers)
}

fn is_at_least(cluster: &Value, least: [u32; 2]) -> bool {
    let version = cluster["rayVersion"].as_str().unwrap_or_default().trim().trim_start_matches('v');
    let mut numbers = version.split(|c: char| !c.is_ascii_digit()).map_while(|number| number.parse().ok());
    numbers.next().zip(numbers.next()).is_some_and(|(major, minor): (u32, u32)| [major, minor] >= least)
}
