//! A device's attributes or capacities.

use std::{collections::BTreeMap, hash::Hash};

use internment::ArcIntern;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

pub trait Entry: Eq + Hash + Send + Sync + 'static {}

impl<T: Eq + Hash + Send + Sync + 'static> Entry for T {}

/// A map by name. Devices share the entries that they have in common, which is nearly all.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Table<T: Entry>(Box<[ArcIntern<(String, T)>]>);

impl<T: Entry> Table<T> {
    /// In the order of their names.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = (&String, &T)> {
        self.0.iter().map(|entry| (&entry.0, &entry.1))
    }

    /// Equal entries have the same.
    pub(super) fn addresses(&self, is_wanted: impl Fn(&str) -> bool) -> impl Iterator<Item = usize> {
        self.0.iter().filter(move |entry| is_wanted(&entry.0)).map(|entry| std::ptr::from_ref(&**entry).addr())
    }

    pub fn get(&self, name: &str) -> Option<&T> {
        self.iter().find_map(|(own, value)| (own == name).then_some(value))
    }
}

impl<T: Entry + Serialize> Serialize for Table<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.iter())
    }
}

impl<'de, T: Entry + Deserialize<'de>> Deserialize<'de> for Table<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Ok(Self(BTreeMap::deserialize(deserializer)?.into_iter().map(ArcIntern::new).collect()))
    }
}
