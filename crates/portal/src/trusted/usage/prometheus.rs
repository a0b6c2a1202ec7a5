//! Asking a Prometheus which GPUs do nothing, by the metrics of NVIDIA's dcgm-exporter.

use std::{collections::HashMap, time::Duration};

use reqwest::{Client, Url};
use serde::Deserialize;

use super::Readings;

/// A GPU is idle if it never got above this share of its time.
const BUSY_PERCENT: f64 = 5.0;
const PATIENCE: Duration = Duration::from_secs(5);
/// Where Prometheus gives a series the exporter's own pod, it renames the labels that say whose the GPU is.
const LABELS: &str = "namespace, pod, exported_namespace, exported_pod, UUID, GPU_I_ID";

#[derive(Clone, Debug)]
pub struct Prometheus {
    /// Below it is `api/v1`.
    pub url: Url,
    pub idle_after: Duration,
}

#[derive(Deserialize)]
struct Reply {
    data: Vector,
}

#[derive(Deserialize)]
struct Vector {
    result: Vec<Sample>,
}

#[derive(Deserialize)]
struct Sample {
    metric: HashMap<String, String>,
    value: (f64, String),
}

impl Prometheus {
    pub(super) async fn readings(&self) -> reqwest::Result<Readings> {
        let mut url = self.url.clone();
        _ = url.path_segments_mut().map(|mut path| _ = path.pop_if_empty().extend(["api", "v1", "query"]));
        let request = Client::builder().timeout(PATIENCE).build()?.get(url).query(&[("query", self.query())]);
        let Reply { data } = request.send().await?.error_for_status()?.json().await?;

        let mut readings = Readings::new();
        for Sample { mut metric, value: (_, peak) } in data.result {
            let mut label = |name: &str| metric.remove(&format!("exported_{name}")).or_else(|| metric.remove(name));
            let peak = peak.parse::<f64>().ok().filter(|peak| !peak.is_nan());
            let Some((pod, peak)) = label("namespace").zip(label("pod")).zip(peak) else { continue };
            let reading = readings.entry(pod).or_default();
            *(if peak > BUSY_PERCENT { &mut reading.busy } else { &mut reading.idle }) += 1;
        }
        Ok(readings)
    }

    /// The peak in percent of each GPU that was measured both then and now. A MIG slice has only the second metric.
    fn query(&self) -> String {
        let window = format!("{}s", self.idle_after.as_secs());
        let peak = |metric: &str, percent: u8| {
            format!(
                "max by ({LABELS}) (max_over_time({metric}[{window}])) * {percent} \
                 and on ({LABELS}) {metric} and on ({LABELS}) {metric} offset {window}"
            )
        };
        format!("({}) or ({})", peak("DCGM_FI_DEV_GPU_UTIL", 1), peak("DCGM_FI_PROF_GR_ENGINE_ACTIVE", 100))
    }
}
