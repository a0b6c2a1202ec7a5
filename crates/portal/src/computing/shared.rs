//! Answers about the whole cluster, worked out once for everyone who asks.
//!
//! A busy cluster has a new snapshot ten times a second. So an answer also serves for later ones, the longer the more it
//! cost. It never outlasts a change of the settings or of the number of nodes.

use std::{
    any::{Any, TypeId},
    sync::{Arc, Weak},
    time::Duration,
};

use berth_model::problem::Problem;
use berth_placement::snapshot::{Settings, Snapshot};
use moka::future::Cache;
use tokio::{
    sync::{Mutex, watch},
    time::Instant,
};

use super::{Share, compute_in, on_behalf_of, shares};
use crate::internal;

/// Longer than an open page waits before it asks again.
const GRACE: Duration = Duration::from_secs(5);
const LONGEST_USE: Duration = Duration::from_mins(1);
/// No one is kept waiting for an answer that takes longer, if the last is only just out of date.
const NOTICEABLE: Duration = Duration::from_millis(50);
const MOST_ANSWERS: u64 = 1_000;
/// Renewals share the cores as one caller would. No user has a blank name.
const RENEWER: &str = "";

/// How soon what an answer says goes out of date.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Pace {
    /// It follows the pods.
    Quick,
    /// It follows the hardware.
    Slow,
    /// As `Quick`, for a costly question of the caller's own making. Only they can have it renewed, out of their share.
    OnRequest,
}

impl Pace {
    fn lifetime(self, cost: Duration) -> Duration {
        cost.saturating_mul(if self == Self::Slow { 500 } else { 8 }).min(LONGEST_USE)
    }
}

/// By the code that answers, and what it was asked about.
#[derive(Clone)]
pub(crate) struct SharedAnswers(Cache<(TypeId, Vec<String>), Arc<Slot>>);

#[derive(Default)]
struct Slot {
    latest: watch::Sender<Option<Answer>>,
    /// Held by whoever works on the next.
    work: Arc<Mutex<()>>,
}

#[derive(Clone)]
struct Answer {
    value: Arc<dyn Any + Send + Sync>,
    snapshot: Weak<Snapshot>,
    basis: (Settings, usize),
    cost: Duration,
    made: Instant,
}

#[derive(Debug, PartialEq)]
enum Freshness {
    Current,
    /// It serves while the next is worked out.
    Fading,
    Outdated,
}

impl Default for SharedAnswers {
    fn default() -> Self {
        Self(Cache::builder().max_capacity(MOST_ANSWERS).time_to_idle(2 * GRACE).build())
    }
}

impl SharedAnswers {
    /// `about` has to hold all that `work` captures.
    pub async fn get<T, F>(
        &self,
        snapshot: Arc<Snapshot>,
        pace: Pace,
        about: Vec<String>,
        work: F,
    ) -> Result<Arc<T>, Problem>
    where
        T: Send + Sync + 'static,
        F: FnOnce(&Snapshot) -> T + Send + 'static,
    {
        let question = (TypeId::of::<F>(), about);
        let slot = self.0.get_with_by_ref(&question, async { Arc::default() }).await;
        let answer = match slot.usable(&snapshot, pace) {
            Some((answer, freshness)) => {
                if freshness == Freshness::Fading
                    && let Ok(turn) = slot.work.clone().try_lock_owned()
                {
                    let renewal = async move { (slot.renew(shares::turn().await, snapshot, work).await, turn) };
                    tokio::spawn(on_behalf_of(RENEWER.to_owned(), renewal));
                }
                answer
            }
            None => {
                // In the other order, everyone would wait while this caller waits for their own work.
                let (share, _turn) = (shares::turn().await, slot.work.lock().await);
                let meanwhile = slot.usable(&snapshot, pace);
                let answer =
                    if let Some((answer, _)) = meanwhile { answer } else { slot.renew(share, snapshot, work).await? };
                // It may have taken longer than an idle slot is kept.
                self.0.insert(question, slot.clone()).await;
                answer
            }
        };
        answer.value.downcast().map_err(|_| internal("The forecast failed", "an answer has another type"))
    }
}

impl Slot {
    fn usable(&self, snapshot: &Arc<Snapshot>, pace: Pace) -> Option<(Answer, Freshness)> {
        let answer = self.latest.borrow().clone()?;
        let freshness = answer.freshness(snapshot, pace, answer.made.elapsed());
        (freshness != Freshness::Outdated).then_some((answer, freshness))
    }

    async fn renew<T: Send + Sync + 'static>(
        &self,
        share: Share,
        snapshot: Arc<Snapshot>,
        work: impl FnOnce(&Snapshot) -> T + Send + 'static,
    ) -> Result<Answer, Problem> {
        let answer = compute_in(share, move || {
            let (started, value) = (Instant::now(), Arc::new(work(&snapshot)));
            let (basis, snapshot) = (basis(&snapshot), Arc::downgrade(&snapshot));
            Ok(Answer { value, snapshot, basis, cost: started.elapsed(), made: Instant::now() })
        });
        answer.await.inspect(|answer| drop(self.latest.send_replace(Some(answer.clone()))))
    }
}

impl Answer {
    fn freshness(&self, snapshot: &Arc<Snapshot>, pace: Pace, age: Duration) -> Freshness {
        let lasts = pace.lifetime(self.cost);
        match age {
            _ if self.snapshot.ptr_eq(&Arc::downgrade(snapshot)) => Freshness::Current,
            _ if self.basis != basis(snapshot) => Freshness::Outdated,
            age if age < lasts => Freshness::Current,
            age if age < lasts + GRACE && self.cost > NOTICEABLE && pace != Pace::OnRequest => Freshness::Fading,
            _ => Freshness::Outdated,
        }
    }
}

fn basis(snapshot: &Snapshot) -> (Settings, usize) {
    (snapshot.settings.clone(), snapshot.nodes.all().len())
}

#[cfg(test)]
mod tests {
    use std::sync::atomic::{AtomicUsize, Ordering};

    use berth_k8s::Kind;
    use futures::{FutureExt, future::try_join_all};
    use serde_json::json;

    use super::{Freshness::*, *};

    fn with(snapshot: &Snapshot, kind: Kind) -> Arc<Snapshot> {
        snapshot.with([kind.read(json!({ "metadata": { "name": "new" } })).unwrap()]).into()
    }

    #[tokio::test]
    async fn many_who_ask_the_same_at_once_take_one_answer_and_a_new_setting_takes_another() {
        static MADE: AtomicUsize = AtomicUsize::new(0);
        let (answers, snapshot) = (SharedAnswers::default(), Arc::new(Snapshot::default()));
        let ask = |snapshot: &Arc<Snapshot>, about: &str| {
            answers.get(snapshot.clone(), Pace::Slow, vec![about.to_owned()], |_| MADE.fetch_add(1, Ordering::Relaxed))
        };
        assert!(try_join_all((0..20).map(|_| ask(&snapshot, "a"))).await.unwrap().iter().all(|it| **it == 0));
        assert_eq!(*ask(&snapshot, "b").await.unwrap(), 1);
        assert_eq!(*ask(&with(&snapshot, Kind::Namespace), "a").await.unwrap(), 2);
    }

    #[tokio::test]
    async fn a_caller_who_waits_for_their_own_work_keeps_no_one_else_from_a_shared_answer() {
        let (answers, snapshot) = (SharedAnswers::default(), Arc::new(Snapshot::default()));
        let ask = |caller: &str| {
            on_behalf_of(caller.to_owned(), answers.get(snapshot.clone(), Pace::Quick, Vec::new(), |_| 7))
        };
        let _held =
            Vec::from_iter(std::iter::from_fn(|| on_behalf_of("busy".to_owned(), shares::turn()).now_or_never()));
        let both = async {
            tokio::select! {
                biased;
                _ = ask("busy") => panic!("it had no turn left"),
                answer = ask("other") => *answer.unwrap(),
            }
        };
        assert_eq!(tokio::time::timeout(Duration::from_mins(1), both).await, Ok(7));
    }

    #[test]
    fn an_answer_outlasts_changes_of_pods_the_longer_the_more_it_cost() {
        let first = Arc::new(Snapshot::default());
        for (changed, cost, age, expected) in [
            (None, 1, 60_000, Current),
            (Some(Kind::Pod), 1, 7, Current),
            (Some(Kind::Pod), 1, 9, Outdated),
            (Some(Kind::Pod), 100, 700, Current),
            (Some(Kind::Pod), 100, 2_000, Fading),
            (Some(Kind::Pod), 100, 6_000, Outdated),
            (Some(Kind::PlacementRule), 100, 0, Outdated),
            (Some(Kind::Node), 100, 0, Outdated),
        ] {
            let answer = Answer {
                value: Arc::new(()),
                snapshot: Arc::downgrade(&first),
                basis: basis(&first),
                cost: Duration::from_millis(cost),
                made: Instant::now(),
            };
            let later = changed.map_or_else(|| first.clone(), |kind| with(&first, kind));
            assert_eq!(answer.freshness(&later, Pace::Quick, Duration::from_millis(age)), expected, "{cost} {age}");
            assert_ne!(answer.freshness(&later, Pace::OnRequest, Duration::from_millis(age)), Fading);
        }
    }
}
