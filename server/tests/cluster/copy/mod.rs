//! `berth sandbox --from`.

use std::{
    fs::{self, File},
    path::{Path, PathBuf},
    process::Stdio,
};

use itertools::Itertools;
use serde_json::{Value, json};
use tempfile::TempDir;
use tokio::{
    io::{AsyncBufReadExt, BufReader},
    process::{Child, Command},
};

use crate::support::{berth, eventually, run};

const CLUSTER: &str = include_str!("cluster.yaml");

#[tokio::test]
#[ignore = "needs a control plane; run scripts/test"]
async fn a_copy_and_a_copy_of_its_snapshot_give_the_forecasts_of_the_file() {
    let file = tempfile::NamedTempFile::new().unwrap();
    fs::write(&file, CLUSTER).unwrap();
    let expected = forecasts(|explain| explain.arg("--cluster").arg(file.path())).await;
    let verdicts = expected.iter().map(|forecast| forecast["verdict"].as_str().unwrap()).collect_vec();
    assert_eq!(verdicts, ["fits", "preempts", "fits", "preempts", "waits", "waits", "rejected", "rejected"]);

    let copy =
        RunningCopy::start(&format!("{CLUSTER}  - {{apiVersion: v1, kind: Node, metadata: {{name: Not_A_Name}}}}"))
            .await;
    for words in ["cannot load Node Not_A_Name: ", "Deployment (1)"] {
        assert!(copy.report.contains(words), "{}", copy.report);
    }
    copy.check(&expected).await;
    let snapshot = run(copy.berth().arg("snapshot"), "").await.stdout;
    let used = copy.stop().await;

    let copy = RunningCopy::start(&snapshot).await;
    assert!(!copy.report.contains("cannot load"), "{}", copy.report);
    copy.check(&expected).await;

    let again = run(sandbox(used.path()).arg("--from").arg(file.path()), "").await;
    assert!(again.code != 0 && again.stderr.contains("already holds a cluster"), "{}", again.stderr);
}

#[tokio::test]
#[ignore = "needs a control plane; run scripts/test"]
async fn a_copy_keeps_devices_their_claims_and_karpenters_pools() {
    let gpus = async |command: &mut Command, input| {
        let report: Value = serde_json::from_str(&run(command.args(["-o", "json"]), input).await.stdout).unwrap();
        let told =
            |list: &str, fields: &[&str]| fields.iter().map(|field| report[list][0][field].clone()).collect_vec();
        json!([told("items", &["model", "resource", "total", "free", "mostOnOneNode"]), told("onDemand", &["model"])])
    };
    let expected = |free| json!([["L4 24 GB", "nvidia.com/gpu", 3, free, free], ["H200 141 GB"]]);
    let file = include_str!("devices.yaml");
    assert_eq!(gpus(berth().args(["gpus", "--cluster", "-"]), file).await, expected(1));

    // A snapshot leaves out some of what the API server requires.
    let snapshot: String = berth_workloads::documents::read_unbounded(file)
        .unwrap()
        .into_iter()
        .map(|one| {
            let kind = berth_k8s::Kind::served().find(|kind| kind.resource().describes(&one.value)).unwrap();
            format!("---\n{}\n", json!(kind.read(one.value).unwrap().document()))
        })
        .collect();
    let copy = RunningCopy::start(&snapshot).await;
    assert!(!copy.report.contains("cannot load"), "{}", copy.report);
    copy.await_garbage_collection().await;
    assert_eq!(gpus(copy.berth().arg("gpus"), "").await, expected(1));
    copy.kubectl("delete pod user -n team", "").await;
    let is_freed = async || (gpus(copy.berth().arg("gpus"), "").await == expected(2)).then_some(());
    eventually("the pod's device is free", is_freed).await;
}

#[tokio::test]
async fn a_snapshot_that_cannot_be_read_is_named_before_anything_starts() {
    let dir = tempfile::tempdir().unwrap();
    for (text, words) in [("kind: [", "line 1"), ("", "holds no objects")] {
        let file = dir.path().join("cluster.yaml");
        fs::write(&file, text).unwrap();
        let output = run(sandbox(dir.path()).arg("--from").arg(&file), "").await;
        assert!(
            output.code != 0 && output.stderr.contains(words) && output.stderr.contains("cluster.yaml"),
            "{}",
            output.stderr
        );
        assert!(!dir.path().join("sandbox").exists());
    }
}

/// Each pod depends on another part of `cluster.yaml`.
async fn forecasts(aim: impl Fn(&mut Command) -> &mut Command) -> Vec<Value> {
    let pod = |namespace: &str, labels: Value, container: Value, mut spec: Value| {
        spec["containers"] = json!([container]);
        spec["containers"][0]["name"] = "main".into();
        spec["containers"][0]["image"] = "none".into();
        json!({"apiVersion": "v1", "kind": "Pod", "metadata": {"name": "new", "namespace": namespace, "labels": labels}, "spec": spec})
    };
    let limit = |name: &str, amount: &str| json!({"resources": {"limits": {name: amount}}});
    let none = || json!({});
    let data = json!({"volumes": [{"name": "data", "persistentVolumeClaim": {"claimName": "data"}}]});
    let pods = [
        pod("default", none(), limit("cpu", "3"), none()),
        pod("default", none(), limit("cpu", "2"), json!({"runtimeClassName": "vm"})),
        pod("default", none(), limit("nvidia.com/gpu", "1"), none()),
        pod("default", none(), limit("cpu", "4"), none()),
        pod("default", none(), json!({"ports": [{"containerPort": 80, "hostPort": 8080}]}), none()),
        pod("default", json!({"revision": "1"}), none(), none()),
        pod("team", none(), limit("cpu", "1"), data),
        pod("team", none(), limit("cpu", "3"), none()),
    ];
    // In one file, each would take room from the next.
    let mut forecasts = Vec::new();
    for pod in pods {
        let output = run(aim(berth().args(["explain", "-f", "-", "--as-is", "-o", "json"])), &pod.to_string()).await;
        let forecast: Value = serde_json::from_str(&output.stdout).expect(&output.stderr);
        let starts = forecast["verdict"] == "fits" || forecast["verdict"] == "preempts";
        assert_eq!(output.code, if starts { 0 } else { 1 }, "{}", output.stderr);
        forecasts.push(forecast);
    }
    forecasts
}

fn sandbox(dir: &Path) -> Command {
    let mut command = berth();
    command.args(["sandbox", "--listen", "127.0.0.1:0", "--dir"]).arg(dir.join("sandbox"));
    command
}

/// A running `berth sandbox --from`.
struct RunningCopy {
    /// What it said while it loaded.
    report: String,
    process: Child,
    dir: TempDir,
}

impl RunningCopy {
    async fn start(snapshot: &str) -> Self {
        let dir = tempfile::tempdir().unwrap();
        let (file, log) = (dir.path().join("snapshot"), dir.path().join("log"));
        fs::write(&file, snapshot).unwrap();
        let mut command = sandbox(dir.path());
        command.arg("--from").arg(file).stdout(Stdio::piped()).stderr(File::create(&log).unwrap());
        let mut process = command.spawn().unwrap();
        let ready = BufReader::new(process.stdout.as_mut().unwrap()).lines().next_line().await.unwrap();
        let report = fs::read_to_string(log).unwrap();
        assert!(ready.is_some(), "{report}");
        Self { report, process, dir }
    }

    fn kubeconfig(&self) -> PathBuf {
        self.dir.path().join("sandbox/kubeconfig")
    }

    fn berth(&self) -> Command {
        let mut command = berth();
        command.env("KUBECONFIG", self.kubeconfig());
        command
    }

    async fn kubectl(&self, arguments: &str, input: &str) -> String {
        let output =
            run(Command::new("kubectl").env("KUBECONFIG", self.kubeconfig()).args(arguments.split(' ')), input).await;
        assert_eq!(output.code, 0, "kubectl {arguments}: {}", output.stderr);
        output.stdout
    }

    async fn check(&self, expected: &[Value]) {
        self.await_garbage_collection().await;
        let live = forecasts(|explain| explain.env("KUBECONFIG", self.kubeconfig())).await;
        for (mut live, expected) in live.into_iter().zip_eq(expected) {
            // A file has no API server to ask.
            live["errors"].as_array_mut().unwrap().retain(|error| error["code"] != "dry-run-failed");
            // An owner that was not copied is in another API group.
            assert_eq!(live.to_string().replace(".absent.berth.dev", ""), expected.to_string());
        }
        let phases = self.kubectl("get pods,pvc,pv -A -o jsonpath={.items[*].status.phase}", "").await;
        assert_eq!(phases, "Running Running Succeeded Bound Bound Available");
    }

    /// Returns when the garbage collector has deleted an object that is younger than the copied ones.
    async fn await_garbage_collection(&self) {
        let owner = json!({"apiVersion": "apps/v1", "kind": "ReplicaSet", "name": "gone", "uid": "gone"});
        let orphan = json!({"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": "orphan", "ownerReferences": [owner]}});
        self.kubectl("create -f -", &orphan.to_string()).await;
        let is_gone =
            async || self.kubectl("get configmap orphan --ignore-not-found", "").await.is_empty().then_some(());
        eventually("the orphan is collected", is_gone).await;
    }

    async fn stop(mut self) -> TempDir {
        self.process.kill().await.unwrap();
        self.dir
    }
}
