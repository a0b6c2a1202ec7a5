//! The pods that other operators make of their kinds. Each count and size is worked out from the operator's source.

mod inference_service;
mod spark;
mod train_job;
mod training;

use berth_model::{forecast::Forecast, workload::Standing};
use berth_placement::{forecast::Detail, pod_set::PodSet};
use berth_workloads::{batch::Batch, kinds, listed::Listed, render};
use itertools::Itertools;
use serde_json::Value;

use crate::{fixtures::said, kinds::batch};

/// A workload as it is submitted to `team`, whose policy selects `team=a` and tolerates `team`.
pub struct Submitted(Batch);

/// Also checks that rendering again changes nothing, and that a list shows what the whole object would.
#[track_caller]
pub fn submit(manifest: &str, templates: &[&str], objects: &str) -> Submitted {
    let once = Submitted(batch(manifest, templates, objects).unwrap());
    let (object, snapshot) = (once.object(), &once.0.snapshot);
    let twice = Submitted(batch(&object.to_string(), &[], objects).unwrap());
    assert_eq!((twice.object().to_string(), twice.pods()), (object.to_string(), once.pods()));

    let kind = kinds::of(object, snapshot).unwrap();
    let shown = |object: &Value| {
        let slots = kind.slots(object, snapshot).unwrap().into_iter();
        let sets = slots.map(|slot| (slot.count, slot.declared(object).unwrap().requests(), slot.selector));
        let uses = render::template_uses(&kind, object, "team", snapshot).into_iter().map(|one| one.standing);
        (sets.collect_vec(), uses.collect_vec())
    };
    let listed = shown(&Listed::of(&kind, object.clone()).unwrap().object());
    assert_eq!(listed, shown(object));
    let is_current = listed.1.iter().all(|standing| *standing == Standing::Current);
    assert!(is_current || once.0.workloads().any(|rendered| rendered.has_conflict()), "{listed:?}");
    once
}

impl Submitted {
    pub fn object(&self) -> &Value {
        self.0.items[0].object()
    }

    pub fn sets(&self) -> &[PodSet] {
        &self.0.workloads().next().unwrap().pod_sets
    }

    /// Like `worker 2 x cpu=1 memory=2Gi; …`.
    pub fn pods(&self) -> String {
        let describe = |set: &PodSet| {
            let requests = set.pod.requests().into_iter().filter(|(name, _)| name != "pods");
            let requests = requests.map(|(name, amount)| format!(" {name}={amount}")).join("");
            format!("{} {} x{requests}", set.name, set.count)
        };
        self.sets().iter().map(describe).join("; ")
    }

    pub fn forecast(&self) -> Forecast {
        self.0.forecasts(Detail::Names).remove(0)
    }

    #[track_caller]
    pub fn says(&self, verdict: &str, words: &str) {
        let forecast = self.forecast();
        let said = said(&forecast) + &forecast.warnings.iter().map(|warning| &warning.message).join(" ");
        assert!(said.starts_with(verdict) && said.contains(words), "{said}");
    }

    #[track_caller]
    pub fn has_the_policy(&self) -> &Self {
        for PodSet { pod, name, .. } in self.sets() {
            assert_eq!(pod.spec.node_selector.get("team").map(String::as_str), Some("a"), "{name}");
            assert!(pod.spec.tolerations.iter().any(|toleration| toleration.key == "team"), "{name}");
        }
        self
    }
}

pub fn manifest(api_version: &str, kind: &str, spec: &str) -> String {
    format!("{{apiVersion: {api_version}, kind: {kind}, metadata: {{name: x}}, spec: {{{spec}}}}}")
}

/// A pod template whose container has this name and asks for one CPU.
pub fn pod(container: &str) -> String {
    format!("{{spec: {{containers: [{{name: {container}, image: i, resources: {{requests: {{cpu: 1}}}}}}]}}}}")
}

/// A running pod on the node `own`. Its controller is an `apiVersion`, a kind and a name.
pub fn running(name: &str, [version, kind, owner]: [&str; 3], labels: &str) -> String {
    let owner = format!("{{apiVersion: {version}, kind: {kind}, name: {owner}, controller: true}}");
    let metadata = format!("{{name: {name}, namespace: team, labels: {{{labels}}}, ownerReferences: [{owner}]}}");
    format!("{{kind: Pod, metadata: {metadata}, spec: {{nodeName: own}}, status: {{phase: Running}}}}\n---\n")
}

/// Each set's pods by name, after checking that each pod leads back to the workload.
#[track_caller]
pub fn found(manifest: &str, objects: &str) -> String {
    let submitted = submit(manifest, &[], objects);
    let (object, snapshot) = (submitted.object(), &submitted.0.snapshot);
    let kind = kinds::of(object, snapshot).unwrap();
    let sets = kind.slots(object, snapshot).unwrap().into_iter().map(|slot| {
        let pods = slot.pods(object, "team", snapshot).into_iter().map(|(name, _)| name).collect_vec();
        for pod in &pods {
            assert_eq!(berth_workloads::running::maker_of("team", pod, snapshot), Some(kind.workload_name(object)));
        }
        format!("{}: {}", slot.name, pods.join(" "))
    });
    let sets = sets.collect_vec().join("; ");
    assert!(berth_workloads::why::pod_of("team", kind.name(), "x", snapshot).is_ok_and(|pod| sets.contains(&pod)));
    sets
}
