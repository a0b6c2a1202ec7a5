//! Forecasting work on every cluster at once, and submitting it to the best.

use std::sync::Arc;

use berth_model::{
    cluster::{AUTO, Absence, ClusterForecast},
    consent::Consent,
    forecast::Forecast,
    launch::Launch,
    plan::Plan,
    problem::Problem,
    workload::NamespacedName,
};
use berth_placement::{forecast::Detail, snapshot::Snapshot};
use berth_workloads::{
    batch::Batch,
    choice::{self, Answer, Bid, Wants},
    render::Options,
};
use futures::future::{join_all, try_join_all};
use itertools::Itertools;
use jiff::Timestamp;

use crate::{ClusterHandle, Listing, NamespaceHandle, Scope, Session, launch::as_told};

/// What someone submits. Each cluster makes its own manifest of it.
pub enum Work {
    Manifest {
        text: String,
        options: Options,
    },
    Form(Box<Launch>),
    /// The JSON of a launch by intent.
    Request(String),
}

/// What one cluster made of the work.
type Judged = Result<Result<(Vec<Forecast>, Batch), Problem>, Absence>;

/// The best first.
struct Ranking {
    forecasts: Vec<ClusterForecast>,
    best: Listing,
    /// Or why the best cannot be sent the work either.
    batch: Result<Batch, Problem>,
}

impl Session {
    /// For each cluster on which the caller has rights, the best first. Nothing is written.
    pub async fn placements(
        self: &Arc<Self>,
        namespace: &str,
        work: &Work,
        detail: Detail,
    ) -> Result<Vec<ClusterForecast>, Problem> {
        Ok(self.rank(self.clusters(namespace).await, namespace, work, detail, false).await?.forecasts)
    }

    /// The same, with nodes only counted.
    pub async fn ranking(self: &Arc<Self>, namespace: &str, work: &Work) -> Result<Vec<ClusterForecast>, Problem> {
        Box::pin(self.placements(namespace, work, Detail::Counts)).await
    }

    /// To the cluster of this name, or with [`AUTO`] to the best. Whatever becomes of that, no other is tried.
    pub async fn submit(
        self: &Arc<Self>,
        cluster: &str,
        namespace: &str,
        work: Work,
        consent: &Consent,
    ) -> Result<Plan, Problem> {
        if cluster != AUTO || !self.has_several() {
            let cluster = Box::pin(self.cluster(if cluster == AUTO { "" } else { cluster }, namespace)).await?;
            return Box::pin(cluster.namespace(namespace).submit(work, consent)).await;
        }
        let (cluster, mut ranking) = Box::pin(self.choose(namespace, &work)).await?;
        ranking.iter_mut().for_each(|one| one.forecasts.clear());
        match Box::pin(cluster.namespace(namespace).submit(work, consent)).await {
            Ok(plan) => Ok(Plan { ranking, ..plan }),
            Err(Problem::Unconfirmed { subject, cause }) => {
                Err(Problem::Unconfirmed { subject: format!("{subject} on {}", cluster.name()), cause })
            }
            Err(problem) => Err(problem),
        }
    }

    async fn choose(
        self: &Arc<Self>,
        namespace: &str,
        work: &Work,
    ) -> Result<(ClusterHandle, Vec<ClusterForecast>), Problem> {
        let mut clusters = self.clusters(namespace).await;
        loop {
            let turn = self.turn_to_choose().await;
            let Ranking { forecasts, best, batch } =
                self.rank(clusters.clone(), namespace, work, Detail::Counts, true).await?;
            let chosen = match (&best.cluster, batch?) {
                (Ok(cluster), batch) => cluster.sending(&batch),
                (Err(_), _) => return Err(unplaced(&forecasts)),
            };
            drop(turn);
            // A snapshot looks current for some seconds after its cluster has gone.
            let Err(absence) = best.check().await else { return Ok((chosen, forecasts)) };
            clusters.iter_mut().filter(|it| it.name() == best.name()).for_each(|it| it.cluster = Err(absence.clone()));
        }
    }

    /// Only what `is_meant` asks the history too.
    async fn rank(
        self: &Arc<Self>,
        mut clusters: Vec<Listing>,
        namespace: &str,
        work: &Work,
        detail: Detail,
        is_meant: bool,
    ) -> Result<Ranking, Problem> {
        let judge = |listing| Box::pin(judge(listing, namespace, work, detail));
        let mut judged = join_all(clusters.iter().map(judge)).await;
        let mut wants = Wants::default();
        judged.iter().flatten().flatten().for_each(|(_, batch)| wants.add(batch));
        for (listing, absence) in
            clusters.iter_mut().zip(&judged).filter_map(|(it, own)| Some((it, own.as_ref().err()?)))
        {
            listing.cluster = Err(absence.clone());
        }

        let now = Timestamp::now();
        let has: Vec<_> = clusters.iter().map(|listing| self.namesake(listing, &wants, is_meant)).collect();
        let bids = itertools::izip!(&clusters, &mut judged, try_join_all(has).await?).map(|(listing, judged, has)| {
            let answer = match judged {
                Ok(Ok((forecasts, _))) => Answer::Forecasts(std::mem::take(forecasts)),
                Ok(Err(problem)) => Answer::Refused(problem.to_string()),
                Err(absence) => Answer::Lost(absence.sentences(now)),
            };
            // Whoever was refused there may not know what it has.
            let is_told = !matches!(judged, Ok(Err(Problem::Forbidden(_))));
            let (snapshot, has) = (listing.last_snapshot().filter(|_| is_told), has.filter(|_| is_told));
            Bid { cluster: listing.name().to_owned(), answer, snapshot, has }
        });
        let (places, forecasts): (Vec<_>, Vec<_>) = choice::rank(bids.collect(), &wants, now).into_iter().unzip();
        let Some(&place) = places.first() else {
            // The first cluster says which right they lack.
            let denial = self.first_cluster().namespace(namespace).member().await.err();
            return Err(denial.unwrap_or_else(|| Problem::Forbidden("You have rights on no cluster.".to_owned())));
        };
        let is_refused_everywhere = judged.iter().all(|one| matches!(one, Ok(Err(_))));
        let batch = match judged.swap_remove(place) {
            Ok(Err(problem)) if is_refused_everywhere => return Err(problem),
            Ok(judged) => judged.map(|(_, batch)| batch),
            Err(_) => Err(unplaced(&forecasts)),
        };
        Ok(Ranking { forecasts, best: clusters.swap_remove(place), batch })
    }

    async fn namesake(
        &self,
        listing: &Listing,
        wants: &Wants,
        asks_history: bool,
    ) -> Result<Option<NamespacedName>, Problem> {
        for name in &wants.workloads {
            if listing.has(name) || (asks_history && listing.may_have(name, self).await?) {
                return Ok(Some(name.clone()));
            }
        }
        Ok(None)
    }
}

async fn judge(listing: &Listing, namespace: &str, work: &Work, detail: Detail) -> Judged {
    listing.unless_silent(listing.cluster.clone()?.namespace(namespace).judge(work, detail)).await
}

/// Where the best cluster is one that does not answer.
fn unplaced(ranking: &[ClusterForecast]) -> Problem {
    let reasons = ranking.iter().map(|it| format!("{}: {}", it.cluster, it.reason)).join(" ");
    Problem::Unreachable(format!("{reasons} Nothing was written. To launch on another cluster, name it."))
}

impl NamespaceHandle {
    async fn submit(&self, work: Work, consent: &Consent) -> Result<Plan, Problem> {
        match work {
            Work::Manifest { text, options } => self.cluster.submit_manifest(&text, &options, consent).await,
            Work::Form(launch) => self.launch(*launch, consent).await,
            Work::Request(body) => self.launch(self.member().await?.requested(&body).await?, consent).await,
        }
    }

    async fn judge(&self, work: &Work, detail: Detail) -> Result<(Vec<Forecast>, Batch), Problem> {
        let (member, cluster) = (self.member().await?, &self.cluster);
        let snapshot = member.any_snapshot().await?;
        let (text, options) = match work {
            Work::Manifest { text, options } => (text.clone(), options.clone()),
            Work::Form(launch) => member.draft_of(Launch::clone(launch), snapshot.clone()).await?,
            Work::Request(body) => member.draft_of(member.requested(body).await?, snapshot.clone()).await?,
        };
        let options = Options { is_advised: false, ..options };
        let is_pasted =
            matches!(work, Work::Manifest { .. }) || matches!(work, Work::Form(it) if matches!(**it, Launch::Yaml(_)));
        let rendered =
            cluster.render_to_send(cluster.sent_before(&snapshot), &text, &options, Snapshot::clone(&snapshot));
        let mut batch = rendered.await.map_err(|problem| as_told(is_pasted, problem))?;
        batch.require_workloads()?;
        cluster.note_missing_references(&mut batch).await;
        let kinds: Vec<_> =
            batch.workloads().map(|it| (it.kind.resource().clone(), it.namespace.clone())).unique().collect();
        for (resource, namespace) in kinds {
            cluster.check_installed(&resource).await?;
            cluster.require_verb("create", &resource, Scope::Namespace(&namespace)).await?;
        }
        let forecast = move || Ok((batch.forecasts(detail), batch));
        cluster.forecasting(forecast, |(forecasts, _)| forecasts.iter_mut().collect()).await
    }
}
