use serde::{Deserialize, Serialize};

use super::{
    Pair, PlacementForm,
    amounts::{parse_count, parse_cpu, parse_memory},
    filled,
};
use crate::{
    names::{self, require},
    problem::FieldErrors,
    quantity::Quantity,
    resources::{CPU, MEMORY, NVIDIA_GPU},
    template::Template,
};

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct TemplateForm {
    pub name: String,
    pub cpu: String,
    pub memory: String,
    /// Blank means none.
    pub gpus: String,
    /// Blank means `nvidia.com/gpu`.
    pub gpu_resource: String,
    /// Resource names and counts.
    pub extended: Vec<Pair>,
    pub node_selector: Vec<Pair>,
    /// Each as [`Toleration`](crate::taints::Toleration) prints itself: `key=value:NoSchedule`.
    pub tolerations: Vec<String>,
    /// More tolerations, spelt the same way: those ticked among the cluster's taints.
    pub ticked: Vec<String>,
}

impl TemplateForm {
    pub fn parse(&self) -> Result<Template, FieldErrors> {
        let (template, errors) = self.draft();
        errors.into_result(template)
    }

    /// What can be read so far, for a preview while the form is still being filled in, and the mistakes in the rest.
    pub fn draft(&self) -> (Template, FieldErrors) {
        let mut errors = FieldErrors::default();
        let mut template = Template { name: self.name.trim().to_owned(), ..Template::default() };
        errors.note("name", Template::check_name(&template.name));
        self.read_resources(&mut template, &mut errors);
        (template.node_selector, template.tolerations) = self.read_placement(&mut errors);
        (template, errors)
    }

    fn read_resources(&self, Template { resources, .. }: &mut Template, errors: &mut FieldErrors) {
        resources.extend(errors.note("cpu", parse_cpu(&self.cpu)).map(|cpu| (CPU.to_owned(), cpu)));
        resources.extend(errors.note("memory", parse_memory(&self.memory)).map(|memory| (MEMORY.to_owned(), memory)));

        let gpu = Some(self.gpu_resource.trim()).filter(|name| !name.is_empty()).unwrap_or(NVIDIA_GPU);
        let gpus = (!self.gpus.trim().is_empty()).then(|| ("gpu_resource".into(), gpu, "gpus".into(), &*self.gpus));
        let extended = filled(&self.extended).map(|(row, name, count)| {
            (format!("extended[{row}][key]"), name, format!("extended[{row}][value]"), count)
        });
        for (name_field, name, count_field, count) in gpus.into_iter().chain(extended) {
            let unique = require(!resources.contains_key(name), "This resource is already listed.");
            let named = errors.note::<()>(name_field, names::device(name).and(unique));
            if let (Some(()), Some(count @ 1..)) = (named, errors.note::<u32>(count_field, parse_count(count))) {
                resources.insert(name.to_owned(), Quantity::units(count.into()));
            }
        }
    }
}

impl PlacementForm for TemplateForm {
    fn node_selector(&self) -> &[Pair] {
        &self.node_selector
    }

    fn tolerations(&self) -> &[String] {
        &self.tolerations
    }

    fn ticked(&self) -> &[String] {
        &self.ticked
    }
}
