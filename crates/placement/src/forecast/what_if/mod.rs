//! What would become of running and pending pods if nodes were cordoned, removed or added.

mod changes;
mod seekers;

use std::collections::{BTreeMap, HashMap};

use berth_k8s::Pod;
use berth_model::{
    fleet::{Affected, Fate, Outcome, Scenario, WhatIf},
    forecast::{ScaleUp, Verdict},
    problem::FieldErrors,
};

use self::{
    changes::Changes,
    seekers::{Need, Seekers},
};
use super::{Terms, forecast_on};
use crate::{
    classes::classes,
    effort,
    pod_set::PodSet,
    snapshot::{NodeSet, PodInfo, Snapshot, Wishes},
};

/// If more pods look for a node, they go to the emptiest ones, and the scheduler is not played for each.
const MOST_SCORED_PODS: usize = 1500;

struct Resettlement<'a> {
    cluster: Snapshot,
    /// Any other node is one that a pool would add.
    standing: NodeSet,
    terms: Terms,
    /// For each of the pods' wishes: why no node or pool meets them, if none does.
    unmet: HashMap<Wishes<'a>, Option<String>>,
    fates: Vec<(Fate, Affected)>,
}

/// So many pods in a row: those that have a node, those that get a new one, and those that have no place.
type Shares = [(usize, Option<String>); 3];

/// Places one class of pods after another, each in the room that those before it left.
pub fn what_if(today: &Snapshot, scenario: &Scenario) -> Result<WhatIf, FieldErrors> {
    let changes = Changes::read(scenario, &today.nodes)?;
    let (cordoned, removed, added) = (changes.cordoned.len(), changes.removed.len(), changes.added());
    if cordoned + removed + added == 0 {
        return Ok(WhatIf::default());
    }
    let (turns, cluster) = (seekers::turns(today, &changes), changes.apply(today));
    let pods: usize = turns.iter().flatten().map(|group| group.pods.len()).sum();
    let mut resettlement = Resettlement {
        standing: cluster.nodes.all().clone(),
        cluster,
        terms: Terms { lands: pods <= MOST_SCORED_PODS, ..Terms::IN_TURN },
        unmet: HashMap::new(),
        fates: Vec::new(),
    };
    turns.iter().take_while(|_| !effort::is_abandoned()).for_each(|turn| resettlement.take(turn));
    let outcomes = outcomes(resettlement.fates);
    let unjudged = pods.saturating_sub(outcomes.iter().map(|outcome| outcome.pods).sum());
    Ok(WhatIf { cordoned, removed, added, outcomes, unjudged })
}

impl<'a> Resettlement<'a> {
    fn take(&mut self, turn: &[Seekers<'a>]) {
        let Some(first) = turn.first() else { return };
        if let Some(reason) = self.unmet(first.first().1) {
            return self.deal(&Vec::from_iter(turn), [(0, None), (0, None), (usize::MAX, Some(reason))]);
        }
        let is_interchangeable = |group: &Seekers| group.first().1.is_interchangeable(group.namespace, &self.cluster);
        let alike = classes(turn, |group| (!is_interchangeable(group)).then(|| (group.namespace, group.first().0)));
        for class in alike {
            let shares = self.place(&class);
            self.deal(&class, shares);
        }
    }

    /// When a pool is lost, this one forecast settles all the pods that select it.
    fn unmet(&mut self, pod: &'a PodInfo) -> Option<String> {
        let wishes @ (selector, affinity, tolerations) = pod.constraints.wishes();
        let judge = || {
            let mut bare = Pod::default();
            (bare.spec.node_selector, bare.spec.tolerations) = (selector.clone(), tolerations.to_vec());
            bare.spec.affinity.node_affinity.required = affinity.cloned();
            let mut outlook = forecast_on(self.terms, &self.cluster, &[PodSet::stored("it", 1, bare)]);
            outlook.sets.pop().filter(|_| outlook.verdict == Verdict::Unschedulable)?.reason
        };
        self.unmet.entry(wishes).or_insert_with(judge).clone()
    }

    /// Moves the pods within the cluster. Those of which there is no telling are in no share.
    fn place(&mut self, class: &[&Seekers<'a>]) -> Shares {
        let (group, (name, info)) = (class[0], class[0].first());
        let pods = || class.iter().flat_map(|group| group.pods.iter().map(|&(name, pod)| (group.namespace, name, pod)));
        // No filter finds the pods of a node that is gone, unless it looks for them or for what they hold.
        if group.need != Need::Removed || info.is_tied_to_namespace() {
            self.cluster = self.cluster.without_pods(pods().map(|(namespace, name, _)| (namespace, name)));
        }
        // The reasons of a class must not name one tenant's workload to another.
        let title = if class.len() > 1 { "this size" } else { info.controller.as_ref().map_or(name, |it| &it.name) };
        let set = PodSet::stored(title, pods().count() as u32, info.successor(group.namespace));
        let mut outlook = forecast_on(self.terms, &self.cluster, &[set]);
        let (on_old, on_new): (Vec<_>, Vec<_>) = outlook.aftermath.nodes(0).partition(|it| self.standing.contains(*it));
        self.cluster = outlook.aftermath.view.changed(|index| {
            outlook.aftermath.charge(name, index);
            for ((namespace, name, pod), node) in pods().zip(on_old.iter().chain(&on_new)) {
                index.relocate(namespace, name, pod, *node);
            }
        });

        let growth = match outlook.scale_up.as_slice() {
            [] => "it would start on a node that a pool adds for other pods.".to_owned(),
            pools => format!("it would start once {}.", ScaleUp::describe(pools)),
        };
        let rest = outlook.sets.pop().filter(|set| set.verdict != Verdict::Unknown);
        let rest = rest.map_or((0, None), |set| (usize::MAX, set.reason.or(set.shortage)));
        [(on_old.len(), None), (on_new.len(), Some(growth)), rest]
    }

    fn deal(&mut self, class: &[&Seekers], mut shares: Shares) {
        for group in class {
            let fates = match group.need {
                Need::Pending => [Fate::Starts, Fate::StillWaits, Fate::StillWaits],
                _ if group.is_lost() => [Fate::Lost, Fate::Lost, Fate::NoPlace],
                Need::Removed | Need::Cordoned => [Fate::Moves, Fate::NeedsGrowth, Fate::NoPlace],
            };
            let mut left = group.pods.as_slice();
            for (fate, (share, reason)) in fates.into_iter().zip(&mut shares) {
                let (own, rest) = left.split_at(left.len().min(*share));
                (left, *share) = (rest, *share - own.len());
                self.fates.extend(own.first().map(|&(name, pod)| {
                    let affected = Affected {
                        namespace: group.namespace.to_owned(),
                        controller: pod.controller_name(),
                        pod: name.to_owned(),
                        pods: own.len(),
                        at_restart: group.need == Need::Cordoned,
                        reason: reason.clone(),
                    };
                    (fate, affected)
                }));
            }
        }
    }
}

/// A workload whose pods differ, as a StatefulSet's do by their claims, still gets one line for each reason.
fn outcomes(fates: Vec<(Fate, Affected)>) -> Vec<Outcome> {
    let lines = classes(&fates, |&(fate, one)| {
        let workload = one.controller.as_ref().ok_or(&one.pod);
        (fate, &one.namespace, workload, one.at_restart, &one.reason)
    });
    let mut by_fate = BTreeMap::<Fate, Vec<Affected>>::new();
    for line in lines {
        let ((fate, first), pods) = (line[0], line.iter().map(|(_, one)| one.pods).sum());
        by_fate.entry(*fate).or_default().push(Affected { pods, ..first.clone() });
    }
    let outcome = |(fate, workloads): (Fate, Vec<Affected>)| Outcome {
        fate,
        pods: workloads.iter().map(|one| one.pods).sum(),
        workloads,
    };
    by_fate.into_iter().map(outcome).collect()
}
