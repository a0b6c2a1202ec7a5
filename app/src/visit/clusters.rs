//! A page that is about all clusters reads each of them as if it had been asked for alone.

use std::sync::Arc;

use berth_model::problem::Problem;
use berth_portal::{ClusterHandle, Listing, Session};
use futures::future::join_all;
use jiff::Timestamp;
use leptos::prelude::*;

use super::Visit;
use crate::appearance::Appearance;

/// What each cluster gave, in the admin's order.
pub struct Gathered<T> {
    pub found: Vec<(Visit, T)>,
    /// Banners about those that gave nothing.
    pub gaps: AnyView,
}

/// What to do on a cluster where the visitor lacks the page's namespace.
#[derive(Clone, Copy, PartialEq)]
pub enum Within {
    /// Leave it out.
    Namespace,
    /// Go on from another of theirs.
    Any,
}

/// The first on which someone can work in a namespace, or else the first that answers.
pub(super) async fn base(session: &Arc<Session>, ns: &str) -> ClusterHandle {
    let listings = session.clusters(ns).await;
    let has_it = async |listing: &Listing| {
        let cluster = listing.cluster.clone().ok()?;
        let like = listing.unless_silent(cluster.namespace_like(ns)).await.ok()?;
        Some((like != ns, cluster))
    };
    let asked: Vec<_> = listings.iter().map(has_it).collect();
    let best = join_all(asked).await.into_iter().flatten().min_by_key(|(lacks_it, _)| *lacks_it);
    best.map_or_else(|| session.first_cluster(), |(_, cluster)| cluster)
}

impl Visit {
    /// Reads the visit's cluster, or each of all. A cluster that is slow or lost holds up no other.
    pub async fn gather<T: Send, F: Future<Output = Result<T, Problem>> + Send>(
        &self,
        within: Within,
        read: impl Fn(Self) -> F + Sync,
    ) -> Result<Gathered<T>, Problem> {
        if !self.spans_clusters {
            return Ok(Gathered { found: vec![(self.clone(), read(self.clone()).await?)], gaps: ().into_any() });
        }
        let (listings, read) = (self.cluster.session().clusters(&self.ns).await, &read);
        let each = listings.iter().map(|listing| {
            let work = async move {
                let cluster = listing.cluster.clone()?;
                let work = async {
                    let ns =
                        if within == Within::Any { cluster.namespace_like(&self.ns).await } else { self.ns.clone() };
                    let visit = self.moved_to(cluster, &ns);
                    read(visit.clone()).await.map(|found| (visit, found))
                };
                listing.unless_silent(work).await
            };
            Appearance::on(Some(listing.name()), || Box::pin(ScopedFuture::new(work)))
        });
        let (mut found, mut gaps, mut refusal) = (Vec::new(), Vec::new(), None);
        for (listing, outcome) in listings.iter().zip(join_all(each.collect::<Vec<_>>()).await) {
            match outcome {
                Ok(Ok(one)) => found.push(one),
                Ok(Err(problem @ (Problem::Forbidden(_) | Problem::NotFound(_)))) => _ = refusal.get_or_insert(problem),
                Ok(Err(problem)) => gaps.push(gap(listing, problem.to_string())),
                Err(absence) => gaps.push(gap(listing, absence.sentences(Timestamp::now()))),
            }
        }
        match refusal {
            _ if listings.is_empty() => Err(Problem::Forbidden("You have no namespace on any cluster yet.".to_owned())),
            Some(refusal) if found.is_empty() && gaps.is_empty() => Err(refusal),
            _ => Ok(Gathered { found, gaps: gaps.into_any() }),
        }
    }

    pub fn moved_to(&self, cluster: ClusterHandle, ns: &str) -> Self {
        Self { namespace: cluster.namespace(ns), cluster, ns: ns.to_owned(), spans_clusters: false, ..self.clone() }
    }

    /// Runs `work` with addresses that lead to this visit's cluster.
    pub fn at_home<T>(&self, work: impl FnOnce() -> T) -> T {
        Appearance::on(self.cluster.label(), work)
    }

    /// Like ` on east`, for what one of all clusters gave this visit. Otherwise it is empty.
    pub fn mention(&self, source: &Self) -> String {
        if self.spans_clusters { format!(" on {}", source.cluster.name()) } else { String::new() }
    }
}

fn gap(listing: &Listing, why: String) -> AnyView {
    view! { <p class="banner"><b>{format!("{} is left out. ", listing.name())}</b>{why}</p> }.into_any()
}
