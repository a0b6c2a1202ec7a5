//! What admins have set up, and what follows from that alone. It changes seldom, while pods change all the time.

use std::{
    any::{Any, TypeId},
    collections::HashMap,
    sync::{Arc, Mutex, OnceLock, PoisonError},
};

use berth_k8s::{Kind, Object};

use super::Snapshot;

const KINDS: [Kind; 12] = [
    Kind::Namespace,
    Kind::ConfigMap,
    Kind::Catalog,
    Kind::PlacementRule,
    Kind::LocalQueue,
    Kind::ClusterQueue,
    Kind::ResourceFlavor,
    Kind::WorkloadKind,
    Kind::DeclaredPool,
    Kind::NodePool,
    Kind::LimitRange,
    Kind::ResourceClaimTemplate,
];

type Slot = Arc<OnceLock<Arc<dyn Any + Send + Sync>>>;

/// Equal for the copies of a snapshot until a setting changes in one of them.
#[derive(Clone, Default)]
pub struct Settings(Arc<Mutex<HashMap<TypeId, Slot>>>);

/// What is worked out once for all snapshots with the same [`Settings`].
pub trait Derived: Any + Send + Sync {
    /// `settings` has no other object, so nothing else can make the result outdated.
    fn derive(settings: &Snapshot) -> Self;
}

impl PartialEq for Settings {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

impl Settings {
    pub(super) fn note_change(&mut self, kind: Kind, old: Option<&Object>, new: Option<&Object>) {
        let is_changed = || match (old, new) {
            // Their statuses follow every admission, and every new node.
            (Some(Object::ClusterQueue(old)), Some(Object::ClusterQueue(new))) => old.spec != new.spec,
            (Some(Object::NodePool(old)), Some(Object::NodePool(new))) => old.spec != new.spec,
            _ => old != new,
        };
        if KINDS.contains(&kind) && is_changed() {
            *self = Self::default();
        }
    }

    fn slot(&self, id: TypeId) -> Slot {
        self.0.lock().unwrap_or_else(PoisonError::into_inner).entry(id).or_default().clone()
    }
}

impl Snapshot {
    pub fn derived<T: Derived>(&self) -> Arc<T> {
        let derive = || {
            let objects = KINDS.iter().filter_map(|kind| Some((*kind, self.objects.get(kind)?.clone()))).collect();
            Arc::new(T::derive(&Self { objects, settings: self.settings.clone(), ..Self::default() }))
        };
        let kept = self.settings.slot(TypeId::of::<T>()).get_or_init(|| derive()).clone();
        kept.downcast().unwrap_or_else(|_| derive())
    }
}
