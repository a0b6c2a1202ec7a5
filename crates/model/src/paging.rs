//! Lists that are shown a page at a time.

/// How many items come before a page. Pages count from 1, and one that is out of range stands for the nearest.
pub fn skipped(page: usize, size: usize, total: usize) -> usize {
    page.min(total.div_ceil(size)).saturating_sub(1) * size
}
