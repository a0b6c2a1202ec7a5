//! A `ReadWriteOnce` disk attaches to one node. The scheduler does not look at this, and a pod that it sends elsewhere
//! hangs in `ContainerCreating`.

use berth_model::{
    forecast::{Code, Verdict},
    workload::PodPhase,
};

use super::{Assessment, Workload};
use crate::{filters::Claimed, pod_set::Pace, snapshot::Footprint};

pub(super) fn check(workload: &Workload, assessment: &mut Assessment) {
    let Assessment { sets, errors, doubts, aftermath, .. } = assessment;
    for (index, set) in sets.iter_mut().enumerate().filter(|(index, _)| workload.seeking(*index) > 0) {
        let case = workload.case(index);
        let shared =
            Claimed::by(case.pod(), case.snapshot).filter(|one| !one.is_template && one.is_disk(case.snapshot));
        for Claimed { name: claim, .. } in shared {
            let uses = |pod: &Footprint| pod.claims.contains(&claim);
            let mut neighbours = case.neighbours(case.namespace());
            let holder = neighbours.find(|(_, pod)| pod.phase != PodPhase::Terminating && uses(&pod.footprint));
            let users = || (0..workload.sets.len()).filter(|set| uses(&workload.incoming[*set].footprint));
            let landed = || users().flat_map(|set| &aftermath.landings[set]);
            let first = users().flat_map(|set| &workload.stays[set]).chain(landed().map(|(node, _)| node)).next();
            let Some(home) = holder.map(|(node, _)| node).or(first.copied()) else { continue };

            let strays: u32 =
                aftermath.landings[index].iter().filter(|(node, _)| *node != home).map(|(_, pods)| pods).sum();
            let has_company = holder.is_some() || landed().map(|(_, pods)| pods).sum::<u32>() > 1;
            let (name, node) = (&set.name, aftermath.view.nodes.name(home));
            let held = match holder {
                Some(_) => format!("A pod on {node} holds the ReadWriteOnce claim {claim}"),
                None => format!("The ReadWriteOnce claim {claim} attaches to one node at a time"),
            };
            let is_luck = set.alternatives.contains(home) && (strays == 0 || (holder.is_some() && set.count == 1));
            let fate = if is_luck {
                format!("{name} starts at once only if the scheduler happens to pick the same node")
            } else {
                format!("the scheduler would send {name} to another, where it cannot start")
            };
            let finding = Code::VolumeNotShareable.says(format!("{held}, and {fate}."));
            let passes = holder.map_or(workload.sets[index].pace == Pace::Waves, |(_, pod)| !pod.is_daemon);
            match (has_company && (is_luck || strays > 0), passes, is_luck) {
                (false, ..) => {}
                (true, false, true) => doubts.push(finding),
                (true, ..) => {
                    errors.push(finding);
                    set.verdict = set.verdict.max(if passes { Verdict::Waits } else { Verdict::Unschedulable });
                    set.placed = set.placed.saturating_sub(strays.max(1));
                }
            }
        }
    }
}
