//! Telling whether a pod was made from a template, without keeping its commands or its environment.

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher, Hash};

use serde::{Deserialize, Deserializer};
use serde_json::Value;

use crate::{OS_LABEL, Pod};

/// A short hash of each item of a list. They are never written anywhere.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Digests(Vec<u32>);

/// A hash of each thing that a pod was told, in order.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Recipe {
    shape: Box<[u32]>,
    /// Its commands and variables, which a snapshot file lacks.
    program: Box<[u32]>,
}

impl<'de> Deserialize<'de> for Digests {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let list = Value::deserialize(deserializer)?;
        // The API server fills in a reference, and drops an empty value.
        let items = list
            .as_array()
            .into_iter()
            .flatten()
            .map(|item| digest((item.as_str(), item["name"].as_str(), item["value"].as_str().unwrap_or_default())));
        Ok(Self(items.collect()))
    }
}

impl Recipe {
    pub fn of(Pod { spec, .. }: &Pod) -> Self {
        let (mut shape, mut program) = (Vec::new(), Vec::new());
        for container in spec.all_containers() {
            let (name, requests) = (&container.name, container.resources.effective_requests());
            shape.push(digest((name, &container.image)));
            shape.extend(requests.iter().map(|(resource, amount)| digest((name, resource, amount.to_millis()))));
            shape.extend(container.resources.limits.iter().map(|(key, most)| digest((key, name, most.to_millis()))));
            shape.extend(container.ports.iter().map(|port| digest((name, port.container_port))));
            let lines = [&container.command.0, &container.args.0].into_iter().filter(|words| !words.is_empty());
            program.extend(lines.map(|words| digest((name, words))));
            program.extend(container.env.0.iter().map(|variable| digest((name, variable))));
        }
        // Berth gives every template the operating system, so pods that another tool made would all differ.
        shape.extend(spec.node_selector.iter().filter(|(key, _)| *key != OS_LABEL).map(digest));
        shape.extend(spec.tolerations.iter().map(digest));
        shape.extend(spec.node_affinity().map(digest));
        shape.extend(spec.pod_affinity().iter().map(|term| digest((true, &term.topology_key))));
        shape.extend(spec.anti_affinity().iter().map(|term| digest((false, &term.topology_key))));
        shape.extend(spec.hard_spread().map(|spread| digest((&spread.topology_key, spread.max_skew))));
        shape.extend(spec.volumes.iter().filter_map(|volume| volume.persistent_volume_claim.as_ref()).map(digest));
        let classes = [&spec.priority_class_name, &spec.runtime_class_name];
        shape.extend(classes.into_iter().filter(|class| !class.is_empty()).map(digest));
        shape.sort_unstable();
        program.sort_unstable();
        Self { shape: shape.into(), program: program.into() }
    }

    /// Whether a pod with this recipe has all that a template says. Controllers and admission add more.
    pub fn follows(&self, template: &Self) -> bool {
        let has_all = |own: &[u32], wanted: &[u32]| wanted.iter().all(|one| own.binary_search(one).is_ok());
        has_all(&self.shape, &template.shape) && (self.program.is_empty() || has_all(&self.program, &template.program))
    }
}

fn digest(value: impl Hash) -> u32 {
    BuildHasherDefault::<DefaultHasher>::default().hash_one(value) as u32
}
