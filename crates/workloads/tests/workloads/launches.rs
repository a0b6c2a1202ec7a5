//! Launching by intent, and choosing hardware by its model.

use berth_k8s::Catalog;
use berth_model::{forecast::Verdict, problem::Problem};
use berth_placement::{forecast::Detail, snapshot::Snapshot};
use berth_workloads::{batch::Batch, companions, documents, forms, running};
use itertools::Itertools;
use proptest::prelude::*;
use serde_json::{Value, json};

use crate::fixtures::{cluster, manifest_of, rule, seeded, yaml};

const H100: &str = "nvidia.com/gpu.product: NVIDIA-H100-80GB-HBM3";
const POD: &str = "/spec/template/spec";

/// Two nodes of 8 H100 with these taints, one of 4 L4, and more.
fn fleet(taints: &str, more: &[&str]) -> Snapshot {
    let node = |name: &str, label: &str, gpus: u32, taints: &str| {
        format!(
            "{{kind: Node, metadata: {{name: {name}, labels: {{kubernetes.io/os: linux, {label}}}}}, spec: {{taints: [{taints}]}}, \
             status: {{allocatable: {{pods: 9, cpu: 64, memory: 512Gi, nvidia.com/gpu: {gpus}}}}}}}"
        )
    };
    let nodes = [
        node("h1", H100, 8, taints),
        node("h2", H100, 8, taints),
        node("l", "nvidia.com/gpu.product: NVIDIA-L4", 4, ""),
    ];
    cluster(&nodes.iter().map(String::as_str).chain(more.iter().copied()).collect_vec()).with([Catalog::at("shared")])
}

/// It allows one or two GPUs.
fn template(namespace: &str, selector: &str, more: &str) -> String {
    let ranges = r#"berth.ranges: '{"nvidia.com/gpu": {"min": 1, "max": 2}}'"#;
    let data = format!(
        "cpu: '4', memory: '16', gpu: '1', node_selector: '{}', {ranges}, {more}",
        yaml(&format!("{{{selector}}}"))
    );
    let labels = "labels: {ray.io/config-type: compute-template}";
    format!("{{kind: ConfigMap, metadata: {{name: few, namespace: {namespace}, {labels}}}, data: {{{data}}}}}")
}

fn launch(fields: &str, snapshot: &Snapshot) -> Result<Batch, Problem> {
    let request = yaml(&format!("{{name: ddp, image: registry.example/app, {fields}}}"));
    let (text, options) = manifest_of(&forms::from_request(&request.to_string(), "")?, snapshot)?;
    Batch::render(&text, &options, snapshot)
}

fn objects(fields: &str, snapshot: &Snapshot) -> Vec<Value> {
    launch(fields, snapshot).unwrap().items.iter().map(|item| item.object().clone()).collect()
}

/// The verdict with the nodes that would take a pod, or the refusal.
fn outcome(fields: &str, snapshot: &Snapshot) -> String {
    let said = launch(fields, snapshot).map(|batch| batch.forecasts(Detail::Names).remove(0));
    said.map_or_else(
        |problem| problem.to_string(),
        |it| format!("{} {}", it.verdict, it.pod_sets[0].feasible.names().join(" ")),
    )
}

fn variables(job: &Value) -> String {
    let env = job.pointer(POD).unwrap()["containers"][0]["env"].as_array().unwrap();
    env.iter().filter_map(|one| Some(format!("{}={}", one["name"].as_str()?, one["value"].as_str()?))).join(" ")
}

#[test]
fn a_training_run_is_an_indexed_job_whose_pods_can_find_the_first() {
    let snapshot = fleet("{key: nvidia.com/gpu, effect: NoSchedule}", &[]);
    let fields = "gpus: 'h100:8', nodes: 2, command: [torchrun, a b.py]";
    let [job, service] = &objects(fields, &snapshot)[..] else { panic!("two objects") };
    let (spec, pod) = (&job["spec"], job.pointer(POD).unwrap());
    assert_eq!(
        json!([spec["completionMode"], spec["completions"], spec["activeDeadlineSeconds"]]),
        json!(["Indexed", 2, 86_400])
    );
    assert_eq!(
        variables(job),
        "PET_NNODES=2 PET_NPROC_PER_NODE=8 PET_MASTER_ADDR=ddp-0.ddp PET_MASTER_PORT=29500 PET_RDZV_CONF=timeout=604800"
    );
    assert_eq!(pod["containers"][0]["command"], json!(["torchrun", "a b.py"]));
    assert_eq!(
        pod["containers"][0]["resources"]["limits"],
        json!({ "cpu": "64", "memory": "512Gi", "nvidia.com/gpu": "8" })
    );
    assert_eq!((&pod["subdomain"], &service["spec"]["clusterIP"]), (&service["metadata"]["name"], &json!("None")));
    assert_eq!(pod["volumes"][0]["emptyDir"]["medium"], "Memory");
    assert_eq!(outcome(fields, &snapshot), "fits h1 h2");

    let mut copy = running::copy(job.clone(), "again");
    copy["spec"]["completions"] = 3.into();
    assert_eq!(
        companions::for_copy(&mut copy).unwrap()[0]["spec"]["selector"],
        json!({ "batch.kubernetes.io/job-name": "again" })
    );
    assert_eq!(
        variables(&copy),
        "PET_NNODES=3 PET_NPROC_PER_NODE=8 PET_MASTER_ADDR=again-0.again PET_MASTER_PORT=29500 PET_RDZV_CONF=timeout=604800"
    );
    assert_eq!(companions::of(&copy), [(companions::SERVICES, "again".to_owned())]);
}

#[test]
fn what_an_author_tells_torchrun_holds_for_a_copy_too() {
    let job = objects("gpus: 'h100:8', env: {PET_NPROC_PER_NODE: '1'}", &fleet("", &[])).remove(0);
    assert_eq!(job.pointer(POD).unwrap()["enableServiceLinks"], false);
    let mut copy = running::copy(job, "again");
    companions::for_copy(&mut copy).unwrap();
    assert!(variables(&copy).starts_with("PET_NPROC_PER_NODE=1 PET_NNODES=1 PET_MASTER_ADDR=again-0."), "{copy}");
}

#[test]
fn a_notebook_changes_the_owner_of_no_file_but_in_its_home() {
    let pod = |fields: &str, claims: &[&str]| {
        let claims = claims
            .iter()
            .map(|name| format!("{{kind: PersistentVolumeClaim, metadata: {{name: {name}, namespace: team}}}}"));
        let snapshot = fleet("", &claims.collect_vec().iter().map(String::as_str).collect_vec());
        objects(&format!("intent: notebook, {fields}"), &snapshot)
            .iter()
            .find_map(|it| it.pointer(POD).cloned())
            .unwrap()
    };
    assert_eq!(pod("", &["ddp-home"])["securityContext"]["fsGroup"], 100);
    let beside = pod("volumes: {/data: data}", &["data"]);
    assert_eq!(beside["securityContext"], json!({ "supplementalGroups": [100] }));
    let opener = &beside["initContainers"][0];
    assert_eq!(opener["command"].as_array().unwrap()[4..], [json!("/home/jovyan")]);
    assert_eq!(opener["volumeMounts"].as_array().unwrap().len(), 1);
    assert_eq!(pod("volumes: {/data: data}", &["data", "ddp-home"])["initContainers"], Value::Null);
}

#[test]
fn a_model_is_held_to_the_template_that_gives_it() {
    let ask = |gpus: &str, template: String| outcome(&format!("gpus: '{gpus}'"), &fleet("", &[&template]));
    assert_eq!(ask("H100:2", template("team", H100, "")), "fits h1 h2");
    assert_eq!(ask("H100:8", template("team", H100, "")), "gpus: The template few allows 1 to 2 GPUs.");
    assert_eq!(ask("L4:4", template("team", H100, "")), "fits l");
    // One that selects nothing gives every model, and the pod still gets the one that was named.
    assert_eq!(ask("L4:2", template("shared", "", "")), "fits l");
    assert!(ask("L4:4", template("shared", "", "")).contains("allows 1 to 2"));
    for closed in
        [template("team", H100, "berth.disabled: 'true'"), template("shared", H100, "berth.offered-to: tier=silver")]
    {
        assert!(ask("H100:1", closed).contains("An admin keeps H100 80 GB"));
    }
    assert_eq!(ask("H100:8", template("other", H100, "")), "fits h1 h2");
}

#[test]
fn a_model_gets_around_no_taint_and_no_policy() {
    let ask = |taint: &str, more: &[&str]| outcome("gpus: H100", &fleet(taint, more));
    assert_eq!(ask("{key: team, value: other, effect: NoSchedule}", &[]).trim(), "unschedulable");
    let reserving = |tier| {
        rule(
            "r",
            &format!("namespaceSelector: {{matchLabels: {{tier: {tier}}}}}, reservedTaints: [{{key: nvidia.com/gpu}}]"),
        )
    };
    let gpus = "{key: nvidia.com/gpu, effect: NoSchedule}";
    assert!(ask(gpus, &[&reserving("silver")]).starts_with("conflict"));
    assert_eq!(ask(gpus, &[&reserving("gold")]), "fits h1 h2");
    let only_l4 = rule("r", "updates: {nodeSelector: {nvidia.com/gpu.product: NVIDIA-L4}}");
    assert!(ask("", &[&only_l4]).starts_with("conflict"));
}

#[test]
fn a_mistake_is_told_at_its_field_with_what_there_is() {
    for (fields, words) in [
        ("gpus: 'B200:1'", "gpus: This cluster has no B200. It has H100 80 GB and L4 24 GB."),
        ("gpus: 'H100:9'", "gpus: One node gives a pod 1 to 8 H100 80 GB."),
        ("gpus: '2'", "gpus: Name a model too"),
        ("gpus: 'H100:many'", "gpus: Enter a whole number"),
        ("timeLimit: soon", "timeLimit: Enter a time"),
        ("nodes: 0", "nodes: Enter 1 or more."),
        ("env: {A: '1'}, secrets: {A: hush}", "secrets.A: This variable is already set."),
        ("volumes: {data: claim}", "volumes.data: Enter a path"),
        ("registryUser: me", "registryPassword: A registry takes both"),
        ("gpu: H100", "gpu: A launch has no such field."),
    ] {
        let said = outcome(fields, &fleet("", &[]));
        assert!(said.starts_with(words), "{said}");
    }
}

#[test]
fn a_character_that_yaml_refuses_stays_as_it_was_typed() {
    let (snapshot, command) = (fleet("", &[]), "echo a\u{7f}b\u{85}c\u{2028}d");
    let request = json!({ "name": "ddp", "image": "app", "command": [command] }).to_string();
    let (text, _) = manifest_of(&forms::from_request(&request, "").unwrap(), &snapshot).unwrap();
    let job = documents::read(&text).unwrap().remove(0).value;
    assert!(job.to_string().contains(command), "{job}");
    assert_eq!(documents::read(&berth_workloads::yaml::print(&job).unwrap()).unwrap()[0].value, job);
}

#[test]
fn a_secret_is_in_a_secret_and_nowhere_else() {
    let fields = r#"intent: serve, secrets: {TOKEN: "hush\n"}, registryUser: me, registryPassword: hush"#;
    let [variables, login, deployment, service] = &objects(fields, &fleet("", &[]))[..] else { panic!("four objects") };
    assert_eq!(variables["stringData"], json!({ "TOKEN": "hush" }));
    assert!(
        login["stringData"][".dockerconfigjson"].as_str().unwrap().contains(r#"{"registry.example":{"username":"me""#)
    );
    let pod = deployment.pointer(POD).unwrap();
    assert_eq!(pod["containers"][0]["env"][0]["valueFrom"]["secretKeyRef"]["name"], variables["metadata"]["name"]);
    assert_eq!(pod["imagePullSecrets"][0]["name"], login["metadata"]["name"]);
    assert_eq!(pod["containers"][0]["readinessProbe"]["tcpSocket"]["port"], service["spec"]["ports"][0]["port"]);
    assert!(!deployment.to_string().contains("hush") && companions::of(deployment).len() == 3);
}

#[test]
fn a_notebook_gets_a_password_a_time_limit_and_the_home_that_it_had() {
    let kinds =
        |more: &[&str]| objects("intent: notebook", &fleet("", more)).iter().map(|it| it["kind"].to_string()).join(" ");
    assert_eq!(kinds(&[]), r#""PersistentVolumeClaim" "Secret" "Job" "Service""#);
    assert_eq!(
        kinds(&["{kind: PersistentVolumeClaim, metadata: {name: ddp-home, namespace: team}}"]),
        r#""Secret" "Job" "Service""#
    );
    let all = objects("intent: notebook, env: {JUPYTER_TOKEN: ''}", &fleet("", &[]));
    let env = &all[2].pointer(POD).unwrap()["containers"][0]["env"];
    assert_eq!(env[1]["valueFrom"]["secretKeyRef"]["name"], all[1]["metadata"]["name"]);
    assert_eq!(
        json!([env[2], all[1]["stringData"], all[2]["spec"]["activeDeadlineSeconds"]]),
        json!([null, { "password": "open-ddp/s" }, 28_800])
    );
    assert!(companions::of(&all[2]).iter().all(|(_, name)| name != "ddp-home"));
}

#[test]
fn a_notebook_can_do_without_a_default_storage_class() {
    let snapshot = fleet("", &["{kind: StorageClass, metadata: {name: disk}, provisioner: csi.example}"]);
    let told = |fields: &str| {
        launch(&format!("intent: notebook, gpus: L4, {fields}"), &snapshot).unwrap().forecasts(Detail::Counts)[0]
            .verdict
    };
    assert_eq!(
        ["", "storageClass: disk", "homeSize: none"].map(told),
        [Verdict::Unschedulable, Verdict::Fits, Verdict::Fits]
    );
}

#[test]
fn what_a_pod_names_and_the_cluster_lacks_holds_it_back() {
    let mut batch = launch("gpus: L4, secrets: {A: a}, secretRefs: {B: hub/token}", &fleet("", &[])).unwrap();
    let references = batch.references();
    assert_eq!(references.iter().map(|one| &one.name).collect_vec(), ["hub"]);
    batch.note_missing(&references);
    let forecast = batch.forecasts(Detail::Counts).remove(0);
    assert_eq!(
        (forecast.verdict, forecast.errors[0].code.to_string()),
        (Verdict::Waits, "secret-not-found".to_owned())
    );
}

fn seconds(limit: &str) -> Option<u64> {
    let request = json!({ "name": "a", "image": "i", "timeLimit": limit }).to_string();
    let (text, _) = manifest_of(&forms::from_request(&request, "").ok()?, &Snapshot::default()).ok()?;
    serde_json::from_str::<Value>(text.lines().next()?).ok()?["spec"]["activeDeadlineSeconds"].as_u64()
}

#[test]
fn a_time_limit_is_read_as_people_type_it() {
    assert_eq!(
        ["12", "12 hours", " 90m", "1d 12h", "1h30min"].map(seconds),
        [43_200, 43_200, 5_400, 129_600, 5_400].map(Some)
    );
    assert_eq!(["0", "-1h", "1.5h", "h", "1h 30", "2 months", "99999999d", "none"].map(seconds), [None; 8]);
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn the_parts_of_a_time_limit_add_up(days in 0..400_u64, hours in 0..48_u64, minutes in 1..90_u64, noise in ".{0,12}") {
        prop_assert_eq!(seconds(&format!("{days}d{hours} h {minutes}m")), Some(((days * 24 + hours) * 60 + minutes) * 60));
        prop_assert_ne!(seconds(&noise), Some(0));
    }
}
