//! What needs attention in all namespaces. Each caller is shown their part of it.

use berth_k8s::{ConfigMap, Namespace, PlacementRule};
use berth_model::{
    overview::{Concern, Overview, WaitCause, Waiting, WaitingPods},
    policy::BrokenNamespace,
};
use berth_placement::{forecast, snapshot::Snapshot};
use berth_workloads::{policy::StoredPolicy, running, template};
use itertools::Itertools;

use super::unfit::{self, Fitness};
use crate::trusted::NamespaceSet;

#[derive(Default)]
pub(super) struct Survey {
    /// By cause, and then the commonest first.
    waiting: Vec<(WaitCause, WaitingPods)>,
    broken_namespaces: Vec<BrokenNamespace>,
    nodeless_namespaces: Vec<Concern>,
    broken_templates: Vec<Concern>,
    unfit_templates: Vec<Concern>,
    pub malformed_rules: Vec<Concern>,
}

impl Survey {
    pub fn of(snapshot: &Snapshot) -> Self {
        let mut survey = Self {
            waiting: forecast::waiting(snapshot).into_iter().sorted_by_key(|(cause, _)| *cause).collect(),
            broken_namespaces: snapshot.within("").filter_map(broken).collect(),
            nodeless_namespaces: unfit::nodeless(snapshot),
            malformed_rules: snapshot.within("").filter_map(malformed).collect(),
            ..Self::default()
        };
        for (_, group) in &mut survey.waiting {
            group.controller = running::maker_of(&group.namespace, &group.pod, snapshot);
        }
        let mut fitness = Fitness::new(snapshot);
        for stored @ ConfigMap { metadata, .. } in snapshot.every() {
            let concern =
                |reason| Concern { namespace: metadata.namespace.clone(), name: metadata.name.clone(), reason };
            match template::read(stored) {
                Ok(template) if template.disabled => {}
                Ok(template) => {
                    survey.unfit_templates.extend(fitness.fault(&template, &metadata.namespace).map(concern))
                }
                Err(broken) => {
                    survey
                        .broken_templates
                        .push(concern(format!("Its key {} cannot be read: {}", broken.key, broken.cause)));
                }
            }
        }
        survey
    }

    /// `settings` is where the caller may see policies and templates, and `pods` where they may see pods.
    /// The templates of `home` come first.
    pub fn as_seen(&self, home: &str, settings: &NamespaceSet, pods: &NamespaceSet) -> Overview {
        let own = self.waiting.iter().filter(|(_, group)| pods.has(&group.namespace)).collect_vec();
        let waiting = own.chunk_by(|a, b| a.0 == b.0).map(|groups| Waiting {
            cause: groups[0].0,
            pods: groups.iter().map(|(_, group)| group.pods).sum(),
            groups: groups.iter().map(|(_, group)| group.clone()).collect(),
        });
        let templates = |all: &[Concern]| {
            let own = all.iter().filter(|one| settings.has(&one.namespace));
            own.sorted_by_key(|one| one.namespace != home).cloned().collect()
        };
        Overview {
            sees_all: matches!(pods, NamespaceSet::All),
            waiting: waiting.collect(),
            broken_namespaces: self.broken_namespaces.iter().filter(|it| settings.has(&it.name)).cloned().collect(),
            nodeless_namespaces: self.nodeless_namespaces.iter().filter(|it| settings.has(&it.name)).cloned().collect(),
            broken_templates: templates(&self.broken_templates),
            unfit_templates: templates(&self.unfit_templates),
            ..Overview::default()
        }
    }
}

fn broken(Namespace { metadata }: &Namespace) -> Option<BrokenNamespace> {
    let faults = StoredPolicy::read(&metadata.annotations).faults;
    (!faults.is_empty()).then(|| BrokenNamespace { name: metadata.name.clone(), faults })
}

fn malformed(PlacementRule { metadata, spec }: &PlacementRule) -> Option<Concern> {
    let reason = spec.faults().iter().next().map(|fault| format!("At {}: {}", fault.field, fault.message))?;
    Some(Concern { namespace: String::new(), name: metadata.name.clone(), reason })
}
