//! What needs attention across the caller's namespaces, and what is free.

mod checks;
mod templates;

use berth_k8s::{ConfigMap, Namespace, PlacementRule};
use berth_model::{
    access::Ability,
    overview::{Concern, Overview, Setup, WaitCause},
    paging::Sample,
    policy::BrokenNamespace,
    problem::Problem,
    words,
};
use berth_placement::{forecast, pools, snapshot::Snapshot};
use berth_workloads::{
    kinds, make_room,
    policy::{Policy, StoredPolicy},
    running, why,
};
use itertools::Itertools;

use crate::{Member, Scope, compute, trusted::NamespaceSet};

/// Each takes a walk over all pods.
const MOST_ROOM_PLANS: usize = 3;

impl Member {
    /// The templates that it offers for each pool are those of this namespace.
    pub async fn overview(&self) -> Result<Overview, Problem> {
        let snapshot = self.snapshot().await?;
        let (settings, pods, sees_rules, sees_pools) = tokio::try_join!(
            self.wherever(Ability::Forecast),
            self.wherever(Ability::ReadPods),
            self.may_see_rules(),
            self.cluster.can(Ability::ReadPools, Scope::Cluster),
        )?;
        let (seen, readable, namespace) = (snapshot.clone(), pods.clone(), self.name.clone());
        let surveyed = compute(move || {
            Ok(Overview {
                malformed_rules: if sees_rules { malformed_rules(&seen) } else { Sample::default() },
                unreadable_pools: pools::unreadable(&seen).into_iter().filter(|_| sees_pools).collect(),
                ..survey(&seen, &namespace, &settings, &readable)
            })
        });
        let (overview, (refused_jobs, omissions)) = tokio::join!(surveyed, self.cluster.refused_jobs(&snapshot, &pods));
        let mut overview = Overview { refused_jobs, ..overview? };
        overview.omissions.extend(omissions);
        Ok(overview)
    }

    /// `None` for someone who is not the one to set the cluster up.
    pub async fn setup(&self) -> Result<Option<Setup>, Problem> {
        let (sees_all, edits) = tokio::try_join!(
            self.cluster.can(Ability::ReadEverything, Scope::Cluster),
            self.cluster.can(Ability::EditTemplates, self.scope())
        )?;
        if !(sees_all && edits) {
            return Ok(None);
        }
        let snapshot = self.snapshot().await?;
        let namespaces = || snapshot.within::<Namespace>("");
        let has_template = namespaces().any(|it| snapshot.within::<ConfigMap>(&it.metadata.name).next().is_some());
        let has_placement = snapshot.within::<PlacementRule>("").next().is_some()
            || namespaces().any(|it| Policy::of(it).is_ok_and(|policy| policy != Policy::default()));
        // The history is asked only where its answer matters.
        let creations = if has_template && has_placement { Vec::new() } else { self.cluster.own_creations().await? };
        let has_launched = creations.iter().any(|creation| kinds::is_known(&creation.kind, &snapshot));
        Ok(Some(Setup { has_template, has_placement, has_launched }))
    }

    async fn may_see_rules(&self) -> Result<bool, Problem> {
        Ok(self.cluster.can(Ability::ReadRules, Scope::Cluster).await?
            && self.cluster.can(Ability::ReadEverything, Scope::Cluster).await?)
    }
}

/// `settings` is where the caller may see policies and templates, and `pods` where they may see pods.
fn survey(snapshot: &Snapshot, namespace: &str, settings: &NamespaceSet, pods: &NamespaceSet) -> Overview {
    let most = forecast::allowance(snapshot);
    let (mut waiting, unexplained) = forecast::waiting(snapshot, |namespace| pods.has(namespace), most);
    for group in waiting.iter_mut().flat_map(|cause| &mut cause.groups.first) {
        group.controller = running::maker_of(&group.namespace, &group.pod, snapshot);
    }
    let crowded = waiting.iter_mut().filter(|it| matches!(it.cause, WaitCause::NoRoom | WaitCause::Neighbours));
    for group in crowded.flat_map(|cause| &mut cause.groups.first).take(MOST_ROOM_PLANS) {
        let sees_all = matches!(pods, NamespaceSet::All);
        group.room = make_room::for_pod(&group.namespace, &group.pod, sees_all, snapshot).sentence();
    }
    let troubles = templates::troubles(snapshot, namespace, settings, most);
    let (accelerators, pools) = templates::capacity(snapshot, namespace, most);
    let omissions = [
        (!pods.has(namespace)).then(|| format!("You may not see the pods of {namespace}.")),
        settings
            .is_cut()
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
        sees_all: matches!(pods, NamespaceSet::All),
        waiting,
        queued_jobs: queued_jobs(snapshot, pods),
        broken_namespaces: broken_namespaces(snapshot, settings),
        broken_templates: troubles.broken.into_iter().collect(),
        unfit_templates: troubles.unfit.into_iter().collect(),
        omissions: omissions.into_iter().flatten().collect(),
        accelerators,
        pools,
        ..Overview::default()
    }
}

/// Those that have waited longest come first.
fn queued_jobs(snapshot: &Snapshot, visible: &NamespaceSet) -> Sample<Concern> {
    let own = snapshot.pending_workloads().values().filter(|workload| visible.has(&workload.metadata.namespace));
    let Sample { first, more } = own.sorted_by_cached_key(|workload| workload.queued_since()).collect();
    let concerns = first.into_iter().map(|workload| Concern {
        namespace: workload.metadata.namespace.clone(),
        name: workload.job().1.to_owned(),
        reason: why::unadmitted(workload, snapshot),
    });
    Sample { first: concerns.collect(), more }
}

fn broken_namespaces(snapshot: &Snapshot, visible: &NamespaceSet) -> Sample<BrokenNamespace> {
    let own = snapshot.within::<Namespace>("").filter(|namespace| visible.has(&namespace.metadata.name));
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
