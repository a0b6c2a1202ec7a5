//! Kueue's merge when a job starts: flavors, then each check's first update, into the job's own templates.

use serde_json::{Value, json};

use super::{entries, items, queues::Queues, text, workload::Workload};

/// The pod sets as they start, or the conflict that fails the job.
pub fn at_start(workload: &Workload, queues: &Queues) -> Result<Vec<Value>, String> {
    let merged = |(pod_set, assignment): (&Value, &Value)| {
        let flavors = entries(&assignment["flavors"]).filter_map(|(_, flavor)| queues.flavor(text(flavor)));
        let flavors =
            flavors.map(|spec| json!({"nodeSelector": spec["nodeLabels"], "tolerations": spec["tolerations"]}));
        let checks = workload
            .checks()
            .filter_map(|check| items(&check["podSetUpdates"]).find(|update| update["name"] == pod_set["name"]));
        let own = json!({"labels": {"kueue.x-k8s.io/podset": pod_set["name"]}});
        let mut template = pod_set["template"].clone();
        flavors.chain([own]).chain(checks.cloned()).try_for_each(|update| add(&mut template, &update))?;
        Ok(json!({"template": template}))
    };
    workload.pod_sets().zip(workload.assignments()).map(merged).collect()
}

fn add(template: &mut Value, update: &Value) -> Result<(), String> {
    for (part, field) in [("metadata", "labels"), ("metadata", "annotations"), ("spec", "nodeSelector")] {
        for (key, value) in entries(&update[field]) {
            if let Some(old) = template[part][field].get(key).filter(|old| *old != value) {
                return Err(format!("Conflict in {field} for {key}: {old} and {value}"));
            }
            json_patch::merge(template, &json!({part: {field: {key: value}}}));
        }
    }
    let mut tolerations: Vec<_> = items(&template["spec"]["tolerations"]).collect();
    for toleration in items(&update["tolerations"]) {
        if !tolerations.contains(&toleration) {
            tolerations.push(toleration);
        }
    }
    let patch = json!({"spec": {"tolerations": tolerations}});
    json_patch::merge(template, &patch);
    Ok(())
}
