//! The credentials of the API server and of its administrator.

use std::{fs, io, path::Path};

use k8s_openapi::ByteString;
use kube::{
    Client, Config,
    config::{KubeConfigOptions, Kubeconfig},
};

use crate::{
    Error, Result,
    dir::{Dir, write_private},
    wait,
};

// Relative to the programs' working directory.
pub const TOKENS: &str = "tokens.csv";
pub const CONTROLLERS_KUBECONFIG: &str = "controllers.kubeconfig";
pub const CERTIFICATES: &str = "certs";
pub const CERTIFICATE: &str = "certs/apiserver.crt";
/// The API server makes this key for TLS before it reads any other, so it can sign service account tokens too.
pub const KEY: &str = "certs/apiserver.key";

/// Discards the last run's credentials, so that none can expire, and returns the administrator's new token.
pub fn renew(dir: &Dir) -> Result<String> {
    let certificates = dir.control_plane().join(CERTIFICATES);
    if certificates.exists() {
        fs::remove_dir_all(&certificates).map_err(Error::file("remove", &certificates))?;
    }
    let mut secret = [0; 16];
    getrandom::fill(&mut secret).map_err(io::Error::other).map_err(Error::io("make a token"))?;
    let token = format!("{:032x}", u128::from_ne_bytes(secret));
    write_private(&dir.control_plane().join(TOKENS), &format!("{token},admin,admin,system:masters\n"))?;
    Ok(token)
}

/// Writes a self-contained kubeconfig, once the API server has made its certificate.
pub async fn write_kubeconfig(dir: &Dir, port: u16, token: &str) -> Result<()> {
    // The key is written after the certificate.
    let key = dir.control_plane().join(KEY);
    wait::until("the API server's certificate", || async { key.exists() }).await?;
    let certificate = dir.control_plane().join(CERTIFICATE);
    let certificate = fs::read(&certificate).map_err(Error::file("read", &certificate))?;
    let authority = serde_json::to_string(&ByteString(certificate))?;
    let kubeconfig = format!(
        r#"apiVersion: v1
kind: Config
current-context: berth-sandbox
contexts:
  - name: berth-sandbox
    context: {{cluster: berth-sandbox, user: admin}}
clusters:
  - name: berth-sandbox
    cluster:
      server: https://127.0.0.1:{port}
      certificate-authority-data: {authority}
users:
  - name: admin
    user:
      token: "{token}"
"#
    );
    // As in any cluster, admission can tell a controller's request from a person's.
    let as_controller = "      as: system:kube-controller-manager\n      as-groups: [system:masters]\n";
    write_private(&dir.control_plane().join(CONTROLLERS_KUBECONFIG), &format!("{kubeconfig}{as_controller}"))?;
    write_private(&dir.kubeconfig(), &kubeconfig)
}

/// The administrator's client for the program on `port`. All of them serve the same certificate.
pub async fn client(dir: &Dir, port: u16) -> Result<Client> {
    client_from(&dir.kubeconfig(), port).await
}

pub async fn client_from(kubeconfig: &Path, port: u16) -> Result<Client> {
    let mut kubeconfig = Kubeconfig::read_from(kubeconfig)?;
    for cluster in kubeconfig.clusters.iter_mut().filter_map(|named| named.cluster.as_mut()) {
        cluster.server = Some(format!("https://127.0.0.1:{port}"));
    }
    let mut config = Config::from_custom_kubeconfig(kubeconfig, &KubeConfigOptions::default()).await?;
    // A proxy from the environment cannot reach this machine's loopback.
    config.proxy_url = None;
    Ok(Client::try_from(config)?)
}
