//! Berth fills in a `generateName` itself. So the history has the name before the write, and a write whose reply is
//! lost can be looked for.

use serde_json::Value;

/// As the API server's generator has them.
const ALPHABET: &str = "bcdfghjklmnpqrstvwxz2456789";
const LONGEST_PREFIX: usize = 58;
const SUFFIX: usize = 5;

/// The object with a new name, if it asks for one.
pub(super) fn with_generated_name(object: &Value) -> Option<Value> {
    let text = |field: &str| object["metadata"][field].as_str().filter(|text| !text.is_empty());
    let prefix = text("generateName").filter(|_| text("name").is_none())?;
    let suffix = (0..SUFFIX).filter_map(|_| fastrand::choice(ALPHABET.bytes())).map(char::from);
    let mut named = object.clone();
    named["metadata"]["name"] = prefix.chars().take(LONGEST_PREFIX).chain(suffix).collect::<String>().into();
    Some(named)
}
