//! Each kind's pod sets, and where its placement is written.

use berth_model::forecast::{Code, Forecast, Verdict};
use berth_placement::forecast::Detail;
use berth_workloads::{
    batch::Batch,
    listed::Listed,
    render::{self, Options},
    snapshot_file,
};
use serde_json::{Value, json};

use crate::fixtures::kind_of;

/// Only `team` has a policy, which lets pods onto the tainted node and keeps them there.
const CLUSTER: &str = r#"
{kind: Node, metadata: {name: own, labels: {kubernetes.io/os: linux, team: a}}, spec: {taints: [{key: team, effect: NoSchedule}]},
 status: {allocatable: {cpu: 8, memory: 32Gi, pods: 110, nvidia.com/gpu: 1}}}
---
{kind: Node, metadata: {name: win, labels: {kubernetes.io/os: windows}}, status: {allocatable: {cpu: 8, memory: 32Gi, pods: 110}}}
---
{kind: Namespace, metadata: {name: team, annotations: {controller.devfile.io/node-selector: '{"team": "a"}',
 controller.devfile.io/pod-tolerations: '[{"key": "team", "operator": "Exists"}]'}}}
---
{kind: ConfigMap, metadata: {name: gpu, namespace: team, labels: {ray.io/config-type: compute-template}}, data: {cpu: '1', memory: '2', gpu: '1'}}
---
{apiVersion: ray.io/v1, kind: RayCluster, metadata: {name: live, namespace: team},
 spec: {headGroupSpec: {template: {spec: {containers: [{image: 'ray:live'}]}}}}}
"#;
const POD: &str = "template: {metadata: {labels: {app: x}}, spec: {containers: [{name: c, image: 'ray:1'}]}}";
const SELECTOR: &str = "selector: {matchLabels: {app: x}}";
const ASYNC: &str = "started: true, template: {attributes: {controller.devfile.io/storage-type: async}, components: [{name: c, container: {image: i}}]}";
const SUBMARINER: &str = "clusterID: east, brokerK8sApiServer: b, brokerK8sRemoteNamespace: n";

pub fn batch(text: &str, templates: &[&str], more_objects: &str) -> Result<Batch, String> {
    let snapshot = snapshot_file::read(&format!("{CLUSTER}---\n{more_objects}")).unwrap();
    let templates = templates.iter().map(|choice| choice.parse().unwrap()).collect();
    let options = Options { templates, ..Options::new("team") };
    Batch::render(text, &options, &snapshot).map_err(|problem| problem.to_string())
}

fn manifest(kind: &str, spec: &str) -> String {
    format!("{{kind: {kind}, metadata: {{name: x}}, spec: {{{spec}}}}}")
}

/// Also checks that rendering again changes nothing, and that a list shows what the whole object would.
#[track_caller]
fn rendered(kind: &str, spec: &str, templates: &[&str], more_objects: &str) -> (Value, Forecast) {
    let once = batch(&manifest(kind, spec), templates, more_objects).unwrap();
    let object = once.items[0].object().clone();
    assert_eq!(*batch(&object.to_string(), &[], more_objects).unwrap().items[0].object(), object, "{kind}");
    let spec = kind_of(&object);
    let shown = |object: &Value| {
        let sets =
            spec.slots(object, &once.snapshot).unwrap().into_iter().map(|slot| (slot.name, slot.count, slot.selector));
        let uses = render::template_uses(spec, object, "team", &once.snapshot).into_iter();
        (sets.collect::<Vec<_>>(), uses.map(|one| (one.pod_set, one.template, one.standing)).collect::<Vec<_>>())
    };
    assert_eq!(shown(&Listed::of(spec, object.clone()).unwrap().object()), shown(&object), "{kind}");
    (object, once.forecasts(Detail::Names).remove(0))
}

#[test]
fn a_list_keeps_no_environment_value_command_or_foreign_annotation() {
    let container =
        json!({ "name": "c", "env": [{ "name": "A", "value": "hush" }], "command": ["hush"], "new": "hush" });
    let head = json!({ "rayStartParams": { "type": "hush" }, "template": { "spec": { "containers": [container] } } });
    let job = json!({
        "kind": "RayJob",
        "metadata": { "name": "x", "annotations": { "kubectl.kubernetes.io/last-applied-configuration": "hush" } },
        "spec": { "entrypoint": "hush", "runtimeEnvYAML": "hush", "rayClusterSpec": { "headGroupSpec": head } },
        "status": { "jobDeploymentStatus": "Failed", "message": "hush" },
    });
    let listed = Listed::of(kind_of(&job), job).unwrap();
    assert!(!listed.object().to_string().contains("hush"), "{}", listed.object());
    assert!(listed.kind.ending(&listed.object()).unwrap().failed);
}

fn warning(forecast: &Forecast, code: Code) -> Option<&str> {
    forecast.warnings.iter().find(|warning| warning.code == code).map(|warning| warning.message.as_str())
}

#[test]
fn the_namespaces_policy_holds_for_every_pod_set_of_every_kind() {
    let ray = format!("headGroupSpec: {{{POD}}}, workerGroupSpecs: [{{groupName: w, replicas: 2, {POD}}}]");
    let (ending, replicated) = (POD.replace("spec: {", "spec: {restartPolicy: Never, "), format!("{SELECTOR}, {POD}"));
    let cases = [
        ("Pod", "containers: [{name: c, image: i}]".to_owned(), "main 1"),
        ("CronJob", format!("schedule: '@daily', jobTemplate: {{spec: {{parallelism: 2, {ending}}}}}"), "main 2"),
        ("Deployment", format!("replicas: 3, {replicated}"), "main 3"),
        ("ReplicaSet", replicated.clone(), "main 1"),
        ("StatefulSet", format!("replicas: 2, {replicated}"), "main 2"),
        ("DaemonSet", replicated.clone(), "main 1"),
        (
            "JobSet",
            format!("replicatedJobs: [{{name: a, replicas: 2, template: {{spec: {{parallelism: 3, {POD}}}}}}}]"),
            "a 6",
        ),
        ("RayService", format!("rayClusterConfig: {{{ray}}}"), "head 1, w 2"),
        ("RayJob", format!("rayClusterSpec: {{{ray}}}"), "head 1, w 2, submitter 1"),
        ("RayJob", format!("submissionMode: SidecarMode, rayClusterSpec: {{{ray}}}"), "head 1, w 2"),
        ("RayJob", "clusterSelector: {ray.io/cluster: live}".to_owned(), "submitter 1"),
        ("DevWorkspace", ASYNC.to_owned(), "workspace 1, cleanup 1, async-storage 1"),
        (
            "DevWorkspace",
            "started: true, template: {attributes: {controller.devfile.io/storage-type: ephemeral}}".to_owned(),
            "workspace 1",
        ),
    ];
    for (kind, spec, expected) in cases {
        let (_, forecast) = rendered(kind, &spec, &[], "");
        let sets: Vec<_> = forecast.pod_sets.iter().map(|set| format!("{} {}", set.name, set.placed)).collect();
        assert_eq!((sets.join(", ").as_str(), forecast.verdict), (expected, Verdict::Fits), "{kind}");
        assert!(forecast.pod_sets.iter().all(|set| set.feasible.names().join(" ") == "own"), "{kind}");
        assert_eq!(warning(&forecast, Code::UnknownField), None);
    }
}

#[test]
fn a_submitter_gets_the_operators_size_unless_a_template_is_chosen_for_it_by_name() {
    let spec = format!("rayClusterSpec: {{headGroupSpec: {{{POD}}}}}");
    let submitter = |choice| {
        rendered("RayJob", &spec, &[choice], "").0["spec"]["submitterPodTemplate"]["spec"]["containers"][0].clone()
    };
    assert_eq!(
        json!([submitter("gpu")["image"], submitter("gpu")["resources"]["requests"]]),
        json!(["ray:1", { "cpu": "500m", "memory": "200Mi" }])
    );
    assert_eq!(submitter("submitter=gpu")["resources"]["requests"]["memory"], "2Gi");
}

#[test]
fn a_submitter_whose_cluster_cannot_be_read_is_left_alone_with_a_warning() {
    let (object, forecast) = rendered("RayJob", "clusterSelector: {ray.io/cluster: gone}", &[], "");
    assert!(object["spec"].get("submitterPodTemplate").is_none() && warning(&forecast, Code::NotPlaced).is_some());
}

#[test]
fn a_workspaces_size_goes_on_its_component_and_its_patch_carries_all_tolerations() {
    let own = "attributes: {pod-overrides: {spec: {tolerations: [{key: mine, operator: Exists}]}}}";
    let spec = format!("started: true, template: {{components: [{{name: c, container: {{image: i}}, {own}}}]}}");
    let (object, _) = rendered("DevWorkspace", &spec, &["gpu"], "");
    let (template, component) = (&object["spec"]["template"], &object["spec"]["template"]["components"][0]);
    assert_eq!(
        component["container"],
        json!({ "image": "i", "cpuRequest": "1", "cpuLimit": "1", "memoryRequest": "2Gi", "memoryLimit": "2Gi" })
    );
    assert_eq!(component["attributes"]["container-overrides"]["resources"]["limits"], json!({ "nvidia.com/gpu": "1" }));
    let tolerations = &template["attributes"]["pod-overrides"]["spec"]["tolerations"];
    assert_eq!([&tolerations[0]["key"], &tolerations[1]["key"]], ["mine", "team"]);
}

#[test]
fn a_workspace_that_starts_and_could_never_be_cleaned_up_is_warned() {
    let policy = r#"{kind: Namespace, metadata: {name: team, annotations: {controller.devfile.io/node-selector: '{"team": "a"}'}}}"#;
    let spec = "started: true, template: {attributes: {pod-overrides: {spec: {tolerations: [{operator: Exists}]}}}}";
    let (_, forecast) = rendered("DevWorkspace", spec, &[], policy);
    assert!(
        forecast.verdict == Verdict::Fits && warning(&forecast, Code::CleanupUnschedulable).is_some(),
        "{forecast:?}"
    );
}

#[test]
fn a_partial_submariner_keeps_what_was_given_and_tells_of_the_windows_node() {
    let (object, forecast) =
        rendered("Submariner", &format!("{SUBMARINER}, natEnabled: false, ceIPSecPSK: hunter22"), &[], "");
    let spec = &object["spec"];
    assert_eq!(
        json!([spec["natEnabled"], spec["cableDriver"], spec["nodeSelector"]["kubernetes.io/os"]]),
        json!([false, "libreswan", "linux"])
    );
    let is_default = |field| forecast.completed.iter().find(|one| one.field == field).unwrap().is_default;
    assert_eq!([is_default("spec.natEnabled"), is_default("spec.cableDriver")], [false, true]);
    assert!(warning(&forecast, Code::NodesNotCovered).unwrap().contains("win (runs Windows"));
    assert!(warning(&forecast, Code::NoGateway).is_some() && !json!(forecast).to_string().contains("hunter22"));

    let (_, forecast) = rendered("Submariner", "clusterID: east", &[], "");
    assert_eq!(
        forecast.errors[0].message,
        "There is no default for spec.brokerK8sApiServer and spec.brokerK8sRemoteNamespace."
    );
}

#[test]
fn a_workloads_own_pods_count_against_neither_room_nor_quota() {
    let running = |owner: &str| {
        let metadata = format!(
            "{{name: p, namespace: team, labels: {{app: x}}, ownerReferences: [{{kind: ReplicaSet, name: {owner}, controller: true}}]}}"
        );
        let quota =
            "{kind: ResourceQuota, metadata: {name: q, namespace: team}, status: {hard: {pods: 1}, used: {pods: 1}}}";
        format!(
            "{{kind: Pod, metadata: {metadata}, spec: {{nodeName: own, containers: [{{resources: {{limits: {{cpu: 8}}}}}}]}}}}\n---\n{quota}"
        )
    };
    let spec = format!("strategy: {{type: Recreate}}, {SELECTOR}, {POD}");
    assert_eq!(rendered("Deployment", &spec, &["gpu"], &running("x-5d9c")).1.verdict, Verdict::Fits);
    assert_eq!(rendered("Deployment", &spec, &["gpu"], &running("x-two-5d9c")).1.verdict, Verdict::Waits);
}
