use berth_workloads::running::copy;
use serde_json::{Value, json};

use super::{found, manifest, pod, running, submit};

fn job(spec: &str) -> String {
    manifest("trainer.kubeflow.org/v1alpha1", "TrainJob", &format!("runtimeRef: {{name: r}}, {spec}"))
}

/// Each job is its name, its step and more of its fields.
fn runtime(policy: &str, jobs: &[[&str; 3]]) -> String {
    let job = |[name, step, more]: &[&str; 3]| {
        let labels = if step.is_empty() {
            String::new()
        } else {
            format!("trainer.kubeflow.org/trainjob-ancestor-step: {step}")
        };
        let template = pod("node").replace("cpu: 1", "cpu: 1, memory: 1Gi");
        format!(
            "{{name: {name}, template: {{metadata: {{labels: {{{labels}}}}}, spec: {{template: {template}}}}}, {more}}}"
        )
    };
    let jobs = Vec::from_iter(jobs.iter().map(job)).join(", ");
    let spec = format!("{{{policy} template: {{spec: {{replicatedJobs: [{jobs}]}}}}}}");
    format!(
        "{{apiVersion: trainer.kubeflow.org/v1alpha1, kind: ClusterTrainingRuntime, metadata: {{name: r}}, spec: {spec}}}\n---\n"
    )
}

fn torch() -> String {
    runtime("mlPolicy: {numNodes: 2, torch: {}},", &[["node", "trainer", ""]])
}

fn patched(object: &Value, entry: usize) -> &Value {
    &object["spec"]["runtimePatches"][entry]["trainingRuntimeSpec"]["template"]["spec"]["replicatedJobs"][0]["template"]
        ["spec"]["template"]
}

#[test]
fn the_runtime_gives_the_pods_and_the_job_their_number_and_size() {
    let mpi = |as_node| {
        let policy = format!("mlPolicy: {{numNodes: 1, mpi: {{runLauncherAsNode: {as_node}}}}},");
        runtime(&policy, &[["node", "", ""], ["launcher", "trainer", ""]])
    };
    let after = "dependsOn: [{name: data, status: Complete}]";
    let staged = runtime("mlPolicy: {},", &[["data", "dataset-initializer", ""], ["node", "trainer", after]]);
    let sized = "trainer: {numNodes: 4, resourcesPerNode: {requests: {cpu: 2}}}";
    let older = format!("{sized}, podTemplateOverrides: [{{targetJobs: [{{name: node}}]}}]");
    for (runtime, spec, pods) in [
        (torch(), "", "node 2 x cpu=1 memory=1Gi"),
        (torch(), sized, "node 4 x cpu=2 memory=1Gi"),
        (torch(), &older, "node 4 x cpu=2"),
        (mpi(true), "", "node 1 x cpu=1 memory=1Gi; launcher 1 x cpu=1 memory=1Gi"),
        (mpi(true), sized, "node 3 x cpu=2 memory=1Gi; launcher 1 x cpu=2 memory=1Gi"),
        (mpi(false), sized, "node 4 x cpu=1 memory=1Gi; launcher 1 x cpu=2 memory=1Gi"),
        (staged.clone(), sized, "data 1 x cpu=1 memory=1Gi; node 4 x cpu=2 memory=1Gi"),
    ] {
        assert_eq!(submit(&job(spec), &[], &runtime).has_the_policy().pods(), pods, "{spec} {runtime}");
    }
    // The initializer has ended by the time that the nodes take all eight CPUs.
    submit(&job(sized), &[], &staged).says("fits", "");
    submit(&job("trainer: {numNodes: 9}"), &[], &torch()).says("unschedulable", "Start with 8 replicas of node");
    assert_eq!(
        submit(&job(""), &["gpu"], &staged).pods(),
        "data 1 x cpu=1 memory=1Gi; node 1 x cpu=1 memory=2Gi nvidia.com/gpu=1"
    );
}

#[test]
fn a_missing_runtime_is_named() {
    submit(&job(""), &[], "").says("unknown", "ClusterTrainingRuntime r, which was not found");
    let own = job("").replace("name: r", "name: r, kind: TrainingRuntime");
    submit(&own, &[], &torch()).says("unknown", "the TrainingRuntime r");
    let in_team = torch().replace("ClusterTraining", "Training").replace("name: r", "name: r, namespace: team");
    submit(&own, &[], &in_team).says("fits", "");
    submit(&job("trainer: {resourcesPerNode: {limits: {nvidia.com/gpu: 8}}}"), &[], "").says("unschedulable", "8 GPUs");
}

#[test]
fn berths_patch_repeats_the_lists_that_it_replaces() {
    let affinity = "affinity: {nodeAffinity: {requiredDuringSchedulingIgnoredDuringExecution: \
                    {nodeSelectorTerms: [{matchExpressions: [{key: team, operator: Exists}]}]}}}";
    let runtime = torch()
        .replace("containers:", &format!("tolerations: [{{key: gpu, operator: Exists}}], {affinity}, containers:"));
    let template = r#"{kind: ConfigMap, metadata: {name: t, namespace: team, labels: {ray.io/config-type: compute-template}},
        data: {cpu: '1', memory: '1', berth.node-affinity: '!spot'}}"#;
    let submitted = submit(&job(""), &["t"], &(runtime + template));
    let spec = &submitted.sets()[0].pod.spec;
    assert_eq!(Vec::from_iter(spec.tolerations.iter().map(|one| &one.key)), ["team", "gpu"]);
    let required = &spec.node_affinity().unwrap().node_selector_terms[0].match_expressions;
    assert_eq!(Vec::from_iter(required.iter().map(|one| &one.key)), ["team", "spot"]);

    let elsewhere = torch().replace("containers:", "nodeSelector: {team: b}, containers:");
    submit(&job(""), &[], &elsewhere).says("conflict", "team");
}

#[test]
fn berths_patch_comes_after_the_users_and_before_kueues() {
    let own = "{manager: a.io/me, trainingRuntimeSpec: {template: {spec: {replicatedJobs: \
               [{name: node, template: {spec: {template: {spec: {tolerations: [{key: mine, operator: Exists}]}}}}}]}}}}";
    let submitted =
        submit(&job(&format!("runtimePatches: [{own}, {{manager: kueue.x-k8s.io/manager}}]")), &[], &torch());
    let managers = |object: &Value| {
        json!(Vec::from_iter(object["spec"]["runtimePatches"].as_array().unwrap().iter().map(|it| &it["manager"])))
    };
    assert_eq!(managers(submitted.object()), json!(["a.io/me", "berth.dev/placement", "kueue.x-k8s.io/manager"]));
    assert_eq!(patched(submitted.object(), 1)["spec"]["tolerations"][1]["key"], "mine");
    assert_eq!(managers(&copy(submitted.object().clone(), "y")), json!(["a.io/me", "berth.dev/placement"]));
}

#[test]
fn no_other_patch_gets_around_the_policy() {
    let by = |manager| {
        let job_patch = "{name: node, template: {spec: {template: {spec: {nodeSelector: {team: b}}}}}}";
        let patch = format!(
            "{{manager: {manager}, trainingRuntimeSpec: {{template: {{spec: {{replicatedJobs: [{job_patch}]}}}}}}}}"
        );
        submit(&job(&format!("runtimePatches: [{patch}]")), &[], &torch())
    };
    by("a.io/me").says("conflict", r#""b" in the manifest"#);
    assert!(!by("kueue.x-k8s.io/manager").object().to_string().contains(r#""team":"b""#));
}

#[test]
fn the_clusters_definition_tells_which_field_takes_placement() {
    let with = |field: &str| {
        let schema =
            format!("{{openAPIV3Schema: {{properties: {{spec: {{properties: {{{field}: {{type: array}}}}}}}}}}}}");
        let definition = format!(
            "{{kind: CustomResourceDefinition, metadata: {{name: trainjobs.trainer.kubeflow.org}}, spec: {{versions: [{{schema: {schema}}}]}}}}"
        );
        submit(&job(""), &[], &(torch() + &definition))
    };
    assert_eq!(patched(with("runtimePatches").object(), 0)["spec"]["nodeSelector"]["team"], "a");
    assert_eq!(
        with("podTemplateOverrides").object()["spec"]["podTemplateOverrides"][0]["spec"]["nodeSelector"]["team"],
        "a"
    );
    let oldest = with("podSpecOverrides");
    assert_eq!(oldest.object()["spec"], json!({ "runtimeRef": { "name": "r" } }));
    assert!(oldest.forecast().warnings.iter().any(|warning| warning.message.contains("Trainer 2.1 or later")));
}

#[test]
fn its_pods_are_found_through_its_job_set() {
    let made = |version, kind, name, owner| {
        let owner = format!("ownerReferences: [{{kind: {owner}, name: x, controller: true}}]");
        format!("{{apiVersion: {version}, kind: {kind}, metadata: {{name: {name}, namespace: team, {owner}}}}}\n---\n")
    };
    let labels = "jobset.sigs.k8s.io/jobset-name: x, jobset.sigs.k8s.io/replicatedjob-name: node";
    let links =
        made("jobset.x-k8s.io/v1alpha2", "JobSet", "x", "TrainJob") + &made("batch/v1", "Job", "x-node-0", "JobSet");
    assert_eq!(
        found(&job(""), &(torch() + &links + &running("p", ["batch/v1", "Job", "x-node-0"], labels))),
        "node: p"
    );
}
