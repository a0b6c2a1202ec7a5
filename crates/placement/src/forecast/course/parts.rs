//! Pods of one set that differ, as a StatefulSet's do by their claims, are placed as sets of their own.

use std::collections::HashSet;

use berth_model::forecast::Code;

use super::rivals;
use crate::{
    forecast::{Assessment, SetOutlook, Terms},
    pod_set::{Part, PodSet},
    snapshot::{NodeId, Snapshot},
};

pub(super) fn assess(today: &Snapshot, sets: &[PodSet], terms: Terms) -> Assessment {
    if sets.iter().all(|set| set.parts.is_empty()) {
        return rivals::assess(today, sets, terms);
    }
    let (mut room, mut pieces, mut lengths) = (PodSet::MOST_PARTS, Vec::new(), Vec::new());
    for set in sets {
        let own = split(set, &set.parts[..set.parts.len().min(room)]);
        room = room.saturating_sub(set.parts.len());
        lengths.push(own.len());
        pieces.extend(own);
    }
    let mut assessment = rivals::assess(today, &pieces, terms);
    let mut outlooks = std::mem::take(&mut assessment.sets).into_iter();
    for (set, length) in sets.iter().zip(lengths) {
        let whole = outlooks.by_ref().take(length).reduce(join);
        assessment.sets.extend(whole.map(|whole| SetOutlook { name: set.name.clone(), ..whole }));
    }
    if sets.iter().map(|set| set.parts.len()).sum::<usize>() > PodSet::MOST_PARTS {
        let message = format!("Berth tells apart at most {} groups of pods in one workload.", PodSet::MOST_PARTS);
        assessment.doubts.push(Code::WorkLimit.says(message));
    }
    assessment
}

/// One set for each part, and one for the pods that are in none.
fn split(set: &PodSet, parts: &[Part]) -> Vec<PodSet> {
    let mut rest = PodSet { parts: Vec::new(), ..set.clone() };
    let (replaces, mut stays) = (std::mem::take(&mut rest.replaces), std::mem::take(&mut rest.stays));
    let mut pieces = Vec::new();
    for part in parts {
        let names: HashSet<_> = part.pods.iter().collect();
        let mut piece = PodSet { count: part.count, ..rest.clone() };
        piece.stays = stays.extract_if(.., |stay| names.contains(&stay.pod)).collect();
        if let [only] = part.pods.as_slice() {
            piece.name.clone_from(only);
        }
        let pod = &mut piece.pod;
        pod.metadata.labels.extend(part.labels.clone());
        pod.spec.node_selector.extend(part.node_selector.clone());
        pod.spec.tolerations.extend_from_slice(&part.tolerations);
        pod.spec.volumes.retain(|own| part.volumes.iter().all(|volume| volume.name != own.name));
        pod.spec.volumes.extend_from_slice(&part.volumes);
        pod.spec.affinity.pod_affinity.required.extend_from_slice(&part.affinity);
        pod.spec.affinity.pod_anti_affinity.required.extend_from_slice(&part.anti_affinity);
        pieces.push(piece);
    }
    let count = set.count.saturating_sub(parts.iter().map(|part| part.count).fold(0, u32::saturating_add));
    if count > 0 || pieces.is_empty() {
        pieces.push(PodSet { count, stays, ..rest });
    }
    pieces[0].replaces = replaces;
    pieces
}

/// The worse of the two gives the reasons.
fn join(a: SetOutlook, b: SetOutlook) -> SetOutlook {
    let (mut worse, better) = if b.verdict > a.verdict { (b, a) } else { (a, b) };
    worse.count += better.count;
    worse.placed += better.placed;
    worse.alternatives |= &better.alternatives;
    worse.landing = NodeId::tally(worse.landing.into_iter().chain(better.landing));
    worse
}
