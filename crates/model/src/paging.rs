//! Lists that are shown a page at a time.

use serde::Serialize;
use utoipa::ToSchema;

/// How many items come before a page. Pages count from 1, and one that is out of range stands for the nearest.
pub fn skipped(page: usize, size: usize, total: usize) -> usize {
    page.min(total.div_ceil(size)).saturating_sub(1) * size
}

/// The first few of a list that grows with the cluster.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, ToSchema)]
pub struct Sample<T> {
    pub first: Vec<T>,
    pub more: usize,
}

impl<T> Sample<T> {
    const SIZE: usize = 12;

    pub fn push(&mut self, item: T) {
        if self.first.len() < Self::SIZE { self.first.push(item) } else { self.more += 1 }
    }

    pub fn total(&self) -> usize {
        self.first.len() + self.more
    }
}

impl<T> Default for Sample<T> {
    fn default() -> Self {
        Self { first: Vec::new(), more: 0 }
    }
}

impl<T> FromIterator<T> for Sample<T> {
    fn from_iter<I: IntoIterator<Item = T>>(items: I) -> Self {
        let mut items = items.into_iter().fuse();
        Self { first: items.by_ref().take(Self::SIZE).collect(), more: items.count() }
    }
}
