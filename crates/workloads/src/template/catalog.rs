//! Which template a name stands for in a namespace: its own, or the shared catalog's.

use berth_k8s::{Catalog, ConfigMap, Namespace};
use berth_model::template::{Provenance, Template};
use berth_placement::snapshot::Snapshot;
use itertools::Itertools;

/// A template as one namespace sees it.
pub struct Offer<'a> {
    pub config_map: &'a ConfigMap,
    pub provenance: Provenance,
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
    let all = [Some(to), namespace(snapshot)].into_iter().flatten().flat_map(|home| snapshot.within::<ConfigMap>(home));
    let names = all.map(|config_map| &config_map.metadata.name).sorted().dedup();
    names.flat_map(|name| named(to, name, snapshot)).collect()
}

/// Those that a new workload there can choose, by name.
pub fn usable<'a>(namespace: &str, snapshot: &'a Snapshot) -> impl Iterator<Item = Template> + use<'a> {
    let in_use = offers(namespace, snapshot).into_iter().filter(|offer| offer.provenance.is_in_use());
    in_use.filter_map(|offer| super::read(offer.config_map).ok()).filter(|template| !template.disabled)
}

/// The one in use comes first.
pub fn named<'a>(to: &str, name: &str, snapshot: &'a Snapshot) -> Vec<Offer<'a>> {
    let (own, home) = (snapshot.get::<ConfigMap>(to, name), namespace(snapshot));
    let shared = home.filter(|home| *home != to).and_then(|home| {
        let config_map = snapshot.get::<ConfigMap>(home, name)?;
        let (template, _) = super::salvage(config_map);
        let labels = snapshot.named::<Namespace>(to).map(|to| to.metadata.labels.clone()).unwrap_or_default();
        template.offered_to.matches(&labels).then_some((config_map, template.locked))
    });
    let catalog = || home.unwrap_or_default().to_owned();
    let offers = match (own, shared) {
        (None, None) => vec![],
        (Some(own), None) => vec![(own, if home == Some(to) { Provenance::Shared } else { Provenance::Own })],
        (None, Some((shared, _))) => vec![(shared, Provenance::Catalog { catalog: catalog() })],
        (Some(own), Some((_, false))) => vec![(own, Provenance::Overrides { catalog: catalog() })],
        (Some(own), Some((shared, true))) => {
            vec![
                (shared, Provenance::Catalog { catalog: catalog() }),
                (own, Provenance::Overridden { catalog: catalog() }),
            ]
        }
    };
    offers.into_iter().map(|(config_map, provenance)| Offer { config_map, provenance }).collect()
}
