//! The prices that an admin declares, and what follows from them.

use std::fmt;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::{schema, words};

/// The `spec` of a `PriceList`.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
#[schemars(extend("required" = ["currency", "prices"]))]
pub struct Prices {
    /// As in USD or EUR. Any short word will do, such as credits.
    #[schemars(length(min = 1, max = 16), pattern("^[A-Za-z]+$"))]
    pub currency: String,
    /// For each pod, the entry that says most about its node counts.
    #[schemars(length(max = 512))]
    pub prices: Vec<Price>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
#[schemars(extend("x-kubernetes-validations" = [
    schema::rule("has(self.gpu) || has(self.cpu)", "give a price for gpu, or for cpu and memory"),
    schema::rule("has(self.cpu) == has(self.memory)", "give cpu and memory together; one of them may be 0"),
    schema::rule("!has(self.model) || !has(self.cpu)", "the price of a model includes its pod's cpu and memory"),
]))]
pub struct Price {
    /// As berth gpus prints it, or just the card: H100. Absent means any whole card.
    #[serde(skip_serializing_if = "String::is_empty")]
    #[schemars(length(min = 1, max = 128))]
    pub model: String,
    /// Absent means any pool.
    #[serde(skip_serializing_if = "String::is_empty")]
    #[schemars(length(min = 1, max = 253))]
    pub pool: String,
    /// Spot nodes have only the prices that say so.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub spot: bool,
    /// One GPU for an hour, with the CPU and memory of its pod.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schemars(with = "f64", range(min = 0, max = Rate::MOST))]
    pub gpu: Option<Rate>,
    /// One core for an hour, in a pod without a GPU.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schemars(with = "f64", range(min = 0, max = Rate::MOST))]
    pub cpu: Option<Rate>,
    /// One GiB for an hour, in a pod without a GPU.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schemars(with = "f64", range(min = 0, max = Rate::MOST))]
    pub memory: Option<Rate>,
}

/// Money for an hour, in billionths.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "f64", into = "f64")]
pub struct Rate(u64);

/// What a workload would cost.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct Cost {
    /// While all its pods run. A pod that has no node yet counts on the dearest that it could get.
    pub per_hour: f64,
    /// Until its time limit, on the dearest nodes that it could get. `None` without a limit.
    pub at_most: Option<f64>,
    pub currency: String,
}

impl Rate {
    const MOST: f64 = 1e9;
    const PARTS: f64 = 1e9;
}

impl TryFrom<f64> for Rate {
    type Error = &'static str;

    fn try_from(amount: f64) -> Result<Self, Self::Error> {
        let is_sound = (0.0..=Self::MOST).contains(&amount);
        is_sound.then(|| Self((amount * Self::PARTS).round() as u64)).ok_or("a price is from 0 to 1000000000")
    }
}

impl From<Rate> for f64 {
    fn from(Rate(parts): Rate) -> Self {
        parts as f64 / Rate::PARTS
    }
}

impl Cost {
    pub fn sentence(&self) -> String {
        format!("It costs {self}.")
    }
}

impl fmt::Display for Cost {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} an hour", money(self.per_hour, &self.currency))?;
        self.at_most.iter().try_for_each(|most| write!(f, ", and at most {} in all", money(*most, &self.currency)))
    }
}

/// `$55.04`, `1,320 CHF`. What costs anything is never shown as nothing.
pub fn money(amount: f64, currency: &str) -> String {
    let figure = words::figure(amount.max(if amount > 0.0 { 0.01 } else { 0.0 }), if amount < 1000.0 { 2 } else { 0 });
    match currency {
        "USD" => format!("${figure}"),
        "EUR" => format!("€{figure}"),
        "GBP" => format!("£{figure}"),
        _ => format!("{figure} {currency}"),
    }
}

/// Without the noise that sums of binary fractions leave.
pub fn tidy(amount: f64) -> f64 {
    (amount * 1e6).round() / 1e6
}
