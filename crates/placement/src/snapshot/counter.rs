//! Counting pods as they come and go.

use std::{collections::BTreeMap, hash::Hash, sync::Arc};

use imbl::{HashMap, OrdMap};

/// Whether a pod comes or goes.
#[derive(Clone, Copy)]
pub(super) enum Move {
    In = 1,
    Out = -1,
}

impl Move {
    pub fn after(self, count: Option<&u32>) -> u32 {
        count.copied().unwrap_or_default().saturating_add_signed(self as i32)
    }
}

/// How many pods there are for each key. No count is zero.
#[derive(Clone)]
pub(super) struct Counter<K>(Arc<BTreeMap<K, u32>>);

impl<K> Default for Counter<K> {
    fn default() -> Self {
        Self(Arc::default())
    }
}

impl<K: Ord + Copy> Counter<K> {
    pub fn count(&mut self, key: K, direction: Move) {
        let counts = Arc::make_mut(&mut self.0);
        match direction.after(counts.get(&key)) {
            0 => counts.remove(&key),
            pods => counts.insert(key, pods),
        };
    }

    /// In the order of the keys.
    pub fn iter(&self) -> impl Iterator<Item = (K, u32)> {
        self.0.iter().map(|(key, pods)| (*key, *pods))
    }

    pub fn keys(&self) -> impl Iterator<Item = K> {
        self.0.keys().copied()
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

impl<K: Clone, V: Clone> Counts for OrdMap<K, V> {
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
