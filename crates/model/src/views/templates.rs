use std::fmt;

use serde::{Deserialize, Serialize};

use super::NodeMap;
use crate::{
    problem::FieldErrors,
    template::{BrokenTemplate, Template},
};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct TemplateCard {
    pub template: Result<Template, BrokenTemplate>,
    pub availability: Availability,
}

/// What a pod of a template could expect in a namespace now. `Display` gives a few words for a card.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Availability {
    /// There is room for this many.
    Room(u32),
    /// It would wait; this says why.
    Full(String),
    /// No node would ever take it; this says why.
    Nowhere(String),
    /// It cannot be used in this namespace; this says why.
    Blocked(String),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct TemplateDetail {
    pub card: TemplateCard,
    pub map: NodeMap,
    /// The ConfigMap that holds it.
    pub yaml: String,
}

/// What a template form would reach as it stands, leaving out the fields that have mistakes.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct TemplatePreview {
    pub errors: FieldErrors,
    pub availability: Availability,
    pub map: NodeMap,
    /// The nodes that match, whether or not they have room now.
    pub matching: usize,
    pub nodes: usize,
}

impl TemplateCard {
    pub fn name(&self) -> &str {
        match &self.template {
            Ok(Template { name, .. }) | Err(BrokenTemplate { name, .. }) => name,
        }
    }
}

impl Availability {
    pub fn why(&self) -> Option<&str> {
        match self {
            Self::Room(_) => None,
            Self::Full(why) | Self::Nowhere(why) | Self::Blocked(why) => Some(why),
        }
    }
}

impl fmt::Display for Availability {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Room(pods) => write!(f, "room for {pods}"),
            Self::Full(_) => f.write_str("full now"),
            Self::Nowhere(_) => f.write_str("fits no node"),
            Self::Blocked(_) => f.write_str("not usable here"),
        }
    }
}
