//! One sentence on why the nodes do not take all of a pod set.

use std::{cmp::Reverse, fmt};

use berth_k8s::Inclusion;
use berth_model::{
    forecast::{Cause, Filter, Room, Supply, Verdict},
    resources::{self, PODS},
    words,
};
use itertools::Itertools;

use super::{Judgement, Workload, devices_like, supply::Stock};
use crate::{
    filters::{Barrier, Case, When},
    packing::Board,
    snapshot::NodeSet,
};

/// How many of a set's pods have a node, on ever kinder terms.
#[derive(Clone, Copy)]
pub(super) struct Tally {
    pub count: u32,
    /// How many have to run at one time.
    pub fewest: u32,
    pub now: u32,
    /// Once pods of a lower priority are evicted.
    pub cleared: u32,
    /// Once pools have grown too.
    pub grown: u32,
    /// On today's nodes, if other workloads left.
    pub on_empty: u32,
    /// With both.
    pub at_best: u32,
}

impl Tally {
    pub fn verdict(self) -> Verdict {
        match self.count {
            _ if self.at_best < self.fewest => Verdict::Unschedulable,
            count if self.grown < count => Verdict::Waits,
            _ if self.now < self.cleared => Verdict::Preempts,
            count if self.now < count => Verdict::Scales,
            _ => Verdict::Fits,
        }
    }

    /// Quota allows `allowed` pods now, and `ceiling` at most.
    pub fn waves(self, allowed: u32, ceiling: u32) -> Option<String> {
        match (self.grown.min(allowed), self.at_best.min(ceiling)) {
            _ if self.fewest == self.count => None,
            (0, most) => (most < self.count).then(|| format!("It would then run in waves, at most {most} at a time.")),
            (first, _) => (first < self.count).then(|| format!("It runs in waves, {first} at a time.")),
        }
    }
}

pub(super) struct Shortage {
    lead: String,
    pub reason: Option<String>,
}

impl fmt::Display for Shortage {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.lead)?;
        self.reason.iter().try_for_each(|reason| write!(f, ": {reason}"))
    }
}

pub(super) struct Inquiry<'a> {
    pub workload: &'a Workload<'a>,
    pub set: usize,
    pub judgement: &'a Judgement,
    pub room: &'a Room,
    /// The workload's pods as they are placed now, and as they would be if others left.
    pub board: &'a Board,
    pub vacated: Option<&'a Board>,
}

impl Inquiry<'_> {
    /// `hindrance` is why the pool that comes nearest does not take the rest.
    pub fn explain(&self, tally: Tally, hindrance: Option<&str>) -> Option<Shortage> {
        let (Tally { count, cleared, grown, on_empty, at_best, .. }, name) =
            (tally, &self.workload.sets[self.set].name);
        let waiting = |placed: u32| format!("{} of {name} would wait", words::count(count - placed, "pod"));
        let left_over = || match grown.saturating_sub(cleared) {
            0 => waiting(grown),
            pods => {
                format!("{} of {name} would get new nodes, and {} would wait", words::count(pods, "pod"), count - grown)
            }
        };
        let pool = hindrance.map(|hindrance| format!(" The {hindrance}.")).unwrap_or_default();
        let (lead, reason) = match tally.verdict() {
            Verdict::Fits | Verdict::Preempts if cleared == count => return None,
            Verdict::Scales | Verdict::Preempts => (format!("{} for new nodes.", waiting(cleared)), None),
            Verdict::Waits => match hindrance.filter(|_| on_empty < tally.fewest) {
                Some(hindrance) => (left_over(), Some(format!("the {hindrance}."))),
                None => (left_over(), Some(format!("{}.{pool}", self.for_now(count)))),
            },
            _ if at_best == 0 => {
                let also = self.room.fragmentation.as_ref().map(|pieces| format!(" {pieces}.")).unwrap_or_default();
                (format!("No node can take {name}"), Some(format!("{}.{also}{pool}", self.never())))
            }
            _ => {
                let grown = if at_best > on_empty { " with every pool grown" } else { "" };
                let limit = self.vacated.and_then(|board| self.limit(When::Vacated, board));
                let limit = limit.map(|limit| format!(" After that, {limit}.")).unwrap_or_default();
                let lead =
                    format!("Even on an empty cluster{grown} only {at_best} of the {count} pods of {name} would fit.");
                (format!("{lead}{limit}{pool}"), None)
            }
        };
        Some(Shortage { lead, reason })
    }

    fn case(&self, when: When) -> Case<'_> {
        Case { when, ..self.workload.case(self.set) }
    }

    /// From the pod's own wishes, to what the nodes demand, to their size: the first step that leaves no node.
    fn never(&self) -> String {
        let (case, judgement) = (self.case(When::Vacated), self.judgement);
        if case.among.is_empty() {
            return "the cluster has no nodes".to_owned();
        }
        let is_wish = |cause: &Cause| matches!(cause.filter(), Filter::NodeAffinity | Filter::NodeName);
        let wishes = judgement.refused.iter().filter(|one| is_wish(&one.cause)).collect_vec();
        let wanted = case.among.without(wishes.iter().map(|wish| &wish.nodes));
        if wanted.is_empty() {
            let unmet = wishes.iter().filter(|wish| wish.nodes.len() == case.among.len());
            return match unmet.map(|wish| wish_in_words(&wish.cause)).join(" or ").as_str() {
                "" => {
                    format!("none has all of {}", words::list(wishes.iter().map(|wish| wish_in_words(&wish.cause)), 5))
                }
                unmet => format!("none has {unmet}"),
            };
        }
        let stocks = Stock::all(&case, &judgement.suited);
        let unheard_of = stocks.iter().find_map(|stock| {
            let similar = words::list(devices_like(stock.resource, case.snapshot), 4);
            (!similar.is_empty()).then(|| format!("none offers {}. Some offer {similar}", stock.resource))
        });
        // CPU and memory often follow from the number of GPUs.
        let too_large = stocks.iter().filter(|stock| stock.most() < stock.needs);
        match (unheard_of, too_large.min_by_key(|stock| !resources::is_accelerator(stock.resource))) {
            (Some(unheard_of), _) => unheard_of,
            _ if judgement.suited.is_empty() => self.commonest_reasons(&wanted),
            (_, Some(stock)) => format!("it needs {}, and {}", stock.describe(stock.needs), self.lack(stock, &wanted)),
            _ if judgement.possible.is_empty() => self.commonest_reasons(&judgement.suited),
            _ => "the workload's other pods take the room".to_owned(),
        }
    }

    /// If no node that suits the pod has any of a resource, what keeps it off those that do is the cause.
    fn lack(&self, stock: &Stock, wanted: &NodeSet) -> String {
        let offering = self.workload.snapshot.nodes.offering(wanted, stock.resource);
        let (suited, mut barriers) = (&self.judgement.suited, self.commonest_barriers(&offering));
        match barriers.find(|(barrier, _)| !barrier.nodes.meets(suited)) {
            Some((Barrier { cause, .. }, refused)) if !offering.meets(suited) => {
                let which = if refused.len() == offering.len() { "each node" } else { "a node" };
                format!("{which} that offers any {cause}")
            }
            _ => format!("the most that a node that suits it offers is {}", stock.describe(stock.most())),
        }
    }

    fn for_now(&self, count: u32) -> String {
        let short = self.room.supply.iter().find(|supply| supply.free < supply.needs * count);
        match (&self.room.fragmentation, short) {
            (Some(pieces), _) => pieces.clone(),
            (None, Some(Supply { resource, free, allocatable, .. })) => {
                let [free, all] = [free, allocatable].map(|amount| resources::describe_alone(resource, *amount));
                format!("the nodes that suit it have {free} free, of {all}")
            }
            (None, None) if self.judgement.feasible.is_empty() => self.commonest_reasons(&self.judgement.suited),
            (None, None) => {
                self.limit(When::Now, self.board).unwrap_or("no node that suits it has a place left".to_owned())
            }
        }
    }

    /// What stops the next pod once those on a board are placed, unless that is just the nodes' size.
    fn limit(&self, when: When, board: &Board) -> Option<String> {
        let (workload, mut left) = (self.workload, self.judgement.suited.clone());
        let mut checks = self.case(when).checks();
        for set in 0..workload.sets.len() {
            for (node, pods) in workload.landing(board, set, u32::MAX) {
                checks.iter_mut().for_each(|(_, check)| check.gate.observe(set, node, pods.into()));
            }
        }
        let (cause, nodes) = checks.into_iter().find_map(|(cause, check)| {
            let before = left.clone();
            left -= &check.gate.refused(&before);
            (left.is_empty() && !before.is_empty()).then_some((cause, before))
        })?;
        match &cause {
            Cause::Insufficient { resource, .. } if resource != PODS => None,
            Cause::ClaimInUse { .. } => Some(format!("a pod {cause}")),
            _ => Some(format!("each node that has room {}", self.in_words(&cause, &nodes))),
        }
    }

    /// Those that keep it off any of `nodes`, each with which.
    fn commonest_barriers(&self, nodes: &NodeSet) -> impl Iterator<Item = (&Barrier, NodeSet)> + use<'_> {
        let tally = self.judgement.refused.iter().map(|barrier| (barrier, &barrier.nodes & nodes));
        tally.filter(|(_, refused)| !refused.is_empty()).sorted_by_key(|(_, refused)| Reverse(refused.len()))
    }

    fn commonest_reasons(&self, nodes: &NodeSet) -> String {
        let mut commonest = self.commonest_barriers(nodes).map(|(barrier, refused)| (&barrier.cause, refused));
        let Some((cause, refused)) = commonest.next() else {
            return "the workload's other pods stand in its way".to_owned();
        };
        let (is_all, reason) = (refused.len() == nodes.len(), self.in_words(cause, &refused));
        match (cause, commonest.next()) {
            (
                Cause::Claim { .. }
                | Cause::ClaimInUse { .. }
                | Cause::NoClass { .. }
                | Cause::DeviceObject { .. }
                | Cause::DeviceSelector { .. },
                _,
            ) => format!("it {cause}"),
            (Cause::Insufficient { resource, .. }, _) if resource != PODS => {
                "no node that suits it has room for all that it requests".to_owned()
            }
            _ if is_all => format!("each node that it selects {reason}"),
            (_, None) => format!("{} of the nodes that it selects {reason}", refused.len()),
            (_, Some((second, others))) => {
                format!("one node that it selects {reason}, another {}", self.in_words(second, &others))
            }
        }
    }

    /// A cause, with what these nodes add to it.
    fn in_words(&self, cause: &Cause, nodes: &NodeSet) -> String {
        let case = self.case(When::Now);
        match cause {
            Cause::Insufficient { resource, .. } if resource == PODS => {
                let limits = case.nodes().allocatable.of(PODS);
                let most = nodes.iter().filter_map(|node| limits.get(node.index())).max().copied().unwrap_or_default();
                format!("is at its limit of {}", words::count(most, "pod"))
            }
            Cause::Skew { topology_key, .. } if self.counts_tainted_domains(topology_key) => format!(
                "{cause}, since nodes whose taints keep it off count as empty. nodeTaintsPolicy: Honor leaves them out"
            ),
            _ => cause.to_string(),
        }
    }

    fn counts_tainted_domains(&self, key: &str) -> bool {
        let (case, refused) = (self.case(When::Now), &self.judgement.refused);
        let column = case.nodes().column(key);
        let domains =
            |filters| case.past(refused, filters).iter().filter_map(|node| column.domain_of(node)).unique().count();
        case.pod()
            .spec
            .hard_spread()
            .any(|spread| spread.topology_key == key && spread.node_taints_policy != Some(Inclusion::Honor))
            && domains(&[Filter::NodeAffinity, Filter::TaintToleration]) < domains(&[Filter::NodeAffinity])
    }
}

fn wish_in_words(cause: &Cause) -> String {
    match cause {
        Cause::Selector { key, value } => format!("{key}={value}"),
        Cause::NodeAffinity { requirement } => requirement.clone(),
        Cause::OtherNode { node } => format!("the name {node}"),
        other => other.to_string(),
    }
}
