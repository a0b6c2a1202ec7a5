use serde::{Deserialize, Serialize};

use super::{Hardware, HeadGuards, Queued, Runtime, RuntimeForm, SizeForm};
use crate::{
    forecast::Change,
    form::{image, parse_count, parse_replicas},
    names::{self, require},
    problem::FieldErrors,
};

const RAY_IMAGE: &str = "rayproject/ray:2.46.0";

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct RayClusterForm {
    pub name: String,
    pub image: String,
    pub head_template: String,
    pub head_size: SizeForm,
    pub head_guards: HeadGuards,
    #[serde(deserialize_with = "crate::form::switch")]
    pub autoscaling: bool,
    pub workers: Vec<WorkerGroupForm>,
    pub queue: String,
    /// For each worker group.
    pub topology: String,
    #[serde(flatten)]
    pub runtime: RuntimeForm,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct WorkerGroupForm {
    pub name: String,
    pub template: String,
    pub size: SizeForm,
    pub replicas: String,
    /// Read only with autoscaling. Blank means 0.
    pub min_replicas: String,
    /// Read only with autoscaling. Blank means `replicas`.
    pub max_replicas: String,
}

/// A [`RayClusterForm`] without mistakes.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct RayCluster {
    pub name: String,
    pub image: String,
    pub head: Hardware,
    pub autoscaling: bool,
    pub workers: Vec<WorkerGroup>,
    pub queued: Queued,
    pub runtime: Runtime,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct WorkerGroup {
    pub name: String,
    pub hardware: Hardware,
    pub replicas: u32,
    /// The autoscaler's least and most.
    pub bounds: Option<(u32, u32)>,
}

impl RayCluster {
    /// The KubeRay operator ignores a cluster with a longer name.
    pub const LONGEST_NAME: usize = 53;
    /// The name of the head's pod set.
    pub const HEAD: &str = "head";
}

impl RayClusterForm {
    /// The form as a newcomer first sees it, with every group on `template`.
    pub fn starter(template: &str) -> Self {
        let mut form = Self { image: RAY_IMAGE.to_owned(), head_template: template.to_owned(), ..Self::default() };
        form.add_worker_group();
        form
    }

    pub fn add_worker_group(&mut self) {
        let mut names = std::iter::once("workers".to_owned()).chain((2..).map(|number| format!("workers-{number}")));
        let name = names.find(|name| self.workers.iter().all(|group| group.name != *name)).unwrap_or_default();
        let template = self.head_template.clone();
        self.workers.push(WorkerGroupForm { name, template, replicas: "1".to_owned(), ..WorkerGroupForm::default() });
    }

    /// Makes a suggestion's change, if there is a field for it.
    pub(super) fn apply(&mut self, change: &Change) -> Option<()> {
        match change {
            Change::Template { pod_set, name } if pod_set == RayCluster::HEAD => {
                self.head_size.change_template(&mut self.head_template, name)
            }
            Change::Template { pod_set, name } => {
                let group = self.group(pod_set)?;
                group.size.change_template(&mut group.template, name);
            }
            Change::Replicas { pod_set, replicas } => {
                let group = self.group(pod_set)?;
                if parse_count(&group.min_replicas).is_ok_and(|least| least > *replicas) {
                    group.min_replicas = replicas.to_string();
                }
                // What was asked for stays the size that an autoscaler may reach.
                let asked = std::mem::replace(&mut group.replicas, replicas.to_string());
                if group.max_replicas.trim().is_empty() {
                    group.max_replicas = asked;
                }
            }
            Change::Request { pod_set, resource, amount } if pod_set == RayCluster::HEAD => {
                self.head_size.ask(resource, *amount)?
            }
            Change::Request { pod_set, resource, amount } => self.group(pod_set)?.size.ask(resource, *amount)?,
            _ => self.head_guards.apply(change)?,
        }
        Some(())
    }

    fn group(&mut self, name: &str) -> Option<&mut WorkerGroupForm> {
        self.workers.iter_mut().find(|group| group.name.trim() == name)
    }

    pub fn parse(&self) -> Result<RayCluster, FieldErrors> {
        let mut errors = FieldErrors::default();
        let cluster = self.read(RayCluster::LONGEST_NAME, &mut errors);
        errors.into_result(cluster)
    }

    pub(super) fn read(&self, longest_name: usize, errors: &mut FieldErrors) -> RayCluster {
        let name = self.name.trim().to_owned();
        errors.note("name", names::service_name(&name, longest_name));
        let image = image(&self.image, RAY_IMAGE, errors);
        let head = Hardware::read(["head_template", "head_size"], &self.head_template, &self.head_size, errors);

        let mut workers: Vec<WorkerGroup> = Vec::new();
        for (row, form) in self.workers.iter().enumerate() {
            let field = |name: &str| format!("workers[{row}][{name}]");
            let group = form.read(self.autoscaling, field, errors);
            let is_taken = group.name == RayCluster::HEAD || workers.iter().any(|other| other.name == group.name);
            errors.note(field("name"), require(!is_taken, "Another group has this name."));
            workers.push(group);
        }
        let queued = Queued::read(&self.queue, &self.topology, errors);
        RayCluster {
            name,
            image,
            head,
            autoscaling: self.autoscaling,
            workers,
            queued,
            runtime: self.runtime.read(errors),
        }
    }
}

impl WorkerGroupForm {
    fn read(&self, autoscaling: bool, field: impl Fn(&str) -> String, errors: &mut FieldErrors) -> WorkerGroup {
        let name = self.name.trim().to_owned();
        errors.note(field("name"), names::dns_label(&name, 63));
        let hardware = Hardware::read([&field("template"), &field("size")], &self.template, &self.size, errors);
        let replicas = errors.note(field("replicas"), parse_replicas(&self.replicas));
        let bounds = replicas.filter(|_| autoscaling).and_then(|replicas| {
            let count_or = |text: &str, blank| if text.trim().is_empty() { Ok(blank) } else { parse_count(text) };
            let least = count_or(&self.min_replicas, 0).and_then(|least| {
                require(least <= replicas, "The minimum cannot be above the replicas.").map(|()| least)
            });
            let most = count_or(&self.max_replicas, replicas)
                .and_then(|most| require(most >= replicas, "The maximum cannot be below the replicas.").map(|()| most));
            errors.note(field("min_replicas"), least).zip(errors.note(field("max_replicas"), most))
        });
        WorkerGroup { name, hardware, replicas: replicas.unwrap_or_default(), bounds }
    }
}
