use berth_workloads::listed::Listed;
use proptest::prelude::*;
use serde_json::json;

use super::{found, manifest, running, submit};
use crate::{
    fixtures::{kind_of, seeded, yaml},
    kinds::batch,
};

fn application(spec: &str, executor: &str) -> String {
    manifest(
        "sparkoperator.k8s.io/v1beta2",
        "SparkApplication",
        &format!("driver: {{}}, executor: {{{executor}}}, {spec}"),
    )
}

#[test]
fn a_pod_has_its_heap_and_an_overhead() {
    let python = "mainApplicationFile: local:///pi.py";
    let conf = |settings: &str| format!("sparkConf: {{{settings}}}");
    let off_heap = conf("spark.memory.offHeap.enabled: 'true', spark.memory.offHeap.size: 1g");
    for (spec, executor, pods) in [
        ("", "", "1 x cpu=1 memory=1408Mi"),
        ("type: Python", "memory: 512m", "1 x cpu=1 memory=896Mi"),
        ("", "instances: 5, cores: 2, memory: 4G", "5 x cpu=2 memory=4505Mi"),
        ("", "cores: 4, coreRequest: 500m, coreLimit: '8', memory: '2048'", "1 x cpu=500m memory=2432Mi"),
        ("", "coreLimit: '8', memory: 4gb, memoryOverhead: 100m", "1 x cpu=1 memory=4196Mi"),
        (python, "", "1 x cpu=1 memory=1433Mi"),
        (&format!("{python}, {}", conf("spark.executor.pyspark.memory: 1g")), "", "1 x cpu=1 memory=2457Mi"),
        (&conf("spark.executor.pyspark.memory: 1g"), "", "1 x cpu=1 memory=1408Mi"),
        ("memoryOverheadFactor: '0.5'", "memory: 2g", "1 x cpu=1 memory=3Gi"),
        (
            &format!("memoryOverheadFactor: '0.5', {}", conf("spark.executor.memoryOverheadFactor: '1'")),
            "memory: 2g",
            "1 x cpu=1 memory=4Gi",
        ),
        (&off_heap, "", "1 x cpu=1 memory=2432Mi"),
        (
            &conf("spark.executor.instances: '3', spark.executor.cores: '2', spark.executor.memory: 8g"),
            "cores: 3",
            "3 x cpu=3 memory=9011Mi",
        ),
        ("", "gpu: {name: amd.com/gpu, quantity: 2}", "1 x amd.com/gpu=2 cpu=1 memory=1408Mi"),
        (
            &conf("spark.executor.resource.gpu.amount: '1', spark.executor.resource.gpu.vendor: nvidia.com"),
            "sidecars: [{name: s, resources: {requests: {cpu: 1}}}]",
            "1 x cpu=2 memory=1408Mi nvidia.com/gpu=1",
        ),
        ("dynamicAllocation: {enabled: true, maxExecutors: 9}", "", "0 x cpu=1 memory=1408Mi"),
        (
            "dynamicAllocation: {enabled: true, minExecutors: 2, initialExecutors: 3}",
            "instances: 1",
            "3 x cpu=1 memory=1408Mi",
        ),
        ("dynamicAllocation: {enabled: false, minExecutors: 2}", "", "1 x cpu=1 memory=1408Mi"),
    ] {
        let all = submit(&application(spec, executor), &[], "").has_the_policy().pods();
        assert_eq!(all.split_once("; executor ").unwrap().1, pods, "{spec} {executor}");
    }
    assert!(submit(&application(&off_heap, ""), &[], "").pods().starts_with("driver 1 x cpu=1 memory=1408Mi;"));
}

#[test]
fn a_size_that_spark_would_refuse_is_an_error_at_its_field() {
    for size in ["2Gi", "1.5g", "-1g", "g", "99999999999999999999p"] {
        let error = batch(&application("", &format!("memory: {size}")), &[], "").err().unwrap();
        assert!(error.contains("spec.executor.memory: Spark takes a whole number"), "{error}");
    }
}

#[test]
fn a_template_is_written_in_sparks_own_fields() {
    let submitted = submit(&application("", ""), &["gpu"], "");
    assert_eq!(submitted.pods(), "driver 1 x cpu=1 memory=1408Mi; executor 1 x cpu=1 memory=2Gi nvidia.com/gpu=1");
    let executor = &submitted.object()["spec"]["executor"];
    let written = ["cores", "coreLimit", "memory", "memoryLimit", "gpu"].map(|field| &executor[field]);
    assert_eq!(json!(written), json!([1, "1", "1664m", null, { "name": "nvidia.com/gpu", "quantity": 1 }]));
    submit(&application("", "memory: 8g"), &["gpu"], "").says("conflict", "9011Mi");
    submit(&application("", "memoryOverhead: 8g"), &["gpu"], "").says("conflict", "8642Mi with the least heap");
}

#[test]
fn placement_keeps_to_what_the_operator_takes() {
    let shared = submit(&application("nodeSelector: {kubernetes.io/os: linux}", ""), &[], "");
    shared.has_the_policy().says("fits", "");
    assert_eq!(shared.object()["spec"]["sparkConf"]["spark.kubernetes.driver.node.selector.team"], "a");
    submit(&application("nodeSelector: {a: b}", "nodeSelector: {a: b}"), &[], "").says("rejected", "and not both");
    submit(&application("", "template: {spec: {nodeSelector: {team: b}}}"), &[], "").says("conflict", "team");
    submit(&application("batchScheduler: yunikorn", ""), &[], "").says("unknown", "yunikorn");
    submit(&application("", "instances: 500"), &[], "").says("unschedulable", "Start with 7 replicas of executor");
}

#[test]
fn executors_belong_to_the_application_and_not_to_its_driver() {
    let labels = |role| format!("sparkoperator.k8s.io/app-name: x, spark-role: {role}");
    let pods = running("x-driver", ["sparkoperator.k8s.io/v1beta2", "SparkApplication", "x"], &labels("driver"))
        + &running("exec-1", ["v1", "Pod", "x-driver"], &labels("executor"));
    assert_eq!(found(&application("", ""), &pods), "driver: x-driver; executor: exec-1");
}

#[test]
fn a_list_keeps_no_variable_and_no_address() {
    let conf = "sparkConf: {spark.executorEnv.memory: hush, spark.hadoop.fs.secret: hush}";
    for file in ["'https://me:hush@host/a.py'", "'https://host/a.py?hush'"] {
        let object = yaml(&application(&format!("mainApplicationFile: {file}, {conf}"), "envVars: {memory: hush}"));
        assert!(!Listed::of(kind_of(&object), object).unwrap().object().to_string().contains("hush"));
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 40, ..seeded() })]

    #[test]
    fn a_pod_takes_all_but_a_mebibyte_or_two_of_its_templates_memory(gibibytes in 1..900_i64, factor in 0.0..1.0) {
        let template = format!(
            "{{kind: ConfigMap, metadata: {{name: t, namespace: team, labels: {{ray.io/config-type: compute-template}}}}, \
             data: {{cpu: '1', memory: '{gibibytes}'}}}}"
        );
        let submitted = submit(&application(&format!("memoryOverheadFactor: '{factor}'"), ""), &["t"], &template);
        let unused = (gibibytes << 10) - (submitted.sets()[1].pod.requests()["memory"].to_units() >> 20);
        prop_assert!((0..=2).contains(&unused), "{unused}");
    }
}
