use std::sync::Arc;

use berth_model::StringMap;

/// A pod's labels, in the order of their keys.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Labels(Box<[(Arc<str>, Arc<str>)]>);

impl Labels {
    pub(super) fn shared(labels: &StringMap, mut share: impl FnMut(&str) -> Arc<str>) -> Self {
        Self(labels.iter().map(|(key, value)| (share(key), share(value))).collect())
    }

    pub fn get(&self, key: &str) -> Option<&str> {
        // A scan beats a search here: there are few, and most keys differ in length.
        self.0.iter().find(|(own, _)| **own == *key).map(|(_, value)| &**value)
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub(super) fn pairs(&self) -> impl Iterator<Item = &(Arc<str>, Arc<str>)> {
        self.0.iter()
    }

    pub(super) fn to_map(&self) -> StringMap {
        self.0.iter().map(|(key, value)| (key.to_string(), value.to_string())).collect()
    }

    pub fn includes(&self, wanted: &StringMap) -> bool {
        wanted.iter().all(|(key, value)| self.get(key) == Some(value))
    }
}

impl From<&StringMap> for Labels {
    fn from(labels: &StringMap) -> Self {
        Self::shared(labels, |text| text.into())
    }
}
