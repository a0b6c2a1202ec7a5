//! What Kueue would decide, as people and the later stages get it.

use std::{collections::BTreeMap, sync::Arc};

use berth_k8s::kueue::{PreemptionPolicy, ResourceFlavor};
use berth_model::{
    StringMap,
    forecast::{Answer, Code, Finding, FlavorChoice, QueueForecast, SkippedFlavor, Verdict, Victim},
    words,
};
use itertools::Itertools;

use super::{
    Request,
    attempt::Attempt,
    books::Books,
    charge::Charged,
    flavors::{Mode, Pick},
    order::Claimant,
    quota,
};
use crate::snapshot::{Amount, Holder, Snapshot, Usage};

#[derive(Clone, Debug)]
pub struct Assignment {
    pub queue: String,
    pub cluster_queue: String,
    pub quota: Answer,
    pub flavors: Vec<FlavorChoice>,
    /// The pods that it would admit now.
    pub grants: Vec<Grant>,
    /// By pod set, where those are some of its pods and not all.
    pub admits: BTreeMap<String, u32>,
    /// How many Workloads like its first the quota would hold.
    pub headroom: u32,
    pub checks: Vec<String>,
    /// Whether MultiKueue would run it on another cluster.
    pub is_dispatched: bool,
    /// Why the quota's verdict is not better.
    pub errors: Vec<Finding>,
    pub warnings: Vec<Finding>,
    pub(super) tenure: Option<String>,
    pub(super) victims: Vec<Holder>,
    /// What its earlier Workloads give back.
    pub(super) replaced: Vec<Holder>,
    /// What it would hold.
    pub(super) holder: Holder,
}

/// The pods of one set that get the same flavors.
#[derive(Clone, Debug, Default)]
pub struct Grant {
    pub pod_set: String,
    pub flavors: Vec<String>,
    pub pods: u32,
    /// The pods on each node, where a topology ends in hosts.
    pub hosts: BTreeMap<Arc<str>, u32>,
    /// The pods in each domain, by its labels, where it ends above them.
    pub domains: BTreeMap<StringMap, u32>,
}

impl Assignment {
    pub(super) fn new(request: &Request, cluster_queue: &str) -> Self {
        let job = request.replaces.first().cloned().unwrap_or_default();
        Self {
            queue: request.queue.clone(),
            cluster_queue: cluster_queue.to_owned(),
            quota: Answer {
                verdict: Verdict::Fits,
                summary: format!("The queue {} has quota for it now", request.queue),
            },
            flavors: Vec::new(),
            grants: Vec::new(),
            admits: BTreeMap::new(),
            headroom: 0,
            checks: Vec::new(),
            is_dispatched: false,
            errors: Vec::new(),
            warnings: Vec::new(),
            tenure: None,
            victims: Vec::new(),
            replaced: Vec::new(),
            holder: Holder {
                cluster_queue: cluster_queue.to_owned(),
                namespace: request.namespace.clone(),
                // No real Workload has a slash in its name.
                name: format!("{}/{}", job.0, job.1),
                job,
                ..Holder::default()
            },
        }
    }

    /// The flavors that the first pods of a set get, or wait for. Each once.
    pub fn flavors_of<'a>(&self, pod_set: &str, snapshot: &'a Snapshot) -> Vec<&'a ResourceFlavor> {
        let choices =
            self.flavors.iter().filter(|choice| choice.pod_set == pod_set).unique_by(|choice| &choice.resources);
        choices.filter_map(|choice| snapshot.named(choice.flavor.as_ref()?)).collect()
    }

    /// The jobs that Kueue would preempt.
    pub fn victims(&self) -> impl Iterator<Item = Victim> {
        self.victims.iter().map(|Holder { namespace, job: (kind, name), .. }| Victim {
            namespace: namespace.clone(),
            kind: kind.clone(),
            name: name.clone(),
            node: None,
        })
    }

    /// The cluster once Kueue has given the workload what it would now.
    pub fn reserved(&self, snapshot: &Snapshot) -> Snapshot {
        snapshot.changed(|index| {
            if !self.grants.is_empty() {
                self.victims.iter().chain(&self.replaced).for_each(|gone| quota::release(index, gone));
                quota::reserve(index, &self.holder);
            }
        })
    }

    pub fn report(&self, nodes: Answer) -> QueueForecast {
        let Self { queue: name, cluster_queue, quota, flavors, checks, admits, tenure, .. } = self;
        QueueForecast {
            name: name.clone(),
            cluster_queue: cluster_queue.clone(),
            quota: quota.clone(),
            nodes,
            flavors: flavors.clone(),
            admits: admits.clone(),
            preempts: self.victims.len(),
            tenure: tenure.clone(),
            checks: checks.clone(),
        }
    }

    pub(super) fn hold(&mut self, verdict: Verdict, causes: impl IntoIterator<Item = Finding>) {
        let queue = &self.queue;
        let summary = match verdict {
            Verdict::Preempts => format!("The queue {queue} would admit it by preempting other work"),
            Verdict::Waits => format!("It would wait in the queue {queue}"),
            Verdict::Unknown => format!("Berth cannot tell whether the queue {queue} would admit it"),
            _ if queue.is_empty() => "Kueue would hold it for ever".to_owned(),
            _ => format!("It would never leave the queue {queue}"),
        };
        if verdict > self.quota.verdict {
            self.quota = Answer { verdict, summary };
        }
        self.errors.extend(causes);
    }

    /// Takes in one Workload that is admitted.
    pub(super) fn grant(&mut self, attempt: &Attempt, sets: &[Charged], by: Claimant, books: &Books) {
        for (set, (charged, &pods)) in sets.iter().zip(&attempt.counts).enumerate() {
            let picks = attempt.picks.iter().filter(|pick| pick.sets.contains(&set));
            let mut flavors = Vec::new();
            for (pick, flavor) in picks.filter_map(|pick| Some((pick, pick.flavor_in(by.queue)?))) {
                flavors.push(flavor.to_owned());
                let own = pick.needs.iter().filter_map(|need| charged.quota.get_key_value(&need.resource));
                own.for_each(|(resource, each)| self.charge(flavor, resource, each * Amount::from(pods)));
            }
            let same = self.grants.iter().position(|one| one.pod_set == charged.ask.name && one.flavors == flavors);
            let place = same.unwrap_or(self.grants.len());
            self.grants.extend(same.is_none().then(|| Grant {
                pod_set: charged.ask.name.clone(),
                flavors,
                ..Grant::default()
            }));
            let grant = &mut self.grants[place];
            grant.pods += pods;
            for one in attempt.placed.iter().filter(|one| one.set == set) {
                let site = &books.sites[one.site];
                *if site.ends_in_hosts() {
                    grant.hosts.entry(books.snapshot.nodes.name(site.first_node(one.leaf)).clone()).or_default()
                } else {
                    grant.domains.entry(site.selector(one.leaf)).or_default()
                } += one.seat.pods;
                self.holder.seats.push(one.seat.clone());
            }
        }
        self.choose(attempt, attempt, sets, by, books);
    }

    fn charge(&mut self, flavor: &str, resource: &str, amount: Amount) {
        match self.holder.usage.iter_mut().find(|one| *one.flavor == *flavor && *one.resource == *resource) {
            Some(usage) => usage.amount += amount,
            None => self.holder.usage.push(Usage { flavor: flavor.into(), resource: resource.into(), amount }),
        }
    }

    /// Notes the flavors of the attempt `got`, with the reasons of `tried` against the others.
    pub(super) fn choose(&mut self, got: &Attempt, tried: &Attempt, sets: &[Charged], by: Claimant, books: &Books) {
        for (pick, tried_pick) in got.picks.iter().zip(&tried.picks) {
            let (flavor, group) = (pick.flavor_in(by.queue), &by.queue.spec.resource_groups[pick.group]);
            let is_passed = |place: &usize| tried.mode == Mode::Fits || !tried_pick.reasons.contains_key(place);
            for Charged { ask, quota, .. } in pick.sets.iter().map(|set| &sets[*set]) {
                let resources = quota.keys().filter(|name| group.covered_resources.contains(name)).collect_vec();
                let is_same = |one: &FlavorChoice| {
                    one.pod_set == ask.name
                        && one.flavor.as_deref() == flavor
                        && one.resources.iter().eq(resources.iter().copied())
                };
                if resources.is_empty() || self.flavors.iter().any(is_same) {
                    continue;
                }
                let others = (0..group.flavors.len()).filter(|place| Some(*place) != pick.flavor || !is_passed(place));
                let skipped = others.map(|place| SkippedFlavor {
                    flavor: group.flavors[place].name.clone(),
                    reason: tried_pick
                        .reasons
                        .get(&place)
                        .map_or("comes later in the queue's order", |it| it)
                        .to_owned(),
                });
                let lines = pick.needs.iter().filter(|need| quota.contains_key(&need.resource)).map(|need| need.line);
                self.flavors.push(FlavorChoice {
                    pod_set: ask.name.clone(),
                    resources: resources.into_iter().cloned().collect(),
                    flavor: flavor.map(str::to_owned),
                    borrows: tried.mode == Mode::Fits && books.tree.borrows_any(by.place, &lines.collect_vec()),
                    skipped: skipped.collect(),
                });
            }
        }
    }

    /// For a workload that is admitted: whose quota it has, and who could take that away.
    pub(super) fn tell_tenure(&mut self, by: Claimant, books: &Books) {
        let lines = self.holder.usage.iter().filter_map(|one| books.tree.line(&one.flavor, &one.resource));
        let borrowed = lines.filter(|line| books.tree.account(by.place, *line).borrows_with(0)).collect_vec();
        let mut others = books.tree.active_queues().filter(|(place, _)| *place != by.place);
        let is_reclaimable = others.any(|(place, queue)| {
            queue.spec.preemption.reclaim_within_cohort != PreemptionPolicy::Never
                && borrowed.iter().any(|line| books.tree.most(place, *line) > 0)
        });
        let whose = match (borrowed.is_empty(), is_reclaimable) {
            (true, _) => "Its quota is its queue's own.",
            (false, true) => "Its quota is borrowed, and another queue may preempt it to take that back.",
            (false, false) => "Its quota is borrowed, but no other queue preempts to take that back.",
        };
        let within = match by.queue.spec.preemption.within_cluster_queue {
            PreemptionPolicy::Never if is_reclaimable => "",
            PreemptionPolicy::Never => " Nothing in its queue preempts it.",
            _ => " Work of a higher priority in its queue may preempt it.",
        };
        self.tenure = Some(format!("{whose}{within}"));
        self.warnings.extend(is_reclaimable.then(|| Code::Preemptible.says(whose)));
    }
}

/// Why an attempt came to nothing.
pub(super) fn causes(attempt: &Attempt, sets: &[Charged], by: Claimant) -> Vec<Finding> {
    let is_unmet = |pick: &&Pick| pick.flavor.is_none() || pick.needs.iter().any(|need| need.mode != Mode::Fits);
    let by_quota = attempt.picks.iter().filter(is_unmet).map(|pick| {
        let flavors = &by.queue.spec.resource_groups[pick.group].flavors;
        let reasons =
            pick.reasons.iter().map(|(place, reason)| format!("{} {reason}", flavors[*place].name)).join("; ");
        let name = words::list(pick.sets.iter().map(|set| &sets[*set].ask.name), 2);
        Code::QueueQuota.says(format!("No flavor takes {name} now: {reasons}."))
    });
    by_quota.chain(attempt.faults.iter().cloned()).collect()
}
