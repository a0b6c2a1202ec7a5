use std::sync::Arc;

use imbl::OrdMap;

/// Objects of one kind by namespace and name. A copy shares all but the paths to later changes.
#[derive(Clone)]
pub struct Namespaced<T>(OrdMap<Arc<str>, OrdMap<Arc<str>, T>>);

impl<T> Default for Namespaced<T> {
    fn default() -> Self {
        Self(OrdMap::new())
    }
}

impl<T: Clone> Namespaced<T> {
    pub fn get(&self, namespace: &str, name: &str) -> Option<&T> {
        self.0.get(namespace)?.get(name)
    }

    /// As [`get`](Self::get), with its own copy of the name.
    pub fn entry(&self, namespace: &str, name: &str) -> Option<(&str, &T)> {
        self.0.get(namespace)?.get_key_value(name).map(|(name, object)| (&**name, object))
    }

    /// Names and objects, in the order of the names.
    pub fn within<'a>(&'a self, namespace: &str) -> impl Iterator<Item = (&'a str, &'a T)> + use<'a, T> {
        self.0.get(namespace).into_iter().flatten().map(|(name, object)| (&**name, object))
    }

    pub fn namespaces(&self) -> impl Iterator<Item = &str> {
        self.0.keys().map(|namespace| &**namespace)
    }

    pub fn values(&self) -> impl Iterator<Item = &T> {
        self.0.values().flat_map(OrdMap::values)
    }

    /// Whether both have the very same objects in a namespace, as one copy and another do until one changes them.
    pub(super) fn shares(&self, namespace: &str, other: &Self) -> bool {
        match (self.0.get(namespace), other.0.get(namespace)) {
            (Some(own), Some(others)) => own.ptr_eq(others),
            (own, others) => own.is_none() && others.is_none(),
        }
    }

    pub fn count_in(&self, namespace: &str) -> usize {
        self.0.get(namespace).map_or(0, OrdMap::len)
    }

    pub fn count(&self) -> usize {
        self.0.values().map(OrdMap::len).sum()
    }

    /// Puts an object in its place, or with `None` empties the place. Returns what was there.
    pub(super) fn set(&mut self, namespace: &str, name: &str, object: Option<T>) -> Option<T> {
        if let Some(object) = object {
            return self.0.entry(namespace.into()).or_default().insert(name.into(), object);
        }
        self.get(namespace, name)?;
        let objects = self.0.get_mut(namespace)?;
        let removed = objects.remove(name);
        if objects.is_empty() {
            self.0.remove(namespace);
        }
        removed
    }

    pub(super) fn keys(&self) -> Box<dyn Iterator<Item = (&str, &str)> + '_> {
        Box::new(self.0.iter().flat_map(|(namespace, objects)| objects.keys().map(|name| (&**namespace, &**name))))
    }
}
