//! How many logs are being read at once.

use std::{
    collections::HashMap,
    sync::{Arc, Mutex, MutexGuard, PoisonError},
};

use berth_model::problem::Problem;
use futures::{Stream, StreamExt};

use super::ClusterHandle;

const MOST: usize = 512;
const MOST_FOR_ONE: usize = 128;

/// By user.
#[derive(Clone, Default)]
pub(super) struct Streams(Arc<Mutex<HashMap<String, usize>>>);

struct Held {
    streams: Streams,
    user: String,
    count: usize,
}

impl Streams {
    fn open(&self) -> MutexGuard<'_, HashMap<String, usize>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl ClusterHandle {
    /// Counts a stream that reads `count` logs at once, until it is dropped. It ends when Berth stops.
    pub(crate) fn counted<S: Stream>(
        &self,
        count: usize,
        stream: S,
    ) -> Result<impl Stream<Item = S::Item> + use<S>, Problem> {
        let (site, user) = (self.site().clone(), self.identity()?.user().to_owned());
        {
            let mut open = site.shared.streams.open();
            if open.values().sum::<usize>() + count > MOST || open.get(&user).unwrap_or(&0) + count > MOST_FOR_ONE {
                return Err(Problem::Throttled(format!(
                    "Too many logs are being read. One person may read {MOST_FOR_ONE} at once, and all together {MOST}."
                )));
            }
            *open.entry(user.clone()).or_default() += count;
        }
        let held = Held { streams: site.shared.streams.clone(), user, count };
        Ok(stream.take_until(async move {
            let _held = held;
            site.shared.lifecycle.stopping().await;
        }))
    }
}

impl Drop for Held {
    fn drop(&mut self) {
        let mut open = self.streams.open();
        open.entry(self.user.clone()).and_modify(|count| *count -= self.count);
        open.retain(|_, count| *count > 0);
    }
}
