use std::{
    io,
    path::{Path, PathBuf},
    process::ExitStatus,
};

pub(crate) type Result<T, E = Error> = std::result::Result<T, E>;

/// Why a sandbox did not start, or stopped.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    #[error(
        "not found on the PATH: {}. Run scripts/sandbox in Berth's repository, which installs them, \
         or install conda-forge's packages etcd and kubernetes-server",
        .0.join(", ")
    )]
    MissingPrograms(Vec<&'static str>),
    #[error("another sandbox is running in {}; stop it, or choose another directory", .0.display())]
    InUse(PathBuf),
    #[error("{} already holds a cluster; choose another directory for the snapshot, or delete this one", .0.display())]
    Used(PathBuf),
    #[error("{program} ended ({status}); see {}", log.display())]
    Exited { program: &'static str, status: ExitStatus, log: PathBuf },
    #[error("gave up waiting for {0}; see the logs in the sandbox's directory")]
    TimedOut(String),
    #[error("the scheduler serves no metrics; start the sandbox with `Tuning::scheduler_metrics`")]
    NoMetrics,
    #[error("cannot {action}")]
    Io { action: String, source: io::Error },
    #[error("cannot use the sandbox's kubeconfig")]
    Kubeconfig(#[from] kube::config::KubeconfigError),
    #[error("a request to the sandbox's API server failed")]
    Api(#[from] kube::Error),
    #[error("the built-in sample is malformed")]
    Sample(#[source] Box<serde_saphyr::Error>),
    #[error("a built-in object is malformed")]
    Object(#[from] serde_json::Error),
}

impl Error {
    pub(crate) fn io(action: impl Into<String>) -> impl FnOnce(io::Error) -> Self {
        |source| Self::Io { action: action.into(), source }
    }

    pub(crate) fn file(verb: &str, path: &Path) -> impl FnOnce(io::Error) -> Self + use<> {
        Self::io(format!("{verb} {}", path.display()))
    }
}
