//! What needs attention across the caller's namespaces, and what is free.

mod checks;
mod leads;
mod survey;
mod unfit;

use berth_k8s::{ConfigMap, Namespace, PlacementRule};
use berth_model::{
    access::Ability,
    overview::{Concern, Overview, Setup, WaitCause, WaitingPods},
    paging::Sample,
    problem::Problem,
};
use berth_placement::{pools, snapshot::Snapshot};
use berth_workloads::{kinds, make_room, policy::Policy, why};
use itertools::Itertools;

use self::{leads::Leads, survey::Survey};
use crate::{Member, Pace, Scope, compute, trusted::NamespaceSet};

/// Each takes a walk over all pods.
const MOST_ROOM_PLANS: usize = 3;

impl Member {
    /// The templates that it offers for each pool are those of this namespace.
    pub async fn overview(&self) -> Result<Overview, Problem> {
        let (snapshot, namespace) = (self.snapshot().await?, self.name.clone());
        let (settings, pods, sees_rules, sees_pools) = tokio::try_join!(
            self.wherever(Ability::Forecast),
            self.wherever(Ability::ReadPods),
            self.may_see_rules(),
            self.cluster.can(Ability::ReadPools, Scope::Cluster),
        )?;
        let (seen, readable) = (snapshot.clone(), pods.clone());
        let (survey, leads, (queued_jobs, (accelerators, pools)), (refused_jobs, unsearched)) = tokio::try_join!(
            self.shared(Pace::Quick, Vec::new(), Survey::of),
            self.shared(Pace::Slow, vec![namespace.clone()], move |snapshot| Leads::of(&namespace, snapshot)),
            compute(move || Ok((
                queued_jobs(&seen, &readable),
                (pools::accelerators(&seen), pools::capacities(&seen))
            ))),
            async { Ok(self.cluster.refused_jobs(&snapshot, &pods).await) },
        )?;
        let omissions = [
            (!pods.has(self.name())).then(|| format!("You may not see the pods of {}.", self.name)),
            settings
                .is_cut()
                .then(|| "You have more namespaces than are covered here. Switch to one to include it.".to_owned()),
            unsearched,
        ];
        let mut overview = Overview {
            queued_jobs,
            refused_jobs,
            malformed_rules: survey.malformed_rules.iter().filter(|_| sees_rules).cloned().collect(),
            unreadable_pools: pools::unreadable(&snapshot).into_iter().filter(|_| sees_pools).collect(),
            omissions: omissions.into_iter().flatten().collect(),
            accelerators: accelerators.into_iter().map(|offer| leads.to_accelerator(offer)).collect(),
            pools: pools.into_iter().map(|(pool, _)| leads.to_pool(pool)).collect(),
            ..survey.as_seen(self.name(), &settings, &pods)
        };
        let crowded =
            overview.waiting.iter_mut().filter(|it| matches!(it.cause, WaitCause::NoRoom | WaitCause::Neighbours));
        let crowded = crowded.flat_map(|cause| &mut cause.groups.first).take(MOST_ROOM_PLANS).collect_vec();
        for group in crowded {
            group.room = self.room_for(group, overview.sees_all).await?;
        }
        Ok(overview)
    }

    async fn room_for(&self, group: &WaitingPods, sees_all: bool) -> Result<Option<String>, Problem> {
        let WaitingPods { namespace, pod, .. } = group.clone();
        let about = vec![namespace.clone(), pod.clone(), sees_all.to_string()];
        let plan = move |snapshot: &Snapshot| make_room::for_pod(&namespace, &pod, sees_all, snapshot).sentence();
        Ok(Option::clone(&*self.shared(Pace::Quick, about, plan).await?))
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
