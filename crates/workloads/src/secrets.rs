//! Keeping secret values out of pages and diffs. The history keeps less still: see [`crate::redaction`].

use berth_model::launch::LaunchRequest;
use serde_json::Value;

pub const MASK: &str = LaunchRequest::MASK;
const SUBMARINER_SECRETS: [&str; 2] = ["ceipsecpsk", "brokerk8sapiservertoken"];

/// A copy that is safe to show.
pub fn masked(object: &Value) -> Value {
    let mut copy = object.clone();
    secrets_of(&mut copy).into_iter().for_each(|secret| *secret = MASK.into());
    copy
}

/// Whether it is a copy from a preview, whose secrets have yet to be filled in.
pub fn is_masked(object: &Value) -> bool {
    secrets_of(&mut object.clone()).iter().any(|secret| secret.as_str().is_some_and(|text| text.contains(MASK)))
}

/// A message about an object, without the secrets that it may quote.
pub fn scrubbed(message: &str, object: &Value) -> String {
    let mut copy = object.clone();
    let secrets = secrets_of(&mut copy)
        .into_iter()
        .map(|secret| secret.as_str().map_or_else(|| secret.to_string(), str::to_owned));
    // Replacing a very short one would garble the message, and give it away by the gaps.
    secrets.filter(|secret| secret.len() > 3).fold(message.to_owned(), |message, secret| message.replace(&secret, MASK))
}

fn secrets_of(object: &mut Value) -> Vec<&mut Value> {
    let kind = object["kind"].as_str().unwrap_or_default().to_owned();
    // A misspelt name still holds a secret.
    let is_submariners =
        |key: &str| SUBMARINER_SECRETS.iter().any(|name| strsim::osa_distance(name, &key.to_lowercase()) <= 2);
    let mut secrets = Vec::new();
    for (section, fields) in object.as_object_mut().into_iter().flatten() {
        let found =
            fields.as_object_mut().into_iter().flatten().filter(|(key, _)| match (kind.as_str(), section.as_str()) {
                ("Secret", "data" | "stringData") => true,
                ("Submariner", "spec") => is_submariners(key),
                _ => false,
            });
        secrets.extend(found.map(|(_, value)| value));
    }
    secrets
}
