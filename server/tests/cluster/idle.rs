//! Idle GPUs, from a real Prometheus that scrapes generated series.

use std::process::Stdio;

use axum::{Router, routing::get};
use berth_sandbox::Contents;
use jiff::{SignedDuration, Timestamp};
use serde_json::{Value, json};
use tokio::process::Command;

use crate::{
    gpus::{furnish, listen, run_pod},
    support::{Cluster, Server, eventually},
};

/// In dcgm-exporter's form. One of `half`'s two GPUs works, and `sliced` has only the metric that MIG has.
const SERIES: &str = r#"# TYPE DCGM_FI_DEV_GPU_UTIL gauge
DCGM_FI_DEV_GPU_UTIL{UUID="GPU-0",namespace="default",pod="busy"} 93
DCGM_FI_DEV_GPU_UTIL{UUID="GPU-1",namespace="default",pod="half"} 71
DCGM_FI_DEV_GPU_UTIL{UUID="GPU-2",namespace="default",pod="half"} 0
DCGM_FI_DEV_GPU_UTIL{UUID="GPU-3",namespace="default",pod="gone"} 0
DCGM_FI_DEV_GPU_UTIL{UUID="GPU-4"} 0
# TYPE DCGM_FI_PROF_GR_ENGINE_ACTIVE gauge
DCGM_FI_PROF_GR_ENGINE_ACTIVE{UUID="GPU-2",namespace="default",pod="half"} 0
DCGM_FI_PROF_GR_ENGINE_ACTIVE{UUID="GPU-5",GPU_I_ID="1",namespace="default",pod="sliced"} 0.004
DCGM_FI_PROF_GR_ENGINE_ACTIVE{UUID="GPU-5",GPU_I_ID="2",namespace="default",pod="sliced"} 0.6
"#;

#[tokio::test(flavor = "multi_thread")]
#[ignore = "needs a control plane and Prometheus; run scripts/test"]
async fn gpus_that_do_nothing_are_found_and_those_without_series_are_not_known() {
    let cluster = Cluster::start(Contents::Bare).await;
    cluster.sandbox.install_definitions().await.unwrap();
    furnish(&cluster).await;
    eventually("pods can be made", async || cluster.get("serviceaccounts").await["items"].get(0).map(drop)).await;
    for (name, gpus) in [("busy", 1), ("half", 2), ("sliced", 2), ("dark", 3)] {
        run_pod(&cluster, name, gpus, Some(Timestamp::now() - SignedDuration::from_hours(1))).await;
    }

    let exporter = listen(Router::new().route("/metrics", get(SERIES))).await;
    let address = std::net::TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap();
    let variables =
        [("BERTH_PROMETHEUS_URL", &*format!("http://{address}/")), ("BERTH_IDLE_AFTER", "2s"), ("NO_PROXY", "*")];
    let (server, without) =
        (Server::start_with(&cluster.sandbox.kubeconfig(), &variables).await, cluster.serve().await);
    let gpu_use = async |server: &Server| server.get("/api/v1/usage/now").await.body["gpuUse"].take();
    for (server, words) in [(&without, "not been given a Prometheus"), (&server, "no answer")] {
        let unknown = eventually("Berth answers", async || Some(gpu_use(server).await).filter(Value::is_object)).await;
        assert!(unknown["state"] == "unknown" && unknown["reason"].as_str().unwrap().contains(words), "{unknown}");
    }

    // As under the Prometheus Operator, the target has a namespace and a pod of its own.
    let target = json!({ "targets": [exporter.trim_start_matches("http://")], "labels": { "namespace": "gpu-operator", "pod": "dcgm" } });
    let job = json!({ "job_name": "dcgm", "scrape_interval": "500ms", "static_configs": [target] });
    std::fs::write(cluster.dir.path().join("prometheus.yml"), json!({ "scrape_configs": [job] }).to_string()).unwrap();
    let mut prometheus =
        Command::new(std::env::var_os("BERTH_TEST_PROMETHEUS").expect("BERTH_TEST_PROMETHEUS names the program"));
    prometheus
        .arg(format!("--web.listen-address={address}"))
        .arg("--storage.tsdb.path=series")
        .current_dir(&cluster.dir);
    let _prometheus = prometheus.stderr(Stdio::null()).kill_on_drop(true).spawn().unwrap();

    let known =
        eventually("use is known", async || Some(gpu_use(&server).await).filter(|it| it["state"] == "known")).await;
    let idle = |name| json!({ "namespace": "default", "kind": "Pod", "name": name, "owner": null, "model": "H100 80 GB", "held": 2.0, "idle": 1.0, "costPerHour": 2.0 });
    assert_eq!(
        known,
        json!({ "state": "known", "idleAfterSeconds": 2, "idle": [idle("half"), idle("sliced")], "unmeasured": 3.0 })
    );
    assert!(server.get("/ns/default/usage").await.ok().to_string().contains("The use of 3 GPUs is not known."));
}
