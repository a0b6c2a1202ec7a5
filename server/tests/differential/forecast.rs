//! Berth's answers, from the binary.

use std::path::Path;

use serde::Deserialize;
use serde_json::Value;

use crate::support::{berth, run};

#[derive(Debug, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Forecast {
    pub verdict: String,
    pub pod_sets: Vec<PodSet>,
    pub errors: Vec<Finding>,
    #[serde(default)]
    pub victims: Vec<Victim>,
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
pub struct Victim {
    pub name: String,
}

#[derive(Debug, Deserialize)]
pub struct Landing {
    pub node: String,
}

#[derive(Debug, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct PodSet {
    #[serde(default)]
    pub landing: Vec<Landing>,
    pub one_of: Option<Vec<String>>,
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

impl Forecast {
    pub fn has_error(&self, code: &str) -> bool {
        self.errors.iter().any(|error| error.code == code)
    }
}

/// On the cluster in the file.
pub async fn explain(manifest: &Value, cluster: &Path) -> Forecast {
    let mut command = berth();
    command.args(["explain", "-f", "-", "--as-is", "-o", "json", "--cluster"]).arg(cluster);
    let output = run(&mut command, &manifest.to_string()).await;
    assert!(output.code < 2, "no forecast for {}: {}", cluster.display(), output.stderr);
    serde_json::from_str(&output.stdout).unwrap()
}
