//! Forecasts for generated clusters, compared with what the real API server and scheduler do.
//!
//! `BERTH_DIFFERENTIAL_CASES` sets the length of a run, and `BERTH_DIFFERENTIAL_SEED` the seed of its first cluster.
//! `BERTH_DIFFERENTIAL_ONLY` names the one case of that cluster to run.
#![cfg(test)]

mod controllers;
mod devices;
mod forecast;
mod generate;
mod judge;
mod scaling;
#[path = "../support/mod.rs"]
mod support;
mod tally;
mod truth;

use std::{env, fmt::Debug, str::FromStr};

use generate::{CASES_PER_SCENARIO, Scenario};
use judge::{ADMITTED, BOUND, NOT_BOUND, REFUSED, Record};
use truth::{Truth, name};

#[tokio::test]
#[ignore = "needs a control plane; run scripts/test"]
async fn forecasts_agree_with_the_real_api_server_and_scheduler() {
    let seed: u64 = setting("SEED").unwrap_or(1);
    let cases: usize = setting("CASES").unwrap_or(270);
    let only: Option<String> = setting("ONLY");
    let truth = Truth::start().await;
    let mut record = Record::default();

    if let Some(case) = &only {
        let mut scenario = truth.within_reach(Scenario::new(seed));
        scenario.pods.retain(|pod| name(pod) == case);
        scenario.workloads.retain(|workload| name(&workload.manifest) == case);
        assert!(scenario.pods.len() + scenario.workloads.len() > 0, "no case is named {case}");
        record.judge(&truth, &scenario).await;
    } else {
        for seed in (seed..).take(cases.div_ceil(CASES_PER_SCENARIO)) {
            record.judge(&truth, &truth.within_reach(Scenario::new(seed))).await;
        }
    }

    let Record { seen, disagreements } = record;
    println!("{seen:#?}");
    assert_eq!(disagreements, 0, "the cases above disagree");
    if only.is_none() {
        for outcome in tally::FILTERS.map(|(_, filter)| filter).into_iter().chain([ADMITTED, REFUSED, BOUND, NOT_BOUND])
        {
            assert!(seen.contains_key(outcome), "the run is too short, since it never saw: {outcome}");
        }
    }
}

fn setting<T: FromStr<Err: Debug>>(name: &str) -> Option<T> {
    let name = format!("BERTH_DIFFERENTIAL_{name}");
    env::var(&name).ok().map(|text| text.parse().expect(&name))
}
