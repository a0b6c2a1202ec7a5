//! Jobs and Ray clusters, whose pods compete with each other.

use serde_json::{Value, json};

use super::{
    Names,
    dice::{chance, few, maybe, pick, pruned, several},
    neighbours::REQUIRED,
    nodes::{self, HOST, ZONE},
    resources::{self, GPU},
};

pub struct Workload {
    pub manifest: Value,
    pub pods: usize,
    /// Whether as many of its pods are bound in whatever way the scheduler packs them.
    pub has_one_outcome: bool,
}

pub fn job(names: &Names) -> Workload {
    let (pods, is_plain) = (fastrand::usize(1..=9), chance(45));
    let mut template = template("job", if is_plain { &[] } else { &["job"] });
    template["spec"]["restartPolicy"] = "Never".into();
    let manifest = json!({
        "apiVersion": "batch/v1", "kind": "Job", "metadata": {"name": "job", "namespace": names.open},
        "spec": {"parallelism": pods, "template": template},
    });
    Workload { manifest: pruned(manifest), pods, has_one_outcome: is_plain }
}

pub fn ray_cluster(names: &Names) -> Workload {
    let replicas = several(1..=3, |_| fastrand::usize(1..=3));
    let sets = &["head", "one", "two", "three"][..=replicas.len()];
    let related = if chance(30) { &[] } else { sets };
    let group = |(name, replicas): (&&str, &usize)| {
        json!({
            "groupName": name, "replicas": replicas, "minReplicas": replicas, "maxReplicas": replicas,
            "rayStartParams": {}, "template": template(name, related),
        })
    };
    let manifest = json!({
        "apiVersion": "ray.io/v1", "kind": "RayCluster", "metadata": {"name": "ray", "namespace": names.open},
        "spec": {
            "headGroupSpec": {"rayStartParams": {}, "template": template("head", related)},
            "workerGroupSpecs": sets[1..].iter().zip(&replicas).map(group).collect::<Value>(),
        },
    });
    Workload { manifest: pruned(manifest), pods: 1 + replicas.iter().sum::<usize>(), has_one_outcome: false }
}

/// The pods of `set`. Their affinity and spread speak of the `related` sets.
fn template(set: &str, related: &[&str]) -> Value {
    let amounts = json!({
        "cpu": pick(&["100m", "250m", "500m", "1", "2"]),
        "memory": pick(&["256Mi", "512Mi", "1Gi", "3Gi"]),
        GPU: maybe(10, || "1"),
    });
    let mut spec = json!({
        "terminationGracePeriodSeconds": 0,
        "tolerations": maybe(50, || json!([{"operator": "Exists"}])),
        "nodeSelector": maybe(10, nodes::selector),
        "containers": [{
            "name": "main", "image": "none",
            "resources": {"requests": amounts, "limits": amounts},
            "ports": maybe(20, || resources::host_port(fastrand::usize(..2), false)),
        }],
    });
    if !related.is_empty() {
        let selector = || json!({"matchExpressions": [{"key": "set", "operator": "In", "values": few(related)}]});
        let term = || json!({REQUIRED: [{"topologyKey": pick(&[HOST, ZONE]), "labelSelector": selector()}]});
        let spread = |key| {
            json!({
                "topologyKey": key, "maxSkew": pick(&[1, 1, 2]), "whenUnsatisfiable": "DoNotSchedule",
                "labelSelector": selector(), "nodeTaintsPolicy": maybe(40, || "Honor"),
            })
        };
        let percent = if related.len() == 1 { 40 } else { 20 };
        spec["affinity"] = json!({"podAffinity": maybe(percent, term), "podAntiAffinity": maybe(percent, term)});
        spec["topologySpreadConstraints"] =
            maybe(percent, || few(&[HOST, ZONE]).into_iter().map(spread).collect::<Value>());
    }
    json!({"metadata": {"labels": {"set": set}}, "spec": spec})
}
