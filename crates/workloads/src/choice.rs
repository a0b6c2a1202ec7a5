//! Which of several clusters should get a file, and why each other should not.

use std::{collections::BTreeSet, sync::Arc};

use berth_k8s::PersistentVolumeClaim;
use berth_model::{
    cluster::ClusterForecast,
    forecast::{Code, Forecast, Verdict},
    price::money,
    words,
    workload::NamespacedName,
};
use berth_placement::{queue, snapshot::Snapshot};
use itertools::Itertools;
use jiff::Timestamp;

use crate::batch::Batch;

/// Each keeps pods waiting until someone makes what they lack.
const LACKS: [Code; 3] = [Code::SecretNotFound, Code::ConfigMapNotFound, Code::ServiceAccountNotFound];

/// One cluster's answer.
pub struct Bid {
    pub cluster: String,
    pub answer: Answer,
    /// The last that is known of it, if the caller may know.
    pub snapshot: Option<Arc<Snapshot>>,
    /// A workload of the file that it has, or may have.
    pub has: Option<NamespacedName>,
}

pub enum Answer {
    Forecasts(Vec<Forecast>),
    /// The work cannot be sent there, and this says why.
    Refused(String),
    /// It does not answer, and this says more.
    Lost(String),
}

/// What a file names, as any of the clusters would render it. Each comes with its namespace.
#[derive(Default)]
pub struct Wants {
    pub workloads: Vec<NamespacedName>,
    claims: BTreeSet<(String, String)>,
    queues: BTreeSet<(String, String)>,
}

/// The least is the best.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Merit {
    /// A second workload of one name would do the work twice.
    lacks_workload: bool,
    bypasses_dispatcher: bool,
    /// Those that another cluster has. One that is made here would be empty.
    claims_away: usize,
    verdict: Verdict,
    is_lost: bool,
    lacks_object: bool,
    /// In minutes. Seconds would only hide a better price.
    start: i64,
    /// Where there is no time to go by.
    position: usize,
}

struct Entry<'a> {
    place: usize,
    bid: &'a Bid,
    merit: Merit,
    dispatched: Option<&'a str>,
    claims_away: Vec<&'a str>,
}

impl Wants {
    pub fn add(&mut self, batch: &Batch) {
        for rendered in batch.workloads() {
            let namespace = &rendered.namespace;
            let name = NamespacedName { namespace: namespace.clone(), workload: rendered.workload.clone() };
            if rendered.object["metadata"]["name"].is_string() && !self.workloads.contains(&name) {
                self.workloads.push(name);
            }
            let volumes = rendered.pod_sets.iter().flat_map(|set| &set.pod.spec.volumes);
            let claims = volumes.filter_map(|volume| volume.persistent_volume_claim.as_ref());
            self.claims.extend(claims.map(|claim| (namespace.clone(), claim.claim_name.clone())));
            self.queues.extend(rendered.queued.as_ref().map(|it| (namespace.clone(), it.assignment.queue.clone())));
        }
    }
}

/// `bids` come in the admin's order. Gives the best first, each with its place among them.
pub fn rank(bids: Vec<Bid>, wants: &Wants, now: Timestamp) -> Vec<(usize, ClusterForecast)> {
    let is_viable = |bid: &&Bid| bid.verdict() <= Verdict::Unknown;
    let held = wants.claims.iter().filter(|claim| bids.iter().filter(is_viable).any(|bid| bid.has_claim(claim)));
    let held = held.collect_vec();
    let entries = bids.iter().enumerate().map(|(place, bid)| Entry::of(place, bid, &held, wants));
    let mut entries = entries.sorted_by_key(|entry| entry.merit).collect_vec();
    // A missing price is not a low one, and not a high one either. So prices decide only where all can be compared.
    for equals in entries.chunk_by_mut(|a, b| a.merit == b.merit) {
        if equals
            .iter()
            .map(|it| it.bid.price().map(|(_, currency)| currency))
            .all_equal_value()
            .is_ok_and(|it| it.is_some())
        {
            let hourly = |it: &Entry| it.bid.price().map_or(0.0, |(hourly, _)| hourly);
            equals.sort_by(|a, b| hourly(a).total_cmp(&hourly(b)));
        }
    }
    let reasons = entries.iter().enumerate().map(|(rank, entry)| {
        (entry.place, if rank == 0 { entry.bid.gist() } else { entry.why_behind(&entries[0], now) })
    });
    let (reasons, mut bids) = (reasons.collect_vec(), bids.into_iter().map(Some).collect_vec());
    let ranked = reasons.into_iter().filter_map(|(place, reason)| {
        let bid = bids[place].take()?;
        let verdict = bid.verdict();
        let forecasts = if let Answer::Forecasts(forecasts) = bid.answer { forecasts } else { Vec::new() };
        Some((place, ClusterForecast { cluster: bid.cluster, verdict, reason, forecasts }))
    });
    ranked.collect()
}

impl<'a> Entry<'a> {
    fn of(place: usize, bid: &'a Bid, held: &[&'a (String, String)], wants: &'a Wants) -> Self {
        let is_dispatched = |(namespace, name): &&(String, String)| {
            bid.snapshot.as_ref().is_some_and(|snapshot| queue::is_dispatched(namespace, name, snapshot))
        };
        let dispatched = wants.queues.iter().find(is_dispatched).map(|(_, name)| name.as_str());
        let claims_away =
            held.iter().filter(|claim| !bid.has_claim(claim)).map(|(_, name)| name.as_str()).collect_vec();
        let waiting = || {
            bid.forecasts()
                .iter()
                .filter(|forecast| forecast.verdict == Verdict::Waits || forecast.verdict == Verdict::Scales)
        };
        let starts = waiting().map(|it| it.start.as_ref().and_then(|start| start.likely.or(start.latest)));
        let start = starts.map(|at| at.map_or(i64::MAX, |at| at.as_second().div_euclid(60))).max().unwrap_or(0);
        let positions = waiting().filter_map(|it| Some(it.start.as_ref()?.position)).filter(|_| start == i64::MAX);
        let mut errors = bid.forecasts().iter().flat_map(|forecast| &forecast.errors);
        let merit = Merit {
            lacks_workload: bid.has.is_none(),
            bypasses_dispatcher: dispatched.is_none(),
            claims_away: claims_away.len(),
            verdict: bid.verdict(),
            is_lost: matches!(bid.answer, Answer::Lost(_)),
            lacks_object: errors.any(|error| LACKS.contains(&error.code)),
            start,
            position: positions.max().unwrap_or(0),
        };
        Self { place, bid, merit, dispatched, claims_away }
    }

    fn why_behind(&self, best: &Self, now: Timestamp) -> String {
        let (winner, own, theirs) = (&best.bid.cluster, self.merit, best.merit);
        let start = || self.bid.forecasts().iter().find_map(|forecast| forecast.start.as_ref()?.phrase(now));
        match (&best.bid.has, best.dispatched) {
            _ if !matches!(self.bid.answer, Answer::Forecasts(_)) => self.bid.gist(),
            (Some(name), _) if own.lacks_workload => format!("The {name} has gone to {winner} already."),
            (_, Some(queue)) if own.bypasses_dispatcher => {
                format!("MultiKueue on {winner} dispatches the queue {queue}, and picks the cluster itself.")
            }
            _ if own.claims_away > theirs.claims_away => {
                format!("It lacks the volume {}, which {winner} has.", words::list(&self.claims_away, 3))
            }
            _ if (own.verdict, own.lacks_object) != (theirs.verdict, theirs.lacks_object) => self.bid.gist(),
            _ if own.start > theirs.start => start().map_or_else(
                || format!("Berth cannot tell when it would start here, and can for {winner}."),
                |when| format!("It would start later here: {when}."),
            ),
            _ if own.position > theirs.position => format!("More work is ahead of it here than on {winner}."),
            _ => match self.bid.price().zip(best.bid.price()) {
                Some(((own, currency), (theirs, same))) if currency == same && own > theirs => {
                    format!(
                        "It costs {} an hour here, and {} on {winner}.",
                        money(own, currency),
                        money(theirs, currency)
                    )
                }
                _ => format!("It would start as soon here, and {winner} comes first in the list of clusters."),
            },
        }
    }
}

impl Bid {
    fn forecasts(&self) -> &[Forecast] {
        if let Answer::Forecasts(forecasts) = &self.answer { forecasts } else { &[] }
    }

    fn verdict(&self) -> Verdict {
        match &self.answer {
            Answer::Forecasts(forecasts) => forecasts.iter().map(|it| it.verdict).max().unwrap_or(Verdict::Fits),
            Answer::Refused(_) => Verdict::Rejected,
            Answer::Lost(_) => Verdict::Unknown,
        }
    }

    /// For an hour, with its currency.
    fn price(&self) -> Option<(f64, &str)> {
        let hourly = self.forecasts().iter().map(|it| Some(it.cost.as_ref()?.per_hour)).sum::<Option<f64>>()?;
        Some((hourly, &self.forecasts().first()?.cost.as_ref()?.currency))
    }

    fn has_claim(&self, (namespace, name): &(String, String)) -> bool {
        self.snapshot.as_ref().is_some_and(|it| it.get::<PersistentVolumeClaim>(namespace, name).is_some())
    }

    /// What it would do, in a few sentences.
    fn gist(&self) -> String {
        match &self.answer {
            Answer::Refused(why) | Answer::Lost(why) => why.clone(),
            Answer::Forecasts(forecasts) => {
                let worst = forecasts.iter().rev().max_by_key(|forecast| forecast.verdict);
                let lines = worst.into_iter().flat_map(|it| {
                    let start = it.start.as_ref().filter(|start| start.likely.or(start.latest).is_some());
                    [Some(format!("{}.", it.summary)), it.causes().next(), start.map(|start| start.summary.clone())]
                });
                lines.flatten().join(" ")
            }
        }
    }
}
