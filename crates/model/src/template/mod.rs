//! Compute templates: a size, and the nodes to run it on.

mod choice;
mod fields;
mod form;
mod value;
mod views;

use std::{collections::BTreeMap, fmt};

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

pub use self::{
    choice::{AmountChoice, TemplateChoice},
    fields::{FIELDS, Field, Input, Section},
    form::{AmountForm, ImportForm, TemplateForm},
    views::{
        AudienceChange, Availability, EditPreview, Freshness, ImportItem, Provenance, Revision, Start, TemplateCard,
        TemplateDetail, TemplateEditor, TemplatePreview, TemplateProposal, TemplateUser,
    },
};
use crate::{
    StringMap,
    names::{self, Checked, require},
    quantity::Quantity,
    resources::{self, CPU, MEMORY, Resources},
    selector::AllOf,
    taints::Toleration,
};

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(default, rename_all = "camelCase")]
pub struct Template {
    pub name: String,
    pub display_name: String,
    pub description: String,
    /// It is listed, and nothing new can use it.
    pub disabled: bool,
    /// What a pod set's first container requests, unless it asks for another amount within a range.
    #[schema(value_type = BTreeMap<String, Quantity>)]
    pub resources: Resources,
    /// A resource without one is limited to its request.
    #[schema(value_type = BTreeMap<String, Quantity>)]
    pub limits: Resources,
    /// A resource without one is fixed.
    pub ranges: BTreeMap<String, Range>,
    /// Whether a fixed amount of CPU or memory is for each GPU that a pod takes.
    pub per_gpu: bool,
    /// What a pod also requests if it takes the most GPUs that the template allows.
    #[schema(value_type = BTreeMap<String, Quantity>)]
    pub whole_node: Resources,
    /// A ResourceClaimTemplate in the workload's namespace. Each pod gets a claim from it.
    pub claim_template: String,
    #[schema(inline)]
    pub node_selector: StringMap,
    pub node_affinity: AllOf,
    pub tolerations: Vec<Toleration>,
    #[schema(inline)]
    pub labels: StringMap,
    #[schema(inline)]
    pub annotations: StringMap,
    pub priority_class: String,
    pub runtime_class: String,
    /// A LocalQueue of Kueue.
    pub queue: String,
    /// A level of a Kueue topology, by its label. All the pods of a set are kept in one domain of it.
    pub topology: String,
    /// In the catalog: the labels of the namespaces that it is offered to.
    pub offered_to: AllOf,
    /// In the catalog: it wins over a namespace's own template of this name.
    pub locked: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(default, deny_unknown_fields)]
#[schema(as = ResourceRange)]
pub struct Range {
    pub min: Quantity,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub max: Option<Quantity>,
}

/// A template's ConfigMap that cannot be read.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, thiserror::Error, ToSchema)]
#[error("Template {name} is broken at the key {key}: {cause}")]
pub struct BrokenTemplate {
    pub name: String,
    pub key: String,
    pub cause: String,
}

/// Something in a template that no pod could be made from. Forms, the API and ConfigMaps each say where it is.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Fault {
    /// As the API names it.
    pub field: &'static str,
    /// The resource or key, in a field that has several.
    pub subject: String,
    pub advice: String,
}

/// KubeRay keeps counts in 32 bits.
const LARGEST_COUNT: Quantity = Quantity::units(i32::MAX as i64);

impl Template {
    /// The name is a ConfigMap's name and also a label's value.
    pub fn check_name(name: &str) -> Checked {
        names::subdomain(name).and_then(|()| names::label_value(name))
    }

    /// What to call it on a page.
    pub fn title(&self) -> &str {
        if self.display_name.is_empty() { &self.name } else { &self.display_name }
    }

    /// A duplicate is usable at once, and displaces no one's own template.
    #[must_use]
    pub fn copied_as(self, name: String) -> Self {
        Self { name, disabled: false, locked: false, ..self }
    }

    pub fn default_of(&self, resource: &str) -> Quantity {
        self.resources.get(resource).copied().unwrap_or_default()
    }

    /// The resources that it says anything about, each once.
    pub fn resource_names(&self) -> impl Iterator<Item = &str> {
        let all = self.resources.keys().chain(self.ranges.keys()).chain(self.limits.keys());
        all.map(String::as_str).collect::<std::collections::BTreeSet<_>>().into_iter()
    }

    /// The resource by which it gives GPUs, or their like.
    pub fn accelerator(&self) -> Option<&str> {
        self.resource_names().find(|name| resources::is_accelerator(name))
    }

    /// The template as it is for a container that asks for these amounts.
    #[must_use]
    pub fn following(mut self, asked: &Resources) -> Self {
        let Some(gpu) = self.accelerator().map(str::to_owned) else { return self };
        let (range, default) = (self.ranges.get(&gpu).copied(), self.default_of(&gpu));
        let gpus = asked.get(&gpu).copied().filter(|own| range.is_some_and(|range| range.contains(*own)));
        let gpus = gpus.unwrap_or(default);
        let times = gpus.holds(Quantity::units(1)).filter(|_| self.per_gpu).unwrap_or_default().max(1);
        let follows = |name: &str| [CPU, MEMORY].contains(&name) && !self.ranges.contains_key(name);
        for (_, amount) in self.resources.iter_mut().chain(&mut self.limits).filter(|(name, _)| follows(name)) {
            *amount = *amount * times;
        }
        self.resources.extend((!gpus.is_zero()).then_some((gpu, gpus)));
        if Some(gpus) == range.map_or(Some(default), |range| range.max) {
            self.resources.extend(self.whole_node.clone());
        }
        self
    }

    pub fn faults(&self) -> Vec<Fault> {
        let mut faults = Vec::new();
        let mut check = |field, subject: &str, checked: Checked| {
            faults.extend(checked.err().map(|advice| Fault { field, subject: subject.to_owned(), advice }));
        };
        for resource in [CPU, MEMORY].into_iter().filter(|name| !self.resources.contains_key(*name)) {
            check("resources", resource, Err("This is required.".to_owned()));
        }
        for (resource, amount) in &self.resources {
            let is_there = require(*amount > Quantity::ZERO, "It must be above 0.");
            check("resources", resource, is_there.and(check_amount(resource, *amount)));
        }
        for (resource, limit) in &self.limits {
            check("limits", resource, self.check_limit(resource, *limit));
        }
        for (resource, range) in &self.ranges {
            check("ranges", resource, range.check(resource, self.default_of(resource)));
        }
        let gpus = self.accelerator().map(|gpu| self.default_of(gpu));
        let has_one = gpus.is_some_and(|gpus| gpus <= Quantity::units(1));
        check("perGpu", "", require(!self.per_gpu || has_one, "Amounts for each GPU need a default of one GPU."));
        for (resource, amount) in &self.whole_node {
            let is_extra = self.resource_names().all(|own| own != resource);
            check("wholeNode", resource, require(gpus.is_some(), "It takes a GPU among the resources."));
            check("wholeNode", resource, require(is_extra, "It is among the resources already."));
            check("wholeNode", resource, check_amount(resource, *amount));
        }
        for (field, labels) in [("nodeSelector", &self.node_selector), ("labels", &self.labels)] {
            labels
                .iter()
                .for_each(|(key, value)| check(field, key, names::label_key(key).and(names::label_value(value))));
        }
        self.annotations.keys().for_each(|key| check("annotations", key, names::annotation_key(key)));
        self.tolerations.iter().for_each(|one| check("tolerations", &one.to_string(), one.check()));
        for (field, all) in [("nodeAffinity", &self.node_affinity), ("offeredTo", &self.offered_to)] {
            all.0.iter().for_each(|one| check(field, &one.key, one.check()));
        }
        for field in FIELDS {
            let text = field.text(self);
            check(field.name, "", if text.is_empty() { Ok(()) } else { (field.check)(&text) });
        }
        faults
    }

    fn check_limit(&self, resource: &str, limit: Quantity) -> Checked {
        check_amount(resource, limit)?;
        let can_overcommit = !resources::is_extended(resource) && !resources::is_huge_pages(resource);
        require(can_overcommit, "Kubernetes limits this resource to exactly its request.")?;
        require(self.resources.contains_key(resource), "A limit needs a default above 0.")?;
        require(limit >= self.default_of(resource), "The limit cannot be below the default.")
    }
}

fn check_amount(resource: &str, amount: Quantity) -> Checked {
    names::resource(resource)?;
    require(amount >= Quantity::ZERO, "It cannot be below 0.")?;
    if resource == CPU {
        require(amount == amount.as_stored(), "Kubernetes counts in thousandths of a core.")?;
    } else {
        require(amount.is_whole(), "It must come to a whole number.")?;
    }
    let largest =
        if resources::is_bytes(resource) { Quantity::mebibytes(i32::MAX.unsigned_abs()) } else { LARGEST_COUNT };
    require(amount <= largest, "That is too much.")
}

impl Range {
    pub fn contains(self, amount: Quantity) -> bool {
        amount >= self.min && self.max.is_none_or(|max| amount <= max)
    }

    fn check(self, resource: &str, default: Quantity) -> Checked {
        [Some(self.min), self.max].into_iter().flatten().try_for_each(|bound| check_amount(resource, bound))?;
        require(self.max.is_none_or(|max| max >= self.min), "The maximum cannot be below the minimum.")?;
        require(self.contains(default), &format!("The default, {default}, must be {self}."))
    }
}

impl fmt::Display for Range {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.max {
            Some(max) => write!(f, "{} to {max}", self.min),
            None => write!(f, "{} or more", self.min),
        }
    }
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.subject.as_str() {
            "" => f.write_str(&self.advice),
            subject => write!(f, "{subject}: {}", self.advice),
        }
    }
}
