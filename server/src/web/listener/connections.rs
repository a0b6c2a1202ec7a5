//! A listener's open connections. When it is full an idle one makes way, so silent clients keep no one out.

use std::{
    cmp::Reverse,
    collections::HashMap,
    net::IpAddr,
    sync::{Arc, Mutex, MutexGuard, PoisonError},
    time::Instant,
};

use itertools::Itertools;
use tokio::task::{AbortHandle, Id, JoinError, JoinSet};

use crate::web::limits::throttle::ClientKey;

pub struct Connections {
    most: usize,
    tasks: JoinSet<()>,
    open: HashMap<Id, Open>,
}

struct Open {
    network: ClientKey,
    activity: Activity,
    task: AbortHandle,
}

/// Since when a connection has waited for a whole request's headers. `None` while a request is under way.
#[derive(Clone)]
pub struct Activity(Arc<Mutex<Option<Instant>>>);

/// A request that is under way, until this is dropped.
pub struct Busy(Activity);

impl Connections {
    pub fn new(most: usize) -> Self {
        Self { most, tasks: JoinSet::new(), open: HashMap::new() }
    }

    /// Whether there is room for one more.
    pub async fn make_room(&mut self) -> bool {
        while let Some(ended) = self.tasks.try_join_next_with_id() {
            self.forget(ended);
        }
        if self.open.len() < self.most {
            return true;
        }
        let Some(idlest) = self.idlest() else { return false };
        idlest.task.abort();
        if let Some(ended) = self.tasks.join_next_with_id().await {
            self.forget(ended);
        }
        true
    }

    pub fn open<F>(&mut self, peer: IpAddr, serve: impl FnOnce(Activity) -> F)
    where
        F: Future<Output = ()> + Send + 'static,
    {
        let activity = Activity(Arc::new(Mutex::new(Some(Instant::now()))));
        let task = self.tasks.spawn(serve(activity.clone()));
        self.open.insert(task.id(), Open { network: ClientKey::at(peer), activity, task });
    }

    pub async fn closed(mut self) {
        while self.tasks.join_next().await.is_some() {}
    }

    /// The one that has been idle longest, of the address that has the most idle ones.
    fn idlest(&self) -> Option<&Open> {
        let idle = self.open.values().filter_map(|open| Some((open, (*open.activity.idle_since())?))).collect_vec();
        let counts = idle.iter().counts_by(|(open, _)| &open.network);
        idle.iter().max_by_key(|(open, since)| (counts.get(&open.network), Reverse(*since))).map(|(open, _)| *open)
    }

    fn forget(&mut self, ended: Result<(Id, ()), JoinError>) {
        self.open.remove(&ended.map_or_else(|error| error.id(), |(id, ())| id));
    }
}

impl Activity {
    pub fn begin_request(&self) -> Busy {
        *self.idle_since() = None;
        Busy(self.clone())
    }

    fn idle_since(&self) -> MutexGuard<'_, Option<Instant>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Drop for Busy {
    fn drop(&mut self) {
        *self.0.idle_since() = Some(Instant::now());
    }
}
