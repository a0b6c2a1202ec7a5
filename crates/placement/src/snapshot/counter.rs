//! Counting pods as they come and go.

use std::{hash::Hash, sync::Arc};

use imbl::HashMap;

/// Whether a pod comes or goes.
#[derive(Clone, Copy)]
pub(super) enum Move {
    In = 1,
    Out = -1,
}

/// How many pods there are for each key, in the order of the keys. No count is zero, and most counters have one key.
#[derive(Clone)]
pub(super) struct Counter<K>(Arc<Vec<(K, u32)>>);

impl<K> Default for Counter<K> {
    fn default() -> Self {
        Self(Arc::default())
    }
}

impl<K: Ord + Copy> Counter<K> {
    pub fn count(&mut self, key: K, direction: Move) {
        let counts = Arc::make_mut(&mut self.0);
        match (counts.binary_search_by_key(&key, |(own, _)| *own), direction) {
            (Ok(place), Move::In) => counts[place].1 += 1,
            (Ok(place), Move::Out) if counts[place].1 > 1 => counts[place].1 -= 1,
            (Ok(place), Move::Out) => _ = counts.remove(place),
            (Err(place), Move::In) => counts.insert(place, (key, 1)),
            (Err(_), Move::Out) => {}
        }
    }

    pub fn iter(&self) -> impl Iterator<Item = (K, u32)> {
        self.0.iter().copied()
    }

    pub fn keys(&self) -> impl Iterator<Item = K> {
        self.iter().map(|(key, _)| key)
    }
}

/// A value that a map need not keep once no pod is counted in it.
pub(super) trait Counts: Clone + Default {
    fn is_empty(&self) -> bool;
}

impl<K: Clone> Counts for Counter<K> {
    fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}

impl<K: Clone, V: Clone> Counts for HashMap<K, V> {
    fn is_empty(&self) -> bool {
        Self::is_empty(self)
    }
}

/// Changes the counts under a key. A missing key is empty counts, before and after.
pub(super) fn revise<K: Hash + Eq + Clone, V: Counts>(map: &mut HashMap<K, V>, key: K, change: impl FnOnce(&mut V)) {
    let counts = map.entry(key.clone()).or_default();
    change(counts);
    if counts.is_empty() {
        map.remove(&key);
    }
}
