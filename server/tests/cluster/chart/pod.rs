//! A kubelet's part: the real binary, run as the chart's pod says, with its service account's token and nothing else.

use std::{
    collections::BTreeMap,
    fs::{self, File},
    path::{Path, PathBuf},
    process::Stdio,
};

use reqwest::{Method, RequestBuilder, redirect::Policy};
use serde_json::Value;
use tempfile::TempDir;
use tokio::{
    io::{AsyncBufReadExt, BufReader},
    process::{Child, Command},
};

use super::HOME;
use crate::support::{Cluster, Reply, berth, eventually, run, send};

pub struct Pod {
    /// Sent with every request.
    pub headers: Vec<(&'static str, String)>,
    pub webhook_port: Option<u16>,
    /// With the base path.
    url: String,
    environment: BTreeMap<String, String>,
    http: reqwest::Client,
    _process: Child,
    /// Stands for the container's `/`.
    root: TempDir,
}

impl Pod {
    pub async fn start(cluster: &Cluster) -> Self {
        Self::start_with(cluster, &[]).await
    }

    /// Each of `files` is in a volume already, at a path of the container's.
    pub async fn start_with(cluster: &Cluster, files: &[(&str, &Path)]) -> Self {
        let pod = admitted(cluster).await;
        let (root, container) = (tempfile::tempdir().unwrap(), &pod["spec"]["containers"][0]);
        let mut environment = environment(cluster, &pod["spec"], &root).await;
        for (path, file) in files {
            fs::copy(file, format!("{}{path}", root.path().display())).unwrap();
        }
        let kubeconfig = cluster.kubeconfig_of(HOME, text(&pod["spec"]["serviceAccountName"])).await;
        environment.insert("KUBECONFIG".to_owned(), kubeconfig.display().to_string());

        let mut command = berth();
        command.args(list(&container["args"]).map(text)).env_clear().envs(&environment);
        let log = File::create(root.path().join("log")).unwrap();
        let mut process = command.stdout(Stdio::piped()).stderr(log).spawn().unwrap();
        let mut lines = BufReader::new(process.stdout.as_mut().unwrap()).lines();
        let mut last_word = async |separator| {
            let line = lines.next_line().await.unwrap();
            let line = line.unwrap_or_else(|| panic!("{}", fs::read_to_string(root.path().join("log")).unwrap()));
            line.rsplit(separator).next().unwrap().to_owned()
        };
        let url = last_word(' ').await;
        let has_webhook = environment.contains_key("BERTH_WEBHOOK_LISTEN");
        let webhook_port = if has_webhook { Some(last_word(':').await.parse().unwrap()) } else { None };

        let metrics = last_word(' ').await;

        let http = reqwest::Client::builder().no_proxy().redirect(Policy::none()).build().unwrap();
        let probes = ["startupProbe", "livenessProbe", "readinessProbe"].map(|it| &container[it]["httpGet"]["path"]);
        for path in probes.map(text) {
            let address = reqwest::Url::parse(&url).unwrap().join(path).unwrap();
            eventually(path, async || (send(http.get(address.clone())).await.status == 200).then_some(())).await;
        }
        let scraped = |key: &str| text(&pod["metadata"]["annotations"][format!("prometheus.io/{key}")]);
        let open = list(&container["env"]).find(|variable| variable["name"] == "BERTH_METRICS_LISTEN").unwrap();
        assert_eq!(open["value"], format!("0.0.0.0:{}", scraped("port")));
        send(http.get(reqwest::Url::parse(&metrics).unwrap().join(scraped("path")).unwrap())).await.ok();
        Self { headers: Vec::new(), webhook_port, url, environment, http, _process: process, root }
    }

    /// As a browser does.
    pub async fn sign_in(&mut self, token: &str) {
        let reply = send(self.request(Method::POST, "/auth/sign-in").form(&[("token", token)])).await;
        let cookies = reply.headers.get_all("set-cookie").iter().map(|cookie| cookie.to_str().unwrap());
        let login = cookies.filter_map(|cookie| cookie.split(';').next()).find(|it| it.starts_with("berth-login="));
        self.headers = vec![("cookie", login.unwrap().to_owned())];
    }

    pub async fn get(&self, path: &str) -> Reply {
        send(self.request(Method::GET, path)).await
    }

    pub async fn post(&self, path: &str, body: &Value) -> Reply {
        send(self.request(Method::POST, path).json(body)).await
    }

    pub async fn put(&self, path: &str, body: &Value) -> Reply {
        send(self.request(Method::PUT, path).json(body)).await
    }

    /// As `kubectl exec` would run it.
    pub async fn doctor(&self) -> Value {
        let output = run(berth().args(["doctor", "-o", "json"]).env_clear().envs(&self.environment), "").await;
        serde_json::from_str(&output.stdout).unwrap_or_else(|_| panic!("{}", output.stderr))
    }

    /// Whether its account has a right in its own namespace.
    pub async fn may(&self, right: &str) -> bool {
        let mut kubectl = Command::new("kubectl");
        kubectl.env("KUBECONFIG", &self.environment["KUBECONFIG"]).args(["auth", "can-i"]).args(right.split(' '));
        let answer = run(&mut kubectl, "").await;
        assert!(["yes", "no"].contains(&answer.stdout.trim()), "{}", answer.stderr);
        answer.code == 0
    }

    pub fn log(&self) -> String {
        fs::read_to_string(self.root.path().join("log")).unwrap()
    }

    fn request(&self, method: Method, path: &str) -> RequestBuilder {
        let request = self.http.request(method, format!("{}{path}", self.url));
        self.headers.iter().fold(request, |request, (name, value)| request.header(*name, value))
    }
}

/// A pod of the Deployment as it is now. That there is one shows that Pod Security let it in.
async fn admitted(cluster: &Cluster) -> Value {
    let deployment = cluster.get(&format!("deployment berth -n {HOME}")).await;
    let wanted = &deployment["spec"]["template"]["spec"]["containers"][0]["env"];
    eventually("the Deployment has a pod", async || {
        let pods = cluster.get(&format!("pods -n {HOME}")).await;
        list(&pods["items"]).find(|pod| pod["spec"]["containers"][0]["env"] == *wanted).cloned()
    })
    .await
}

/// The container's variables, with its volumes under `root` and its ports moved to free ones on loopback.
async fn environment(cluster: &Cluster, spec: &Value, root: &TempDir) -> BTreeMap<String, String> {
    let container = &spec["containers"][0];
    let mut moves: Vec<_> = list(&container["ports"])
        .map(|port| (format!("0.0.0.0:{}", port["containerPort"]), "127.0.0.1:0".to_owned()))
        .collect();
    for mount in list(&container["volumeMounts"]) {
        let folder = PathBuf::from(format!("{}{}", root.path().display(), text(&mount["mountPath"])));
        fs::create_dir_all(&folder).unwrap();
        let volume = list(&spec["volumes"]).find(|volume| volume["name"] == mount["name"]).unwrap();
        if let Some(name) = volume["secret"]["secretName"].as_str() {
            for key in cluster.get(&format!("secret {name} -n {HOME}")).await["data"].as_object().unwrap().keys() {
                fs::write(folder.join(key), secret(cluster, name, key).await).unwrap();
            }
        }
        moves.push((text(&mount["mountPath"]).to_owned(), folder.display().to_string()));
    }
    let mut environment = BTreeMap::new();
    for variable in list(&container["env"]) {
        let reference = &variable["valueFrom"]["secretKeyRef"];
        let value = match variable["value"].as_str() {
            Some(value) => moves.iter().fold(value.to_owned(), |value, (from, to)| value.replace(from, to)),
            None => secret(cluster, text(&reference["name"]), text(&reference["key"])).await,
        };
        assert!(!value.contains("0.0.0.0:"), "{value} is none of the container's ports");
        environment.insert(text(&variable["name"]).to_owned(), value);
    }
    environment
}

async fn secret(cluster: &Cluster, name: &str, key: &str) -> String {
    let template = format!("--template={{{{index .data {key:?} | base64decode}}}}");
    cluster.kubectl(&["get", "secret", name, "-n", HOME, &template], "").await
}

fn list(value: &Value) -> impl Iterator<Item = &Value> {
    value.as_array().into_iter().flatten()
}

fn text(value: &Value) -> &str {
    value.as_str().unwrap()
}
