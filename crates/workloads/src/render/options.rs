//! What a caller may choose about a rendering.

use std::{convert::Infallible, str::FromStr};

use berth_model::launch::HeadGuards;

#[derive(Clone, Debug)]
pub struct Options {
    /// For objects that name none.
    pub namespace: String,
    pub templates: Vec<TemplateChoice>,
    /// The LocalQueue of the workloads that name none, and that Kueue can manage.
    pub queue: Option<String>,
    pub treatment: Treatment,
    pub head_guards: HeadGuards,
    /// Whether its forecasts have start times.
    pub is_timed: bool,
    /// Whether they have suggestions, which take many forecasts each.
    pub is_advised: bool,
    /// The files that the text was joined from, if it comes from the caller's own machine. It may then be larger.
    pub files: Vec<LocalFile>,
}

#[derive(Clone, Debug)]
pub struct LocalFile {
    pub name: String,
    /// How many lines of the text come before it.
    pub offset: u64,
}

impl Options {
    /// Layered, and otherwise as the manifest says.
    pub fn new(namespace: impl Into<String>) -> Self {
        Self {
            namespace: namespace.into(),
            templates: Vec::new(),
            queue: None,
            treatment: Treatment::Layered,
            head_guards: HeadGuards::default(),
            is_timed: true,
            is_advised: true,
            files: Vec::new(),
        }
    }
}

/// `NAME` for every pod set, or `PODSET=NAME` for one.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct TemplateChoice {
    pub pod_set: Option<String>,
    pub name: String,
}

/// What Berth does to a manifest.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Treatment {
    #[default]
    Layered,
    /// Layered, and where the manifest and its template disagree on a resource, the template wins.
    Resized,
    /// Only the namespace's and the rules' layers, for what a controller has made.
    Imposed,
    /// No layers and no defaults.
    AsIs,
    /// As it is, and it is a pod that the API server has already admitted.
    Stored,
}

impl Treatment {
    pub(crate) fn has_layers(self) -> bool {
        self.has_all_layers() || self == Self::Imposed
    }

    /// With the template and the defaults.
    pub(super) fn has_all_layers(self) -> bool {
        matches!(self, Self::Layered | Self::Resized)
    }
}

impl FromStr for TemplateChoice {
    type Err = Infallible;

    fn from_str(text: &str) -> Result<Self, Infallible> {
        let (pod_set, name) =
            text.split_once('=').map_or((None, text), |(pod_set, name)| (Some(pod_set.to_owned()), name));
        Ok(Self { pod_set, name: name.to_owned() })
    }
}
