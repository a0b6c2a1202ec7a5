//! What the portal counts, whichever entry point asks. Every label has a closed set of values.

use std::{fmt, sync::atomic::AtomicU64, time::Instant};

use berth_k8s::Kind;
use berth_model::{
    forecast::{Forecast, Verdict},
    history::{Action, EntryPoint},
    problem::Problem,
    usage::Tally,
};
use berth_workloads::webhook::{Answer, Request};
use itertools::{Itertools, iproduct};
use prometheus_client::{
    collector::Collector,
    encoding::{DescriptorEncoder, EncodeLabelSet, EncodeLabelValue, EncodeMetric, LabelValueEncoder},
    metrics::{MetricType, counter::Counter, family::Family, gauge::ConstGauge, histogram::Histogram},
    registry::{Registry, Unit},
};
use serde::Serialize;

use crate::{ClusterHandle, Portal, compute, trusted::Site};

/// Each a name, a description, and a cluster's value if it has one.
type Gauge = (&'static str, &'static str, fn(&Site) -> Option<usize>);

const GAUGES: [Gauge; 5] = [
    ("leader", "Whether this replica runs the controllers.", |site| Some(site.is_leading().into())),
    ("snapshot_ready", "Whether the cluster has been read.", |site| Some(site.feed.last_known().is_some().into())),
    ("snapshot_stale", "Whether forecasts warn of old data.", |site| {
        Some(site.feed.last_known()?.staleness().is_some().into())
    }),
    ("snapshot_nodes", "Nodes in the snapshot.", |site| Some(site.feed.last_known()?.nodes.all().len())),
    ("snapshot_pods", "Pods in the snapshot.", |site| Some(site.feed.last_known()?.pods.count())),
];

/// The command line is not among them, since its process serves no metrics.
const SERVED: [EntryPoint; 3] = [EntryPoint::Ui, EntryPoint::Api, EntryPoint::KuberayApi];

pub(crate) struct Metrics {
    forecasts: Family<Forecasts, Counter>,
    forecast_durations: Histogram,
    writes: Family<Writes, Counter>,
    reviews: Family<Reviews, Counter>,
    hours: Family<Hours, Counter<f64, AtomicU64>>,
    cost: Counter<f64, AtomicU64>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, EncodeLabelSet)]
struct Forecasts {
    via: Word<EntryPoint>,
    verdict: Word<Verdict>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, EncodeLabelSet)]
struct Writes {
    via: Word<EntryPoint>,
    action: Word<Action>,
    outcome: &'static str,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, EncodeLabelSet)]
struct Reviews {
    outcome: &'static str,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, EncodeLabelSet)]
struct Hours {
    state: &'static str,
    resource: &'static str,
}

/// A variant, spelt as the API spells it.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
struct Word<T>(T);

/// The gauges, which are read when they are asked for.
struct State(Portal);

/// From a millisecond to ten seconds.
pub fn duration_histogram() -> Histogram {
    Histogram::new([0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1.0, 2.5, 10.0])
}

impl Portal {
    pub fn register_metrics(&self, registry: &mut Registry) {
        let Metrics { forecasts, forecast_durations, writes, reviews, hours, cost } = &self.first.shared.metrics;
        registry.register("forecasts", "Workloads that were forecast", forecasts.clone());
        let about = "How long the forecasts of one request took";
        registry.register_with_unit("forecast_duration", about, Unit::Seconds, forecast_durations.clone());
        registry.register("writes", "Writes that were attempted or refused", writes.clone());
        registry.register("webhook_reviews", "Requests of the API server to the webhook", reviews.clone());
        registry.register("usage_hours", "Hours that this replica has written to the ledger", hours.clone());
        registry.register("usage_cost", "The cost of those that had a price", cost.clone());
        registry.register_collector(Box::new(State(self.clone())));
    }
}

impl ClusterHandle {
    /// As [`compute`], for work that ends in the forecasts that `made` finds.
    pub(crate) async fn forecasting<T: Send + 'static>(
        &self,
        work: impl FnOnce() -> Result<T, Problem> + Send + 'static,
        made: fn(&mut T) -> Vec<&mut Forecast>,
    ) -> Result<T, Problem> {
        let (metrics, started) = (&self.site().shared.metrics, Instant::now());
        let mut result = compute(work).await?;
        metrics.forecast_durations.observe(started.elapsed().as_secs_f64());
        for forecast in made(&mut result) {
            metrics
                .forecasts
                .get_or_create(&Forecasts { via: Word(self.via()), verdict: Word(forecast.verdict) })
                .inc();
            self.reveal(forecast).await;
        }
        Ok(result)
    }
}

impl Metrics {
    pub fn count_write<T>(&self, via: EntryPoint, action: Action, result: &Result<T, Problem>) {
        let outcome = match result {
            Ok(_) => "succeeded",
            Err(Problem::Unconfirmed { .. }) => "unconfirmed",
            Err(problem) if problem.http_status() < 500 => "refused",
            Err(_) => "failed",
        };
        self.writes.get_or_create(&Writes { via: Word(via), action: Word(action), outcome }).inc();
    }

    pub fn count_hours(&self, Tally { held, waited, cost }: Tally) {
        for (state, amounts) in [("held", held), ("waited", waited)] {
            for (resource, hours) in [("gpu", amounts.gpus), ("cpu", amounts.cpus), ("memory_gib", amounts.gibibytes)] {
                self.hours.get_or_create(&Hours { state, resource }).inc_by(hours);
            }
        }
        self.cost.inc_by(cost);
    }

    pub fn count_review(&self, request: &Request, answer: &Result<Answer, Problem>) {
        let outcome = match answer {
            Ok(answer) if answer.denies() => "denied",
            Ok(answer) if answer.changes(request) => "patched",
            Ok(_) => "allowed",
            Err(_) => "failed",
        };
        self.reviews.get_or_create(&Reviews { outcome }).inc();
    }
}

impl Default for Metrics {
    /// Each series starts at zero, since Prometheus sees no increase in one that appears with a count.
    fn default() -> Self {
        let forecasts = iproduct!(SERVED.map(Word), Verdict::ALL.map(Word));
        let writes =
            iproduct!(SERVED.map(Word), Action::ALL.map(Word), ["succeeded", "refused", "failed", "unconfirmed"]);
        let metrics = Self {
            forecasts: zeros(forecasts.map(|(via, verdict)| Forecasts { via, verdict })),
            forecast_durations: duration_histogram(),
            writes: zeros(writes.map(|(via, action, outcome)| Writes { via, action, outcome })),
            reviews: zeros(["allowed", "patched", "denied", "failed"].map(|outcome| Reviews { outcome })),
            hours: Family::default(),
            cost: Counter::default(),
        };
        metrics.count_hours(Tally::default());
        metrics
    }
}

fn zeros<L: Clone + Eq + std::hash::Hash>(series: impl IntoIterator<Item = L>) -> Family<L, Counter> {
    let family = Family::default();
    series.into_iter().for_each(|labels| drop(family.get_or_create(&labels)));
    family
}

impl<T: Serialize> EncodeLabelValue for Word<T> {
    fn encode(&self, encoder: &mut LabelValueEncoder) -> fmt::Result {
        let word = serde_json::to_value(&self.0).map_err(|_| fmt::Error)?;
        EncodeLabelValue::encode(&word.as_str().ok_or(fmt::Error)?, encoder)
    }
}

impl Collector for State {
    fn encode(&self, mut encoder: DescriptorEncoder) -> fmt::Result {
        let mut family = |name, about, series: Vec<(Vec<(&str, String)>, usize)>| {
            if series.is_empty() {
                return Ok(());
            }
            let mut family = encoder.encode_descriptor(name, about, None, MetricType::Gauge)?;
            if let [(labels, value)] = &series[..]
                && labels.is_empty()
            {
                return gauge(*value).encode(family);
            }
            series.iter().try_for_each(|(labels, value)| gauge(*value).encode(family.encode_family(labels)?))
        };
        for (name, about, value) in GAUGES {
            family(name, about, self.0.sites.iter().filter_map(|site| Some((labels(site), value(site)?))).collect())?;
        }
        let watches = self.0.sites.iter().filter_map(|site| Some((site, site.feed.last_known()?)));
        let watches = watches.flat_map(|(site, snapshot)| {
            // ConfigMaps have several watches.
            let outages = Kind::served().map(|kind| (&*kind.resource().kind, snapshot.outage(kind).is_some()));
            let outages = outages.into_grouping_map().max().into_iter().sorted();
            outages
                .map(|(kind, is_failing)| ([labels(site), vec![("kind", kind.to_owned())]].concat(), is_failing.into()))
        });
        family("watch_failing", "Whether the watch of a kind is down.", watches.collect())
    }
}

fn gauge(value: usize) -> ConstGauge {
    ConstGauge::new(i64::try_from(value).unwrap_or(i64::MAX))
}

/// None with one cluster.
fn labels(site: &Site) -> Vec<(&'static str, String)> {
    site.label().map(|name| ("cluster", name.escape_default().to_string())).into_iter().collect()
}

impl fmt::Debug for State {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("State").finish_non_exhaustive()
    }
}
