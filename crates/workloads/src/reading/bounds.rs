//! The limits on the shape of JSON and YAML. JSON is measured before any of it is built.

use std::fmt;

use berth_model::limits::{
    DEEPEST, LARGEST_SETTING, LARGEST_TEXT, LONGEST_NAME, MOST_ALIASES, MOST_DOCUMENTS, MOST_ENTRIES, MOST_VALUES,
    beyond, mebibytes,
};
use serde::de::{self, DeserializeOwned, DeserializeSeed, Deserializer};
use serde_json::Value;
use serde_saphyr::{Budget, budget::BudgetBreach};

/// One JSON value.
pub fn json<T: DeserializeOwned>(text: &[u8]) -> serde_json::Result<T> {
    let text = text.strip_prefix("\u{feff}".as_bytes()).unwrap_or(text);
    Gauge::default().deserialize(&mut serde_json::Deserializer::from_slice(text))?;
    serde_json::from_slice(text)
}

/// Passes a text that is not JSON, as far as it is.
pub(super) fn check_json_stream(text: &str) -> Result<(), String> {
    let (mut gauge, mut stream) = (Gauge::default(), serde_json::Deserializer::from_str(text));
    for _ in 0..=MOST_DOCUMENTS {
        if let Err(error) = gauge.deserialize(&mut stream) {
            return if error.is_data() { Err(error.to_string()) } else { Ok(()) };
        }
    }
    Err(too_many_documents())
}

/// For the limits that YAML's parser does not know.
pub(crate) fn check_value(value: &Value) -> serde_json::Result<()> {
    Gauge::default().deserialize(value).map(drop)
}

pub(crate) fn check_setting(text: &str) -> Result<(), String> {
    if text.len() > LARGEST_SETTING { Err(has(LARGEST_SETTING >> 10, "KiB")) } else { Ok(()) }
}

pub(super) fn too_many_documents() -> String {
    has(MOST_DOCUMENTS, "documents")
}

pub fn yaml_budget() -> Option<Budget> {
    serde_saphyr::budget! {
        max_depth: DEEPEST,
        max_nodes: MOST_VALUES,
        max_aliases: MOST_ALIASES,
        max_anchors: MOST_ALIASES,
        // Empty ones count here, and some tools print one before each object.
        max_documents: 2 * MOST_DOCUMENTS + 1,
        max_total_scalar_bytes: LARGEST_TEXT,
        // It would refuse one pod template that a hundred worker groups share.
        enforce_alias_anchor_ratio: false,
    }
}

/// A text that is several times as long as a request may be gets as many times the budget.
pub(super) fn yaml_budget_for(text: &str) -> Option<Budget> {
    let (mut budget, times) = (yaml_budget()?, text.len().div_ceil(LARGEST_TEXT).max(1));
    budget.max_nodes *= times;
    budget.max_events *= times;
    budget.max_documents *= times;
    budget.max_total_scalar_bytes *= times;
    Some(budget)
}

/// The parser's own message, unless a limit was passed or a key is repeated.
pub fn explain(error: &serde_saphyr::Error) -> String {
    match (own_words(error), error.location()) {
        (Some(cause), Some(at)) => format!("{cause} at line {} column {}", at.line(), at.column()),
        (cause, _) => cause.unwrap_or_else(|| error.to_string()),
    }
}

fn own_words(error: &serde_saphyr::Error) -> Option<String> {
    use BudgetBreach::*;
    Some(match error {
        serde_saphyr::Error::AliasError { error, .. } => return own_words(error),
        serde_saphyr::Error::DuplicateMappingKey { key: Some(key), .. } => {
            format!("the key {key:.100} comes twice (two documents need a line with --- between them)")
        }
        serde_saphyr::Error::Budget { breach, .. } => match breach {
            Depth { .. } => too_deep(),
            Documents { .. } => too_many_documents(),
            Aliases { .. } | Anchors { .. } | MergeKeys { .. } => has(MOST_ALIASES, "aliases or anchors"),
            Nodes { .. } | Events { .. } | RecordedAnchorEvents { .. } => {
                has(MOST_VALUES, "values with its aliases expanded")
            }
            ScalarBytes { .. } | RecordedAnchorBytes { .. } => {
                has(mebibytes(LARGEST_TEXT), "of text with its aliases expanded")
            }
            _ => return None,
        },
        _ => return None,
    })
}

fn has(limit: impl fmt::Display, what: &str) -> String {
    format!("it has {}", beyond(limit, what))
}

fn too_deep() -> String {
    has(DEEPEST, "levels of nesting")
}

/// Walks over values and keeps none.
#[derive(Default)]
struct Gauge {
    depth: usize,
    values: usize,
}

enum Shape {
    Mapping,
    Text { bytes: usize },
    Other,
}

fn require<E: de::Error>(holds: bool, cause: impl FnOnce() -> String) -> Result<(), E> {
    if holds { Ok(()) } else { Err(E::custom(cause())) }
}

impl<'de> DeserializeSeed<'de> for &mut Gauge {
    type Value = Shape;

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<Shape, D::Error> {
        self.depth += 1;
        let shape = deserializer.deserialize_any(&mut *self)?;
        self.depth -= 1;
        self.values += 1;
        require(self.values <= MOST_VALUES, || has(MOST_VALUES, "values")).map(|()| shape)
    }
}

macro_rules! others {
    ($($method:ident($($type:ty)?)),*) => {$(
        fn $method<E: de::Error>(self $(, _: $type)?) -> Result<Shape, E> {
            Ok(Shape::Other)
        }
    )*};
}

impl<'de> de::Visitor<'de> for &mut Gauge {
    type Value = Shape;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("any value")
    }

    others!(visit_unit(), visit_bool(bool), visit_i64(i64), visit_u64(u64), visit_f64(f64));

    fn visit_str<E: de::Error>(self, text: &str) -> Result<Shape, E> {
        Ok(Shape::Text { bytes: text.len() })
    }

    fn visit_seq<A: de::SeqAccess<'de>>(self, mut items: A) -> Result<Shape, A::Error> {
        require::<A::Error>(self.depth <= DEEPEST, too_deep)?;
        let mut mappings = 0;
        while let Some(item) = items.next_element_seed(&mut *self)? {
            mappings += usize::from(matches!(item, Shape::Mapping));
            require::<A::Error>(mappings <= MOST_ENTRIES, || has(MOST_ENTRIES, "entries in one list"))?;
        }
        Ok(Shape::Other)
    }

    fn visit_map<A: de::MapAccess<'de>>(self, mut fields: A) -> Result<Shape, A::Error> {
        require::<A::Error>(self.depth <= DEEPEST, too_deep)?;
        let mut keys = 0;
        while let Some(key) = fields.next_key_seed(&mut *self)? {
            keys += 1;
            require::<A::Error>(keys <= MOST_ENTRIES, || has(MOST_ENTRIES, "keys in one mapping"))?;
            let is_long = matches!(key, Shape::Text { bytes } if bytes > LONGEST_NAME);
            require::<A::Error>(!is_long, || has(LONGEST_NAME, "bytes in one key"))?;
            fields.next_value_seed(&mut *self)?;
        }
        Ok(Shape::Mapping)
    }
}
