//! The pod that a template gives, without a manifest.

use berth_k8s::Pod;
use berth_model::{layers::Conflict, resources::Resources, template::Template};
use berth_placement::{layers::Contribution, snapshot::Snapshot};

use super::{
    Treatment,
    contributions::{self, ClusterLayers},
};
use crate::template::template_layer;

/// A pod that has nothing but a template and the namespace's layers, or why the two cannot be used together.
pub fn probe(template: &Template, namespace: &str, snapshot: &Snapshot) -> Result<Pod, String> {
    Prober::new(namespace, snapshot).probe(template)
}

/// For many templates in one namespace.
pub(crate) struct Prober<'a> {
    cluster: ClusterLayers<'a>,
    imposed: Vec<Contribution>,
}

impl<'a> Prober<'a> {
    pub fn new(namespace: &'a str, snapshot: &'a Snapshot) -> Self {
        let mut cluster = ClusterLayers::of(namespace, Treatment::Layered, snapshot);
        // Rules for named pod sets do not count, since a template could be used for any.
        Self { imposed: cluster.imposed(""), cluster }
    }

    pub fn probe(&self, template: &Template) -> Result<Pod, String> {
        let (mut cluster, bare) = (self.cluster.clone(), Pod::default());
        let template = &template.clone().following(&Resources::new());
        let layers = std::iter::once(template_layer(template, &bare)).chain(self.imposed.clone()).collect();
        let (resolved, mut conflicts) = cluster.merge(&template.name, &bare, layers);
        conflicts.extend(cluster.reservation_conflicts(&template.name, &resolved, false));
        let pod = contributions::pod_of(&resolved, cluster.namespace);
        conflicts.extend(cluster.earned_reservation_conflicts(&template.name, &pod, false));
        let error = cluster.errors.first().map(|error| error.message.clone());
        let fault = error.or_else(|| conflicts.first().map(Conflict::to_string));
        fault.map_or(Ok(pod), Err)
    }
}
