//! What other controllers own in a workload, and a submission therefore leaves as it is.
//!
//! Server-side apply alone does not: a manifest has its own `suspend` and `replicas`, and a node selector, a list of
//! tolerations or Ray's list of groups has one owner as a whole.

use berth_model::plan::{Consequence, ConsequenceCode::FieldsKept};
use berth_placement::snapshot::Snapshot;
use serde_json::Value;

use super::StoredWorkload;
use crate::{
    diff,
    json::{self, items},
    kinds::{self, Hold, QUEUE_LABEL, Slot},
    render, running,
};

/// With it, Kueue may start a Job with fewer pods than it asks for.
const PARTIAL_ADMISSION: &str = "kueue.x-k8s.io/job-min-parallelism";
const EQUAL_COMPLETIONS: &str = "kueue.x-k8s.io/job-completions-equal-parallelism";

/// Parts of the names under which autoscalers write. The HorizontalPodAutoscaler is a part of the controller manager.
const AUTOSCALERS: [&str; 4] = ["kube-controller-manager", "keda", "autoscal", "hpa"];

/// A manifest that can be applied over a stored workload.
pub struct Reconciled {
    pub manifest: Value,
    pub consequences: Vec<Consequence>,
    /// The fields in which it contradicts the flavor that Kueue gave.
    pub immutable: Vec<String>,
}

impl StoredWorkload {
    pub fn reconcile(&self, wanted: &Value, snapshot: &Snapshot) -> Reconciled {
        let mut reconciled = Reconciled { manifest: wanted.clone(), consequences: Vec::new(), immutable: Vec::new() };
        self.keep_kueues(&mut reconciled, snapshot);
        if reconciled.manifest != *wanted {
            reconciled.consequences.push(FieldsKept.says("What Kueue has set in it stays."));
        }
        let kept = self.kind.hooks().keep_foreign(&mut reconciled.manifest, &self.object);
        let kept = kept.into_iter().chain(self.keep_replicas(&mut reconciled.manifest, snapshot));
        reconciled.consequences.extend(FieldsKept.about(kept.collect(), |sets| {
            format!("An autoscaler sets the replicas of {sets}, so the manifest's count does not apply.")
        }));
        reconciled
    }

    /// The manifest with the stored pod templates, if they are just what it would get were it made `anew`.
    pub fn with_own_templates(&self, manifest: &Value, anew: &Value, snapshot: &Snapshot) -> Option<Value> {
        let (stored, mut manifest) = (diff::comparable(&self.object), manifest.clone());
        for slot in self.slots_of(&self.object, snapshot) {
            // A pod is its own template, and its metadata is free to change.
            let at = if slot.template.is_empty() { "/spec" } else { &slot.template };
            if stored.pointer(at) != anew.pointer(at) {
                return None;
            }
            json::copy_at(&self.object, &mut manifest, at);
        }
        Some(manifest)
    }

    /// Whether a HorizontalPodAutoscaler or its like sets `replicas`. Such a one leaves a count of zero alone.
    pub(super) fn is_autoscaled(&self) -> bool {
        let scalers = self.managers().filter(|(_, entry)| entry["fieldsV1"]["f:spec"]["f:replicas"].is_object());
        let is_autoscaler = |manager: &str| AUTOSCALERS.iter().any(|word| manager.contains(word));
        let is_active = self.has_autoscaler && self.object["spec"]["replicas"] != 0;
        is_active || scalers.map(|(manager, _)| manager.to_lowercase()).any(|manager| is_autoscaler(&manager))
    }

    /// Gives the pod set's name, if the manifest asked for another count.
    fn keep_replicas(&self, manifest: &mut Value, snapshot: &Snapshot) -> Option<String> {
        let slot = self.kind.slots(&self.object, snapshot).ok()?.pop().filter(|_| self.is_autoscaled())?;
        let at = slot.replicas_at?;
        let is_overruled = manifest.pointer(&at).is_some_and(|asked| Some(asked) != self.object.pointer(&at));
        json::copy_at(&self.object, manifest, &at);
        is_overruled.then_some(slot.name)
    }

    fn keep_kueues(&self, reconciled: &mut Reconciled, snapshot: &Snapshot) {
        let Some(hold) = self.hold(snapshot) else { return };
        let is_started = !hold.is_on(&self.object);
        // One that has not started may still leave its queue.
        if let Hold::Suspend(at) = hold
            && (is_started || reconciled.manifest["metadata"]["labels"][QUEUE_LABEL].is_string())
        {
            json::copy_at(&self.object, &mut reconciled.manifest, at);
        }
        if !is_started {
            return;
        }
        // Without the Workload there is no telling Kueue's values from those of an earlier manifest.
        let given = render::without_layers(&self.kind, self.object.clone(), snapshot);
        let [stored_slots, slots] =
            [&self.object, &reconciled.manifest].map(|object| self.kind.slots(object, snapshot).unwrap_or_default());
        for slot in &slots {
            let Some(stored_slot) = stored_slots.iter().find(|stored| stored.name == slot.name) else { continue };
            let before = self.admitted().and_then(|queued| running::queued_pod_set(queued, stored_slot));
            let started = if before.is_some() { &self.object } else { &given };
            let template_before = before.map_or(&Value::Null, |set| &set["template"]);
            merge_additions(reconciled, [slot, stored_slot], started, template_before);
            if before.is_none_or(|set| set["count"] == slot.count) {
                self.keep_partial_admission(&mut reconciled.manifest);
            }
        }
    }

    fn keep_partial_admission(&self, manifest: &mut Value) {
        let annotations = &self.object["metadata"]["annotations"];
        if annotations[PARTIAL_ADMISSION].is_string() {
            json::copy_at(&self.object, manifest, "/spec/parallelism");
            if annotations[EQUAL_COMPLETIONS] == "true" {
                json::copy_at(&self.object, manifest, "/spec/completions");
            }
        }
    }
}

/// The rules of a ClusterRole that aggregates others are its controller's.
pub fn keep_aggregated_rules(manifest: &mut Value, stored: &Value) {
    if [&*manifest, stored].iter().all(|role| role["kind"] == "ClusterRole" && role["aggregationRule"].is_object()) {
        json::copy_at(stored, manifest, "/rules");
    }
}

/// What to put in the place of `stored`, for a manifest that cannot be applied. Its pods' specs count whole.
pub fn overwritten(stored: &Value, manifest: &Value, snapshot: &Snapshot) -> Value {
    let mut whole = stored.clone();
    json_patch::merge(&mut whole, manifest);
    for slot in kinds::of(manifest, snapshot).and_then(|kind| kind.slots(manifest, snapshot).ok()).unwrap_or_default() {
        json::copy_at(manifest, &mut whole, &slot.spec(""));
    }
    whole
}

/// Gives a pod set of the manifest what it has in the `started` object, and did not have `before`.
fn merge_additions(reconciled: &mut Reconciled, [slot, stored_slot]: [&Slot; 2], started: &Value, before: &Value) {
    let Reconciled { manifest, immutable, .. } = reconciled;
    for ((at, part, field), (started_at, ..)) in
        running::merged_by_kueue(slot).zip(running::merged_by_kueue(stored_slot))
    {
        let (started, before) = (started.pointer(&started_at).unwrap_or(&Value::Null), &before[part][field]);
        let entries = started.as_object().into_iter().flatten();
        for (key, value) in entries.filter(|(key, _)| before.get(key).is_none()) {
            let own = json::object_at(manifest, &at).map(|own| own.entry(key).or_insert_with(|| value.clone()));
            // Kueue would not notice, and the pods would run on other nodes than those whose quota they hold.
            if field == "nodeSelector" && own.is_some_and(|own| own != value) {
                immutable.push(format!("{}.{key}", json::dotted(&at)));
            }
        }
        for item in items(started).iter().filter(|item| !items(before).contains(item)) {
            if let Some(own) = json::list_at(manifest, &at).filter(|own| !own.contains(item)) {
                own.push(item.clone());
            }
        }
    }
}
