use super::{found, manifest, running, submit};

const MODEL: &str = "model: {modelFormat: {name: sklearn}, storageUri: s3://m}";

fn service(predictor: &str, more: &str) -> String {
    manifest("serving.kserve.io/v1beta1", "InferenceService", &format!("predictor: {{{predictor}}}, {more}"))
}

/// It asks for as many CPUs as `cpu` says, which tells it from the others.
fn runtime(name: &str, cpu: u32, format: &str, more: &str) -> String {
    let container =
        format!("{{name: kserve-container, image: i, resources: {{requests: {{cpu: {cpu}, memory: 1Gi}}}}}}");
    let spec = format!("supportedModelFormats: [{{name: sklearn, {format}}}], containers: [{container}], {more}");
    format!(
        "{{apiVersion: serving.kserve.io/v1alpha1, kind: ClusterServingRuntime, metadata: {{name: {name}}}, spec: {{{spec}}}}}\n---\n"
    )
}

fn usual() -> String {
    runtime("usual", 2, "autoSelect: true", "")
}

fn config_map(namespace: &str, name: &str, data: &str) -> String {
    format!("{{kind: ConfigMap, metadata: {{name: {name}, namespace: {namespace}}}, data: {{{data}}}}}\n---\n")
}

#[test]
fn a_component_has_its_runtimes_size_or_else_kserves() {
    let custom = |size| format!("containers: [{{name: c, image: i, resources: {{{size}}}}}]");
    for (predictor, more, pods) in [
        (MODEL, "", "predictor 1 x cpu=2 memory=1Gi"),
        (
            "sklearn: {storageUri: s3://m, resources: {requests: {cpu: 3}}}, minReplicas: 2",
            "",
            "predictor 2 x cpu=3 memory=1Gi",
        ),
        (&format!("{MODEL}, minReplicas: 0, logger: {{}}"), "", "predictor 1 x cpu=2100m memory=1124Mi"),
        (&MODEL.replace("s3", "oci"), "", "predictor 1 x cpu=2010m memory=1039Mi"),
        (&custom(""), "", "predictor 1 x cpu=1 memory=2Gi"),
        (&custom("limits: {cpu: 4}"), "", "predictor 1 x cpu=1 memory=2Gi"),
        (
            MODEL,
            &format!("transformer: {{{}, minReplicas: 3}}", custom("")),
            "predictor 1 x cpu=2 memory=1Gi; transformer 3 x cpu=1 memory=2Gi",
        ),
    ] {
        assert_eq!(submit(&service(predictor, more), &[], &usual()).has_the_policy().pods(), pods, "{predictor}");
    }
    assert_eq!(
        submit(&service(MODEL, ""), &["gpu"], &usual()).pods(),
        "predictor 1 x cpu=1 memory=2Gi nvidia.com/gpu=1"
    );
    submit(&service(&custom("requests: {cpu: 4}"), ""), &[], "").says("rejected", "limit");
    submit(&service(&MODEL.replace("s3://m", "pvc://gone/m"), ""), &[], &usual()).says("unschedulable", "gone");

    submit(&service(MODEL, "transformer: {}"), &[], &usual()).says("rejected", "spec.transformer has neither");

    submit(&service(&format!("{MODEL}, minReplicas: 3, maxReplicas: 2"), ""), &[], &usual()).says("rejected", "above");

    let configured = |namespace| {
        let config = config_map(
            namespace,
            "inferenceservice-config",
            r#"inferenceService: '{"resource": {"cpuRequest": "250m"}}'"#,
        );
        submit(&service(&custom(""), ""), &[], &config).pods()
    };
    assert_eq!(
        [configured("kserve"), configured("team")],
        ["predictor 1 x cpu=250m", "predictor 1 x cpu=1 memory=2Gi"]
    );
}

#[test]
fn a_server_with_no_size_at_all_is_given_kserves_requests() {
    let bare = usual().replace("requests: {cpu: 2, memory: 1Gi}", "");
    let submitted = submit(&service(MODEL, ""), &[], &bare);
    let size = &submitted.object()["spec"]["predictor"]["model"]["resources"];
    assert_eq!(*size, serde_json::json!({ "requests": { "cpu": "1", "memory": "2Gi" } }));
}

#[test]
fn the_runtime_is_chosen_as_kserve_chooses_it() {
    let other = |format: &str, more| runtime("a-other", 3, &format!("autoSelect: true, {format}"), more);
    let in_team =
        runtime("z", 3, "autoSelect: true", "").replace("Cluster", "").replace("name: z", "name: z, namespace: team");
    let ranked = runtime("usual", 2, "autoSelect: true, priority: 1", "");
    for (objects, model, cpu) in [
        (ranked.clone() + &other("", ""), "", 2),
        (ranked.clone() + &other("priority: 2", ""), "", 3),
        (ranked.clone() + &in_team, "", 3),
        (ranked.clone() + &other("priority: 2", "disabled: true"), "", 2),
        (ranked.clone() + &other("priority: 2", "multiModel: true"), "", 2),
        (ranked.clone() + &other("priority: 2", "protocolVersions: [v2]"), "", 2),
        (ranked.clone() + &other("priority: 2", "protocolVersions: [v2]"), "protocolVersion: v2, ", 3),
        (ranked + &runtime("manual", 3, "", ""), "runtime: manual, ", 3),
    ] {
        let service = service(&MODEL.replace("model: {", &format!("model: {{{model}")), "");
        assert_eq!(submit(&service, &[], &objects).pods(), format!("predictor 1 x cpu={cpu} memory=1Gi"), "{objects}");
    }
    submit(&service(MODEL, ""), &[], "").says("unknown", "for the format sklearn");
    let named = service(&MODEL.replace("model: {", "model: {runtime: mine, "), "");
    submit(&named, &[], &usual()).says("unknown", "the serving runtime mine");
    submit(&named, &[], &runtime("mine", 1, "", "disabled: true")).says("rejected", "is disabled");
}

#[test]
fn the_workers_follow_from_the_models_parallelism() {
    let runtime = runtime(
        "wide",
        1,
        "autoSelect: true",
        "workerSpec: {tensorParallelSize: 2, containers: [{name: worker-container}]}",
    );
    let gpus = |count| format!("resources: {{requests: {{nvidia.com/gpu: {count}}}}}");
    let head = |count| format!("predictor 1 x cpu=1 memory=1Gi nvidia.com/gpu={count}");
    for (model, workers, pods) in [
        (String::new(), "pipelineParallelSize: 2".to_owned(), format!("{}; worker 3 x nvidia.com/gpu=1", head(1))),
        (gpus(4), "pipelineParallelSize: 3".to_owned(), format!("{}; worker 2 x nvidia.com/gpu=1", head(4))),
        (
            String::new(),
            format!("pipelineParallelSize: 5, containers: [{{{}}}]", gpus(4)),
            format!("{}; worker 2 x nvidia.com/gpu=4", head(2)),
        ),
    ] {
        let predictor = format!("{}, workerSpec: {{{workers}}}", MODEL.replace("s3://m", &format!("s3://m, {model}")));
        assert_eq!(submit(&service(&predictor, ""), &[], &runtime).has_the_policy().pods(), pods);
    }
}

#[test]
fn knative_is_given_only_the_fields_that_it_allows() {
    let knative = |flags: &str, predictor: &str| {
        let mode =
            config_map("kserve", "inferenceservice-config", r#"deploy: '{"defaultDeploymentMode": "Serverless"}'"#);
        submit(
            &service(predictor, ""),
            &[],
            &(usual() + &mode + &config_map("knative-serving", "config-features", flags)),
        )
    };
    let open = knative("kubernetes.podspec-nodeselector: enabled, kubernetes.podspec-tolerations: enabled", MODEL);
    assert_eq!(open.has_the_policy().pods(), "predictor 1 x cpu=2025m memory=1Gi");
    let unseen =
        service(MODEL, "").replace("name: x", "name: x, annotations: {serving.kserve.io/deploymentMode: Knative}");
    submit(&unseen, &[], &usual()).says("unknown", "unless kubernetes.podspec-nodeselector is enabled");
    let closed = knative("", MODEL);
    closed.says("fits", "does not get the nodeSelector and tolerations of the namespace");
    assert_eq!(closed.object()["spec"]["predictor"].as_object().unwrap().len(), 1);
    knative("", &format!("{MODEL}, nodeSelector: {{team: a}}")).says("rejected", "kubernetes.podspec-nodeselector");
}

#[test]
fn its_pods_are_found_below_knatives_objects() {
    let labels = "serving.kserve.io/inferenceservice: x, component: predictor";
    let pod = running("p", ["apps/v1", "ReplicaSet", "x-predictor-00001-deployment-1"], labels);
    assert_eq!(found(&service(MODEL, ""), &(usual() + &pod)), "predictor: p");
}
