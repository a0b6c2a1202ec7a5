//! A workload as the API server would store it, which is more than its manifest if others have written to it.

use berth_k8s::BadField;
use berth_model::{
    forecast::{Code, Finding},
    words,
};
use berth_placement::{pod_set::Origin, snapshot::Snapshot};
use itertools::Itertools;
use serde_json::Value;

use super::{Rendered, as_stored};
use crate::json;

/// The parts of a pod's spec that place it, and that an apply leaves alone unless it names them.
const PLACING: [&str; 6] = [
    "nodeSelector",
    "affinity/nodeAffinity",
    "affinity/podAffinity",
    "affinity/podAntiAffinity",
    "tolerations",
    "topologySpreadConstraints",
];

impl Rendered {
    /// The same submission, judged by the object that comes of it once `sent` is applied.
    pub fn as_written(&self, sent: &Value, written: Value, snapshot: &Snapshot) -> Result<Self, BadField> {
        let new = as_stored(&self.kind, written, &self.namespace, snapshot)?;
        let merged = |own: &[Finding], more: &[Finding]| {
            // Whether it is suspended is now known better.
            let own = own.iter().filter(|finding| finding.code != Code::Suspended);
            own.chain(more).unique_by(|finding| &finding.message).cloned().collect_vec()
        };
        let mut warnings = merged(&self.warnings, &new.warnings);
        warnings.extend(new.fields_beyond(sent));
        Ok(Self {
            warnings,
            rejections: merged(&self.rejections, &new.rejections),
            completed: self.completed.clone(),
            is_advised: self.is_advised,
            treatment: self.treatment,
            ..new
        })
    }

    /// Leaves the pods of the other sets where they are. Suggestions are for a whole manifest, so it gets none.
    pub(crate) fn narrow_to(&mut self, pod_set: &str) {
        let Some(set) = self.slots.iter().position(|slot| slot.name == pod_set) else { return };
        self.slots = vec![self.slots.swap_remove(set)];
        self.pod_sets = vec![self.pod_sets.swap_remove(set)];
        self.resolved = vec![self.resolved.swap_remove(set)];
        self.is_advised = false;
    }

    fn fields_beyond(&self, sent: &Value) -> Option<Finding> {
        // Admission gives a bare pod tolerations of its own.
        let templates = self.slots.iter().filter(|slot| slot.origin == Origin::Controller);
        let fields = templates.clone().cartesian_product(PLACING).map(|(slot, field)| slot.spec(field));
        let has = |object: &Value, at: &str| object.pointer(at).is_some_and(|found| !found.is_null());
        let kept = fields.filter(|at| has(&self.object, at) && !has(sent, at)).map(|at| json::dotted(&at));
        let containers = templates.flat_map(|slot| {
            let [written, sent] = [&self.object, sent]
                .map(|object| json::items(object.pointer(&slot.spec("containers")).unwrap_or(&Value::Null)));
            let extra = written.iter().filter(move |one| sent.iter().all(|own| own["name"] != one["name"]));
            extra.map(|one| format!("the container {}", json::text(&one["name"])))
        });
        let kept = Some(words::list(kept.chain(containers), 5)).filter(|kept| !kept.is_empty())?;
        Some(Code::KeptField.says(format!(
            "{} keeps {kept}, which another tool set and the manifest leaves out. To be rid of that, use kubectl edit.",
            self.workload
        )))
    }
}
