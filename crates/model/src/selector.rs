//! Requirements on labels, and the way that `kubectl --selector` spells them.

use std::{fmt, str::FromStr};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::{
    StringMap,
    names::{self, Checked, require},
    schema,
};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, ToSchema)]
pub enum Relation {
    In,
    NotIn,
    Exists,
    DoesNotExist,
    Gt,
    Lt,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, ToSchema, JsonSchema)]
#[schemars(extend("x-kubernetes-validations" = [schema::rule(
    "(self.operator in ['In', 'NotIn']) == (has(self.values) && size(self.values) > 0)",
    "In and NotIn need values, and the other operators take none",
)]))]
pub struct Requirement {
    #[schemars(schema_with = "schema::label_key")]
    pub key: String,
    #[schemars(with = "String", extend("enum" = ["In", "NotIn", "Exists", "DoesNotExist"]))]
    pub operator: Relation,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[schemars(schema_with = "schema::label_values")]
    pub values: Vec<String>,
}

/// Requirements that must all hold. An empty list matches everything.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
pub struct AllOf(pub Vec<Requirement>);

impl Relation {
    /// Whether a label's value, or its absence, stands in this relation to `values`.
    pub fn holds(self, label: Option<&str>, values: &[String]) -> bool {
        let is_listed = || label.is_some_and(|label| values.iter().any(|value| value == label));
        let order = || Some(label?.parse::<i64>().ok()?.cmp(&values.first()?.parse().ok()?));
        match self {
            Self::In => is_listed(),
            Self::NotIn => !is_listed(),
            Self::Exists => label.is_some(),
            Self::DoesNotExist => label.is_none(),
            Self::Gt => order().is_some_and(|order| order.is_gt()),
            Self::Lt => order().is_some_and(|order| order.is_lt()),
        }
    }
}

impl Requirement {
    pub fn holds(&self, label: Option<&str>) -> bool {
        self.operator.holds(label, &self.values)
    }

    /// The API server's rules for a requirement on a node's labels.
    pub fn check(&self) -> Checked {
        names::label_key(&self.key)?;
        match self.operator {
            Relation::In | Relation::NotIn => {
                require(!self.values.is_empty(), "List at least one value.")?;
                self.values.iter().try_for_each(|value| names::label_value(value))
            }
            Relation::Exists | Relation::DoesNotExist => require(self.values.is_empty(), "This takes no values."),
            Relation::Gt | Relation::Lt => {
                let is_number = matches!(&*self.values, [only] if only.parse::<u32>().is_ok());
                require(is_number, "Compare with one whole number.")
            }
        }
    }
}

impl AllOf {
    pub fn matches(&self, labels: &StringMap) -> bool {
        self.0.iter().all(|requirement| requirement.holds(labels.get(&requirement.key).map(String::as_str)))
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}

/// As `kubectl --selector` spells it.
impl fmt::Display for Requirement {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (key, values) = (&self.key, self.values.join(","));
        match self.operator {
            Relation::In if self.values.len() == 1 => write!(f, "{key}={values}"),
            Relation::NotIn if self.values.len() == 1 => write!(f, "{key}!={values}"),
            Relation::In => write!(f, "{key} in ({values})"),
            Relation::NotIn => write!(f, "{key} notin ({values})"),
            Relation::Exists => write!(f, "{key}"),
            Relation::DoesNotExist => write!(f, "!{key}"),
            Relation::Gt => write!(f, "{key}>{values}"),
            Relation::Lt => write!(f, "{key}<{values}"),
        }
    }
}

impl FromStr for Requirement {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        const SIGNS: [(&str, Relation); 5] = [
            ("!=", Relation::NotIn),
            ("==", Relation::In),
            ("=", Relation::In),
            (">", Relation::Gt),
            ("<", Relation::Lt),
        ];
        let text = text.trim();
        let signed = SIGNS.into_iter().find_map(|(sign, relation)| Some((text.split_once(sign)?, relation)));
        let (key, operator, values) = if let Some((head, list)) = text.split_once('(') {
            let list = list.strip_suffix(')').ok_or_else(|| format!("{text}: Close the list with ')'."))?;
            let (key, operator) = match *head.split_whitespace().collect::<Vec<_>>() {
                [key, "in"] => (key, Relation::In),
                [key, "notin"] => (key, Relation::NotIn),
                _ => return Err(format!("{text}: Write a list as zone in (a, b) or zone notin (a, b).")),
            };
            (key, operator, if list.trim().is_empty() { Vec::new() } else { list.split(',').collect() })
        } else if let Some(((key, value), operator)) = signed {
            (key, operator, vec![value])
        } else if let Some(key) = text.strip_prefix('!') {
            (key, Relation::DoesNotExist, Vec::new())
        } else {
            (text, Relation::Exists, Vec::new())
        };
        let values = values.into_iter().map(|value| value.trim().to_owned()).collect();
        let requirement = Self { key: key.trim().to_owned(), operator, values };
        requirement.check().map(|()| requirement).map_err(|advice| format!("{text}: {advice}"))
    }
}

impl fmt::Display for AllOf {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0.iter().map(Requirement::to_string).collect::<Vec<_>>().join(", "))
    }
}

/// Requirements are set apart by commas or lines.
impl FromStr for AllOf {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let mut is_in_list = false;
        let parts = text.split(|c| {
            is_in_list = (is_in_list || c == '(') && c != ')';
            !is_in_list && matches!(c, ',' | '\n')
        });
        parts.filter(|part| !part.trim().is_empty()).map(str::parse).collect::<Result<_, _>>().map(Self)
    }
}

/// An empty one matches everything.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize, ToSchema, JsonSchema)]
#[serde(default, rename_all = "camelCase")]
pub struct LabelSelector {
    #[serde(skip_serializing_if = "StringMap::is_empty")]
    #[schema(inline)]
    #[schemars(schema_with = "schema::labels")]
    pub match_labels: StringMap,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    #[schemars(length(max = 64))]
    pub match_expressions: Vec<Requirement>,
}

impl LabelSelector {
    /// `label` gives an object's value for a key.
    pub fn matches<'a>(&self, label: impl Fn(&str) -> Option<&'a str>) -> bool {
        self.match_labels.iter().all(|(key, value)| label(key) == Some(value))
            && self.match_expressions.iter().all(|requirement| requirement.holds(label(&requirement.key)))
    }

    pub fn matches_map(&self, labels: &StringMap) -> bool {
        self.matches(|key| labels.get(key).map(String::as_str))
    }

    pub fn is_empty(&self) -> bool {
        self.match_labels.is_empty() && self.match_expressions.is_empty()
    }

    /// A key, and the values of which every match has one for it.
    pub fn demand(&self) -> Option<(&str, &[String])> {
        let labels = self.match_labels.iter().map(|(key, value)| (key.as_str(), std::slice::from_ref(value)));
        let lists = self.match_expressions.iter().filter(|requirement| requirement.operator == Relation::In);
        labels.chain(lists.map(|requirement| (requirement.key.as_str(), requirement.values.as_slice()))).next()
    }

    /// The selector for what both match.
    #[must_use]
    pub fn and(mut self, other: Self) -> Self {
        let is_one_of = |(key, value)| Requirement { key, operator: Relation::In, values: vec![value] };
        self.match_expressions.extend(other.match_labels.into_iter().map(is_one_of).chain(other.match_expressions));
        self
    }

    /// Adds that each of `keys` relates so to the value in `labels`, where that has one.
    pub fn narrow(&mut self, keys: &[String], operator: Relation, labels: &StringMap) {
        for (key, value) in keys.iter().filter_map(|key| labels.get_key_value(key)) {
            let requirement = Requirement { key: key.clone(), operator, values: vec![value.clone()] };
            if !self.match_expressions.contains(&requirement) {
                self.match_expressions.push(requirement);
            }
        }
    }
}

impl From<&LabelSelector> for AllOf {
    fn from(selector: &LabelSelector) -> Self {
        Self(LabelSelector::default().and(selector.clone()).match_expressions)
    }
}

impl From<AllOf> for LabelSelector {
    fn from(AllOf(requirements): AllOf) -> Self {
        let mut selector = Self::default();
        for one in requirements {
            match (one.operator, one.values.as_slice()) {
                (Relation::In, [value]) if !selector.match_labels.contains_key(&one.key) => {
                    selector.match_labels.insert(one.key, value.clone());
                }
                _ => selector.match_expressions.push(one),
            }
        }
        selector
    }
}

impl fmt::Display for LabelSelector {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.is_empty() {
            return f.write_str("any labels");
        }
        f.write_str(&AllOf::from(self).0.iter().map(Requirement::to_string).collect::<Vec<_>>().join(","))
    }
}
