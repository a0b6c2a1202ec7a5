//! Berth's answers, from the binary.

use std::path::Path;

use itertools::Itertools;
use serde::Deserialize;
use serde_json::Value;

use crate::support::{berth, run};

#[derive(Debug, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Forecast {
    pub verdict: String,
    pub pod_sets: Vec<PodSet>,
    pub errors: Vec<Finding>,
    pub warnings: Vec<Finding>,
    #[serde(default)]
    pub scale_up: Vec<ScaleUp>,
}

#[derive(Debug, Deserialize)]
pub struct ScaleUp {
    pub pool: String,
    pub nodes: usize,
    pub labels: Value,
    pub taints: Vec<Value>,
}

#[derive(Debug, Deserialize)]
pub struct PodSet {
    pub placed: usize,
    pub feasible: Vec<String>,
    pub refused: Vec<Refusal>,
}

#[derive(Debug, Deserialize)]
pub struct Refusal {
    pub filter: String,
    pub nodes: Vec<String>,
}

#[derive(Debug, Deserialize)]
pub struct Finding {
    pub code: String,
}

/// One forecast for each manifest, on the cluster in the file.
pub async fn explain(manifests: &[&Value], cluster: &Path) -> Vec<Forecast> {
    let mut command = berth();
    command.args(["explain", "-f", "-", "--as-is", "-o", "json", "--cluster"]).arg(cluster);
    let output = run(&mut command, &manifests.iter().join("\n---\n")).await;
    assert!(output.code < 2, "no forecast for {}: {}", cluster.display(), output.stderr);
    let forecasts: Vec<_> = serde_json::Deserializer::from_str(&output.stdout).into_iter().try_collect().unwrap();
    assert_eq!(forecasts.len(), manifests.len());
    forecasts
}
