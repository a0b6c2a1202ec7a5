//! The fewest running pods whose move to other nodes lets waiting ones start.
//!
//! Room is made for one waiting pod at a time, on the node where that takes the fewest moves. Each choice is then played
//! through with all the moves before it, by the same forecast as any other.

mod movers;

use std::{cmp::Reverse, collections::HashMap, rc::Rc, sync::Arc};

use berth_k8s::{Kind, Pod};
use berth_model::{forecast::Verdict, workload::Move};
use itertools::Itertools;

use self::movers::{Mover, Residents, Shortfall};
use super::{Outlook, Pools, Terms, course, forecast_in_turn, forecast_on};
use crate::{
    effort,
    pod_set::PodSet,
    snapshot::{Footprint, Likeness, NodeId, NodeSet, Snapshot},
};

/// More than anyone would carry out by hand.
const MOST_MOVES: usize = 32;
const MOST_TRIALS: usize = 200;

pub struct RoomPlan {
    /// In the order in which to make them.
    pub moves: Vec<Move>,
    /// The nodes to cordon meanwhile, so that the moved pods stay off them.
    pub cordons: Vec<Arc<str>>,
}

/// A plan that has been played through.
struct Played {
    plan: RoomPlan,
    /// After the moves.
    cluster: Snapshot,
    freed: NodeSet,
}

struct Search<'a> {
    /// Without the waiting pods, and those that are leaving anyway.
    base: &'a Snapshot,
    sets: &'a [PodSet],
    /// Of a pod of each set.
    footprints: &'a [Footprint],
    residents: &'a Residents<'a>,
    trials: usize,
    /// By namespace and likeness: the nodes that have room for such a pod today.
    refuges: HashMap<(&'a str, Likeness), NodeSet>,
    /// By set, for the nodes that the plan has left as they are.
    shortfalls: HashMap<(usize, NodeId), Option<Rc<Shortfall<'a>>>>,
}

/// `pods` are the names of one workload's waiting pods. `None` unless a plan lets all of them start.
pub fn make_room(today: &Snapshot, namespace: &str, pods: &[&str]) -> Option<RoomPlan> {
    let sets = sets_of(today, namespace, pods);
    let base = today.without_pods(pods.iter().map(|name| (namespace, *name)));
    let outlook = forecast_in_turn(&base, &sets);
    if outlook.verdict != Verdict::Waits || today.ignorance(Kind::PodDisruptionBudget).is_some() {
        return None;
    }
    let mut suited = NodeSet::default();
    outlook.sets.iter().for_each(|set| suited |= &set.possible());
    let residents = Residents::on(&suited, today);
    let base = base.without_pods(residents.leaving.iter().copied());
    let mut search = Search {
        base: &base,
        sets: &sets,
        footprints: &sets.iter().map(|set| Footprint::of(&set.pod)).collect_vec(),
        residents: &residents,
        trials: 0,
        refuges: HashMap::new(),
        shortfalls: HashMap::new(),
    };
    effort::budgeted(today, 1, || search.run())
}

/// The largest first, since the others may fit in what those leave.
fn sets_of(today: &Snapshot, namespace: &str, pods: &[&str]) -> Vec<PodSet> {
    let known = pods.iter().filter_map(|name| today.pods.get(namespace, name).zip(today.waiting.get(namespace, name)));
    let known = known.collect_vec();
    let counts = known.iter().counts_by(|(info, _)| info.likeness());
    let size = |footprint: &Footprint| Reverse(footprint.requests.iter().map(|(_, amount)| *amount).max());
    let firsts = known.iter().unique_by(|(info, _)| info.likeness()).sorted_by_key(|(info, _)| size(&info.footprint));
    let set = |count: Option<&usize>, pod: &Pod| stored(count.map_or(1, |count| *count as u32), pod.clone());
    firsts.map(|(info, pod)| set(counts.get(&info.likeness()), pod)).collect()
}

/// What the scheduler said of it was about the cluster before any move.
fn stored(count: u32, mut pod: Pod) -> PodSet {
    pod.status = Default::default();
    PodSet::stored(pod.metadata.name.clone(), count, pod)
}

/// No plan counts on a pool, and to ask them would take most of the search.
fn on_todays_nodes(cluster: &Snapshot, sets: &[PodSet]) -> Outlook {
    forecast_on(Terms { pools: Pools::None, ..Terms::IN_TURN }, cluster, sets)
}

fn placed(outlook: &Outlook) -> u32 {
    outlook.sets.iter().map(|set| set.placed).sum()
}

/// The nodes that movers leave, and those that waiting pods take.
fn touched(movers: &[Mover], outlook: &Outlook) -> NodeSet {
    let landings = outlook.sets.iter().flat_map(|set| &set.landing).map(|(node, _)| *node);
    landings.chain(movers.iter().map(|mover| mover.node)).collect()
}

impl<'a> Search<'a> {
    fn run(&mut self) -> Option<RoomPlan> {
        let (mut moved, mut played) = (Vec::new(), None);
        loop {
            let outlook = self.without(&moved);
            if outlook.verdict == Verdict::Fits {
                return played.filter(|played| self.gets_the_room(played)).map(|played| played.plan);
            }
            let (more, better) = self.room_for_one_more(&moved, &outlook)?;
            (moved, played) = (more, Some(better));
        }
    }

    /// No one should restart pods for a workload, only to see another start.
    fn gets_the_room(&self, Played { cluster, freed, .. }: &Played) -> bool {
        let crowded = self.sets.first().map(|own| course::after_earlier(cluster, &own.pod, freed));
        crowded.is_some_and(|crowded| on_todays_nodes(&crowded, self.sets).verdict == Verdict::Fits)
    }

    fn without(&self, movers: &[Mover<'a>]) -> Outlook {
        on_todays_nodes(&self.base.without_pods(movers.iter().map(Mover::key)), self.sets)
    }

    fn room_for_one_more(&mut self, moved: &[Mover<'a>], outlook: &Outlook) -> Option<(Vec<Mover<'a>>, Played)> {
        let nodes = self.shortfalls(moved, outlook)?;
        for size in 1..=MOST_MOVES.saturating_sub(moved.len()) {
            for node in nodes.iter().filter(|node| node.fewest <= size) {
                for choice in node.choices(size) {
                    if self.trials >= MOST_TRIALS || effort::is_spent() {
                        return None;
                    }
                    let all = [moved, &choice].concat();
                    if choice.iter().all(|mover| self.has_refuge(mover))
                        && movers::budgets_allow(&all, self.base)
                        && let Some(played) = self.play(&all, placed(outlook) + 1)
                    {
                        return Some((all, played));
                    }
                }
            }
        }
        None
    }

    /// Of each node that suits the first pod that still waits.
    fn shortfalls(&mut self, moved: &[Mover<'a>], outlook: &Outlook) -> Option<Vec<Rc<Shortfall<'a>>>> {
        let (set, waiting) = outlook.sets.iter().find_position(|set| set.placed < set.count)?;
        let (wanted, filled) = (self.footprints.get(set)?, outlook.aftermath.settled("waiting"));
        let (touched, possible) = (touched(moved, outlook), waiting.possible());
        let each = self.base.nodes.in_order(&possible).filter_map(|node| {
            let anew = || Shortfall::of(wanted, node, self.residents.movable(node, moved), &filled).map(Rc::new);
            if touched.contains(node) {
                anew()
            } else {
                self.shortfalls.entry((set, node)).or_insert_with(anew).clone()
            }
        });
        Some(each.collect())
    }

    /// Spares a trial for each of many alike pods that could go nowhere.
    fn has_refuge(&mut self, mover: &Mover<'a>) -> bool {
        let Self { base, trials, refuges, .. } = self;
        let nodes = refuges.entry((mover.namespace, mover.pod.likeness())).or_insert_with(|| {
            *trials += 1;
            mover.forecast(base).sets.pop().map(|set| set.feasible).unwrap_or_default()
        });
        nodes.iter().any(|node| node != mover.node)
    }

    /// `None` unless each mover gets another node, and then at least `wanted` of the waiting pods get one.
    fn play(&mut self, movers: &[Mover<'a>], wanted: u32) -> Option<Played> {
        self.trials += 1;
        let vacated = Some(self.without(movers)).filter(|outlook| placed(outlook) >= wanted)?;
        let kept = touched(movers, &vacated);
        let (nodes, mut moves) = (&self.base.nodes, Vec::new());
        let mut view = self.base.clone().with_cordons(&nodes.cordoned | &kept);
        for mover in movers {
            let outlook = Some(mover.forecast(&view)).filter(|outlook| outlook.verdict == Verdict::Fits)?;
            // A pod may tolerate a cordon.
            let to: NodeId =
                outlook.sets.first()?.landing.first().map(|(to, _)| *to).filter(|to| !kept.contains(*to))?;
            view = outlook.aftermath.settled(mover.name);
            moves.push(Move {
                namespace: mover.namespace.to_owned(),
                name: mover.name.to_owned(),
                from: nodes.name(mover.node).to_string(),
                to: nodes.name(to).to_string(),
                workload: None,
                owner: None,
            });
        }
        let view = view.with_cordons(nodes.cordoned.clone());
        let holds = placed(&on_todays_nodes(&view, self.sets)) >= placed(&vacated);
        holds.then(|| {
            // A node that was cordoned before must stay so afterwards.
            let cordons = nodes.names(&(&kept - &nodes.cordoned));
            Played { plan: RoomPlan { moves, cordons }, cluster: view, freed: kept }
        })
    }
}
