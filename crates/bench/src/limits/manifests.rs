//! Manifests that are past a limit. The server's tests send them too.

use serde_json::json;

pub fn job(replicas: u32) -> String {
    let pod = json!({ "spec": { "restartPolicy": "Never", "containers": [{ "name": "a", "image": "a" }] } });
    json!({ "kind": "Job", "metadata": { "name": "a" }, "spec": { "parallelism": replicas, "template": pod } })
        .to_string()
}

/// Each with the limit that it passes.
pub fn past_limits() -> [(String, &'static str); 9] {
    let laughs = (1..12).map(|level| format!("a{level}: &a{level} [{}]\n", format!("*a{},", level - 1).repeat(9)));
    let keys: String = (0..120_000).map(|key| format!("k{key}: 1\n")).collect();
    let groups: String = (0..127).map(|group| format!("{{groupName: g{group}, template: *p}},")).collect();
    let head = "headGroupSpec: {template: &p {spec: {containers: [{name: a}]}}}";
    let ray =
        format!("---\n{{kind: RayCluster, metadata: {{name: a}}, spec: {{{head}, workerGroupSpecs: [{groups}]}}}}\n");
    [
        ("[".repeat(1 << 20), "64 levels of nesting"),
        ("- ".repeat(1 << 19), "64 levels of nesting"),
        (format!("a0: &a0 [x]\n{}", laughs.collect::<String>()), "250000 values"),
        (format!("a: &a {}\nb: [{}]", "x".repeat(1 << 20), "*a,".repeat(9000)), "2 MiB of text"),
        (format!("kind: A\n{keys}"), "1000 keys in one mapping"),
        (format!("kind: A\nlist:\n{}", "- a: 1\n".repeat(80_000)), "1000 entries in one list"),
        ("---\nkind: A\n".repeat(100_000), "1000 documents"),
        (ray.repeat(70), "500 pod sets"),
        (job(2_000_000_000), "1000000 replicas"),
    ]
}
