//! The `Priority` plugin.

use berth_k8s::{PodSpec, PriorityClass};

use crate::snapshot::Snapshot;

/// Every cluster has these, though a snapshot that was written by hand may not.
const BUILT_IN: [(&str, i32); 2] =
    [("system-cluster-critical", 2_000_000_000), ("system-node-critical", 2_000_001_000)];
const DEFAULT_POLICY: &str = "PreemptLowerPriority";

pub(super) fn resolve(spec: &mut PodSpec, snapshot: &Snapshot) -> Result<(), String> {
    let name = spec.priority_class_name.as_str();
    let class = match name {
        "" => snapshot.within::<PriorityClass>("").filter(|class| class.global_default).min_by_key(|class| class.value),
        name => snapshot.named(name),
    };
    let built_in = BUILT_IN.into_iter().chain([("", 0)]).find(|(known, _)| *known == name).map(|(_, value)| value);
    let value = class
        .map(|class| class.value)
        .or(built_in)
        .ok_or_else(|| format!("the priority class {name} does not exist"))?;
    let policy = class
        .map(|class| class.preemption_policy.as_str())
        .filter(|policy| !policy.is_empty())
        .unwrap_or(DEFAULT_POLICY);
    if let Some(class) = class {
        spec.priority_class_name.clone_from(&class.metadata.name);
    }
    if let Some(own) = spec.priority.replace(value).filter(|own| *own != value) {
        return Err(format!("the priority is {own}, but only a priority class may set it, and that gives {value}"));
    }
    match std::mem::replace(&mut spec.preemption_policy, policy.to_owned()) {
        own if own.is_empty() || own == policy => Ok(()),
        own => Err(format!(
            "the preemption policy is {own}, but only a priority class may set it, and that gives {policy}"
        )),
    }
}
