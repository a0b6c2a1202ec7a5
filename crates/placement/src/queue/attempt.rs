//! One turn of Kueue's scheduler for one Workload: its flavors, its seats and its victims.

use std::collections::BTreeMap;

use berth_k8s::kueue::AdmissionCheck;
use berth_model::{
    forecast::{Code, Finding},
    words,
};
use itertools::Itertools;

use super::{
    books::Books,
    charge::Charged,
    flavors::{Assigner, Mode, Pick},
    order::Claimant,
    preemption::{self, Claim},
    topology::{Lack, Placed, Seating, Seeker},
    tree::Line,
};
use crate::{
    effort,
    snapshot::{Amount, Holder},
};

/// The searches of several resource groups may go round for ever.
const MOST_TURNS: usize = 64;

#[derive(Clone)]
pub(super) struct Attempt<'a> {
    /// The pods of each set.
    pub counts: Vec<u32>,
    pub picks: Vec<Pick>,
    /// That of its worst resource, or `Short` if it has quota and no seats.
    pub mode: Mode,
    pub placed: Vec<Placed>,
    pub victims: Vec<&'a Holder>,
    /// What stands in its way, beyond what the picks tell.
    pub faults: Vec<Finding>,
}

/// Kueue tries again at once while there are flavors that it has not tried.
pub(super) fn persist<'a>(books: &mut Books<'a>, by: Claimant, sets: &[Charged]) -> Attempt<'a> {
    let mut attempt = in_part(books, by, sets, &[]);
    for _ in 1..MOST_TURNS {
        if attempt.succeeds() || attempt.picks.iter().all(|pick| pick.resume == 0) || effort::is_spent() {
            break;
        }
        let earlier = std::mem::take(&mut attempt.picks);
        let faults = std::mem::take(&mut attempt.faults);
        attempt = in_part(books, by, sets, &earlier);
        attempt.faults = faults.into_iter().chain(attempt.faults).unique_by(|fault| fault.message.clone()).collect();
    }
    attempt
}

/// All its pods if it can, and else as many as a bisection finds.
fn in_part<'a>(books: &mut Books<'a>, by: Claimant, sets: &[Charged], earlier: &[Pick]) -> Attempt<'a> {
    let slack = |set: &Charged| u64::from(set.ask.count - set.ask.fewest);
    let all: u64 = sets.iter().map(slack).sum();
    let mut less_by = |cut: u64| {
        let counts = sets.iter().map(|set| set.ask.count - (slack(set).saturating_mul(cut) / all.max(1)) as u32);
        Attempt::new(books, by, sets, counts.collect(), earlier)
    };
    let mut best = less_by(0);
    let mut cuts = if best.succeeds() || all == 0 { 0..0 } else { 0..all + 1 };
    while !cuts.is_empty() {
        let cut = cuts.start.midpoint(cuts.end);
        match less_by(cut) {
            attempt if attempt.succeeds() => (best, cuts.end) = (attempt, cut),
            _ => cuts.start = cut + 1,
        }
    }
    best
}

impl<'a> Attempt<'a> {
    pub fn new(books: &mut Books<'a>, by: Claimant, sets: &[Charged], counts: Vec<u32>, earlier: &[Pick]) -> Self {
        effort::spend(500 * sets.len());
        let mut attempt = Self {
            counts,
            picks: Vec::new(),
            mode: Mode::Fits,
            placed: Vec::new(),
            victims: Vec::new(),
            faults: Vec::new(),
        };
        let mut assigner = Assigner { books, by, sets, taken: BTreeMap::new() };
        let group_name = |set: &usize| sets[*set].ask.topology.pod_set_group_name.as_deref().ok_or(*set);
        for name in (0..sets.len()).map(|set| group_name(&set)).unique() {
            attempt.pick(&mut assigner, (0..sets.len()).filter(|set| group_name(set) == name).collect(), earlier);
        }
        if attempt.mode == Mode::NoFit {
            return attempt;
        }
        let seekers =
            (0..sets.len()).filter(|set| !by.is_bystander && attempt.counts[*set] > 0 && assigner.needs_topology(*set));
        match seekers.filter_map(|set| attempt.seeker(set, &sets[set], &assigner).transpose()).try_collect() {
            Ok(seekers) => {
                let seating = Seating::of(seekers, &books.sites);
                attempt.settle(books, by, &seating);
            }
            Err(fault) => (attempt.mode, attempt.faults) = (Mode::NoFit, vec![fault]),
        }
        attempt
    }

    pub fn succeeds(&self) -> bool {
        self.mode == Mode::Fits || !self.victims.is_empty()
    }

    /// Each line once.
    pub fn needs(&self) -> Vec<(Line, Amount)> {
        let needs = self.picks.iter().flat_map(|pick| &pick.needs).map(|need| (need.line, need.amount));
        needs.sorted().coalesce(|a, b| if a.0 == b.0 { Ok((a.0, a.1 + b.1)) } else { Err((a, b)) }).collect()
    }

    /// How far up the tree it borrows.
    pub fn borrowing(&self) -> u32 {
        self.picks.iter().flat_map(|pick| &pick.needs).map(|need| need.borrowing).max().unwrap_or_default()
    }

    /// Picks a flavor in each resource group, for pod sets that have to share theirs.
    fn pick(&mut self, assigner: &mut Assigner, sets: Vec<usize>, earlier: &[Pick]) {
        let (queue, charged, first) = (assigner.by.queue, assigner.sets, self.picks.len());
        let mut groups: BTreeMap<_, BTreeMap<_, Amount>> = BTreeMap::new();
        for &set in &sets {
            for (resource, each) in &charged[set].quota {
                let amounts = groups.entry(queue.group_of(resource)).or_default();
                *amounts.entry(resource.as_str()).or_default() += each * Amount::from(self.counts[set]);
            }
        }
        for (group, amounts) in groups {
            let Some(group) = group else {
                let (resources, name) =
                    (words::list(amounts.keys(), 5), words::list(sets.iter().map(|set| &charged[*set].ask.name), 2));
                let message = format!(
                    "The queue {} has no quota at all for {resources}, which {name} requests.",
                    assigner.by.local_queue
                );
                self.faults.push(Code::QueueQuota.says(message));
                self.mode = Mode::NoFit;
                continue;
            };
            let earlier = earlier.iter().find(|pick| pick.group == group && pick.sets == sets).cloned();
            let pick = assigner
                .pick(earlier.unwrap_or_else(|| Pick { sets: sets.clone(), group, ..Pick::default() }), &amounts);
            self.mode = self.mode.min(pick.needs.iter().map(|need| need.mode).min().unwrap_or(Mode::NoFit));
            self.picks.push(pick);
        }
        // Kueue stops at the first pod set without a flavor, and so remembers nothing of it or of later ones.
        if self.mode == Mode::NoFit {
            self.picks[first..].iter_mut().for_each(|pick| pick.resume = 0);
        }
    }

    /// `None` if its nodes are picked only after an admission check.
    fn seeker<'c>(&self, set: usize, charged: &'c Charged, assigner: &Assigner) -> Result<Option<Seeker<'c>>, Finding> {
        let Assigner { books, by, .. } = assigner;
        let is_own = |pick: &&Pick| {
            pick.sets.contains(&set)
                && (charged.quota.is_empty()
                    || pick.needs.iter().any(|need| charged.quota.contains_key(&need.resource)))
        };
        let flavors = self.picks.iter().filter(is_own).filter_map(|pick| pick.flavor_in(by.queue));
        let sites = flavors.filter_map(|flavor| books.sites.iter().position(|site| site.name() == flavor));
        let site = sites.exactly_one().map_err(|_| {
            Code::QueueTopology
                .says(format!("{} needs exactly one flavor with a topology, by what it requests.", charged.ask.name))
        })?;
        let mut checks = by.queue.checks(|flavor| flavor == books.sites[site].name());
        let is_deferred = checks.any(|name| books.snapshot.named(name).is_some_and(AdmissionCheck::defers_topology));
        Ok((!is_deferred).then(|| Seeker { set, count: self.counts[set], site, charged }))
    }

    /// Finds its seats, or else the workloads that are in its way.
    fn settle(&mut self, books: &mut Books<'a>, by: Claimant, seating: &Seating) {
        if self.mode == Mode::Fits {
            match seating.find(books) {
                Ok(placed) => return self.placed = placed,
                Err(lack) => self.note(lack, by),
            }
        }
        let short = self.picks.iter().flat_map(|pick| {
            let is_seated = pick.sets.iter().any(|set| seating.has(*set));
            pick.needs.iter().filter(move |need| is_seated || need.mode != Mode::Fits).map(|need| need.line)
        });
        let (needs, short, rivals) = (self.needs(), short.collect_vec(), by.rivals(books));
        let victims = preemption::victims(books, &rivals, Claim { by, needs: &needs, short: &short, seating });
        self.victims = victims.into_iter().map(|victim| victim.holder).collect();
    }

    fn note(&mut self, Lack { set, flavor, message }: Lack, by: Claimant) {
        for pick in
            self.picks.iter_mut().filter(|pick| pick.sets.contains(&set) && pick.flavor_in(by.queue) == Some(&flavor))
        {
            pick.reasons.extend(pick.flavor.map(|place| (place, "has the quota, but not the nodes".to_owned())));
        }
        self.faults.push(Code::QueueTopology.says(message));
        self.mode = Mode::Short;
    }
}
