//! Which template a name stands for in a namespace: its own, or the shared catalog's.

use std::collections::BTreeMap;

use berth_k8s::{Catalog, ConfigMap, Namespace};
use berth_model::{
    StringMap,
    template::{BrokenTemplate, Provenance, Template},
};
use berth_placement::snapshot::{Derived, Snapshot};
use itertools::Itertools;

/// A template as one namespace sees it.
pub struct Offer<'a> {
    pub config_map: &'a ConfigMap,
    pub provenance: Provenance,
}

/// The catalog's templates by name, read once for all the namespaces that they are offered to.
struct Shelf(BTreeMap<String, (Template, Option<BrokenTemplate>)>);

impl Derived for Shelf {
    fn derive(settings: &Snapshot) -> Self {
        let stored = namespace(settings).into_iter().flat_map(|home| settings.within::<ConfigMap>(home));
        Self(stored.map(|one| (one.metadata.name.clone(), super::salvage(one))).collect())
    }
}

pub fn namespace(snapshot: &Snapshot) -> Option<&str> {
    snapshot.within::<Catalog>("").next().map(|catalog| catalog.metadata.name.as_str())
}

/// The template that workloads get.
pub fn find<'a>(namespace: &str, name: &str, snapshot: &'a Snapshot) -> Option<&'a ConfigMap> {
    named(namespace, name, snapshot).first().map(|offer| offer.config_map)
}

/// By name, with those that a locked one overrides.
pub fn offers<'a>(to: &str, snapshot: &'a Snapshot) -> Vec<Offer<'a>> {
    let (own, shelf) = (snapshot.within::<ConfigMap>(to), snapshot.derived::<Shelf>());
    let (home, labels) = (namespace(snapshot), labels(to, snapshot));
    let shared = home.into_iter().flat_map(|home| snapshot.within::<ConfigMap>(home));
    let namesakes = own.merge_join_by(shared, |own, shared| own.metadata.name.cmp(&shared.metadata.name));
    let namesakes = namesakes.map(|both| both.left_and_right());
    namesakes.flat_map(|(own, shared)| shelf.offers(own, shared, labels, home == Some(to))).collect()
}

/// Those that a new workload there can choose, by name.
pub fn usable<'a>(namespace: &str, snapshot: &'a Snapshot) -> impl Iterator<Item = Template> + use<'a> {
    let (offers, shelf) = (offers(namespace, snapshot), snapshot.derived::<Shelf>());
    let in_use = offers.into_iter().filter(|offer| offer.provenance.is_in_use());
    let read = in_use.filter_map(move |Offer { config_map, provenance }| match provenance {
        Provenance::Catalog { .. } => {
            shelf.0.get(&config_map.metadata.name).filter(|(_, broken)| broken.is_none()).map(|(it, _)| it.clone())
        }
        _ => super::read(config_map).ok(),
    });
    read.filter(|template| !template.disabled)
}

/// The one in use comes first.
pub fn named<'a>(to: &str, name: &str, snapshot: &'a Snapshot) -> Vec<Offer<'a>> {
    let home = namespace(snapshot);
    let (own, shared) = (snapshot.get(to, name), home.and_then(|home| snapshot.get(home, name)));
    snapshot.derived::<Shelf>().offers(own, shared, labels(to, snapshot), home == Some(to)).collect()
}

fn labels<'a>(namespace: &str, snapshot: &'a Snapshot) -> &'a StringMap {
    static NONE: StringMap = StringMap::new();
    snapshot.named::<Namespace>(namespace).map_or(&NONE, |namespace| &namespace.metadata.labels)
}

impl Shelf {
    /// What a namespace with these labels gets of its own template and the catalog's of the same name.
    fn offers<'a>(
        &self,
        own: Option<&'a ConfigMap>,
        shared: Option<&'a ConfigMap>,
        labels: &StringMap,
        is_catalog: bool,
    ) -> impl Iterator<Item = Offer<'a>> + use<'a> {
        let shared = shared.filter(|_| !is_catalog).and_then(|shared| {
            let (template, _) = self.0.get(&shared.metadata.name)?;
            template.offered_to.matches(labels).then(|| (shared, shared.metadata.namespace.clone(), template.locked))
        });
        let offers = match (own, shared) {
            (None, None) => [None, None],
            (Some(own), None) => [Some((own, if is_catalog { Provenance::Shared } else { Provenance::Own })), None],
            (None, Some((shared, catalog, _))) => [Some((shared, Provenance::Catalog { catalog })), None],
            (Some(own), Some((_, catalog, false))) => [Some((own, Provenance::Overrides { catalog })), None],
            (Some(own), Some((shared, catalog, true))) => [
                Some((shared, Provenance::Catalog { catalog: catalog.clone() })),
                Some((own, Provenance::Overridden { catalog })),
            ],
        };
        offers.into_iter().flatten().map(|(config_map, provenance)| Offer { config_map, provenance })
    }
}
