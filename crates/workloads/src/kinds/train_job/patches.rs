//! A TrainJob's patches on its runtime. Berth writes placement into one of its own, after the others but Kueue's.

use berth_k8s::{BadField, Pod, trainer::TrainJobDefinition};
use berth_placement::snapshot::Snapshot;
use serde_json::{Value, json};

use crate::json::{self, items};

const BERTH: &str = "berth.dev/placement";
const KUEUE: &str = "kueue.x-k8s.io/manager";
/// Marks Berth's own among overrides, which have no manager.
pub(super) const GENERATED: &str = "berth.dev/generated";
const PATCHES: &str = "/spec/runtimePatches";
const JOBS: &str = "/trainingRuntimeSpec/template/spec/replicatedJobs";

/// Each release of Trainer has one of these fields.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Dialect {
    /// From 2.2.
    RuntimePatches,
    /// 2.1.
    PodTemplateOverrides,
    /// 2.0. It has no place for a template's name.
    PodSpecOverrides,
}

impl Dialect {
    /// The manifest's, or else the cluster's.
    pub fn of(object: &Value, snapshot: &Snapshot) -> Self {
        let all = || [Self::RuntimePatches, Self::PodTemplateOverrides, Self::PodSpecOverrides].into_iter();
        let definition = snapshot.named::<TrainJobDefinition>(TrainJobDefinition::NAME);
        (all().find(|dialect| !dialect.entries(object).is_empty()))
            .or_else(|| all().find(|dialect| definition.is_some_and(|definition| definition.has(dialect.field()))))
            .unwrap_or(Self::RuntimePatches)
    }

    /// For one job: a JSON pointer to the pod template in Berth's patch, and the pod templates of the others in order.
    pub fn patches_of(self, object: &Value, job: &str) -> Result<(Option<String>, Vec<Pod>), BadField> {
        let (mut own, mut others) = (None, Vec::new());
        for (index, entry) in self.entries(object).iter().enumerate().filter(|(_, entry)| !is_kueues(entry)) {
            let at = format!("/spec/{}/{index}", self.field());
            let Some(place) = self.jobs_in(entry).iter().position(|one| one["name"] == job) else { continue };
            let at =
                if self == Self::RuntimePatches { format!("{at}{JOBS}/{place}/template/spec/template") } else { at };
            if is_berths(entry) {
                own = Some(at);
                continue;
            }
            let mut pod = match self {
                Self::PodSpecOverrides => Pod { spec: json::read_at(object, &at)?, ..Pod::default() },
                _ => json::read_at(object, &at)?,
            };
            // These only get variables and mounts.
            (pod.spec.containers, pod.spec.init_containers) = Default::default();
            others.push(pod);
        }
        Ok((own, others))
    }

    /// Makes sure that Berth's patch has a place for just these jobs, and has the last word.
    pub fn open(self, object: &mut Value, jobs: &[String]) -> Option<()> {
        (self != Self::PodSpecOverrides).then_some(())?;
        let entries = json::list_at(object, &format!("/spec/{}", self.field()))?;
        // Kueue fills its own in when it starts the job. Anything there before would outrank the layers.
        for entry in entries.iter_mut().filter(|entry| is_kueues(entry)) {
            entry.pointer_mut(JOBS).and_then(Value::as_array_mut).into_iter().for_each(Vec::clear);
        }
        let mut before: Vec<_> = entries.extract_if(.., |entry| is_berths(entry)).collect();
        let own = if self == Self::RuntimePatches {
            let mut entry = before.pop().unwrap_or_else(|| json!({ "manager": BERTH }));
            let patched = json::list_at(&mut entry, JOBS)?;
            let kept = |name: &String| patched.iter().find(|job| job["name"] == *name).cloned();
            *patched = jobs.iter().map(|name| kept(name).unwrap_or_else(|| json!({ "name": name }))).collect();
            vec![entry]
        } else {
            let kept = |name: &String| before.iter().find(|entry| entry["targetJobs"][0]["name"] == *name).cloned();
            let new = |name| json!({ "targetJobs": [{ "name": name }], "metadata": { "annotations": { GENERATED: "true" } } });
            jobs.iter().map(|name| kept(name).unwrap_or_else(|| new(name))).collect()
        };
        let place = entries.iter().rposition(|entry| !is_kueues(entry)).map_or(0, |last| last + 1);
        entries.splice(place..place, own);
        Some(())
    }

    fn field(self) -> &'static str {
        match self {
            Self::RuntimePatches => "runtimePatches",
            Self::PodTemplateOverrides => "podTemplateOverrides",
            Self::PodSpecOverrides => "podSpecOverrides",
        }
    }

    fn entries(self, object: &Value) -> &[Value] {
        items(&object["spec"][self.field()])
    }

    fn jobs_in(self, entry: &Value) -> &[Value] {
        entry.pointer(if self == Self::RuntimePatches { JOBS } else { "/targetJobs" }).map_or(&[], items)
    }
}

/// Kueue's webhook adds it to every new TrainJob, also to one that has it.
pub(crate) fn forget_kueues_patch(object: &mut Value) {
    if let Some(entries) = object.pointer_mut(PATCHES).and_then(Value::as_array_mut) {
        entries.retain(|entry| !is_kueues(entry));
    }
}

/// Without it, Kueue cannot start the job.
pub(super) fn keep_kueues_patch(manifest: &mut Value, stored: &Value) {
    if let Some(kueues) = Dialect::RuntimePatches.entries(stored).iter().find(|entry| is_kueues(entry)) {
        forget_kueues_patch(manifest);
        json::list_at(manifest, PATCHES).into_iter().for_each(|entries| entries.push(kueues.clone()));
    }
}

fn is_berths(entry: &Value) -> bool {
    entry["manager"] == BERTH || entry["metadata"]["annotations"][GENERATED] == "true"
}

fn is_kueues(entry: &Value) -> bool {
    entry["manager"] == KUEUE
}
