//! Requests at a fixed rate.

use std::{collections::BTreeMap, time::Duration};

use anyhow::{Context, Result, ensure};
use berth_model::forecast::Code;
use futures::future::join_all;
use reqwest::RequestBuilder;
use serde_json::{Value, json};
use tokio::time::interval;

use crate::timing::Samples;

const PATIENCE: Duration = Duration::from_secs(10);

/// What became of some requests.
#[derive(Default)]
pub struct Outcomes {
    times: Vec<Duration>,
    /// How many forecasts had each verdict.
    pub verdicts: BTreeMap<String, usize>,
    pub errors: Vec<String>,
}

impl Outcomes {
    /// Each request is sent on time, whether or not the one before has its answer, and is timed from when it was due.
    pub async fn of(requests: impl Iterator<Item = RequestBuilder>, per_second: u32, seconds: u32) -> Self {
        let (mut ticks, mut sent) = (interval(Duration::from_secs(1) / per_second), Vec::new());
        for request in requests.take((per_second * seconds) as usize) {
            let due = ticks.tick().await;
            sent.push(tokio::spawn(async move { (verdict(request).await, due.elapsed()) }));
        }
        let mut outcomes = Self::default();
        for reply in join_all(sent).await {
            match reply {
                Ok((Ok(verdict), time)) => {
                    outcomes.times.push(time);
                    verdict.into_iter().for_each(|verdict| *outcomes.verdicts.entry(verdict).or_default() += 1);
                }
                Ok((Err(error), _)) => outcomes.errors.push(format!("{error:#}")),
                Err(error) => outcomes.errors.push(error.to_string()),
            }
        }
        outcomes
    }

    pub fn add(&mut self, other: Self) {
        self.times.extend(other.times);
        self.errors.extend(other.errors);
        other.verdicts.into_iter().for_each(|(verdict, count)| *self.verdicts.entry(verdict).or_default() += count);
    }

    pub fn answered(&self) -> usize {
        self.times.len()
    }

    pub fn samples(&self) -> Samples {
        self.times.iter().copied().collect()
    }
}

/// `None` for any reply but a forecast. A forecast that calls itself stale counts as an error.
pub async fn verdict(request: RequestBuilder) -> Result<Option<String>> {
    let reply = request.timeout(PATIENCE).send().await?;
    let (status, is_forecast, body) = (reply.status(), reply.url().path().ends_with("/forecasts"), reply.text().await?);
    ensure!(status.is_success(), "{status}: {body}");
    if !is_forecast {
        return Ok(None);
    }
    let forecast: Value = serde_json::from_str(&body)?;
    let mut warnings = forecast["warnings"].as_array().context("a forecast has no warnings")?.iter();
    ensure!(warnings.all(|warning| warning["code"] != json!(Code::StaleSnapshot)), "stale: {}", forecast["warnings"]);
    Ok(Some(forecast["verdict"].as_str().context("a forecast has no verdict")?.to_owned()))
}
