//! Sorting things into classes that must get the same answer, so that each class is judged once.

use std::hash::Hash;

/// Each class stands where its first member did. So the order does not rest on the keys, which may be addresses.
pub fn classes<T, K: Hash + Eq>(items: impl IntoIterator<Item = T>, mut key: impl FnMut(&T) -> K) -> Vec<Vec<T>> {
    let (mut places, mut classes) = (foldhash::HashMap::default(), Vec::<Vec<T>>::new());
    for item in items {
        let place = *places.entry(key(&item)).or_insert(classes.len());
        classes.resize_with(classes.len().max(place + 1), Vec::new);
        classes[place].push(item);
    }
    classes
}
