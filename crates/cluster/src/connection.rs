//! Finding the cluster.

use std::path::PathBuf;

use kube::{
    Config,
    config::{self, KubeConfigOptions, KubeconfigError},
};

use crate::{Api, retry};

/// Where to find the cluster. With neither field, the usual kubeconfig or the pod's service account.
#[derive(Clone, Debug, Default)]
pub struct Kubeconfig {
    pub path: Option<PathBuf>,
    pub context: Option<String>,
}

#[derive(Debug, thiserror::Error)]
pub enum ConnectError {
    #[error("no cluster is configured: pass --kubeconfig, set KUBECONFIG, or try `berth sandbox`")]
    NotConfigured(#[source] config::InferConfigError),
    #[error("cannot use the kubeconfig")]
    Kubeconfig(#[from] KubeconfigError),
    #[error("cannot use the kubeconfig's credentials")]
    Client(#[from] kube::Error),
}

impl Kubeconfig {
    /// That of its context. `None` for a pod's service account.
    pub fn name(&self) -> Option<String> {
        let file = || self.path.as_ref().map_or_else(config::Kubeconfig::read, config::Kubeconfig::read_from);
        self.context.clone().or_else(|| file().ok()?.current_context).filter(|name| !name.is_empty())
    }

    /// Makes no request, so it succeeds while the cluster is down.
    pub async fn connect(&self) -> Result<Api, ConnectError> {
        let options = KubeConfigOptions { context: self.context.clone(), ..KubeConfigOptions::default() };
        let config = match (&self.path, &self.context) {
            (Some(path), _) => Config::from_custom_kubeconfig(config::Kubeconfig::read_from(path)?, &options).await?,
            (None, Some(_)) => Config::from_kubeconfig(&options).await?,
            (None, None) => Config::infer().await.map_err(ConnectError::NotConfigured)?,
        };
        let mut bare = config.clone();
        bare.auth_info = config::AuthInfo::default();
        Ok(Api { client: retry::client(config)?, bare: retry::client(bare)? })
    }
}
