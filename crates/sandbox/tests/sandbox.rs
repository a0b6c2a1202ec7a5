//! The sandbox with the real programs. Starting one is slow, so each test follows one through several steps.

#![cfg(test)]

use std::{fs, os::unix::fs::PermissionsExt, path::Path, time::Duration};

use berth_sandbox::{Contents, Error, Sandbox, Tuning};
use k8s_openapi::api::core::v1::{ConfigMap, Event, Node, Pod, ResourceQuota};
use kube::{
    Api, ResourceExt,
    api::{ApiResource, DeleteParams, DynamicObject, GroupVersionKind, ListParams, Patch, PatchParams, PostParams},
};
use rustix::process::{Pid, Signal, kill_process};
use serde_json::{Value, from_value, json};

#[tokio::test]
#[ignore = "needs a control plane; run scripts/test"]
async fn the_sample_is_loaded_once_and_changes_outlast_a_restart() {
    let root = tempfile::tempdir().unwrap();
    let dir = root.path().join("it's a \"dir\" with $spaces, ".repeat(6));
    let sandbox = Sandbox::start(&dir, Contents::Sample).await.unwrap();
    let client = sandbox.client();

    assert_eq!(Api::<Node>::all(client.clone()).list(&ListParams::default()).await.unwrap().items.len(), 25);
    let pods = Api::<Pod>::all(client.clone()).list(&ListParams::default()).await.unwrap().items;
    let waiting: Vec<_> = pods.iter().filter(|pod| !is_running(pod)).map(ResourceExt::name_any).collect();
    assert_eq!(waiting, ["transcoder-1", "finetune-1", "finetune-2", "labeler-1"]);
    assert!(pods.len() > waiting.len());
    let quota = Api::<ResourceQuota>::namespaced(client.clone(), "team-data").get("compute").await.unwrap();
    assert_eq!(json!(quota.status)["used"]["requests.cpu"], "72");

    for private in [sandbox.kubeconfig(), dir.join("control-plane")] {
        assert_eq!(fs::metadata(private).unwrap().permissions().mode() & 0o077, 0);
    }
    assert!(matches!(Sandbox::start(&dir, Contents::Sample).await, Err(Error::InUse(_))));

    Api::<ConfigMap>::namespaced(client, "default").delete("small", &DeleteParams::default()).await.unwrap();
    sandbox.stop().await;
    eventually("no process is left after a stop", async || processes_in(&dir).is_empty()).await;

    let sandbox = Sandbox::start(&dir, Contents::Sample).await.unwrap();
    let templates = Api::<ConfigMap>::namespaced(sandbox.client(), "default");
    assert!(templates.get_opt("small").await.unwrap().is_none());
    assert!(templates.get_opt("a100").await.unwrap().is_some());
    drop(sandbox);
    eventually("no process is left after a drop", async || processes_in(&dir).is_empty()).await;
}

#[tokio::test]
#[ignore = "needs a control plane; run scripts/test"]
async fn a_tuned_scheduler_starts_late_and_serves_its_metrics() {
    let dir = tempfile::tempdir().unwrap();
    let tuning = Tuning {
        scheduler_config: Some(json!({"profiles": [{"schedulerName": "tuned"}]})),
        scheduler_metrics: true,
        scheduler: false,
        controller_manager: false,
        ..Tuning::default()
    };
    let mut sandbox = Sandbox::start_with(dir.path(), Contents::Bare, tuning).await.unwrap();
    let create = PostParams::default();
    let node = json!({"metadata": {"name": "n"}, "status": {"allocatable": {"pods": "9"}}});
    Api::<Node>::all(sandbox.client()).create(&create, &from_value(node).unwrap()).await.unwrap();
    let spec = json!({"schedulerName": "tuned", "containers": [{"name": "main", "image": "none"}]});
    let pod = from_value(json!({"metadata": {"name": "p"}, "spec": spec})).unwrap();
    let pods = Api::<Pod>::namespaced(sandbox.client(), "default");
    eventually("the namespace takes a pod", async || pods.create(&create, &pod).await.is_ok()).await;
    assert!(matches!(sandbox.scheduler_metrics().await, Err(Error::NoMetrics)));

    sandbox.start_scheduler().await.unwrap();
    let scheduled = r#"scheduler_schedule_attempts_total{profile="tuned",result="scheduled"} 1"#;
    eventually("the pod is counted", async || sandbox.scheduler_metrics().await.unwrap().contains(scheduled)).await;
}

#[tokio::test]
#[ignore = "needs a control plane; run scripts/test"]
async fn a_ray_cluster_is_scheduled_scaled_held_to_its_quota_and_deleted() {
    let dir = tempfile::tempdir().unwrap();
    let sandbox = Sandbox::start(dir.path(), Contents::Empty).await.unwrap();
    let (client, create) = (sandbox.client(), PostParams::default());
    let resource = ApiResource::from_gvk(&GroupVersionKind::gvk("ray.io", "v1", "RayCluster"));
    let clusters = Api::<DynamicObject>::namespaced_with(client.clone(), "default", &resource);
    let pods = Api::<Pod>::namespaced(client.clone(), "default");
    let status = async |name| clusters.get(name).await.unwrap().data["status"].clone();
    let reason = async |name| status(name).await["reason"].to_string();
    let all_pods = async || pods.list(&ListParams::default()).await.unwrap().items;
    let has_running = async |count| all_pods().await.iter().map(is_running).eq(vec![true; count]);
    let scale = async |replicas| {
        let patch = Patch::Merge(json!({"spec": ray_spec(replicas)}));
        clusters.patch("demo", &PatchParams::default(), &patch).await.unwrap();
    };

    let node =
        json!({"metadata": {"name": "n"}, "status": {"allocatable": {"cpu": "8", "memory": "8Gi", "pods": "9"}}});
    Api::<Node>::all(client.clone()).create(&create, &from_value(node).unwrap()).await.unwrap();
    for (name, spec) in [("broken", json!({"headGroupSpec": 7})), ("demo", ray_spec(2))] {
        clusters.create(&create, &DynamicObject::new(name, &resource).data(json!({"spec": spec}))).await.unwrap();
    }
    eventually("the cluster is ready", async || status("demo").await["state"] == "ready").await;
    eventually("the other is called malformed", async || reason("broken").await.contains("malformed")).await;
    let first = all_pods().await;
    assert_eq!(first.len(), 3);
    assert!(first.iter().all(|pod| json!(pod.spec)["nodeName"] == "n" && pod.labels()["ray.io/cluster"] == "demo"));

    scale(4).await;
    eventually("five pods run", async || has_running(5).await).await;
    scale(1).await;
    eventually("two pods are left", async || has_running(2).await).await;

    let quotas = Api::<ResourceQuota>::namespaced(client, "default");
    let quota = json!({"metadata": {"name": "q"}, "spec": {"hard": {"pods": "2"}}});
    quotas.create(&create, &from_value(quota).unwrap()).await.unwrap();
    eventually("the quota is counted", async || json!(quotas.get("q").await.unwrap().status)["used"]["pods"] == "2")
        .await;
    scale(2).await;
    eventually("the quota is blamed", async || reason("demo").await.contains("pods is forbidden: exceeded quota"))
        .await;
    quotas.delete("q", &DeleteParams::default()).await.unwrap();
    eventually("the refused worker runs", async || has_running(3).await && reason("demo").await == "null").await;

    clusters.delete("demo", &DeleteParams::default()).await.unwrap();
    eventually("the pods are gone", async || all_pods().await.is_empty()).await;
    sandbox.stop().await;
}

#[tokio::test]
#[ignore = "needs a control plane; run scripts/test"]
async fn the_empty_pool_grows_as_far_as_pods_need_and_its_maximum_allows_and_shrinks_again() {
    let dir = tempfile::tempdir().unwrap();
    let sandbox = Sandbox::start(dir.path(), Contents::Sample).await.unwrap();
    let (pods, all) = (Api::<Pod>::namespaced(sandbox.client(), "team-vision"), ListParams::default());
    let (nodes, events) = (Api::<Node>::all(sandbox.client()), Api::<Event>::all(sandbox.client()));
    let launch = async |app: &str, count, pool: &str, gpus: &str| {
        let resources = json!({"limits": {"nvidia.com/gpu": gpus}});
        let spec = json!({
            "nodeSelector": {"pool": pool},
            "tolerations": [{"key": "nvidia.com/gpu", "operator": "Exists"}],
            "containers": [{"name": "main", "image": "none", "resources": resources}],
        });
        let pod = json!({"metadata": {"generateName": format!("{app}-"), "labels": {"test": app}}, "spec": spec});
        for _ in 0..count {
            pods.create(&PostParams::default(), &from_value(pod.clone()).unwrap()).await.unwrap();
        }
    };
    let ours = all.clone().labels("test");
    let running = async || pods.list(&ours).await.unwrap().iter().filter(|pod| is_running(pod)).count();
    let size = async |labels| nodes.list(&all.clone().labels(labels)).await.unwrap().items.len();
    let is_told = async |app: &str, words: &str| {
        events.list(&all.clone().fields("source=cluster-autoscaler")).await.unwrap().iter().any(|event| {
            event.involved_object.name.as_ref().unwrap().starts_with(app)
                && event.message.as_ref().unwrap().ends_with(&format!("{words} (simulated)"))
        })
    };

    launch("typo", 1, "h10", "1").await;
    launch("huge", 1, "h100", "9").await;
    eventually("the label is blamed", async || is_told("typo", "affinity/selector").await).await;
    eventually("the size is blamed", async || is_told("huge", "1 Insufficient nvidia.com/gpu").await).await;
    assert_eq!(size("pool=h100").await, 0);

    launch("small", 10, "h100", "1").await;
    eventually("ten pods run", async || running().await == 10).await;
    assert_eq!(size("pool=h100,berth.dev/simulated=true").await, 2);
    assert!(is_told("small", "->2 (max: 4)}]").await);

    launch("whole", 3, "h100", "8").await;
    eventually("the maximum is blamed", async || is_told("whole", "max node group size reached").await).await;
    eventually("two more pods run", async || running().await == 12).await;
    assert_eq!(size("pool=h100").await, 4);

    pods.delete_collection(&DeleteParams::default(), &all.clone().labels("test=whole")).await.unwrap();
    eventually("the empty nodes are gone", async || size("pool=h100").await == 2).await;
    assert_eq!((running().await, size("pool").await), (10, 27));
}

#[tokio::test]
#[ignore = "needs a control plane; run scripts/test"]
async fn a_bare_sandbox_has_no_ray_and_names_a_program_that_dies() {
    let dir = tempfile::tempdir().unwrap();
    let mut sandbox = Sandbox::start(dir.path(), Contents::Bare).await.unwrap();
    let groups = sandbox.client().list_api_groups().await.unwrap().groups;
    assert!(groups.iter().any(|group| group.name == "apps") && groups.iter().all(|group| group.name != "ray.io"));

    let (scheduler, _) = processes_in(dir.path()).into_iter().find(|(_, name)| name == "kube-scheduler").unwrap();
    kill_process(scheduler, Signal::KILL).unwrap();
    let Error::Exited { program, log, .. } = sandbox.failed().await else { panic!("not reported as an exit") };
    assert_eq!(program, "kube-scheduler");
    assert!(log.is_file());

    sandbox.stop().await;
    eventually("no process is left", async || processes_in(dir.path()).is_empty()).await;
}

fn ray_spec(replicas: u32) -> Value {
    let template = json!({"spec": {"containers": [{"name": "ray", "image": "rayproject/ray:2.9.0"}]}});
    json!({
        "enableInTreeAutoscaling": true,
        "headGroupSpec": {"template": template},
        "workerGroupSpecs": [{"groupName": "small", "replicas": replicas, "template": template}],
    })
}

fn is_running(pod: &Pod) -> bool {
    json!(pod.status)["phase"] == "Running"
}

/// The processes whose working directory is under `dir`, with their names.
fn processes_in(dir: &Path) -> Vec<(Pid, String)> {
    let dir = dir.canonicalize().unwrap();
    let inspect = |entry: fs::DirEntry| {
        let pid = Pid::from_raw(entry.file_name().to_str()?.parse().ok()?)?;
        let name = fs::read_to_string(entry.path().join("comm")).ok()?;
        fs::read_link(entry.path().join("cwd")).ok()?.starts_with(&dir).then(|| (pid, name.trim().to_owned()))
    };
    fs::read_dir("/proc").unwrap().flatten().filter_map(inspect).collect()
}

async fn eventually(what: &str, holds: impl AsyncFn() -> bool) {
    let poll = async {
        while !holds().await {
            tokio::time::sleep(Duration::from_millis(100)).await;
        }
    };
    tokio::time::timeout(Duration::from_secs(90), poll).await.unwrap_or_else(|_| panic!("never true: {what}"));
}
