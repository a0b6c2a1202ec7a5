//! Taints keep pods off a node; tolerations let them on.

use std::{fmt, str::FromStr};

use schemars::JsonSchema;
use serde::{Deserialize, Deserializer, Serialize};
use utoipa::ToSchema;

use crate::{
    names::{self, Checked, require},
    schema,
};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, ToSchema, JsonSchema)]
#[schema(as = TaintEffect)]
pub enum Effect {
    NoSchedule,
    PreferNoSchedule,
    NoExecute,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, ToSchema)]
#[schema(as = TolerationOperator)]
pub enum Operator {
    #[default]
    Equal,
    Exists,
    /// Only a stored pod has this or `Lt`, on a cluster that has switched them on.
    Gt,
    Lt,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, ToSchema, JsonSchema)]
pub struct Taint {
    #[schemars(schema_with = "schema::label_key")]
    pub key: String,
    #[serde(default, deserialize_with = "or_blank", skip_serializing_if = "String::is_empty")]
    #[schemars(schema_with = "schema::label_value")]
    pub value: String,
    pub effect: Effect,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, ToSchema, JsonSchema)]
#[serde(default, rename_all = "camelCase")]
#[schemars(extend("x-kubernetes-validations" = [
    schema::rule(
        "(has(self.key) && self.key != '') || (has(self.operator) && self.operator == 'Exists')",
        "a toleration without a key needs the operator Exists",
    ),
    schema::rule(
        "!has(self.operator) || self.operator != 'Exists' || !has(self.value) || self.value == ''",
        "with the operator Exists the value must be empty",
    ),
    schema::rule(
        "!has(self.tolerationSeconds) || (has(self.effect) && self.effect == 'NoExecute')",
        "tolerationSeconds needs the effect NoExecute",
    ),
]))]
pub struct Toleration {
    /// Empty stands for every key.
    #[serde(deserialize_with = "or_blank", skip_serializing_if = "String::is_empty")]
    #[schemars(length(max = 317))]
    pub key: String,
    #[serde(deserialize_with = "operator")]
    #[schemars(with = "String", extend("enum" = ["", "Equal", "Exists"]))]
    pub operator: Operator,
    #[serde(deserialize_with = "or_blank", skip_serializing_if = "String::is_empty")]
    #[schemars(schema_with = "schema::label_value")]
    pub value: String,
    /// Absent stands for every effect.
    #[serde(deserialize_with = "word", skip_serializing_if = "Option::is_none")]
    #[schemars(with = "Option<String>", extend("enum" = ["", "NoSchedule", "PreferNoSchedule", "NoExecute"]))]
    pub effect: Option<Effect>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub toleration_seconds: Option<i64>,
}

impl Effect {
    pub const ALL: [Self; 3] = [Self::NoSchedule, Self::PreferNoSchedule, Self::NoExecute];

    /// Whether the scheduler's filter acts on it. `PreferNoSchedule` only lowers a node's score.
    pub fn refuses_pods(self) -> bool {
        self != Self::PreferNoSchedule
    }
}

impl Taint {
    /// Whether a pod with these tolerations may not be put on its node.
    pub fn keeps_off(&self, tolerations: &[Toleration]) -> bool {
        self.effect.refuses_pods() && !tolerations.iter().any(|one| one.tolerates(self))
    }

    /// Whether Kubernetes or an autoscaler puts it on a node that is in trouble or on its way out. It marks no pool.
    pub fn is_passing(&self) -> bool {
        const PREFIXES: [&str; 4] = [
            "node.kubernetes.io/",
            "node.cloudprovider.kubernetes.io/",
            "karpenter.sh/",
            "ToBeDeletedByClusterAutoscaler",
        ];
        PREFIXES.iter().any(|prefix| self.key.starts_with(prefix))
    }
}

impl Toleration {
    pub fn tolerates(&self, taint: &Taint) -> bool {
        let numbers = || taint.value.parse::<i64>().ok().zip(self.value.parse::<i64>().ok());
        self.effect.is_none_or(|effect| effect == taint.effect)
            && (self.key.is_empty() || self.key == taint.key)
            && match self.operator {
                Operator::Equal => self.value == taint.value,
                Operator::Exists => true,
                Operator::Gt => numbers().is_some_and(|(theirs, own)| theirs > own),
                Operator::Lt => numbers().is_some_and(|(theirs, own)| theirs < own),
            }
    }

    /// The API server's rules for a pod's toleration.
    pub fn check(&self) -> Checked {
        if self.key.is_empty() {
            require(self.operator == Operator::Exists, "A toleration without a key needs the operator Exists.")?;
        } else {
            names::label_key(&self.key)?;
        }
        match self.operator {
            Operator::Equal => names::label_value(&self.value)?,
            Operator::Exists => require(self.value.is_empty(), "With the operator Exists the value must be empty.")?,
            Operator::Gt | Operator::Lt => require(false, "Use the operator Equal or Exists.")?,
        }
        let timed_rightly = self.toleration_seconds.is_none() || self.effect == Some(Effect::NoExecute);
        require(timed_rightly, "tolerationSeconds needs the effect NoExecute.")
    }
}

impl From<&Taint> for Toleration {
    /// The toleration of exactly this taint.
    fn from(taint: &Taint) -> Self {
        Self { key: taint.key.clone(), value: taint.value.clone(), effect: Some(taint.effect), ..Self::default() }
    }
}

impl fmt::Display for Effect {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Debug::fmt(self, f)
    }
}

impl FromStr for Effect {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let known = Self::ALL.into_iter().find(|effect| effect.to_string() == text);
        known.ok_or_else(|| format!("{text:?} is not an effect; use NoSchedule, PreferNoSchedule or NoExecute"))
    }
}

impl FromStr for Operator {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        match text {
            "Equal" => Ok(Self::Equal),
            "Exists" => Ok(Self::Exists),
            "Gt" => Ok(Self::Gt),
            "Lt" => Ok(Self::Lt),
            _ => Err(format!("{text:?} is not an operator; use Equal or Exists")),
        }
    }
}

/// As `kubectl taint` spells it: `key=value:Effect`.
impl fmt::Display for Taint {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.value.as_str() {
            "" => write!(f, "{}:{}", self.key, self.effect),
            value => write!(f, "{}={value}:{}", self.key, self.effect),
        }
    }
}

/// `key=value:Effect` for `Equal` and `key:Effect` for `Exists`, with `*` for every key.
impl fmt::Display for Toleration {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(if self.key.is_empty() { "*" } else { &self.key })?;
        match self.operator {
            Operator::Equal => write!(f, "={}", self.value)?,
            Operator::Exists => {}
            Operator::Gt => write!(f, ">{}", self.value)?,
            Operator::Lt => write!(f, "<{}", self.value)?,
        }
        if let Some(effect) = self.effect {
            write!(f, ":{effect}")?;
        }
        self.toleration_seconds.map_or(Ok(()), |seconds| write!(f, " for {seconds}s"))
    }
}

/// Reads what [`Display`](fmt::Display) writes.
impl FromStr for Toleration {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let (text, seconds) = split_optional(text, " for ");
        let (text, effect) = split_optional(text, ":");
        let (key, value) = split_optional(text, "=");
        require(!key.is_empty(), "Name the taint's key, as in key=value:NoSchedule.")?;
        let seconds = seconds.map(|seconds| seconds.trim_end_matches('s').parse()).transpose();
        let toleration = Self {
            key: if key == "*" { String::new() } else { key.to_owned() },
            operator: if value.is_some() { Operator::Equal } else { Operator::Exists },
            value: value.unwrap_or_default().to_owned(),
            effect: effect.map(str::parse).transpose()?,
            toleration_seconds: seconds.map_err(|_| "Give the time in whole seconds, as in \"for 300s\".")?,
        };
        toleration.check().map(|()| toleration)
    }
}

fn split_optional<'a>(text: &'a str, separator: &str) -> (&'a str, Option<&'a str>) {
    text.split_once(separator).map_or((text.trim(), None), |(head, tail)| (head.trim(), Some(tail.trim())))
}

// Go writes an absent value as `""` or `null`, and reads both as absent.

fn or_blank<'de, D: Deserializer<'de>>(deserializer: D) -> Result<String, D::Error> {
    Option::deserialize(deserializer).map(Option::unwrap_or_default)
}

fn word<'de, D: Deserializer<'de>, T: FromStr<Err = String>>(deserializer: D) -> Result<Option<T>, D::Error> {
    let text = or_blank(deserializer)?;
    (!text.is_empty()).then(|| text.parse()).transpose().map_err(serde::de::Error::custom)
}

fn operator<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Operator, D::Error> {
    word(deserializer).map(Option::unwrap_or_default)
}
