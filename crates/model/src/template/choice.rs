//! A template as a launch form offers it.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::{Availability, Range, TemplateCard};
use crate::form::print_amount;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct TemplateChoice {
    pub name: String,
    pub title: String,
    pub description: String,
    pub size: String,
    pub availability: Availability,
    pub can_be_chosen: bool,
    /// Those that it lets one choose, by resource.
    pub amounts: BTreeMap<String, AmountChoice>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct AmountChoice {
    pub range: Range,
    /// As one would type it.
    pub default: String,
}

impl TemplateChoice {
    /// One for each name that a workload can give. Those with accelerators come first.
    pub fn all(cards: &[TemplateCard]) -> Vec<Self> {
        let in_use = cards.iter().filter(|card| card.provenance.is_in_use());
        let (with, without): (Vec<_>, Vec<_>) = in_use.partition(|card| !card.accelerators.is_empty());
        with.into_iter().chain(without).map(Self::of).collect()
    }

    pub fn find<'a>(choices: &'a [Self], name: &str) -> Option<&'a Self> {
        choices.iter().find(|choice| choice.name == name)
    }

    fn of(card: &TemplateCard) -> Self {
        let amounts = card.template.iter().flat_map(|template| {
            template.ranges.iter().map(|(resource, &range)| {
                let default = print_amount(resource, template.default_of(resource));
                (resource.clone(), AmountChoice { range, default })
            })
        });
        Self {
            name: card.name().to_owned(),
            title: card.title().to_owned(),
            description: card.template.as_ref().map(|template| template.description.clone()).unwrap_or_default(),
            size: card.size(),
            availability: card.availability.clone(),
            can_be_chosen: card.can_be_chosen(),
            amounts: amounts.collect(),
        }
    }
}
