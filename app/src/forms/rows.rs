use berth_model::{
    launch::{LaunchForm, RayClusterForm, RuntimeForm},
    policy::PolicyForm,
    pool::PoolForm,
    rule::RuleForm,
    template::TemplateForm,
};

use super::Intent;

/// A part of a form to which one can add rows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum List {
    Workers,
    Env,
    Claims,
    Resources,
    NodeSelector,
    Tolerations,
    Labels,
    Annotations,
    ReservedTaints,
    Taints,
}

/// A form with [`List`]s.
pub trait Rows {
    /// Adds or removes a row, if that is the intent.
    fn edit_rows(&mut self, intent: Intent);
}

impl List {
    pub(super) const ALL: [Self; 10] = [
        Self::Workers,
        Self::Env,
        Self::Claims,
        Self::Resources,
        Self::NodeSelector,
        Self::Tolerations,
        Self::Labels,
        Self::Annotations,
        Self::ReservedTaints,
        Self::Taints,
    ];

    /// The form's field that holds the rows.
    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Workers => "workers",
            Self::Env => "env",
            Self::Claims => "claims",
            Self::Resources => "resources",
            Self::NodeSelector => "node_selector",
            Self::Tolerations => "tolerations",
            Self::Labels => "labels",
            Self::Annotations => "annotations",
            Self::ReservedTaints => "reserved_taints",
            Self::Taints => "taints",
        }
    }

    /// The name of one input in a row.
    pub(crate) fn input(self, row: usize, field: &str) -> String {
        format!("{}[{row}][{field}]", self.name())
    }

    fn edit<T: Default>(self, rows: &mut Vec<T>, intent: Intent) {
        match intent {
            Intent::Add(list) if list == self => rows.push(T::default()),
            Intent::Remove(list, row) if list == self && row < rows.len() => drop(rows.remove(row)),
            _ => {}
        }
    }
}

impl Rows for LaunchForm {
    fn edit_rows(&mut self, intent: Intent) {
        match self {
            Self::RayCluster(cluster) => cluster.edit_rows(intent),
            Self::RayJob(job) => {
                job.cluster.edit_rows(intent);
                job.runtime.edit_rows(intent);
            }
            Self::Job(job) => job.runtime.edit_rows(intent),
            Self::Workspace(_) | Self::Yaml(_) => {}
        }
    }
}

impl Rows for RuntimeForm {
    fn edit_rows(&mut self, intent: Intent) {
        List::Env.edit(&mut self.env, intent);
        List::Claims.edit(&mut self.claims, intent);
    }
}

impl Rows for RayClusterForm {
    fn edit_rows(&mut self, intent: Intent) {
        match intent {
            Intent::Add(List::Workers) => self.add_worker_group(),
            _ => List::Workers.edit(&mut self.workers, intent),
        }
    }
}

impl Rows for TemplateForm {
    fn edit_rows(&mut self, intent: Intent) {
        List::Resources.edit(&mut self.resources, intent);
        List::Labels.edit(&mut self.labels, intent);
        List::Annotations.edit(&mut self.annotations, intent);
        List::NodeSelector.edit(&mut self.node_selector, intent);
        List::Tolerations.edit(&mut self.tolerations, intent);
    }
}

impl Rows for RuleForm {
    fn edit_rows(&mut self, intent: Intent) {
        List::Labels.edit(&mut self.labels, intent);
        List::Annotations.edit(&mut self.annotations, intent);
        List::NodeSelector.edit(&mut self.node_selector, intent);
        List::Tolerations.edit(&mut self.tolerations, intent);
        List::ReservedTaints.edit(&mut self.reserved_taints, intent);
    }
}

impl Rows for PoolForm {
    fn edit_rows(&mut self, intent: Intent) {
        List::Resources.edit(&mut self.resources, intent);
        List::Labels.edit(&mut self.labels, intent);
        List::Taints.edit(&mut self.taints, intent);
    }
}

impl Rows for PolicyForm {
    fn edit_rows(&mut self, intent: Intent) {
        List::NodeSelector.edit(&mut self.node_selector, intent);
        List::Tolerations.edit(&mut self.tolerations, intent);
    }
}
