use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::{HeadGuards, JobForm, ManifestForm, RayClusterForm, RayJobForm, WorkspaceForm};
use crate::{forecast::Change, form::Form, problem::FieldErrors, template::TemplateChoice};

/// A tab of the launch page.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum LaunchKind {
    #[default]
    RayCluster,
    RayJob,
    Job,
    Workspace,
    Yaml,
}

/// What was typed on one tab. The input `kind` says which, as [`LaunchKind::slug`] spells it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(remote = "Self", tag = "kind", rename_all = "kebab-case")]
pub enum LaunchForm {
    RayCluster(RayClusterForm),
    RayJob(RayJobForm),
    Job(JobForm),
    Workspace(WorkspaceForm),
    Yaml(ManifestForm),
}

impl LaunchKind {
    pub const ALL: [Self; 5] = [Self::RayCluster, Self::RayJob, Self::Job, Self::Workspace, Self::Yaml];

    /// Anything unknown is the first tab.
    pub fn from_slug(slug: &str) -> Self {
        Self::ALL.into_iter().find(|kind| kind.slug() == slug).unwrap_or_default()
    }

    pub fn slug(self) -> &'static str {
        match self {
            Self::RayCluster => "ray-cluster",
            Self::RayJob => "ray-job",
            Self::Job => "job",
            Self::Workspace => "workspace",
            Self::Yaml => "yaml",
        }
    }

    pub fn title(self) -> &'static str {
        match self {
            Self::RayCluster => "Ray cluster",
            Self::RayJob => "Ray job",
            Self::Job => "Job",
            Self::Workspace => "Workspace",
            Self::Yaml => "YAML",
        }
    }

    /// The kind that it makes. Pasted text may hold any.
    pub fn workload_kind(self) -> Option<&'static str> {
        match self {
            Self::RayCluster => Some("RayCluster"),
            Self::RayJob => Some("RayJob"),
            Self::Job => Some("Job"),
            Self::Workspace => Some("DevWorkspace"),
            Self::Yaml => None,
        }
    }

    /// The tab as a newcomer first sees it. `None` if it needs a template and there is none.
    pub fn starter(self, template: Option<&str>) -> Option<LaunchForm> {
        Some(match self {
            Self::RayCluster => LaunchForm::RayCluster(RayClusterForm::starter(template?)),
            Self::RayJob => LaunchForm::RayJob(RayJobForm::starter(template?)),
            Self::Job => LaunchForm::Job(JobForm::starter(template?)),
            Self::Workspace => LaunchForm::Workspace(WorkspaceForm::starter(template?)),
            Self::Yaml => LaunchForm::Yaml(ManifestForm::default()),
        })
    }
}

impl LaunchForm {
    pub fn kind(&self) -> LaunchKind {
        match self {
            Self::RayCluster(_) => LaunchKind::RayCluster,
            Self::RayJob(_) => LaunchKind::RayJob,
            Self::Job(_) => LaunchKind::Job,
            Self::Workspace(_) => LaunchKind::Workspace,
            Self::Yaml(_) => LaunchKind::Yaml,
        }
    }

    /// The Ray cluster that this starts, alone or for a job.
    pub fn ray_cluster(&self) -> Option<&RayClusterForm> {
        match self {
            Self::RayCluster(cluster) | Self::RayJob(RayJobForm { cluster, .. }) => Some(cluster),
            _ => None,
        }
    }

    pub fn head_guards(&self) -> HeadGuards {
        match self {
            Self::Yaml(form) => form.head_guards,
            _ => self.ray_cluster().map(|cluster| cluster.head_guards).unwrap_or_default(),
        }
    }

    /// A manifest stays as it was written unless its author asks for a queue.
    #[must_use]
    pub fn in_queue(mut self, name: &str) -> Self {
        match &mut self {
            Self::RayCluster(RayClusterForm { queue, .. })
            | Self::RayJob(RayJobForm { cluster: RayClusterForm { queue, .. }, .. })
            | Self::Job(JobForm { queue, .. })
            | Self::Workspace(WorkspaceForm { queue, .. }) => name.clone_into(queue),
            Self::Yaml(_) => {}
        }
        self
    }

    /// Fills the blanks that must be filled for a launch but do not change a forecast.
    pub fn with_stand_ins(mut self) -> Self {
        let fill = |text: &mut String, stand_in: &str| {
            if text.trim().is_empty() {
                stand_in.clone_into(text);
            }
        };
        if let Self::RayJob(job) = &mut self {
            fill(&mut job.entrypoint, "python main.py");
        }
        match &mut self {
            Self::RayCluster(RayClusterForm { name, .. })
            | Self::RayJob(RayJobForm { cluster: RayClusterForm { name, .. }, .. })
            | Self::Job(JobForm { name, .. })
            | Self::Workspace(WorkspaceForm { name, .. }) => fill(name, "unnamed"),
            Self::Yaml(_) => {}
        }
        self
    }

    /// Gives each pod set an input for every amount that its template lets one choose.
    pub fn offer_sizes(&mut self, choices: &[TemplateChoice]) {
        match self {
            Self::RayCluster(cluster) | Self::RayJob(RayJobForm { cluster, .. }) => {
                cluster.head_size.offer(&cluster.head_template, choices);
                cluster.workers.iter_mut().for_each(|group| group.size.offer(&group.template, choices));
            }
            Self::Job(JobForm { template, size, .. }) | Self::Workspace(WorkspaceForm { template, size, .. }) => {
                size.offer(template, choices);
            }
            Self::Yaml(_) => {}
        }
    }

    /// The form with a suggestion's changes made, if it has a field for each.
    pub fn with_changes(mut self, changes: &[Change]) -> Option<Self> {
        for change in changes {
            match (&mut self, change) {
                (Self::RayCluster(cluster) | Self::RayJob(RayJobForm { cluster, .. }), _) => cluster.apply(change)?,
                (
                    Self::Job(JobForm { template, size, .. }) | Self::Workspace(WorkspaceForm { template, size, .. }),
                    Change::Template { name, .. },
                ) => size.change_template(template, name),
                (
                    Self::Job(JobForm { size, .. }) | Self::Workspace(WorkspaceForm { size, .. }),
                    Change::Request { resource, amount, .. },
                ) => size.ask(resource, *amount)?,
                (Self::Job(job), Change::Replicas { replicas, .. }) => job.run_at_once(*replicas),
                (Self::Yaml(manifest), Change::Resize) => manifest.resize = true,
                (Self::Yaml(manifest), _) => manifest.head_guards.apply(change)?,
                _ => return None,
            }
        }
        Some(self)
    }
}

impl Form for LaunchForm {
    fn mistakes_so_far(&self) -> FieldErrors {
        let errors = match self.clone().with_stand_ins() {
            Self::RayCluster(form) => form.parse().err(),
            Self::RayJob(form) => form.parse().err(),
            Self::Job(form) => form.parse().err(),
            Self::Workspace(form) => form.parse().err(),
            // Only the server can read it.
            Self::Yaml(_) => None,
        };
        errors.unwrap_or_default()
    }
}

impl Serialize for LaunchForm {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        Self::serialize(self, serializer)
    }
}

impl<'de> Deserialize<'de> for LaunchForm {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        /// A posted form can be read only as a map. Flattening asks for one, and a tagged enum alone does not.
        #[derive(Deserialize)]
        struct Inputs {
            #[serde(flatten, with = "LaunchForm")]
            form: LaunchForm,
        }
        Inputs::deserialize(deserializer).map(|inputs| inputs.form)
    }
}
