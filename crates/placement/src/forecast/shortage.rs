//! One sentence on why the nodes do not take all of a pod set.

use std::{cmp::Reverse, fmt};

use berth_model::{
    forecast::{Cause, Filter, Room, Supply, Verdict},
    resources, words,
};
use itertools::Itertools;

use super::{Judgement, supply::Stock};
use crate::{
    filters::{Case, When},
    snapshot::NodeSet,
};

/// How many of a set's pods have a node, on ever kinder terms.
#[derive(Clone, Copy)]
pub(super) struct Tally {
    pub count: u32,
    pub now: u32,
    /// Once pools have grown.
    pub grown: u32,
    /// On today's nodes, if other workloads left.
    pub on_empty: u32,
    /// With both.
    pub at_best: u32,
}

impl Tally {
    pub fn verdict(self) -> Verdict {
        match self.count {
            count if self.at_best < count => Verdict::Unschedulable,
            count if self.grown < count => Verdict::Waits,
            count if self.now < count => Verdict::Scales,
            _ => Verdict::Fits,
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

/// `hindrance` is why the pool that comes nearest does not take the rest.
pub(super) fn explain(
    case: &Case,
    name: &str,
    judgement: &Judgement,
    room: &Room,
    tally: Tally,
    hindrance: Option<&str>,
) -> Option<Shortage> {
    let Tally { count, now, grown, on_empty, at_best } = tally;
    let waiting = |placed: u32| format!("{} of {name} would wait", words::count(count - placed, "pod"));
    let pool = hindrance.map(|hindrance| format!(" The {hindrance}.")).unwrap_or_default();
    let (lead, reason) = match tally.verdict() {
        Verdict::Fits => return None,
        Verdict::Scales => (format!("{} for new nodes.", waiting(now)), None),
        Verdict::Waits => match hindrance.filter(|_| on_empty < count) {
            Some(hindrance) => (waiting(grown), Some(format!("the {hindrance}."))),
            None => (waiting(grown), Some(format!("{}.{pool}", for_now(judgement, room, count)))),
        },
        _ if at_best == 0 => {
            let also = room.fragmentation.as_ref().map(|pieces| format!(" {pieces}.")).unwrap_or_default();
            (format!("No node can take {name}"), Some(format!("{}.{also}{pool}", never(case, judgement))))
        }
        _ => {
            let grown = if at_best > on_empty { " with every pool grown" } else { "" };
            (
                format!(
                    "Even on an empty cluster{grown} only {at_best} of the {count} pods of {name} would fit.{pool}"
                ),
                None,
            )
        }
    };
    Some(Shortage { lead, reason })
}

/// From the pod's own wishes, to what the nodes demand, to their size: the first step that leaves no node.
fn never(case: &Case, judgement: &Judgement) -> String {
    if case.among.is_empty() {
        return "the cluster has no nodes".to_owned();
    }
    let wishes = judgement
        .refused
        .iter()
        .filter(|one| matches!(one.cause.filter(), Filter::NodeAffinity | Filter::NodeName))
        .collect_vec();
    let wanted = case.among.without(wishes.iter().map(|wish| &wish.nodes));
    if wanted.is_empty() {
        let unmet = wishes
            .iter()
            .filter(|wish| wish.nodes.len() == case.among.len())
            .map(|wish| wish_in_words(&wish.cause))
            .collect_vec();
        return match unmet.as_slice() {
            [] => format!("none has all of {}", words::list(wishes.iter().map(|wish| wish_in_words(&wish.cause)), 5)),
            _ => format!("none has {}", unmet.join(" or ")),
        };
    }
    if judgement.suited.is_empty() {
        return commonest_reasons(judgement, &wanted);
    }
    let stocks = Stock::all(&Case { when: When::Vacated, ..*case }, &judgement.suited);
    match stocks.iter().find(|stock| stock.most() < stock.needs) {
        Some(stock) => format!(
            "it needs {}, and the most that a node that suits it offers is {}",
            stock.describe(stock.needs),
            stock.describe(stock.most())
        ),
        None if judgement.possible.is_empty() => commonest_reasons(judgement, &judgement.suited),
        None => "the workload's other pods take the room".to_owned(),
    }
}

fn for_now(judgement: &Judgement, room: &Room, count: u32) -> String {
    let short = room.supply.iter().find(|supply| supply.free < supply.needs * count);
    match (&room.fragmentation, short) {
        (Some(pieces), _) => pieces.clone(),
        (None, Some(Supply { resource, free, allocatable, .. })) => {
            let [free, all] = [free, allocatable].map(|amount| resources::describe_alone(resource, *amount));
            format!("the nodes that suit it have {free} free, of {all}")
        }
        (None, None) if judgement.feasible.is_empty() => commonest_reasons(judgement, &judgement.suited),
        (None, None) => "no node that suits it has a place left".to_owned(),
    }
}

fn commonest_reasons(judgement: &Judgement, nodes: &NodeSet) -> String {
    let tally = judgement.refused.iter().map(|barrier| (&barrier.cause, (&barrier.nodes & nodes).len()));
    let mut commonest = tally.filter(|(_, refused)| *refused > 0).sorted_by_key(|(_, refused)| Reverse(*refused));
    let Some((cause, refused)) = commonest.next() else {
        return "the workload's other pods stand in its way".to_owned();
    };
    let subject = |refused| {
        if refused == nodes.len() {
            "each node that it selects".to_owned()
        } else {
            format!("{refused} of the nodes that it selects")
        }
    };
    match (cause, commonest.next().filter(|_| refused < nodes.len())) {
        (Cause::Claim { .. } | Cause::ClaimInUse { .. }, _) => format!("it {cause}"),
        (Cause::Insufficient { .. }, _) => "no node that suits it has room for all that it requests".to_owned(),
        (_, None) => format!("{} {cause}", subject(refused)),
        (_, Some((second, _))) => format!("one node that it selects {cause}, another {second}"),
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
