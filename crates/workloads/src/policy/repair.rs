//! What a malformed annotation was meant to say.
//!
//! YAML already allows trailing commas, single quotes and bare words, and read as strings its scalars keep their
//! spelling: `1.10` stays `1.10`. What comes of that must then pass the strict reading.

use berth_model::{
    StringMap,
    taints::{Effect, Toleration},
};
use serde::de::DeserializeOwned;
use serde_json::{Map, Value, json};

use super::{read_selector, read_tolerations, toleration_field};
use crate::reading::{bounds, documents::yaml_options};

pub(super) fn selector(text: &str) -> Option<StringMap> {
    read_selector(&json!(leniently::<StringMap>(text)?).to_string()).ok()
}

pub(super) fn tolerations(text: &str) -> Option<Vec<Toleration>> {
    let list: Vec<StringMap> = leniently(text).or_else(|| leniently(text).map(|lone| vec![lone]))?;
    let list: Vec<_> = list.into_iter().map(toleration).collect::<Option<_>>()?;
    read_tolerations(&json!(list).to_string()).ok()
}

/// An unknown field may be a misspelt one, without which the toleration would be wider than was meant.
fn toleration(fields: StringMap) -> Option<Map<String, Value>> {
    let typed = fields.into_iter().map(|(name, text)| {
        let name = toleration_field(&name)?;
        let value = match name {
            "tolerationSeconds" => json!(text.parse::<i64>().ok()?),
            "operator" => respelt(text, ["Equal", "Exists"].map(str::to_owned)),
            "effect" => respelt(text, Effect::ALL.map(|effect| effect.to_string())),
            _ => json!(text),
        };
        Some((name.to_owned(), value))
    });
    typed.collect()
}

fn respelt(text: String, words: impl IntoIterator<Item = String>) -> Value {
    words.into_iter().find(|word| word.eq_ignore_ascii_case(&text)).unwrap_or(text).into()
}

fn leniently<T: DeserializeOwned>(text: &str) -> Option<T> {
    bounds::check_setting(text).ok()?;
    let plain =
        without_comments(text)?.replace(['“', '”'], "\"").replace(['‘', '’'], "'").replace(['\t', '\u{a0}'], " ");
    serde_saphyr::from_str_with_options(&plain, yaml_options(bounds::yaml_budget())).ok()
}

/// No label or taint can hold `/*`, `//` or `#`, so quotes need no care.
fn without_comments(text: &str) -> Option<String> {
    let (mut kept, mut rest) = (String::new(), text);
    while let Some(start) = rest.find(['/', '#']) {
        let (code, marked) = rest.split_at(start);
        kept.push_str(code);
        rest = match marked.strip_prefix('/') {
            Some(after) if after.starts_with('*') => after.split_once("*/")?.1,
            Some(after) if !after.starts_with('/') => {
                kept.push('/');
                after
            }
            _ => marked.trim_start_matches(|c| c != '\n'),
        };
    }
    Some(kept + rest)
}
