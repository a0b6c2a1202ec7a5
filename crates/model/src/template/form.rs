use serde::{Deserialize, Serialize};

use super::{FIELDS, Fault, Field, Input, Range, Template};
use crate::{
    StringMap,
    cluster::TaintChoice,
    form::{
        Basis, Form, Pair, PlacementForm, optional, parse_amount, print_amount, read_annotations, read_labels, rows,
    },
    names::{self, require},
    problem::FieldErrors,
    resources::{CPU, MEMORY, NVIDIA_GPU},
};

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct TemplateForm {
    pub basis: Basis,
    /// For a duplicate: the template whose unknown keys it keeps.
    pub copy_of: String,
    pub name: String,
    /// The text of each of the [`FIELDS`] that has one input, by its name.
    pub fields: StringMap,
    /// CPU, memory, a kind of GPU, then any others.
    pub resources: Vec<AmountForm>,
    #[serde(flatten)]
    pub placement: PlacementForm,
    pub labels: Vec<Pair>,
    pub annotations: Vec<Pair>,
}

/// One resource of a template. A row without any amount is ignored.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct AmountForm {
    pub name: String,
    pub default: String,
    /// With a maximum, blank means the default. With neither, the amount is fixed.
    pub min: String,
    /// With a minimum, blank means no maximum.
    pub max: String,
    /// Blank means the request.
    pub limit: String,
}

/// Templates or hardware profiles, pasted or uploaded.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct ImportForm {
    pub manifest: String,
}

impl TemplateForm {
    /// The form that gives this template. `offered` are the taints that it has ticks for.
    pub fn of(template: &Template, offered: &[TaintChoice]) -> Self {
        let gpu = template.accelerator().unwrap_or(NVIDIA_GPU);
        let usual = [CPU, MEMORY, gpu];
        let names = usual.into_iter().chain(template.resource_names().filter(|name| !usual.contains(name)));
        Self {
            name: template.name.clone(),
            fields: typed().map(|field| (field.name.to_owned(), field.text(template))).collect(),
            resources: names.map(|name| AmountForm::of(template, name)).collect(),
            placement: PlacementForm::of(&template.node_selector, &template.tolerations, offered),
            labels: rows(&template.labels),
            annotations: rows(&template.annotations),
            ..Self::default()
        }
    }

    pub fn text(&self, field: &Field) -> &str {
        self.fields.get(field.name).map_or("", String::as_str)
    }

    pub fn parse(&self) -> Result<Template, FieldErrors> {
        let (template, errors) = self.draft();
        errors.into_result(template)
    }

    /// What can be read so far, for a preview while the form is still being filled in, and the mistakes in the rest.
    pub fn draft(&self) -> (Template, FieldErrors) {
        let mut errors = FieldErrors::default();
        errors.note("name", Template::check_name(self.name.trim()));
        let (node_selector, tolerations) = self.placement.read(&mut errors);
        let mut template = Template {
            name: self.name.trim().to_owned(),
            node_selector,
            tolerations,
            labels: read_labels("labels", &self.labels, &mut errors),
            annotations: read_annotations(&self.annotations, &mut errors),
            ..Template::default()
        };
        for field in typed() {
            // A browser posts a line break as CRLF.
            errors.note(field.input_name(), field.set(&mut template, &self.text(field).replace("\r\n", "\n")));
        }
        for (row, amounts) in self.resources.iter().enumerate().filter(|(_, amounts)| !amounts.is_blank()) {
            amounts.read(|input| format!("resources[{row}][{input}]"), &mut template, &mut errors);
        }
        for fault in template.faults() {
            let field = self.field_of(&fault);
            if errors.message_for(&field).is_none() {
                errors.add(field, fault.advice);
            }
        }
        (template, errors)
    }

    /// Rows were checked as they were read, so only amounts and names can still be at fault.
    fn field_of(&self, fault: &Fault) -> String {
        let row = self.resources.iter().position(|row| row.name.trim() == fault.subject);
        let amount = |input| row.map_or_else(|| fault.subject.clone(), |row| format!("resources[{row}][{input}]"));
        match fault.field {
            "resources" | "ranges" => amount("default"),
            "limits" => amount("limit"),
            name => typed().find(|field| field.name == name).map_or_else(|| name.to_owned(), Field::input_name),
        }
    }
}

fn typed() -> impl Iterator<Item = &'static Field> {
    FIELDS.iter().filter(|field| field.input != Input::Rows)
}

impl AmountForm {
    fn of(template: &Template, name: &str) -> Self {
        let text = |amount: Option<&_>| amount.map(|amount| print_amount(name, *amount)).unwrap_or_default();
        let range = template.ranges.get(name);
        Self {
            name: name.to_owned(),
            default: text(template.resources.get(name)),
            min: text(range.map(|range| &range.min)),
            max: text(range.and_then(|range| range.max.as_ref())),
            limit: text(template.limits.get(name)),
        }
    }

    fn is_blank(&self) -> bool {
        [&self.default, &self.min, &self.max, &self.limit].iter().all(|text| text.trim().is_empty())
    }

    fn read(&self, field: impl Fn(&str) -> String, template: &mut Template, errors: &mut FieldErrors) -> Option<()> {
        let name = self.name.trim();
        let unique = require(template.resource_names().all(|other| other != name), "This resource is already listed.");
        errors.note(field("name"), names::resource(name).and(unique))?;
        let inputs = [("default", &self.default), ("min", &self.min), ("max", &self.max), ("limit", &self.limit)];
        let [default, min, max, limit] =
            inputs.map(|(input, text)| errors.note(field(input), parse_amount(name, &optional(text)?)));
        let entry = |amount| (name.to_owned(), amount);
        template.resources.extend(default.filter(|amount| !amount.is_zero()).map(entry));
        template.limits.extend(limit.map(entry));
        min.or(max)?;
        template.ranges.insert(name.to_owned(), Range { min: min.or(default).unwrap_or_default(), max });
        Some(())
    }
}

impl Form for TemplateForm {
    fn mistakes_so_far(&self) -> FieldErrors {
        self.draft().1.except(|field| field == "name" && self.name.is_empty())
    }
}

/// Only the server can read it.
impl Form for ImportForm {
    fn mistakes_so_far(&self) -> FieldErrors {
        FieldErrors::default()
    }
}
