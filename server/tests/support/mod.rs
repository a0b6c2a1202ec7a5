//! Processes for tests: Berth, and a real control plane.
#![allow(dead_code, reason = "each test program uses a part of this")]

pub mod certificates;
pub mod logged;

use std::{
    path::{Path, PathBuf},
    process::Stdio,
    time::{Duration, Instant},
};

use berth_sandbox::{Contents, Sandbox};
use reqwest::{Method, header::HeaderMap};
use serde_json::{Value, json};
use tempfile::{NamedTempFile, TempDir};
use tokio::{
    io::{AsyncBufReadExt, AsyncWriteExt, BufReader},
    process::{Child, Command},
};

pub fn berth() -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_berth"));
    // Whoever runs the tests may be signed in to a Berth of their own.
    command.kill_on_drop(true).env_remove("BERTH_SERVER").env("XDG_CONFIG_HOME", env!("CARGO_TARGET_TMPDIR"));
    command
}

pub struct Output {
    pub code: i32,
    pub stdout: String,
    pub stderr: String,
}

/// Runs a command to its end, with `input` as its standard input.
pub async fn run(command: &mut Command, input: &str) -> Output {
    let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    // A command may end without reading its input.
    let _ = child.stdin.take().unwrap().write_all(input.as_bytes()).await;
    let output = child.wait_with_output().await.unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    Output { code: output.status.code().unwrap(), stdout: text(output.stdout), stderr: text(output.stderr) }
}

/// Asks until there is an answer. The limit only keeps a broken test from hanging.
pub async fn eventually<T>(what: &str, ask: impl AsyncFn() -> Option<T>) -> T {
    let started = Instant::now();
    loop {
        if let Some(answer) = ask().await {
            return answer;
        }
        assert!(started.elapsed() < Duration::from_secs(90), "gave up waiting until {what}");
        tokio::time::sleep(Duration::from_millis(200)).await;
    }
}

/// A running `berth serve`.
pub struct Server {
    pub url: String,
    pub http: reqwest::Client,
    pub process: Child,
    _dir: TempDir,
}

#[derive(Debug)]
pub struct Reply {
    pub status: u16,
    pub headers: HeaderMap,
    /// A string if the body is not JSON.
    pub body: Value,
}

impl Server {
    pub async fn start(kubeconfig: &Path) -> Self {
        Self::start_with(kubeconfig, &[]).await
    }

    /// With these variables in its environment.
    pub async fn start_with(kubeconfig: &Path, variables: &[(&str, &str)]) -> Self {
        Self::start_as(berth(), kubeconfig, variables).await
    }

    /// `command` runs the binary.
    pub async fn start_as(mut command: Command, kubeconfig: &Path, variables: &[(&str, &str)]) -> Self {
        let dir = tempfile::tempdir().unwrap();
        command
            .args(["serve", "--listen", "127.0.0.1:0", "--kubeconfig"])
            .arg(kubeconfig)
            .env("BERTH_LOG", "berth=error")
            .envs(variables.iter().copied())
            .env("XDG_DATA_HOME", dir.path());
        let mut process = command.stdout(Stdio::piped()).spawn().unwrap();
        let line = BufReader::new(process.stdout.as_mut().unwrap()).lines().next_line().await.unwrap();
        let url = line.expect("berth serve ended at once").rsplit(' ').next().unwrap().to_owned();
        Self { url, http: reqwest::Client::builder().no_proxy().build().unwrap(), process, _dir: dir }
    }

    /// A server whose cluster is a loopback port that nothing listens on.
    pub async fn without_cluster() -> Self {
        Self::without_cluster_with(&[]).await
    }

    pub async fn without_cluster_with(variables: &[(&str, &str)]) -> Self {
        Self::without_cluster_as(berth(), variables).await
    }

    pub async fn without_cluster_as(command: Command, variables: &[(&str, &str)]) -> Self {
        Self::start_as(command, kubeconfig_without_cluster().path(), variables).await
    }

    pub fn request(&self, method: Method, path: &str) -> reqwest::RequestBuilder {
        self.http.request(method, format!("{}{path}", self.url))
    }

    pub async fn get(&self, path: &str) -> Reply {
        send(self.request(Method::GET, path)).await
    }

    pub async fn post(&self, path: &str, body: &Value) -> Reply {
        send(self.request(Method::POST, path).json(body)).await
    }

    pub async fn delete(&self, path: &str) -> Reply {
        send(self.request(Method::DELETE, path)).await
    }
}

fn kubeconfig_without_cluster() -> NamedTempFile {
    let port = std::net::TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().port();
    let kubeconfig = json!({
        "current-context": "gone",
        "clusters": [{ "name": "gone", "cluster": { "server": format!("http://127.0.0.1:{port}") } }],
        "contexts": [{ "name": "gone", "context": { "cluster": "gone" } }],
    });
    let file = NamedTempFile::new().unwrap();
    std::fs::write(&file, kubeconfig.to_string()).unwrap();
    file
}

/// Those of an OpenAPI document, each with its method and its path.
pub fn operations(document: &Value) -> impl Iterator<Item = (String, &str, &Value)> {
    document["paths"].as_object().unwrap().iter().flat_map(|(path, methods)| {
        methods.as_object().unwrap().iter().map(|(method, operation)| (method.to_uppercase(), path.as_str(), operation))
    })
}

pub async fn send(request: reqwest::RequestBuilder) -> Reply {
    let response = request.send().await.unwrap();
    let (status, headers) = (response.status().as_u16(), response.headers().clone());
    let text = response.text().await.unwrap();
    Reply { status, headers, body: serde_json::from_str(&text).unwrap_or(Value::String(text)) }
}

impl Reply {
    #[track_caller]
    pub fn ok(self) -> Value {
        assert_eq!(self.status, 200, "{}", self.body);
        self.body
    }

    #[track_caller]
    pub fn fails(&self, status: u16, words: &[&str]) {
        let message = self.body["message"].as_str().or(self.body.as_str()).unwrap_or_default();
        assert!(self.status == status && words.iter().all(|word| message.contains(word)), "{} {message}", self.status);
    }
}

/// A real control plane.
pub struct Cluster {
    pub sandbox: Sandbox,
    pub dir: TempDir,
}

impl Cluster {
    pub async fn start(contents: Contents) -> Self {
        let dir = tempfile::tempdir().unwrap();
        Self { sandbox: Sandbox::start(dir.path(), contents).await.unwrap(), dir }
    }

    pub async fn serve(&self) -> Server {
        Server::start(&self.sandbox.kubeconfig()).await
    }

    pub async fn kubectl(&self, arguments: &[&str], input: &str) -> String {
        let output =
            run(Command::new("kubectl").env("KUBECONFIG", self.sandbox.kubeconfig()).args(arguments), input).await;
        assert_eq!(output.code, 0, "kubectl {arguments:?}: {}", output.stderr);
        output.stdout
    }

    /// `kubectl`, with its arguments in one string.
    pub async fn run(&self, arguments: &str) -> String {
        self.kubectl(&arguments.split(' ').collect::<Vec<_>>(), "").await
    }

    /// `kubectl get`, with its arguments in one string.
    pub async fn get(&self, arguments: &str) -> Value {
        let arguments: Vec<_> = ["get", "-o", "json"].into_iter().chain(arguments.split(' ')).collect();
        serde_json::from_str(&self.kubectl(&arguments, "").await).unwrap()
    }

    /// The pods that a selector finds, once there are `count` and all have a node.
    pub async fn bound_pods(&self, selector: &str, count: usize) -> Vec<Value> {
        eventually(&format!("{count} pods with {selector} are bound"), async || {
            let pods = self.get(&format!("pods -A -l {selector}")).await["items"].as_array()?.clone();
            (pods.len() == count && pods.iter().all(|pod| pod["spec"]["nodeName"].is_string())).then_some(pods)
        })
        .await
    }

    /// For entries that a test puts straight into the database.
    pub async fn history_of(&self, namespace: &str) -> berth_store::HistoryId {
        let metadata = self.get(&format!("namespace {namespace}")).await["metadata"].take();
        let text = |field: &str| metadata[field].as_str().unwrap().to_owned();
        let created = text("creationTimestamp").parse().unwrap();
        berth_store::HistoryId::Namespace { name: text("name"), uid: text("uid"), created }
    }

    /// Deletes a namespace without waiting for a controller. What was in it stays behind.
    pub async fn drop_namespace(&self, name: &str) {
        self.run(&format!("delete namespace {name} --wait=false")).await;
        let emptied = json!({ "apiVersion": "v1", "kind": "Namespace", "metadata": { "name": name } }).to_string();
        self.kubectl(&["replace", "--raw", &format!("/api/v1/namespaces/{name}/finalize"), "-f", "-"], &emptied).await;
    }

    /// A kubeconfig for a new service account that has only these rules.
    pub async fn account(&self, name: &str, rules: Value) -> PathBuf {
        let api = "rbac.authorization.k8s.io";
        let objects = json!({ "apiVersion": "v1", "kind": "List", "items": [
            { "apiVersion": "v1", "kind": "ServiceAccount", "metadata": { "name": name } },
            { "apiVersion": format!("{api}/v1"), "kind": "ClusterRole", "metadata": { "name": name }, "rules": rules },
            { "apiVersion": format!("{api}/v1"), "kind": "ClusterRoleBinding", "metadata": { "name": name },
              "roleRef": { "apiGroup": api, "kind": "ClusterRole", "name": name },
              "subjects": [{ "kind": "ServiceAccount", "name": name, "namespace": "default" }] },
        ]});
        self.kubectl(&["apply", "-f", "-"], &objects.to_string()).await;
        self.kubeconfig_of("default", name).await
    }

    /// A kubeconfig with what a service account's pod has: its token, and its namespace.
    pub async fn kubeconfig_of(&self, namespace: &str, name: &str) -> PathBuf {
        let mut config: Value = serde_json::from_str(&self.run("config view --flatten -o json").await).unwrap();
        let token = self.run(&format!("create token {name} -n {namespace}")).await;
        config["users"][0]["user"] = json!({ "token": token.trim() });
        config["contexts"][0]["context"]["namespace"] = json!(namespace);
        let path = self.dir.path().join(format!("{name}.kubeconfig"));
        std::fs::write(&path, config.to_string()).unwrap();
        path
    }
}

/// A request for KubeRay's API: a head and one worker, both on `template`.
pub fn cluster_request(namespace: &str, name: &str, template: &str) -> Value {
    let image = "rayproject/ray:2.9.0";
    json!({
        "name": name, "namespace": namespace, "user": "user-a", "version": "2.9.0", "environment": "DEV",
        "clusterSpec": {
            "headGroupSpec": {
                "computeTemplate": template, "image": image, "serviceType": "NodePort",
                "rayStartParams": { "dashboard-host": "0.0.0.0" },
            },
            "workerGroupSpec": [{
                "groupName": "small-wg", "computeTemplate": template, "image": image,
                "replicas": 1, "minReplicas": 0, "maxReplicas": 1, "rayStartParams": { "metrics-export-port": "8080" },
            }],
        },
    })
}
