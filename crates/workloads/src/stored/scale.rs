//! Giving one pod set of a stored workload another count.

use berth_model::{
    forecast::Forecast,
    plan::{Consequence, ConsequenceCode as Code},
    problem::Problem,
    words,
    workload::PodPhase,
};
use berth_placement::{forecast::Detail, snapshot::Snapshot};
use itertools::Itertools;
use serde_json::Value;

use super::StoredWorkload;
use crate::{
    json::items,
    kinds::{KindSpec, ScaleLimit, Slot},
    render,
};

/// The number that scaling would set, if scaling this set has any effect.
pub fn scalable_replicas(kind: &KindSpec, stored: &Value, slot: &Slot) -> Option<u32> {
    slot.replicas.filter(|_| !matches!(kind.scale_limit(stored), ScaleLimit::Never(_)))
}

impl StoredWorkload {
    /// The set of this name, or without one the only set that can be scaled.
    pub fn scalable_set(&self, name: Option<&str>, snapshot: &Snapshot) -> Result<Slot, Problem> {
        let scalable =
            self.kind.slots(&self.object, snapshot)?.into_iter().filter(|slot| slot.replicas.is_some()).collect_vec();
        if scalable.is_empty() {
            return Err(Problem::Inapplicable(format!("{} has no pod set that can be scaled.", self.name())));
        }
        let names = words::list(scalable.iter().map(|slot| &slot.name), 10);
        let chosen = scalable.into_iter().filter(|slot| name.is_none_or(|name| slot.name == name)).exactly_one();
        chosen.map_err(|_| Problem::at("podSet", format!("Name one that can be scaled: {names}.")))
    }

    /// The operations of a JSON patch. It fails if the workload's controller would not act on them.
    pub fn scaling(&self, slot: &Slot, replicas: u32, snapshot: &Snapshot) -> Result<Vec<Value>, Problem> {
        match self.kind.scale_limit(&self.object) {
            ScaleLimit::Never(why) => {
                return Err(Problem::Inapplicable(format!("{} cannot be scaled. {why}", self.name())));
            }
            ScaleLimit::AtMost(most) if replicas > most && Some(replicas) > slot.replicas => {
                let work = words::count(most, "pod");
                return Err(Problem::at("replicas", format!("It has work left for only {work}.")));
            }
            _ => {}
        }
        let pods = slot.pods(&self.object, self.namespace(), snapshot).into_iter().sorted_by_key(|(_, pod)| pod.phase);
        let staying = pods.filter(|(_, pod)| pod.phase < PodPhase::Terminating).map(|(name, _)| name).collect_vec();
        let patch = self.kind.scale(&self.object, slot, replicas, &staying).unwrap_or_default();
        Ok(items(&patch).to_vec())
    }

    /// Of the set that is scaled, beside the pods of the others. If all go back to the queue, it is of them all.
    pub fn forecast_scaling(&self, slot: &Slot, scaled: &Value, snapshot: &Snapshot) -> Result<Forecast, Problem> {
        let (manifest, released) = (self.as_it_would_run(scaled, snapshot), self.without_its_quota(snapshot));
        let mut rendered = render::as_stored(&self.kind, manifest, self.namespace(), &released)?;
        // One number may count the pods of several sets, as a LeaderWorkerSet's groups do.
        let is_shared = |other: &Slot| {
            other.name != slot.name && other.replicas_at.is_some() && other.replicas_at == slot.replicas_at
        };
        if !self.is_requeued_by(scaled, snapshot) && !rendered.slots.iter().any(is_shared) {
            rendered.narrow_to(&slot.name);
        }
        Ok(rendered.forecast(snapshot, Detail::Counts))
    }

    /// `scaled` is the object as it would be stored.
    pub fn after_scaling(&self, slot: &Slot, scaled: &Value, snapshot: &Snapshot) -> Vec<Consequence> {
        let mut all = self.after_update(scaled, snapshot);
        let new = self.slots_of(scaled, snapshot).into_iter().find(|new| new.name == slot.name).unwrap_or_default();
        let bounds = [("minimum", Some(slot.fewest), Some(new.fewest)), ("maximum", slot.ceiling, new.ceiling)];
        for (bound, before, after) in bounds {
            all.extend(before.zip(after).filter(|(before, after)| before != after).map(|(before, after)| {
                Code::BoundMoves.says(format!(
                    "The {bound} of {} goes from {before} to {after}, and stays so when you scale back.",
                    slot.name
                ))
            }));
        }
        all.extend(self.is_autoscaled().then(|| Code::Autoscaled.says("Its autoscaler can change the count again.")));
        all
    }
}
