use serde::{Deserialize, Serialize};

use crate::{
    StringMap,
    form::{parse_amount, print_amount},
    problem::FieldErrors,
    quantity::Quantity,
    resources::Resources,
    template::TemplateChoice,
};

/// The amounts that were typed for a pod set whose template has ranges.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct SizeForm {
    /// The template that they were typed for. They do not pass to one that is chosen afterwards.
    pub template: String,
    pub asked: StringMap,
    /// What the inputs were filled with. An amount that was left at that, or blank, is left to the template.
    pub defaults: StringMap,
}

impl SizeForm {
    /// Gives it an input for each amount that `template` lets one choose. What was typed stays, also while the template
    /// is not among the `choices`.
    pub(super) fn offer(&mut self, template: &str, choices: &[TemplateChoice]) {
        if self.template != template {
            *self = Self { template: template.to_owned(), ..Self::default() };
        }
        let Some(choice) = TemplateChoice::find(choices, template) else { return };
        let old_defaults = std::mem::take(&mut self.defaults);
        self.asked.retain(|resource, text| old_defaults.get(resource) != Some(text));
        for (resource, amount) in &choice.amounts {
            self.asked.entry(resource.clone()).or_insert_with(|| amount.default.clone());
            self.defaults.insert(resource.clone(), amount.default.clone());
        }
    }

    /// Changes the pod set's template as a suggestion does, which was forecast with the chosen amounts kept.
    pub(super) fn change_template(&mut self, template: &mut String, name: &str) {
        let asked = self.chosen(template).map(|(resource, text)| (resource.to_owned(), text.to_owned())).collect();
        *self = Self { template: name.to_owned(), asked, defaults: StringMap::new() };
        name.clone_into(template);
    }

    /// Changes an amount, if it has an input.
    pub(super) fn ask(&mut self, resource: &str, amount: Quantity) -> Option<()> {
        self.asked.get_mut(resource).map(|text| *text = print_amount(resource, amount))
    }

    /// The requests of a pod set on `template`. `field` is the name of this part of its form.
    pub(super) fn read(&self, field: &str, template: &str, errors: &mut FieldErrors) -> Resources {
        let read = |(resource, text): (&str, &str)| {
            let amount = errors.note(format!("{field}[asked][{resource}]"), parse_amount(resource, text))?;
            Some((resource.to_owned(), amount))
        };
        // Collecting would sort first, and a sort is large in the wasm.
        let mut requests = Resources::new();
        requests.extend(self.chosen(template).filter_map(read));
        requests
    }

    fn chosen(&self, template: &str) -> impl Iterator<Item = (&str, &str)> {
        let is_for_it = self.template == template;
        self.asked.iter().map(|(resource, text)| (resource.as_str(), text.trim())).filter(move |(resource, text)| {
            is_for_it && !text.is_empty() && self.defaults.get(*resource).is_none_or(|default| default != text)
        })
    }
}
