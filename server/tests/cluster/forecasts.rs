//! `explain`, `why`, `snapshot`, the forecasts route, and the dry runs at submission.

use berth_sandbox::{Contents, Sandbox, Tuning};
use serde_json::{Value, json};

use crate::support::{Cluster, Output, berth, eventually, run};

fn job(name: &str, pods: u32, limits: Value) -> Value {
    let container = json!({ "name": "main", "image": "app", "command": ["secret-command"], "env": [{ "name": "KEY", "value": "secret-value" }], "resources": { "limits": limits } });
    let template = json!({ "spec": { "restartPolicy": "Never", "containers": [container] } });
    json!({ "apiVersion": "batch/v1", "kind": "Job", "metadata": { "name": name }, "spec": { "parallelism": pods, "template": template } })
}

async fn command(cluster: &Cluster, arguments: &str, input: &str) -> Output {
    run(berth().env("KUBECONFIG", cluster.sandbox.kubeconfig()).args(arguments.split(' ')), input).await
}

#[tokio::test]
async fn explain_reads_like_a_compiler_message_and_its_status_tells_the_verdict() {
    let nodes = [("gpu-1", "gpu", 2), ("cpu-1", "cpu", 0), ("cpu-2", "cpu", 0)].map(|(name, pool, gpus)| {
        let labels = json!({ "kubernetes.io/os": "linux", "pool": pool });
        json!({ "kind": "Node", "metadata": { "name": name, "labels": labels }, "status": { "allocatable": { "pods": 9, "nvidia.com/gpu": gpus } } })
    });
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, json!({ "kind": "List", "items": nodes }).to_string()).unwrap();
    let explain =
        async |input: &str| run(berth().args(["explain", "-f", "-", "--cluster"]).arg(file.path()), input).await;

    let mut train = job("train", 3, json!({ "nvidia.com/gpu": 1 }));
    train["spec"]["template"]["spec"]["nodeSelector"] = json!({ "pool": "gpu" });
    let output = explain(&train.to_string()).await;
    let expected = "\
waits: 2 of 3 pods would start now
 --> Job train in default
  = 1 pod of main would wait: the nodes that suit it have 2 GPUs free, of 2 GPUs. It runs in waves, 2 at a time.
  = It has no latest start: today's nodes and quota would never run all its pods at once.

main: 2 of 3 pods placed
   selects  kubernetes.io/os=linux, from Berth's default
  lands on  gpu-1
   room on  gpu-1
    not on  cpu-1, cpu-2
              does not match pool=gpu (NodeAffinity)
      note  The largest free slot is 2 GPUs on gpu-1.

help: Start with 2 replicas of main. Then it fits.
";
    assert_eq!((output.code, output.stdout.as_str()), (1, expected));
    assert_eq!(explain(&job("train", 2, json!({})).to_string()).await.code, 0);
    for unanswerable in ["", "kind: [", "kind: ConfigMap"] {
        assert_eq!(explain(unanswerable).await.code, 2, "{unanswerable}");
    }
}

#[tokio::test]
async fn the_command_line_takes_folders_large_charts_a_schedulers_configuration_and_a_verdict_to_fail_on() {
    let dir = tempfile::tempdir().unwrap();
    let write = |name: &str, text: String| std::fs::write(dir.path().join(name), text).unwrap();
    let node = |name, cpu| json!({ "kind": "Node", "metadata": { "name": name }, "status": { "allocatable": { "pods": 9, "cpu": cpu } } });
    write("cluster", format!("{}{}", node("large", 8), node("small", 2)));
    let strategy = json!({ "name": "NodeResourcesFit", "args": { "scoringStrategy": { "type": "MostAllocated" } } });
    write(
        "packing",
        json!({ "kind": "KubeSchedulerConfiguration", "profiles": [{ "pluginConfig": [strategy] }] }).to_string(),
    );
    write("1.json", job("first", 1, json!({ "cpu": 8 })).to_string());
    write("2.yml", format!("# second\n{}", job("second", 1, json!({ "cpu": 3 }))));
    write("tiny", job("tiny", 1, json!({ "cpu": 1 })).to_string());
    write(
        "typo",
        format!(
            "\n\n{}",
            job("typo", 1, json!({ "cpu": "half" })).to_string().replace("{\"apiVersion\"", "# a\n{apiVersion")
        ),
    );
    write("chart", format!("---\nkind: CustomResourceDefinition\nspec: {}\n", "a".repeat(1 << 20)).repeat(16));
    let explain = async |flags: &str| {
        run(berth().current_dir(&dir).args(["explain", "--as-is", "--cluster", "cluster"]).args(flags.split(' ')), "")
            .await
    };
    for (flags, code, words) in [
        ("-f .", 1, "waits: The pod would wait\n --> Job second"),
        ("-f . --fail-on unschedulable", 0, "Job first"),
        ("-f chart -f tiny", 0, "lands on  large"),
        ("-f tiny --scheduler-config packing", 0, "lands on  small"),
        ("-f tiny --scheduler-config tiny", 2, "no KubeSchedulerConfiguration"),
        ("-f 2.yml -f typo", 2, "typo line 4"),
    ] {
        let Output { code: got, stdout, stderr } = explain(flags).await;
        assert!(got == code && (stdout.contains(words) || stderr.contains(words)), "{flags}: {got} {stdout}{stderr}");
    }
}

#[tokio::test]
#[ignore = "needs a control plane; run scripts/test"]
async fn the_cluster_its_snapshot_and_the_route_give_one_forecast() {
    let cluster = Cluster::start(Contents::Sample).await;
    cluster.kubectl(&["apply", "-f", "-"], &job("giant", 1, json!({ "cpu": 100 })).to_string()).await;
    let pod = eventually("the job has a pod", async || {
        cluster.get("pods -l job-name=giant").await["items"][0]["metadata"]["name"].as_str().map(str::to_owned)
    })
    .await;
    let why = command(&cluster, &format!("why {pod}"), "").await;
    assert!(
        why.code == 1 && why.stdout.contains("it needs 100 CPU") && why.stdout.contains("Ask for 64 CPU"),
        "{}",
        why.stdout
    );
    assert_eq!(command(&cluster, "why nobody", "").await.code, 2);
    eventually("the scheduler has spoken", async || {
        let why = command(&cluster, "why jobs/giant", "").await.stdout;
        (why.contains(&pod) && why.contains("Insufficient cpu")).then_some(())
    })
    .await;

    let snapshot = command(&cluster, "snapshot", "").await.stdout;
    assert!(
        snapshot.contains(&pod)
            && snapshot.contains("extendedResourceToleration: false")
            && !snapshot.contains("secret-")
    );
    let file = cluster.dir.path().join("snapshot.yaml");
    std::fs::write(&file, snapshot).unwrap();

    let (train, explain) = (job("train", 6, json!({})), "explain -f - -n team-vision --template a100 -o json");
    let live: Value = serde_json::from_str(&command(&cluster, explain, &train.to_string()).await.stdout).unwrap();
    let offline =
        command(&cluster, &format!("{explain} --cluster {}", file.display()), &train.to_string()).await.stdout;
    assert_eq!(
        json!([live["verdict"], live["podSets"][0]["placed"], live["podSets"][0]["feasible"]]),
        json!(["waits", 4, ["a100-1", "a100-2"]])
    );
    assert_eq!(serde_json::from_str::<Value>(&offline).unwrap(), live);

    let (server, route) = (cluster.serve().await, "/api/v1/namespaces/team-vision/forecasts?template=a100");
    assert_eq!(server.post(route, &train).await.ok(), live);
    let brief = server.post(&format!("{route}&suggestions=false"), &train).await.ok();
    assert!(
        brief["podSets"] == live["podSets"] && brief["suggestions"] == json!([]) && live["suggestions"] != json!([])
    );
    let both = json!({ "kind": "List", "items": [train, train] });
    let counted = server.post(&format!("{route}&nodes=count"), &both).await.ok();
    assert_eq!([0, 1].map(|index| &counted["items"][index]["podSets"][0]["feasible"]), [2, 0]);
}

#[tokio::test]
#[ignore = "needs a control plane; run scripts/test"]
async fn a_submission_is_judged_by_the_pod_that_the_api_server_would_store() {
    let dir = tempfile::tempdir().unwrap();
    let plugins = "--enable-admission-plugins=ExtendedResourceToleration,PodNodeSelector";
    let tuning = Tuning { api_server_flags: vec![plugins.to_owned()], ..Tuning::default() };
    let cluster = Cluster { sandbox: Sandbox::start_with(dir.path(), Contents::Sample, tuning).await.unwrap(), dir };
    cluster.kubectl(&["label", "namespace", "team-vision", "pod-security.kubernetes.io/enforce=restricted"], "").await;
    cluster
        .kubectl(&["annotate", "namespace", "team-edge", "scheduler.alpha.kubernetes.io/node-selector=rack=none"], "")
        .await;
    let server = cluster.serve().await;
    let send = async |route: &str, job: &Value| server.post(&format!("/api/v1/namespaces/{route}"), job).await;

    assert_eq!(send("default/forecasts", &job("gpu", 1, json!({ "nvidia.com/gpu": 1 }))).await.ok()["verdict"], "fits");

    let mut plain = job("plain", 1, json!({ "cpu": 1 }));
    plain["spec"]["template"]["spec"]["serviceAccountName"] = "later".into();
    assert_eq!(send("team-vision/forecasts", &plain).await.ok()["verdict"], "rejected");
    assert_eq!(send("team-edge/forecasts", &plain).await.ok()["verdict"], "unknown");
    let explained = command(&cluster, "explain -f - -n team-edge", &plain.to_string()).await.stdout;
    assert!(explained.starts_with("unschedulable") && explained.contains("none has rack=none"), "{explained}");
    let denied = send("team-vision/workloads", &plain).await;
    denied.fails(400, &["violates PodSecurity"]);
    assert_eq!(denied.body["detail"]["verdict"], "rejected");
    send("team-edge/workloads", &plain).await.fails(400, &["none has rack=none"]);
    let mut misspelt = plain.clone();
    misspelt["spec"]["template"]["spec"]["nodeselector"] = json!({ "pool": "a100" });
    send("default/workloads", &misspelt).await.fails(400, &["unknown field", "nodeselector"]);
    misspelt["metadata"]["namespace"] = "team-data".into();
    send("default/workloads", &misspelt).await.fails(400, &["names the namespace team-data"]);
    let twice = json!({ "apiVersion": "v1", "kind": "List", "items": [plain, plain] });
    send("default/workloads", &twice).await.fails(400, &["holds Job plain twice"]);
    send("default/workloads?template=small&template=a100", &plain).await.fails(400, &["small and a100 are both"]);
    let repeated =
        server.request(reqwest::Method::POST, "/api/v1/namespaces/default/workloads").body("kind: Job\nkind: Job");
    crate::support::send(repeated).await.fails(400, &["the key kind comes twice", "---", "line 2"]);
    let mut outdated = plain.clone();
    outdated["apiVersion"] = "batch/v1beta1".into();
    send("default/workloads", &outdated).await.fails(400, &["no Job in batch/v1beta1"]);
    assert_eq!(cluster.get("jobs -A").await["items"], json!([]));

    let accepted = send("default/workloads", &plain).await.ok();
    assert!(accepted.to_string().contains("service-account-not-found"), "{accepted}");
    assert_eq!(cluster.get("job plain").await["metadata"]["name"], "plain");
}
