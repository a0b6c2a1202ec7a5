//! What needs attention across the caller's namespaces, and what is free.

mod checks;
mod templates;

use berth_model::{
    access::Ability,
    problem::Problem,
    views::{BrokenNamespace, Concern, Overview, Sample},
    words,
};
use berth_placement::{
    api::{Namespace, PlacementRule},
    forecast, pools,
    snapshot::Snapshot,
};
use berth_workloads::{policy::StoredPolicy, running};

use crate::{Session, access::Scope, compute};

impl Session {
    /// `namespace` is where the caller is, and so where the templates offered for each pool are from.
    pub async fn overview(&self, namespace: &str) -> Result<Overview, Problem> {
        let snapshot = self.snapshot_of(namespace).await?;
        let (settings, pods, sees_rules, sees_pools) = tokio::try_join!(
            self.scope(Ability::Forecast, namespace),
            self.scope(Ability::ReadPods, namespace),
            self.may_see_rules(),
            self.can(Ability::ReadPools, ""),
        )?;
        let (seen, readable, namespace) = (snapshot.clone(), pods.clone(), namespace.to_owned());
        let surveyed = compute(move || {
            Ok(Overview {
                malformed_rules: if sees_rules { malformed_rules(&seen) } else { Sample::default() },
                unreadable_pools: pools::unreadable(&seen).into_iter().filter(|_| sees_pools).collect(),
                ..survey(&seen, &namespace, &settings, &readable)
            })
        });
        let (overview, (refused_jobs, omissions)) = tokio::join!(surveyed, self.refused_jobs(&snapshot, &pods));
        let mut overview = Overview { refused_jobs, ..overview? };
        overview.omissions.extend(omissions);
        Ok(overview)
    }

    async fn may_see_rules(&self) -> Result<bool, Problem> {
        Ok(self.can(Ability::ReadRules, "").await? && self.can(Ability::ReadEverything, "").await?)
    }
}

/// `settings` is where the caller may see policies and templates, and `pods` where they may see pods.
fn survey(snapshot: &Snapshot, namespace: &str, settings: &Scope, pods: &Scope) -> Overview {
    let most = forecast::allowance(snapshot);
    let (mut waiting, unexplained) = forecast::waiting(snapshot, |namespace| pods.has(namespace), most);
    for group in waiting.iter_mut().flat_map(|cause| &mut cause.groups.first) {
        group.controller = running::maker_of(&group.namespace, &group.pod, snapshot);
    }
    let troubles = templates::troubles(snapshot, namespace, settings, most);
    let omissions = [
        (!pods.has(namespace)).then(|| format!("You may not see the pods of {namespace}.")),
        matches!(settings, Scope::Only { is_cut: true, .. })
            .then(|| "You have more namespaces than are covered here. Switch to one to include it.".to_owned()),
        (unexplained > 0).then(|| {
            format!(
                "Only the commonest kinds of pending pod are explained, which leaves out {}.",
                words::count(unexplained, "pod")
            )
        }),
        (troubles.untried > 0).then(|| {
            let untried = words::count(troubles.untried, "template");
            format!("This namespace's templates are tried against the nodes first, which leaves out {untried}.")
        }),
    ];
    Overview {
        sees_all: matches!(pods, Scope::All),
        waiting,
        broken_namespaces: broken_namespaces(snapshot, settings),
        broken_templates: troubles.broken.into_iter().collect(),
        unfit_templates: troubles.unfit.into_iter().collect(),
        omissions: omissions.into_iter().flatten().collect(),
        pools: templates::for_pools(snapshot, namespace, most),
        ..Overview::default()
    }
}

fn broken_namespaces(snapshot: &Snapshot, scope: &Scope) -> Sample<BrokenNamespace> {
    let own = snapshot.within::<Namespace>("").filter(|namespace| scope.has(&namespace.metadata.name));
    let read = own.map(|Namespace { metadata }| BrokenNamespace {
        name: metadata.name.clone(),
        faults: StoredPolicy::read(&metadata.annotations).faults,
    });
    read.filter(|namespace| !namespace.faults.is_empty()).collect()
}

fn malformed_rules(snapshot: &Snapshot) -> Sample<Concern> {
    let concern = |PlacementRule { metadata, spec }: &PlacementRule| {
        let reason = spec.faults().iter().next().map(|fault| format!("At {}: {}", fault.field, fault.message))?;
        Some(Concern { namespace: String::new(), name: metadata.name.clone(), reason })
    };
    snapshot.within("").filter_map(concern).collect()
}
