//! Sets that do not run at the same time need no room beside each other.

use berth_model::forecast::{Code, Verdict};
use itertools::Itertools;

use super::parts;
use crate::{
    forecast::{Assessment, SetOutlook, Terms},
    pod_set::{PodSet, Steps},
    snapshot::Snapshot,
};

pub(super) fn assess(today: &Snapshot, sets: &[PodSet], terms: Terms) -> Assessment {
    if sets.iter().all(|set| !set.is_cleanup) {
        return in_steps(today, sets, terms);
    }
    let mut whole = in_steps(today, &sets.iter().filter(|set| !set.is_cleanup).cloned().collect_vec(), terms);
    for index in sets.iter().positions(|set| set.is_cleanup) {
        let alone = parts::assess(today, &sets[index..=index], terms);
        if alone.verdict() >= Verdict::Unschedulable {
            let shortages = alone.sets.iter().filter_map(|set| set.shortage.as_ref());
            let causes = alone.errors.iter().map(|error| &error.message).chain(shortages).join(" ");
            let message = format!("Deleting it would never finish, since its cleanup job could not start. {causes}");
            whole.warnings.push(Code::CleanupUnschedulable.says(message));
        }
        whole.cleanups.extend(alone.sets.into_iter().map(|set| (index, set)));
    }
    whole
}

/// Each set is shown as it fares at its worst step.
fn in_steps(today: &Snapshot, sets: &[PodSet], terms: Terms) -> Assessment {
    if sets.iter().all(|set| set.steps == Steps::default()) {
        return parts::assess(today, sets, terms);
    }
    let at = |step| {
        let running = sets.iter().positions(|set| set.steps.contains(step)).collect_vec();
        (parts::assess(today, &running.iter().map(|index| sets[*index].clone()).collect_vec(), terms), running)
    };
    let (mut whole, running) = at(0);
    let mut found: Vec<(usize, SetOutlook)> = running.into_iter().zip(std::mem::take(&mut whole.sets)).collect();
    for step in sets.iter().map(|set| set.steps.first).filter(|step| *step > 0).sorted().dedup() {
        let (later, running) = at(step);
        found.extend(running.into_iter().zip(whole.absorb(later)));
    }
    found.sort_by_key(|(index, set)| (*index, std::cmp::Reverse(set.verdict)));
    whole.sets = found.into_iter().dedup_by(|a, b| a.0 == b.0).map(|(_, set)| set).collect();
    whole
}
