//! What a person wants to do, whatever kind of workload that takes.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub enum Intent {
    Notebook,
    #[default]
    Train,
    Serve,
}

/// What a notebook runs.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Ide {
    #[default]
    JupyterLab,
    VsCode,
}

impl Intent {
    pub const ALL: [Self; 3] = [Self::Notebook, Self::Train, Self::Serve];

    /// As one would type it.
    pub fn usual_time_limit(self) -> Option<&'static str> {
        match self {
            Self::Notebook => Some("8h"),
            Self::Train => Some("24h"),
            Self::Serve => None,
        }
    }

    pub fn named(slug: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|intent| intent.slug() == slug)
    }

    pub fn slug(self) -> &'static str {
        match self {
            Self::Notebook => "notebook",
            Self::Train => "train",
            Self::Serve => "serve",
        }
    }
}

impl Ide {
    pub const ALL: [Self; 2] = [Self::JupyterLab, Self::VsCode];

    pub fn named(slug: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|ide| ide.slug() == slug)
    }

    pub fn slug(self) -> &'static str {
        match self {
            Self::JupyterLab => "jupyterlab",
            Self::VsCode => "vscode",
        }
    }

    pub fn title(self) -> &'static str {
        match self {
            Self::JupyterLab => "JupyterLab",
            Self::VsCode => "VS Code",
        }
    }

    pub fn image(self) -> &'static str {
        match self {
            Self::JupyterLab => "quay.io/jupyter/scipy-notebook:latest",
            Self::VsCode => "codercom/code-server:latest",
        }
    }
}
