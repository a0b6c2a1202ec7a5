use serde::{Deserialize, Serialize};

use super::Declaration;
use crate::{
    form::{Basis, Form, Pair, comma_list, filled, parse_amount, parse_count, print_amount, read_labels, rows},
    names::{self, require},
    problem::FieldErrors,
    resources::{self, CPU, MEMORY, Resources},
    taints::{Taint, Toleration},
};

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct PoolForm {
    pub basis: Basis,
    pub name: String,
    pub max_nodes: String,
    /// Names, set apart by commas.
    pub zones: String,
    /// Names, set apart by commas.
    pub node_groups: String,
    /// What one node offers. A row without an amount is ignored.
    pub resources: Vec<Pair>,
    pub labels: Vec<Pair>,
    /// Each as `kubectl taint` spells it.
    pub taints: Vec<String>,
}

impl PoolForm {
    pub fn blank() -> Self {
        let resources = [CPU, MEMORY].map(|name| Pair { key: name.to_owned(), value: String::new() });
        Self { resources: resources.into(), labels: vec![Pair::default()], ..Self::default() }
    }

    pub fn of(name: &str, pool: &Declaration) -> Self {
        let amounts = pool.allocatable.iter();
        let mut resources: Vec<_> =
            amounts.map(|(name, amount)| Pair { key: name.clone(), value: print_amount(name, *amount) }).collect();
        resources.sort_by_key(|row| resources::rank(&row.key));
        Self {
            basis: Basis::default(),
            name: name.to_owned(),
            max_nodes: pool.max_nodes.to_string(),
            zones: pool.zones.join(", "),
            node_groups: pool.node_groups.join(", "),
            resources,
            labels: rows(&pool.labels),
            taints: pool.taints.iter().map(ToString::to_string).collect(),
        }
    }

    /// What can be read so far, and the mistakes in the rest.
    pub fn draft(&self) -> (Declaration, FieldErrors) {
        let mut errors = FieldErrors::default();
        errors.note("name", names::subdomain(self.name.trim()));
        let typed = self.taints.iter().enumerate().filter(|(_, text)| !text.trim().is_empty());
        let pool = Declaration {
            taints: typed.filter_map(|(row, text)| errors.note(format!("taints[{row}]"), parse_taint(text))).collect(),
            labels: read_labels("labels", &self.labels, &mut errors),
            allocatable: self.read_amounts(&mut errors),
            max_nodes: errors.note("max_nodes", parse_count(&self.max_nodes)).unwrap_or_default(),
            zones: comma_list(&self.zones),
            node_groups: comma_list(&self.node_groups),
        };
        // Rows were checked as they were read, so only the pool as a whole can still be at fault.
        for fault in pool.faults().iter() {
            let field = match fault.field.as_str() {
                "allocatable" => "resources",
                "maxNodes" => "max_nodes",
                "nodeGroups" => "node_groups",
                same => same,
            };
            errors.add(field, &fault.message);
        }
        (pool, errors)
    }

    fn read_amounts(&self, errors: &mut FieldErrors) -> Resources {
        let mut amounts = Resources::new();
        for (row, name, text) in filled(&self.resources).filter(|(.., text)| !text.is_empty()) {
            let unique = require(!amounts.contains_key(name), "This resource is already listed.");
            let name_is_good = errors.note(format!("resources[{row}][key]"), names::label_key(name).and(unique));
            let amount = errors.note(format!("resources[{row}][value]"), parse_amount(name, text));
            amounts.extend(name_is_good.and(amount).map(|amount| (name.to_owned(), amount)));
        }
        amounts
    }
}

impl Form for PoolForm {
    fn mistakes_so_far(&self) -> FieldErrors {
        self.draft().1.except(|field| match field {
            _ if self.basis.is_edit() => false,
            "name" => self.name.is_empty(),
            "max_nodes" => self.max_nodes.is_empty(),
            "labels" => filled(&self.labels).next().is_none(),
            "resources" => self.resources.iter().any(|row| row.value.is_empty()),
            _ => false,
        })
    }
}

/// A taint is spelt as its toleration is.
fn parse_taint(text: &str) -> Result<Taint, String> {
    match text.parse()? {
        Toleration { key, value, effect: Some(effect), toleration_seconds: None, .. } if !key.is_empty() => {
            Ok(Taint { key, value, effect })
        }
        _ => Err("Give a key and an effect, as in key=value:NoSchedule.".to_owned()),
    }
}
