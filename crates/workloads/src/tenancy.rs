//! Which namespaces have which layers. A question about all namespaces is then asked once for each layer or class.

use std::{collections::HashMap, ptr};

use berth_k8s::{
    ConfigMap, LimitRange, Namespace, PlacementRule, Pod,
    devices::ResourceClaimTemplate,
    kueue::{ClusterQueue, LocalQueue},
};
use berth_model::template::Template;
use berth_placement::{
    classes::classes,
    layers::Contribution,
    snapshot::{Derived, Snapshot},
};
use itertools::Itertools;
use serde_json::json;

use crate::{
    policy::{self, Policy},
    render::Prober,
    template::{self, catalog, template_layer},
};

/// A namespace is given by its place among all, which are in the order of their names.
pub struct Tenancy {
    pub(crate) names: Vec<String>,
    /// For each namespace, the first that has the same policy, rules, queues, limit ranges and templates of claims.
    kin: Vec<usize>,
    /// Those that can be used. Namespaces' own copies count as one.
    templates: Vec<Held<Template>>,
    /// The templates, policies and flavors.
    pub(crate) layers: Vec<Held<Contribution>>,
    pub(crate) rules: Vec<Held<PlacementRule>>,
}

pub(crate) struct Held<T> {
    pub what: T,
    /// In order.
    pub by: Vec<usize>,
}

impl Derived for Tenancy {
    fn derive(settings: &Snapshot) -> Self {
        let namespaces = settings.within::<Namespace>("").collect_vec();
        let names = namespaces.iter().map(|namespace| namespace.metadata.name.clone()).collect_vec();
        let rules = settings.within::<PlacementRule>("").map(|rule| Held { what: rule.clone(), by: Vec::new() });
        let (mut rules, mut kin, mut firsts) = (rules.collect_vec(), Vec::new(), HashMap::new());
        for (place, Namespace { metadata }) in namespaces.iter().enumerate() {
            let labels = settings.namespace_labels(&metadata.name);
            let selecting = rules.iter().positions(|rule| rule.what.spec.namespace_selector.matches(&labels));
            let selecting = selecting.collect_vec();
            selecting.iter().for_each(|rule| rules[*rule].by.push(place));
            let policy = [policy::NODE_SELECTOR, policy::TOLERATIONS].map(|key| metadata.annotations.get(key));
            let queues = queues(&metadata.name, settings).map(|(local, queue)| {
                let is_open = queue.spec.namespace_selector.as_ref().is_some_and(|it| it.matches(&labels));
                (&local.metadata.name, &local.spec.stop_policy, &queue.metadata.name, is_open)
            });
            let limits = settings.within::<LimitRange>(&metadata.name).map(|it| json!(it.spec));
            let claims = settings.within::<ResourceClaimTemplate>(&metadata.name);
            let own = limits.chain(claims.map(|it| json!([it.metadata.name, it.spec]))).collect_vec();
            kin.push(*firsts.entry((policy, selecting, queues.collect_vec(), own)).or_insert(place));
        }

        let templates = templates(&names, settings);
        let of_templates =
            templates.iter().map(|it| Held { what: template_layer(&it.what, &Pod::default()), by: it.by.clone() });
        let policies = namespaces.iter().enumerate().filter_map(|(place, namespace)| {
            let policy = Policy::of(namespace).ok().filter(|policy| *policy != Policy::default())?;
            Some(Held { what: policy.layer(namespace), by: vec![place] })
        });
        let layers = of_templates.chain(policies).chain(flavors(&names, settings)).collect();
        Self { names, kin, templates, layers, rules }
    }
}

impl Tenancy {
    /// A namespace in which any template fares as in this one, and that stands for all such.
    pub fn kin_of<'a>(&'a self, namespace: &'a str) -> &'a str {
        let place = self.names.binary_search_by(|name| name.as_str().cmp(namespace));
        place.map_or(namespace, |place| &self.names[self.kin[place]])
    }

    /// The [probes](crate::render::probe) of the templates that some namespaces can use, once for all that are kin.
    pub fn probes<'a>(&'a self, among: impl Fn(&str) -> bool, snapshot: &'a Snapshot) -> impl Iterator<Item = Pod> {
        let is_wanted = self.names.iter().map(|name| among(name)).collect_vec();
        let uses = self.templates.iter().flat_map(|Held { what, by }| {
            let kin = by.iter().filter(|place| is_wanted[**place]).map(|place| self.kin[*place]);
            kin.sorted_unstable().dedup().map(move |kin| (kin, what))
        });
        classes(uses, |(kin, _)| *kin).into_iter().flat_map(|uses| {
            let prober = Prober::new(&self.names[uses[0].0], snapshot);
            uses.into_iter().filter_map(move |(_, template)| prober.probe(template).ok())
        })
    }
}

fn queues<'a>(namespace: &str, settings: &'a Snapshot) -> impl Iterator<Item = (&'a LocalQueue, &'a ClusterQueue)> {
    settings
        .within::<LocalQueue>(namespace)
        .filter_map(|local| Some((local, settings.named(&local.spec.cluster_queue)?)))
}

fn templates(names: &[String], settings: &Snapshot) -> Vec<Held<Template>> {
    let uses = names.iter().enumerate().flat_map(|(place, name)| {
        let in_use = catalog::offers(name, settings).into_iter().filter(|offer| offer.provenance.is_in_use());
        in_use.map(move |offer| (offer.config_map, place))
    });
    let stored = classes(uses, |(config_map, _)| ptr::from_ref(*config_map));
    let copies = classes(stored, |uses| {
        let ConfigMap { metadata, data } = uses[0].0;
        (&metadata.name, data.iter().filter(|(key, _)| *key != "namespace").collect_vec())
    });
    let held = copies.into_iter().filter_map(|copies| {
        let what = template::read(copies[0][0].0).ok().filter(|template| !template.disabled)?;
        Some(Held { what, by: copies.iter().flatten().map(|(_, place)| *place).sorted_unstable().collect() })
    });
    held.collect()
}

fn flavors(names: &[String], settings: &Snapshot) -> impl Iterator<Item = Held<Contribution>> {
    let uses = names.iter().enumerate().flat_map(|(place, name)| {
        let groups = queues(name, settings).flat_map(|(_, queue)| &queue.spec.resource_groups);
        groups.flat_map(|group| &group.flavors).map(move |flavor| (flavor.name.as_str(), place))
    });
    classes(uses, |(flavor, _)| *flavor).into_iter().filter_map(|uses| {
        let what = Contribution::of_flavor(settings.named(uses[0].0)?);
        Some(Held { what, by: uses.iter().map(|(_, place)| *place).dedup().collect() })
    })
}

#[cfg(test)]
mod tests {
    use berth_k8s::Kind;

    use super::*;

    #[test]
    fn namespaces_are_kin_only_if_their_limit_ranges_and_templates_of_claims_are_alike() {
        let names = ["a", "b", "c", "d", "e", "f"];
        let namespaces = names.map(|name| Kind::Namespace.read(json!({ "metadata": { "name": name } })));
        let own = |kind: Kind, namespace, spec| {
            kind.read(json!({ "metadata": { "name": "own", "namespace": namespace }, "spec": spec }))
        };
        let limit = |cpu| json!({ "limits": [{ "type": "Container", "max": { "cpu": cpu } }] });
        let objects = [
            own(Kind::LimitRange, "b", limit("1")),
            own(Kind::LimitRange, "c", limit("1")),
            own(Kind::LimitRange, "d", limit("2")),
            own(Kind::ResourceClaimTemplate, "e", json!({})),
        ];
        let before: Snapshot = namespaces.into_iter().map(Result::unwrap).collect();
        assert_eq!(before.derived::<Tenancy>().kin_of("e"), "a");
        let tenancy = before.with(objects.map(Result::unwrap)).derived::<Tenancy>();
        assert_eq!(names.map(|name| tenancy.kin_of(name)), ["a", "b", "b", "d", "e", "a"]);
    }
}
