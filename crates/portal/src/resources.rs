//! The kinds that hold settings.

use berth_k8s::{Kind, Resource};
use berth_model::history::Restorable;

pub(crate) const NAMESPACES: &Resource = Kind::Namespace.resource();
pub(crate) const RULES: &Resource = Kind::PlacementRule.resource();
/// ConfigMaps, under the name that people know these by.
pub(crate) const TEMPLATES: &Resource = &Resource::new("v1", Restorable::Template.kind(), "configmaps");
