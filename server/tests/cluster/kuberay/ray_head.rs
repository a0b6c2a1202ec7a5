//! A real Ray head on loopback.

use std::{net::TcpListener, path::PathBuf, process::Stdio};

use tempfile::TempDir;

use crate::support::eventually;

pub struct RayHead {
    pub url: String,
    process: std::process::Child,
    _dir: TempDir,
}

impl RayHead {
    pub async fn start() -> Self {
        let ray = PathBuf::from(std::env::var("BERTH_TEST_RAY").expect("BERTH_TEST_RAY names the ray command"));
        // Jobs should find the Python that Ray runs on.
        let path = format!("{}:{}", ray.parent().unwrap().display(), std::env::var("PATH").unwrap());
        let dir = tempfile::tempdir().unwrap();
        let listeners = [(); 4].map(|()| TcpListener::bind("127.0.0.1:0").unwrap());
        let [control, dashboard, agent, client] = listeners.map(|listener| listener.local_addr().unwrap().port());
        let url = format!("http://127.0.0.1:{dashboard}");
        // Even with usage stats off, Ray asks cloud metadata addresses where it runs unless it finds this file, and
        // reports that the stats are off. That report goes to the head itself.
        std::fs::write(dir.path().join("ray_bootstrap_config.yaml"), "{}").unwrap();
        let process = std::process::Command::new(&ray)
            .args(["start", "--head", "--block", "--disable-usage-stats", "--num-cpus=1", "--num-gpus=0"])
            .args(["--node-ip-address=127.0.0.1", "--dashboard-host=127.0.0.1", "--object-store-memory=100000000"])
            .args([
                "--min-worker-port=0",
                "--max-worker-port=0",
                "--no-monitor",
                r#"--resources={"licence": 1, "TPU": 0}"#,
            ])
            .args([format!("--port={control}"), format!("--dashboard-port={dashboard}")])
            .args([format!("--dashboard-agent-listen-port={agent}"), format!("--temp-dir={}", dir.path().display())])
            .arg(format!("--ray-client-server-port={client}"))
            .env("HOME", dir.path())
            .env("RAY_USAGE_STATS_REPORT_URL", &url)
            // Otherwise Ray swaps loopback for the machine's outward address.
            .envs([("PATH", &*path), ("RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER", "0"), ("RAY_USAGE_STATS_ENABLED", "0")])
            .stdout(Stdio::null())
            .spawn()
            .unwrap();
        let head = Self { url, process, _dir: dir };
        let http = reqwest::Client::builder().no_proxy().build().unwrap();
        for url in [format!("{}/api/jobs/", head.url), format!("http://127.0.0.1:{agent}/api/local_raylet_healthz")] {
            eventually(&format!("{url} answers"), async || http.get(&url).send().await.ok()?.error_for_status().ok())
                .await;
        }
        head
    }
}

impl Drop for RayHead {
    /// On `SIGTERM`, Ray ends the processes that it started.
    fn drop(&mut self) {
        std::process::Command::new("kill").arg(self.process.id().to_string()).status().unwrap();
        self.process.wait().unwrap();
    }
}
