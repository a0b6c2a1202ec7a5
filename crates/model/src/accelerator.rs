//! GPUs and their like: which model, how much memory, and how much of a card.

use std::{cmp::Reverse, fmt};

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

/// What one unit of a resource, or one device of a slice, stands for.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct Accelerator {
    /// As people say it: `H100`, `MI300X`, `TPU v5e`.
    pub card: String,
    /// Its memory, as its maker advertises it.
    pub gigabytes: Option<u32>,
    /// For a slice of a card, the profile: `1g.10gb`.
    pub mig: Option<String>,
    /// Whether pods take turns on it.
    pub shared: bool,
}

/// How many there are of one accelerator.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct AcceleratorSupply {
    /// The accelerator in words.
    pub model: String,
    #[serde(flatten)]
    pub accelerator: Accelerator,
    /// What a container asks for. For devices that only a claim can have, their class as a resource.
    pub resource: String,
    pub total: i64,
    pub free: i64,
    /// The most that are free on one node.
    pub most_on_one_node: i64,
    /// How many are on nodes that are cordoned or not ready. None of them counts as free.
    pub closed: i64,
}

/// An accelerator across the cluster.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct AcceleratorOffer {
    #[serde(flatten)]
    pub supply: AcceleratorSupply,
    /// Whether a pool could add nodes that have it.
    pub can_grow: bool,
    /// One of the namespace's templates whose pods get this and no other.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub template: Option<String>,
}

/// Every model of a cluster.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct Accelerators {
    pub items: Vec<AcceleratorOffer>,
    /// No node has these, and a pool could add one.
    pub on_demand: Vec<AcceleratorOffer>,
}

impl From<Vec<AcceleratorOffer>> for Accelerators {
    fn from(offers: Vec<AcceleratorOffer>) -> Self {
        let (items, on_demand) = offers.into_iter().partition(|offer| offer.supply.total > 0);
        Self { items, on_demand }
    }
}

impl Accelerator {
    /// MIG divides a card's compute into this many parts.
    const PARTS: u32 = 7;

    pub fn is_whole(&self) -> bool {
        self.mig.is_none() && !self.shared
    }

    /// Sorts whole cards first, then slices, then shares, and the larger before the smaller.
    pub fn rank(&self) -> impl Ord + use<> {
        (self.shared, self.mig.is_some(), Reverse(self.gigabytes))
    }

    /// An `H100 NVL` is an `H100`, and an `L40S` is no `L4`.
    pub fn is_of(&self, card: &str) -> bool {
        self.card.strip_prefix(card).is_some_and(|rest| rest.is_empty() || rest.starts_with(' '))
    }

    /// The name of an instance type does not tell a card's memory, so one without it is like any.
    pub fn is_like(&self, other: &Self) -> bool {
        let sized =
            |one: &Self| Self { gigabytes: one.gigabytes.or(self.gigabytes).or(other.gigabytes), ..one.clone() };
        sized(self) == sized(other)
    }

    /// Whether someone who typed this means it. A slice or a share has to be named in full.
    pub fn answers_to(&self, typed: &str) -> bool {
        let letters = |text: &str| text.replace(|c: char| !c.is_ascii_alphanumeric(), "").to_ascii_lowercase();
        let family = self.card.split(' ').next().unwrap_or_default();
        let short = [family, &self.card].into_iter().filter(|_| self.is_whole());
        short.chain([self.to_string().as_str()]).any(|name| letters(name) == letters(typed))
    }

    /// How much of a card it is, in sevenths.
    pub fn parts(&self) -> u32 {
        let of_profile = self.mig.as_ref().and_then(|profile| profile.split_once("g.")?.0.parse().ok());
        of_profile.unwrap_or(Self::PARTS).clamp(1, Self::PARTS)
    }
}

impl fmt::Display for Accelerator {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { card, gigabytes, mig, shared } = self;
        match (mig, gigabytes) {
            (Some(profile), _) => write!(f, "{card} MIG {profile}")?,
            (None, Some(gigabytes)) => write!(f, "{card} {gigabytes} GB")?,
            (None, None) => f.write_str(card)?,
        }
        f.write_str(if *shared { " shared" } else { "" })
    }
}

impl AcceleratorSupply {
    pub fn percent_free(&self) -> i64 {
        self.free.saturating_mul(100).checked_div(self.total).unwrap_or_default()
    }
}

impl AcceleratorOffer {
    /// What else there is to know of it, a phrase each.
    pub fn notes(&self) -> impl Iterator<Item = String> {
        let AcceleratorSupply { total, free, most_on_one_node, closed, .. } = self.supply;
        let notes = [
            (most_on_one_node < free).then(|| format!("up to {most_on_one_node} on a node")),
            (closed > 0).then(|| format!("{closed} cordoned or not ready")),
            self.can_grow.then(|| if total > 0 { "a pool can add more" } else { "a pool can add some" }.to_owned()),
        ];
        notes.into_iter().flatten()
    }
}
