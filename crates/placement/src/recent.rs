//! The last few answers to one kind of question.

use std::{
    collections::VecDeque,
    sync::{Mutex, PoisonError},
};

const MOST_REMEMBERED: usize = 16;

pub(crate) struct Recent<K, V>(Mutex<VecDeque<(K, V)>>);

impl<K: PartialEq, V: Clone> Recent<K, V> {
    /// No one waits for `work`, so two callers may both do it.
    pub fn get_or<E>(&self, key: K, work: impl FnOnce() -> Result<V, E>) -> Result<V, E> {
        let entries = || self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let known = entries().iter().find(|(own, _)| *own == key).map(|(_, value)| value.clone());
        let value = known.map_or_else(work, Ok)?;
        let mut entries = entries();
        entries.retain(|(own, _)| *own != key);
        entries.truncate(MOST_REMEMBERED - 1);
        entries.push_front((key, value.clone()));
        Ok(value)
    }

    pub fn get(&self, key: K, work: impl FnOnce() -> V) -> V {
        let Ok(value) = self.get_or(key, || Ok::<_, std::convert::Infallible>(work()));
        value
    }
}

impl<K, V> Default for Recent<K, V> {
    fn default() -> Self {
        Self(Mutex::default())
    }
}
