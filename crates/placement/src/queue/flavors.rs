//! The flavor that pod sets get for one group of resources, as Kueue's flavor assigner picks it.

use std::collections::BTreeMap;

use berth_k8s::{
    PodSpec,
    kueue::{ClusterQueue, FlavorSpec, Fungibility, PreemptionPolicy, ResourceFlavor},
};
use berth_model::resources;

use super::{
    books::{Books, Entry},
    charge::Charged,
    order::Claimant,
    preemption::{self, Claim},
    quota::quantity,
    topology::Seating,
    tree::Line,
};
use crate::snapshot::Amount;

/// From worst to best.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Mode {
    NoFit,
    /// It would take preemption, and there is nothing that it may preempt.
    Short,
    Preempts,
    /// It preempts only in other queues.
    Reclaims,
    Fits,
}

#[derive(Clone, Copy)]
struct Grade {
    mode: Mode,
    /// How far up the tree it borrows.
    borrowing: u32,
}

/// One resource of a flavor that was picked.
#[derive(Clone)]
pub(super) struct Need {
    pub resource: String,
    pub line: Line,
    pub amount: Amount,
    pub mode: Mode,
    pub borrowing: u32,
}

/// The search of one resource group, for a pod set or a group of them.
#[derive(Clone, Default)]
pub(super) struct Pick {
    pub sets: Vec<usize>,
    pub group: usize,
    /// Its place in the group.
    pub flavor: Option<usize>,
    pub needs: Vec<Need>,
    /// Where the next attempt starts, if this one comes to nothing.
    pub resume: usize,
    /// By place, why a flavor that was tried does not do. Each follows the flavor's name.
    pub reasons: BTreeMap<usize, String>,
}

pub(super) struct Assigner<'c, 'a> {
    pub books: &'c mut Books<'a>,
    pub by: Claimant<'c>,
    pub sets: &'c [Charged<'c>],
    /// What the workload's earlier pod sets took.
    pub taken: BTreeMap<Line, Amount>,
}

impl Pick {
    pub fn flavor_in<'a>(&self, queue: &'a ClusterQueue) -> Option<&'a str> {
        Some(&queue.spec.resource_groups[self.group].flavors[self.flavor?].name)
    }
}

impl Grade {
    /// The greater is preferred.
    fn merit(self, fungibility: &Fungibility) -> (Mode, i64, i64) {
        let (mode, thrift) = (self.mode as i64, -i64::from(self.borrowing));
        match self.mode.min(Mode::Preempts) {
            Mode::NoFit => (Mode::NoFit, 0, 0),
            class if fungibility.preference == "PreemptionOverBorrowing" => (class, thrift, mode),
            class => (class, mode, thrift),
        }
    }

    /// Why the search goes on, although the flavor would do.
    fn drawback(self, fungibility: &Fungibility) -> Option<&'static str> {
        let avoids_preempting = matches!(&*fungibility.when_can_preempt, "" | "TryNextFlavor");
        match self.mode {
            Mode::Preempts | Mode::Reclaims if avoids_preempting => Some("would have to preempt"),
            _ if self.borrowing > 0 && fungibility.when_can_borrow == "TryNextFlavor" => Some("would have to borrow"),
            _ => None,
        }
    }
}

impl Assigner<'_, '_> {
    /// Goes on from where the search of an earlier attempt stopped.
    pub fn pick(&mut self, earlier: Pick, amounts: &BTreeMap<&str, Amount>) -> Pick {
        let spec = &self.by.queue.spec;
        let (flavors, fungibility) = (&spec.resource_groups[earlier.group].flavors, &spec.flavor_fungibility);
        let (start, mut best) = (earlier.resume, Grade { mode: Mode::NoFit, borrowing: 0 });
        let mut pick = Pick { flavor: None, needs: Vec::new(), resume: 0, ..earlier };
        for (place, flavor) in flavors.iter().enumerate().skip(start) {
            let mut objections = pick.sets.iter().filter_map(|set| self.objection(&flavor.name, *set, pick.group));
            let (grade, needs, reason) = match objections.next() {
                Some(objection) => (Grade { mode: Mode::NoFit, borrowing: 0 }, Vec::new(), Some(objection)),
                None => self.weigh(&flavor.name, amounts),
            };
            let drawback = grade.drawback(fungibility);
            let is_final = grade.mode > Mode::Short && drawback.is_none();
            pick.reasons.extend(reason.or(drawback.map(str::to_owned)).map(|reason| (place, reason)));
            if is_final || grade.merit(fungibility) > best.merit(fungibility) {
                (best, pick.flavor, pick.needs) = (grade, Some(place), needs);
            }
            if is_final {
                pick.resume = (place + 1) % flavors.len();
                break;
            }
        }
        pick.needs.iter().for_each(|need| *self.taken.entry(need.line).or_default() += need.amount);
        pick
    }

    /// Whether a pod set is placed by topology: it asks to be, or its queue has no other flavors.
    pub fn needs_topology(&self, set: usize) -> bool {
        let has_topology = |name: &str| {
            self.books.snapshot.named(name).is_some_and(|it: &ResourceFlavor| !it.spec.topology_name.is_empty())
        };
        self.sets[set].ask.topology.is_explicit() || self.by.queue.flavors().all(|flavor| has_topology(&flavor.name))
    }

    fn objection(&self, name: &str, set: usize, group: usize) -> Option<String> {
        let Charged { ask, size, .. } = &self.sets[set];
        let Some(ResourceFlavor { spec, .. }) = self.books.snapshot.named(name) else {
            return Some("does not exist".to_owned());
        };
        let is_used =
            || size.iter().any(|(name, _)| **name != *resources::PODS && self.by.queue.group_of(name) == Some(group));
        let by_topology = match (self.needs_topology(set), !spec.topology_name.is_empty()) {
            (true, true) => match self.books.sites.iter().find(|site| site.name() == name) {
                Some(site) => site.objection(&ask.topology),
                None if self.by.is_bystander => None,
                None => Some(format!("names the topology {}, which does not exist", spec.topology_name)),
            },
            (true, false) => is_used().then(|| "has no topology, and the pods ask for one".to_owned()),
            (false, true) => Some("takes only pods that ask for a topology".to_owned()),
            (false, false) => None,
        };
        by_topology.or_else(|| mismatch(spec, &ask.pod.spec))
    }

    /// A flavor is as good as its worst resource.
    fn weigh(&mut self, flavor: &str, amounts: &BTreeMap<&str, Amount>) -> (Grade, Vec<Need>, Option<String>) {
        let fungibility = &self.by.queue.spec.flavor_fungibility;
        let (mut worst, mut needs, mut reason) = (Grade { mode: Mode::Fits, borrowing: 0 }, Vec::new(), None);
        for (&resource, &amount) in amounts {
            let tell = |amount| resources::describe_alone(resource, quantity(resource, amount));
            let (tree, place) = (&self.books.tree, self.by.place);
            let line = tree.line(flavor, resource);
            let total = amount + line.and_then(|line| self.taken.get(&line)).copied().unwrap_or_default();
            let most = line.map_or(0, |line| tree.most(place, line));
            let Some(line) = line.filter(|_| total <= most) else {
                let reason = format!("allows at most {}, and it needs {}", tell(most), tell(total));
                return (Grade { mode: Mode::NoFit, borrowing: 0 }, Vec::new(), Some(reason));
            };
            let (left, grade) = (tree.available(place, line), self.grade(line, total));
            if grade.merit(fungibility) < worst.merit(fungibility) {
                worst = grade;
                reason =
                    (total > left).then(|| format!("has {} left, and it needs {}", tell(left), tell(total))).or(reason);
            }
            needs.push(Need {
                resource: resource.to_owned(),
                line,
                amount,
                mode: grade.mode,
                borrowing: grade.borrowing,
            });
        }
        (worst, needs, reason)
    }

    fn grade(&mut self, line: Line, total: Amount) -> Grade {
        let (tree, place, policies) = (&self.books.tree, self.by.place, &self.by.queue.spec.preemption);
        let (borrowing, may_reclaim) = tree.borrowing(place, line, total);
        if total <= tree.available(place, line) {
            return Grade { mode: Mode::Fits, borrowing };
        }
        let preempts_to_borrow = policies.borrow_within_cohort.policy != PreemptionPolicy::Never
            || (!self.books.strategies.is_empty() && policies.reclaim_within_cohort != PreemptionPolicy::Never);
        if !(total <= tree.account(place, line).quota || may_reclaim || preempts_to_borrow) {
            return Grade { mode: Mode::NoFit, borrowing };
        }
        let rivals = self.by.rivals(self.books);
        let claim = Claim { by: self.by, needs: &[(line, total)], short: &[line], seating: &Seating::default() };
        let victims = preemption::victims(self.books, &rivals, claim);
        victims.iter().for_each(|victim| self.books.charge(victim.queue, &victim.usage, Entry::Free));
        let (borrowing, _) = self.books.tree.borrowing(place, line, total);
        victims.iter().for_each(|victim| self.books.charge(victim.queue, &victim.usage, Entry::Take));
        let modes = victims.iter().map(|victim| if victim.queue == place { Mode::Preempts } else { Mode::Reclaims });
        Grade { mode: modes.min().unwrap_or(Mode::Short), borrowing }
    }
}

/// Of the pod's selector and affinity, only the keys that the flavor has a label for are compared.
fn mismatch(flavor: &FlavorSpec, pod: &PodSpec) -> Option<String> {
    let tolerations = || pod.tolerations.iter().chain(&flavor.tolerations);
    let mut taints = flavor.node_taints.iter().filter(|taint| taint.effect.refuses_pods());
    if let Some(taint) = taints.find(|taint| !tolerations().any(|one| one.tolerates(taint))) {
        return Some(format!("has the taint {taint}"));
    }
    let label = |key: &str| flavor.node_labels.get(key).map(String::as_str);
    if let Some((key, value)) =
        pod.node_selector.iter().find(|(key, value)| label(key).is_some_and(|own| own != *value))
    {
        return Some(format!("does not match {key}={value}"));
    }
    let affinity = pod.node_affinity().filter(|affinity| !affinity.node_selector_terms.is_empty())?;
    let mut terms = affinity
        .node_selector_terms
        .iter()
        .map(|term| term.match_expressions.iter().filter(|one| label(&one.key).is_some()));
    (!terms.any(|mut term| term.all(|one| one.holds(label(&one.key))))).then(|| format!("does not match {affinity}"))
}
