//! The `RuntimeClass` plugin.

use berth_k8s::{PodSpec, RuntimeClass};

use crate::snapshot::Snapshot;

pub(super) fn resolve(spec: &mut PodSpec, snapshot: &Snapshot) -> Result<(), String> {
    let (name, none) = (&spec.runtime_class_name, RuntimeClass::default());
    let class = if name.is_empty() { Some(&none) } else { snapshot.named(name) };
    let RuntimeClass { overhead, scheduling, .. } =
        class.ok_or_else(|| format!("the runtime class {name} does not exist"))?;
    if !spec.overhead.is_empty() && spec.overhead != overhead.pod_fixed {
        return Err("the overhead is not that of the runtime class, which alone may set it".to_owned());
    }
    spec.overhead.clone_from(&overhead.pod_fixed);
    spec.tolerations.extend_from_slice(&scheduling.tolerations);
    for (key, value) in &scheduling.node_selector {
        let own = spec.node_selector.entry(key.clone()).or_insert_with(|| value.clone());
        if own != value {
            return Err(format!("the node selector has {key}={own}, but the runtime class {name} needs {key}={value}"));
        }
    }
    Ok(())
}
