//! Time runs on, from one end of a run to the next, until the workload starts.

use std::{cmp::Reverse, collections::BinaryHeap};

use berth_model::forecast::{Awaited, PoolAnswer, Verdict};
use jiff::Timestamp;

use super::{
    Question,
    floor::{Classes, Floor},
    lanes::{Lanes, Turn},
    line::Line,
};
use crate::{
    admission::quota::Quotas,
    effort,
    forecast::{
        greatest,
        stages::{self, Admitted},
    },
    queue::{Admission, Turns},
    snapshot::{Holder, NodeId},
};

/// How long each run is taken to last.
#[derive(Clone, Copy)]
pub(super) enum Basis {
    Limits,
    /// The same, with the luck on the side of those ahead of it, as when runs end early. It passes none of them, and each
    /// of their pods takes a place that it could have had.
    Worst,
    /// As long as like ones did, within its limits. `grown` is when pools have added the nodes that it asks for.
    Experience {
        grown: Option<Timestamp>,
    },
}

#[derive(Clone, Copy)]
pub(super) enum End {
    Starts(Timestamp),
    /// Its own time limit ends it first.
    Expires(Timestamp),
    /// All that ever ends has ended.
    Never,
    /// The budget ran out.
    TooFar,
}

pub(super) struct Play<'a> {
    pub question: &'a Question<'a>,
    pub line: &'a Line<'a>,
    pub classes: &'a Classes<'a>,
    basis: Basis,
    pub floor: Floor<'a>,
    lanes: Lanes<'a>,
    pub turns: Option<Turns<'a>>,
    /// The namespace's quotas and the pods of each set, while those keep its pods from being made.
    pub quotas: Option<(Quotas<'a>, Vec<u32>)>,
    /// One for each run.
    pub states: Vec<State>,
    /// By waiter and set, how many pods still need a node.
    unplaced: Vec<Vec<u32>>,
    ends: BinaryHeap<Reverse<(i64, Leaver)>>,
    /// In the order in which they left.
    pub left: Vec<Leaver>,
    /// The runs whose quota it needed.
    pub freed_quota: Vec<usize>,
    now: i64,
}

/// A run, or one of its pods by its place.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Leaver {
    pub run: usize,
    pub pod: Option<usize>,
}

#[derive(Clone, Default)]
pub(super) struct State {
    waiter: Option<usize>,
    /// The class and the node of each pod that it has got in this play.
    pub placed: Vec<(usize, NodeId)>,
    /// Those of its pods that have left before it.
    pub early: Vec<usize>,
    pub has_ended: bool,
    /// Whether its end rests on more than limits.
    pub is_informed: bool,
}

impl End {
    pub fn time(self) -> Option<Timestamp> {
        if let Self::Starts(at) = self { Some(at) } else { None }
    }
}

impl<'a> Play<'a> {
    pub fn new(question: &'a Question<'a>, line: &'a Line<'a>, classes: &'a Classes<'a>, basis: Basis) -> Self {
        let Admitted { workload, quotas, by_quota, .. } = stages::admit(question.own.sets, question.met, question.met);
        let mut play = Self {
            question,
            line,
            classes,
            basis,
            floor: if let Basis::Worst = basis { Floor::fragmented(classes, line) } else { Floor::new(classes) },
            lanes: Lanes::new(classes, line.snapshot),
            turns: line.backlog.as_ref().map(|backlog| Turns::new(backlog, matches!(basis, Basis::Worst))),
            quotas: (by_quota != Verdict::Fits).then_some((quotas, workload.counts)),
            states: vec![State::default(); line.runs.len()],
            unplaced: line.waiters.iter().map(|one| one.sets.iter().map(|(_, pods)| *pods).collect()).collect(),
            ends: BinaryHeap::new(),
            left: Vec::new(),
            freed_quota: Vec::new(),
            now: line.now,
        };
        line.waiters.iter().enumerate().for_each(|(waiter, one)| play.states[one.run].waiter = Some(waiter));
        if let Basis::Experience { grown: Some(_) } = basis {
            play.count_on_pools();
        }
        play.ends = (0..line.runs.len()).flat_map(|run| play.ends_of(run)).map(Reverse).collect();
        play
    }

    /// Leaves out the pods that new nodes take.
    fn count_on_pools(&mut self) {
        let sets = self.question.own.sets.iter().zip(&self.question.outlook.sets);
        let sets = sets.filter(|(set, _)| set.starts_first());
        for (unplaced, (_, set)) in self.unplaced.last_mut().into_iter().flatten().zip(sets) {
            *unplaced = unplaced.saturating_sub(set.pools.iter().map(PoolAnswer::added_pods).sum());
        }
    }

    /// Those that are known from the outset.
    fn ends_of(&mut self, number: usize) -> impl Iterator<Item = (i64, Leaver)> + use<'a> {
        let (run, now) = (&self.line.runs[number], self.now);
        let is_queued =
            run.is_queued() || self.states[number].waiter.is_some_and(|it| self.line.waiters[it].since.is_none());
        let by_limit =
            if self.line.replaced.contains(&number) { Some(now) } else { run.gone_by(now).filter(|_| !is_queued) };
        let runs = !run.pods.is_empty() && !run.is_waiting();
        let likely = runs.then(|| self.likely_end(number, run.since().map_or(now, Timestamp::as_second))).flatten();
        // A pod that is a workload of its own takes its quota with it. A group of pods owns its Workload together.
        let is_alone = runs && run.workload.is_none_or(|it| it.metadata.owner_references.len() <= 1);
        let own = run.pods.first().filter(|it| it.info.controller.is_none() && is_alone).and_then(|it| it.gone_by(now));
        let end = [by_limit, likely, own].into_iter().flatten().min();

        let seated = run.pods.iter().enumerate().filter(|(_, pod)| pod.info.seat().is_some());
        let early = seated.filter_map(move |(pod, member)| {
            let own = member.gone_by(now).filter(|own| end.is_none_or(|end| *own < end))?;
            Some((own, Leaver { run: number, pod: Some(pod) }))
        });
        early.chain(end.map(|end| (end, Leaver { run: number, pod: None })))
    }

    fn likely_end(&mut self, run: usize, start: i64) -> Option<i64> {
        let Basis::Experience { .. } = self.basis else { return None };
        let length = self.line.likely_length(&self.line.runs[run])?;
        self.states[run].is_informed = true;
        start.checked_add(length)
    }

    pub fn run(&mut self) -> End {
        let (line, own) = (self.line, self.line.waiters.len() - 1);
        let (mut held_back, keeps_order) = (None, matches!(self.basis, Basis::Worst));
        for (waiter, one) in line.waiters.iter().enumerate() {
            match one.since {
                Some(since) if waiter == own => held_back = Some((since, Vec::new())),
                Some(since)
                    if one.sets.iter().any(|(class, _)| self.classes.competes(*class)) || self.turns.is_some() =>
                {
                    self.join(waiter, since, Vec::new());
                }
                _ => {}
            }
        }
        let mut has_quota_news = true;
        let ahead = line.rivals(self.classes).filter(|(_, one)| one.since.is_some()).map(|(waiter, _)| waiter);
        let mut ahead = ahead.filter(|_| keeps_order).peekable();
        loop {
            while let Some(Reverse((_, leaver))) = self.ends.peek().copied().filter(|Reverse((at, _))| *at <= self.now)
            {
                self.ends.pop();
                has_quota_news |= self.leave(leaver);
            }
            let Ok(at) = Timestamp::from_second(self.now) else { return End::Never };
            if self.states[line.own().run].has_ended {
                return End::Expires(at);
            }
            let turns = self.turns.as_mut().filter(|_| std::mem::take(&mut has_quota_news));
            for (run, sets) in turns.map(Turns::admit).unwrap_or_default() {
                let Some(waiter) = self.states[run].waiter else { continue };
                self.end_at(run, line.runs[run].gone_by(self.now));
                if waiter == own {
                    self.freed_quota = self.turns.as_mut().map(|turns| turns.needed(Awaited::MOST)).unwrap_or_default();
                    held_back = Some((self.now, sets));
                } else {
                    self.join(waiter, self.now, sets);
                }
            }
            let has_pods = self.quotas.as_ref().is_none_or(|(quotas, counts)| !quotas.lacks(counts));
            if keeps_order {
                self.schedule();
                while ahead.next_if(|waiter| self.has_started(*waiter)).is_some() {}
            }
            if let Some((since, sets)) = held_back.take_if(|_| has_pods && ahead.peek().is_none()) {
                self.join(own, since, sets);
            }
            self.schedule();
            if effort::is_spent() {
                return End::TooFar;
            }
            if held_back.is_none() && self.is_admitted() && self.has_started(own) {
                return self.start(at);
            }
            let Some(Reverse((next, _))) = self.ends.peek() else { return End::Never };
            self.now = self.now.max(*next);
        }
    }

    fn schedule(&mut self) {
        while let Some((turn, node)) = self.lanes.next(&self.floor, |it| self.unplaced[it.waiter][it.set] > 0) {
            self.place(turn.waiter, turn.set, node);
        }
    }

    fn start(&self, at: Timestamp) -> End {
        match self.basis {
            Basis::Experience { grown: Some(grown) } => End::Starts(at.max(grown)),
            _ => End::Starts(at),
        }
    }

    pub fn is_admitted(&self) -> bool {
        self.turns.as_ref().is_none_or(|turns| turns.has_admitted(self.line.own().run))
    }

    pub fn has_started(&self, waiter: usize) -> bool {
        self.unplaced[waiter].iter().all(|pods| *pods == 0)
    }

    /// The classes of its pods that have no node.
    pub fn lacking(&self) -> impl Iterator<Item = usize> {
        let sets = self.line.own().sets.iter().zip(self.unplaced.last().into_iter().flatten());
        sets.filter(|(_, pods)| **pods > 0).map(|((class, _), _)| *class)
    }

    /// Its pods come to the scheduler. `admitted` is empty if it is in no queue.
    fn join(&mut self, waiter: usize, since: i64, admitted: Vec<Admission<'a>>) {
        let (one, mut admitted) = (&self.line.waiters[waiter], admitted.into_iter());
        for (set, (class, _)) in one.sets.iter().enumerate() {
            let Admission { pods, flavors, hosts } = admitted.next().unwrap_or(Admission::ANYWHERE);
            self.unplaced[waiter][set] = self.unplaced[waiter][set].min(pods);
            let hosts = hosts.into_iter().flat_map(|(node, pods)| std::iter::repeat_n(node, pods as usize));
            hosts.take(self.unplaced[waiter][set] as usize).for_each(|node| self.place(waiter, set, node));
            self.lanes.join(Turn { priority: Reverse(one.priority), since, waiter, set }, *class, flavors);
        }
    }

    fn place(&mut self, waiter: usize, set: usize, node: NodeId) {
        let one = &self.line.waiters[waiter];
        self.floor.observe(one.sets[set].0, node, 1);
        self.states[one.run].placed.push((one.sets[set].0, node));
        self.unplaced[waiter][set] -= 1;
        if self.has_started(waiter) {
            // A job whose pods have limits of their own makes new ones, and keeps its quota.
            let run = &self.line.runs[one.run];
            let is_replaced = run.kind != "Pod" && (one.since.is_none() || run.workload.is_some());
            let limits = one.sets.iter().map(|(class, _)| self.line.pods[*class].footprint.time_limit);
            let limit = greatest(limits).filter(|_| !is_replaced);
            self.end_at(one.run, limit.and_then(|seconds| self.now.checked_add(seconds)));
            let likely = self.likely_end(one.run, self.now);
            self.end_at(one.run, likely);
        }
    }

    fn end_at(&mut self, run: usize, at: Option<i64>) {
        self.ends.extend(at.map(|at| Reverse((at, Leaver { run, pod: None }))));
    }

    /// Whether it frees any of Kueue's quota.
    fn leave(&mut self, leaver @ Leaver { run: number, pod }: Leaver) -> bool {
        let (run, state) = (&self.line.runs[number], &mut self.states[number]);
        if state.has_ended {
            return false;
        }
        let is_here = self.line.runs[self.line.own().run].namespace == run.namespace;
        let leaving = pod.map_or(0..run.pods.len(), |pod| pod..pod + 1).filter(|pod| !state.early.contains(pod));
        for member in leaving.map(|pod| &run.pods[pod]) {
            self.quotas.iter_mut().filter(|_| is_here).for_each(|(quotas, _)| quotas.release(member.info));
            if let Some(node) = member.info.seat() {
                self.floor.relieve(run.namespace, member, node);
                self.lanes.look_again(node, &self.floor);
            }
        }
        self.left.push(leaver);
        if let Some(pod) = pod {
            state.early.push(pod);
            return false;
        }
        state.has_ended = true;
        state.waiter.into_iter().for_each(|waiter| self.unplaced[waiter].fill(0));
        for &(class, node) in &state.placed {
            self.floor.observe(class, node, -1);
            self.lanes.look_again(node, &self.floor);
        }
        let holder = self.turns.as_ref().and_then(|_| self.holder(number));
        self.turns.as_mut().is_some_and(|turns| turns.release(number, holder))
    }

    pub fn holder(&self, run: usize) -> Option<&'a Holder> {
        self.line.snapshot.admissions.holder_of(self.line.runs[run].workload?).map(|holder| &**holder)
    }
}
