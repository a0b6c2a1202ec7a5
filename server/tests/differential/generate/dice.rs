//! Random choices, from the generator that `Scenario::new` seeds.

use std::ops::RangeInclusive;

use serde_json::Value;

pub fn chance(percent: u32) -> bool {
    fastrand::u32(..100) < percent
}

pub fn pick<T: Clone>(choices: &[T]) -> T {
    fastrand::choice(choices).unwrap().clone()
}

/// One or two of the choices, never the same one twice.
pub fn few<T: Clone>(choices: &[T]) -> Vec<T> {
    let mut choices = choices.to_vec();
    fastrand::shuffle(&mut choices);
    choices.truncate(fastrand::usize(1..=2));
    choices
}

pub fn several<T>(count: RangeInclusive<usize>, make: impl FnMut(usize) -> T) -> Vec<T> {
    (0..fastrand::usize(count)).map(make).collect()
}

/// A field that is sometimes there. [`pruned`] takes out the others.
pub fn maybe<T: Into<Value>>(percent: u32, make: impl FnOnce() -> T) -> Value {
    if chance(percent) { make().into() } else { Value::Null }
}

pub fn pruned(value: Value) -> Value {
    match value {
        Value::Object(fields) => {
            fields.into_iter().filter(|(_, field)| !field.is_null()).map(|(key, field)| (key, pruned(field))).collect()
        }
        Value::Array(items) => items.into_iter().filter(|item| !item.is_null()).map(pruned).collect(),
        other => other,
    }
}
