use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::{
    Hardware, HeadGuards, Intent, ManifestForm, Purpose, RayCluster, RayClusterForm, RayJob, RayJobForm, RuntimeForm,
    Work, WorkForm, Workspace, WorkspaceForm,
};
use crate::{forecast::Change, form::Form, problem::FieldErrors, resources, template::TemplateChoice};

/// A tab of the launch page.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LaunchKind {
    Notebook,
    Train,
    Serve,
    Job,
    RayCluster,
    RayJob,
    Workspace,
    Yaml,
}

/// What was typed on one tab. The input `kind` says which, as [`LaunchKind::slug`] spells it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(remote = "Self", tag = "kind", rename_all = "kebab-case")]
pub enum LaunchForm {
    Notebook(WorkForm),
    Train(WorkForm),
    Serve(WorkForm),
    Job(WorkForm),
    RayCluster(RayClusterForm),
    RayJob(RayJobForm),
    Workspace(WorkspaceForm),
    Yaml(ManifestForm),
}

/// A [`LaunchForm`] without mistakes.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Launch {
    Work(Work),
    RayCluster(RayCluster, HeadGuards),
    RayJob(RayJob, HeadGuards),
    Workspace(Workspace),
    /// Only the server can read it.
    Yaml(ManifestForm),
}

impl Launch {
    /// Whether a Secret is made for it.
    pub fn has_secrets(&self) -> bool {
        match self {
            Self::Work(Work { purpose: Purpose::Notebook { .. }, .. }) => true,
            Self::Work(Work { runtime, .. })
            | Self::RayCluster(RayCluster { runtime, .. }, _)
            | Self::RayJob(RayJob { cluster: RayCluster { runtime, .. }, .. }, _) => {
                runtime.registry_login.is_some() || runtime.secrets().next().is_some()
            }
            Self::Workspace(_) | Self::Yaml(_) => false,
        }
    }
}

impl LaunchKind {
    pub const ALL: [Self; 8] = [
        Self::Notebook,
        Self::Train,
        Self::Serve,
        Self::Job,
        Self::RayCluster,
        Self::RayJob,
        Self::Workspace,
        Self::Yaml,
    ];

    pub fn from_slug(slug: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|kind| kind.slug() == slug)
    }

    pub fn slug(self) -> &'static str {
        match self {
            Self::Notebook => "notebook",
            Self::Train => "train",
            Self::Serve => "serve",
            Self::Job => "job",
            Self::RayCluster => "ray-cluster",
            Self::RayJob => "ray-job",
            Self::Workspace => "workspace",
            Self::Yaml => "yaml",
        }
    }

    pub fn title(self) -> &'static str {
        match self {
            Self::Notebook => "Notebook",
            Self::Train => "Train",
            Self::Serve => "Serve",
            Self::Job => "Job",
            Self::RayCluster => "Ray cluster",
            Self::RayJob => "Ray job",
            Self::Workspace => "Workspace",
            Self::Yaml => "YAML",
        }
    }

    pub fn intent(self) -> Option<Intent> {
        Intent::named(self.slug())
    }

    /// The kind that it makes. Pasted text may hold any.
    pub fn workload_kind(self) -> Option<&'static str> {
        match self {
            Self::Notebook | Self::Train | Self::Job => Some("Job"),
            Self::Serve => Some("Deployment"),
            Self::RayCluster => Some("RayCluster"),
            Self::RayJob => Some("RayJob"),
            Self::Workspace => Some("DevWorkspace"),
            Self::Yaml => None,
        }
    }

    /// The tab as a newcomer first sees it. `None` if it needs a template and there is none.
    pub fn starter(self, template: Option<&str>) -> Option<LaunchForm> {
        let work = || Some(WorkForm::starter(self.intent(), template?));
        Some(match self {
            Self::Notebook => LaunchForm::Notebook(work()?),
            Self::Train => LaunchForm::Train(work()?),
            Self::Serve => LaunchForm::Serve(work()?),
            Self::Job => LaunchForm::Job(work()?),
            Self::RayCluster => LaunchForm::RayCluster(RayClusterForm::starter(template?)),
            Self::RayJob => LaunchForm::RayJob(RayJobForm::starter(template?)),
            Self::Workspace => LaunchForm::Workspace(WorkspaceForm::starter(template?)),
            Self::Yaml => LaunchForm::Yaml(ManifestForm::default()),
        })
    }
}

/// A pattern for each tab whose form is a [`WorkForm`].
macro_rules! work {
    ($form:pat) => {
        Self::Notebook($form) | Self::Train($form) | Self::Serve($form) | Self::Job($form)
    };
}

/// A pattern for each tab that starts a Ray cluster.
macro_rules! ray {
    ($form:pat) => {
        Self::RayCluster($form) | Self::RayJob(RayJobForm { cluster: $form, .. })
    };
}

impl LaunchForm {
    pub fn kind(&self) -> LaunchKind {
        match self {
            Self::Notebook(_) => LaunchKind::Notebook,
            Self::Train(_) => LaunchKind::Train,
            Self::Serve(_) => LaunchKind::Serve,
            Self::Job(_) => LaunchKind::Job,
            Self::RayCluster(_) => LaunchKind::RayCluster,
            Self::RayJob(_) => LaunchKind::RayJob,
            Self::Workspace(_) => LaunchKind::Workspace,
            Self::Yaml(_) => LaunchKind::Yaml,
        }
    }

    pub fn parse(&self) -> Result<Launch, FieldErrors> {
        match self {
            work!(form) => form.parse(self.kind().intent()).map(Launch::Work),
            Self::RayCluster(form) => Ok(Launch::RayCluster(form.parse()?, form.head_guards)),
            Self::RayJob(form) => Ok(Launch::RayJob(form.parse()?, form.cluster.head_guards)),
            Self::Workspace(form) => form.parse().map(Launch::Workspace),
            Self::Yaml(form) => Ok(Launch::Yaml(form.clone())),
        }
    }

    pub fn work(&self) -> Option<&WorkForm> {
        if let work!(form) = self { Some(form) } else { None }
    }

    pub fn work_mut(&mut self) -> Option<&mut WorkForm> {
        if let work!(form) = self { Some(form) } else { None }
    }

    pub fn runtime_mut(&mut self) -> Option<&mut RuntimeForm> {
        match self {
            work!(WorkForm { runtime, .. }) | ray!(RayClusterForm { runtime, .. }) => Some(runtime),
            Self::Workspace(_) | Self::Yaml(_) => None,
        }
    }

    /// A manifest stays as it was written unless its author asks for a queue.
    #[must_use]
    pub fn in_queue(mut self, name: &str) -> Self {
        match &mut self {
            work!(WorkForm { queue, .. })
            | ray!(RayClusterForm { queue, .. })
            | Self::Workspace(WorkspaceForm { queue, .. }) => name.clone_into(queue),
            Self::Yaml(_) => {}
        }
        self
    }

    /// With this name, unless it has one.
    #[must_use]
    pub fn named(mut self, suggestion: &str) -> Self {
        match &mut self {
            work!(WorkForm { name, .. })
            | ray!(RayClusterForm { name, .. })
            | Self::Workspace(WorkspaceForm { name, .. }) => fill(name, suggestion),
            Self::Yaml(_) => {}
        }
        self
    }

    /// Fills the blanks that must be filled for a launch but do not change a forecast.
    #[must_use]
    pub fn with_stand_ins(mut self) -> Self {
        match &mut self {
            Self::RayJob(job) => fill(&mut job.entrypoint, "python main.py"),
            Self::Serve(form) => fill(&mut form.image, "IMAGE"),
            _ => {}
        }
        if let Some(RuntimeForm { secrets, registry_user, registry_password, .. }) = self.runtime_mut() {
            let named = secrets.iter_mut().map(|secret| (&secret.key, &mut secret.value));
            let named = named.chain([(&*registry_user, registry_password)]).filter(|(name, _)| !name.trim().is_empty());
            named.for_each(|(_, value)| fill(value, "SECRET"));
        }
        self.named("unnamed")
    }

    /// Gives each pod set an input for every amount that its template lets one choose.
    pub fn offer_sizes(&mut self, choices: &[TemplateChoice]) {
        match self {
            ray!(cluster) => {
                cluster.head_size.offer(&cluster.head_template, choices);
                cluster.workers.iter_mut().for_each(|group| group.size.offer(&group.template, choices));
            }
            work!(WorkForm { template, size, .. }) | Self::Workspace(WorkspaceForm { template, size, .. }) => {
                size.offer(template, choices);
            }
            Self::Yaml(_) => {}
        }
    }

    /// The form with a suggestion's changes made, if it has a field for each.
    pub fn with_changes(mut self, changes: &[Change]) -> Option<Self> {
        let cuts_gpus = changes
            .iter()
            .any(|it| matches!(it, Change::Request { resource, .. } if resources::is_accelerator(resource)));
        for change in changes {
            match (&mut self, change) {
                (ray!(cluster), _) => cluster.apply(change)?,
                // What comes with each GPU of a model shrinks with their number.
                (work!(WorkForm { template, .. }), Change::Request { resource, .. })
                    if cuts_gpus
                        && template.starts_with(Hardware::BY_MODEL)
                        && !resources::is_accelerator(resource) => {}
                (
                    work!(WorkForm { template, size, .. }) | Self::Workspace(WorkspaceForm { template, size, .. }),
                    Change::Template { name, .. },
                ) => size.change_template(template, name),
                (
                    work!(WorkForm { size, .. }) | Self::Workspace(WorkspaceForm { size, .. }),
                    Change::Request { resource, amount, .. },
                ) => size.ask(resource, *amount)?,
                (Self::Job(job), Change::Replicas { replicas, .. }) => job.run_at_once(*replicas),
                (Self::Train(form) | Self::Serve(form), Change::Replicas { replicas, .. }) => {
                    form.pods = replicas.to_string();
                }
                (Self::Yaml(manifest), Change::Resize) => manifest.resize = true,
                (Self::Yaml(manifest), _) => manifest.head_guards.apply(change)?,
                _ => return None,
            }
        }
        Some(self)
    }
}

fn fill(text: &mut String, stand_in: &str) {
    if text.trim().is_empty() {
        stand_in.clone_into(text);
    }
}

impl Form for LaunchForm {
    fn mistakes_so_far(&self) -> FieldErrors {
        self.clone().with_stand_ins().parse().err().unwrap_or_default()
    }

    fn forget_secrets(&mut self) {
        self.runtime_mut().into_iter().for_each(RuntimeForm::forget_secrets);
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
