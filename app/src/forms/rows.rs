use berth_model::{
    form::PlacementForm,
    launch::{LaunchForm, RayClusterForm, RayJobForm, RuntimeForm},
    policy::PolicyForm,
    pool::PoolForm,
    rule::RuleForm,
    template::{ImportForm, TemplateForm},
    workload::CopyForm,
};

/// A part of a form to which one can add rows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum List {
    Workers,
    Env,
    Secrets,
    SecretRefs,
    Claims,
    Resources,
    NodeSelector,
    Tolerations,
    Labels,
    Annotations,
    ReservedTaints,
    Taints,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RowEdit {
    Add(List),
    Remove(List, usize),
}

/// A form that may have [`List`]s.
pub trait Rows {
    fn edit_rows(&mut self, _edit: RowEdit) {}
}

impl List {
    const ALL: [Self; 12] = [
        Self::Workers,
        Self::Env,
        Self::Secrets,
        Self::SecretRefs,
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
    pub fn name(self) -> &'static str {
        match self {
            Self::Workers => "workers",
            Self::Env => "env",
            Self::Secrets => "secrets",
            Self::SecretRefs => "secret_refs",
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

    pub(super) fn named(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|list| list.name() == name)
    }

    fn edit<T: Default>(self, rows: &mut Vec<T>, edit: RowEdit) {
        match edit {
            RowEdit::Add(list) if list == self => rows.push(T::default()),
            RowEdit::Remove(list, row) if list == self && row < rows.len() => drop(rows.remove(row)),
            _ => {}
        }
    }
}

impl Rows for LaunchForm {
    fn edit_rows(&mut self, edit: RowEdit) {
        if let Self::RayCluster(cluster) | Self::RayJob(RayJobForm { cluster, .. }) = self {
            cluster.edit_rows(edit);
        }
        self.runtime_mut().into_iter().for_each(|runtime| runtime.edit_rows(edit));
    }
}

impl Rows for RuntimeForm {
    fn edit_rows(&mut self, edit: RowEdit) {
        List::Env.edit(&mut self.env, edit);
        List::Secrets.edit(&mut self.secrets, edit);
        List::SecretRefs.edit(&mut self.secret_refs, edit);
        List::Claims.edit(&mut self.claims, edit);
    }
}

impl Rows for RayClusterForm {
    fn edit_rows(&mut self, edit: RowEdit) {
        match edit {
            RowEdit::Add(List::Workers) => self.add_worker_group(),
            _ => List::Workers.edit(&mut self.workers, edit),
        }
    }
}

impl Rows for TemplateForm {
    fn edit_rows(&mut self, edit: RowEdit) {
        List::Resources.edit(&mut self.resources, edit);
        List::Labels.edit(&mut self.labels, edit);
        List::Annotations.edit(&mut self.annotations, edit);
        self.placement.edit_rows(edit);
    }
}

impl Rows for RuleForm {
    fn edit_rows(&mut self, edit: RowEdit) {
        List::Labels.edit(&mut self.labels, edit);
        List::Annotations.edit(&mut self.annotations, edit);
        self.placement.edit_rows(edit);
        List::ReservedTaints.edit(&mut self.reserved_taints, edit);
    }
}

impl Rows for PoolForm {
    fn edit_rows(&mut self, edit: RowEdit) {
        List::Resources.edit(&mut self.resources, edit);
        List::Labels.edit(&mut self.labels, edit);
        List::Taints.edit(&mut self.taints, edit);
    }
}

impl Rows for PolicyForm {
    fn edit_rows(&mut self, edit: RowEdit) {
        self.placement.edit_rows(edit);
    }
}

impl Rows for PlacementForm {
    fn edit_rows(&mut self, edit: RowEdit) {
        List::NodeSelector.edit(&mut self.node_selector, edit);
        List::Tolerations.edit(&mut self.tolerations, edit);
    }
}

impl Rows for ImportForm {}

impl Rows for CopyForm {}
