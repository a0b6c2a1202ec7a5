//! Who holds GPUs now, and which of those do nothing.

use std::collections::{BTreeMap, HashMap};

use berth_model::{
    price::tidy,
    usage::{Holding, IdleWorkload},
    workload::NamespacedName,
};
use itertools::Itertools;
use jiff::Timestamp;

use super::{Sighting, Survey, survey::Part};

/// The GPUs of one pod that are measured.
#[derive(Clone, Copy, Default)]
pub struct GpuReading {
    pub busy: u32,
    pub idle: u32,
}

/// Those who hold most come first.
pub fn holdings<'a>(surveys: impl Iterator<Item = &'a Survey>) -> Vec<Holding> {
    let mut all = BTreeMap::new();
    for (survey, sighting, part) in gpu_parts(surveys) {
        let holding = all.entry((&survey.namespace, &sighting.owner, &part.model)).or_insert_with(|| Holding {
            namespace: survey.namespace.clone(),
            owner: sighting.owner.clone(),
            model: part.model.clone(),
            held: 0.0,
            waiting: 0.0,
            cost_per_hour: survey.currency.as_ref().map(|_| 0.0),
        });
        if part.is_held {
            holding.held += part.amounts.gpus;
            holding.cost_per_hour = holding.cost_per_hour.zip(part.cost).map(|(sum, more)| tidy(sum + more));
        } else {
            holding.waiting += part.amounts.gpus;
        }
    }
    all.into_values().sorted_by(|a, b| b.held.total_cmp(&a.held).then(b.waiting.total_cmp(&a.waiting))).collect()
}

/// Of the pods that have run `since` then. `readings` are by namespace and pod. Also counts the GPUs that have none.
pub fn idle<'a>(
    surveys: impl Iterator<Item = &'a Survey>,
    readings: &HashMap<(String, String), GpuReading>,
    since: Timestamp,
) -> (Vec<IdleWorkload>, f64) {
    let (mut all, mut unmeasured) = (BTreeMap::new(), 0.0);
    for (survey, sighting, part) in gpu_parts(surveys) {
        let Some(pod) = &part.pod else { continue };
        let (gpus, is_old) = (part.amounts.gpus, part.since.is_some_and(|own| own <= since));
        let reading =
            readings.get(&(survey.namespace.clone(), pod.clone())).copied().filter(|_| is_old).unwrap_or_default();
        unmeasured += if is_old { (gpus - f64::from(reading.busy + reading.idle)).max(0.0) } else { 0.0 };
        let workload =
            all.entry((&survey.namespace, &sighting.workload, &part.model)).or_insert_with(|| IdleWorkload {
                name: NamespacedName { namespace: survey.namespace.clone(), workload: sighting.workload.clone() },
                owner: sighting.owner.clone(),
                model: part.model.clone(),
                held: 0.0,
                idle: 0.0,
                cost_per_hour: Some(0.0),
            });
        let idle = f64::from(reading.idle).min(gpus);
        (workload.held, workload.idle) = (workload.held + gpus, workload.idle + idle);
        if idle > 0.0 {
            workload.cost_per_hour =
                workload.cost_per_hour.zip(part.cost).map(|(sum, all)| tidy(sum + all * idle / gpus));
        }
    }
    (all.into_values().filter(|one| one.idle > 0.0).sorted_by(|a, b| b.idle.total_cmp(&a.idle)).collect(), unmeasured)
}

fn gpu_parts<'a>(
    surveys: impl Iterator<Item = &'a Survey>,
) -> impl Iterator<Item = (&'a Survey, &'a Sighting, &'a Part)> {
    let sightings = surveys.flat_map(|survey| survey.sightings.iter().map(move |sighting| (survey, sighting)));
    let parts =
        sightings.flat_map(|(survey, sighting)| sighting.parts.iter().map(move |part| (survey, sighting, part)));
    parts.filter(|(.., part)| part.amounts.gpus > 0.0)
}
