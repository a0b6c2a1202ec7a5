//! What an update would change.

use berth_model::{StringMap, problem::Problem};
use serde_json::{Value, json};
use similar::TextDiff;

use crate::{reading::tidy, render::applied, secrets, yaml};

/// A unified diff of two versions of a stored object, with secrets masked. `None` if they are the same.
pub fn between(old: &Value, new: &Value) -> Result<Option<String>, Problem> {
    let [old, new] = [old, new].map(comparable);
    if old == new {
        return Ok(None);
    }
    Ok(Some(unified(&secrets::masked(&old), &secrets::masked(&new))?.unwrap_or_default()))
}

/// Without what changes although no one has changed the object, such as its status.
pub fn comparable(object: &Value) -> Value {
    let mut object = object.clone();
    tidy::forget_server_fields(&mut object);
    object.sort_all_objects();
    object
}

/// An object that is absent or empty has no lines.
pub(crate) fn unified(old: &Value, new: &Value) -> Result<Option<String>, Problem> {
    let print = |object: &Value| {
        if object.is_null() || *object == json!({}) { Ok(String::new()) } else { yaml::print(&without_record(object)) }
    };
    let (old, new) = (print(old)?, print(new)?);
    Ok((old != new).then(|| TextDiff::from_lines(&old, &new).unified_diff().to_string()))
}

/// Berth's record of what it added is one long line, which only repeats the changes around it.
fn without_record(object: &Value) -> Value {
    let mut object = object.clone();
    tidy::remove(&mut object, "/metadata/annotations", &[applied::ANNOTATION]);
    if object["metadata"]["annotations"] == json!({}) {
        tidy::remove(&mut object, "/metadata", &["annotations"]);
    }
    object
}

/// A unified diff of two versions of a ConfigMap's data. JSON in it is unfolded, so that each change has its own line.
pub fn of_data(old: &StringMap, new: &StringMap) -> Result<Option<String>, Problem> {
    let unfold = |text: &String| text.parse().ok().filter(|json: &Value| json.is_object() || json.is_array());
    let [old, new] =
        [old, new].map(|data| data.iter().map(|(key, text)| (key, unfold(text).unwrap_or(json!(text)))).collect());
    between(&old, &new)
}

/// `stored` with the fields of `wanted` laid over it, for a change that the API server would not dry-run.
pub fn overlaid(stored: &Value, wanted: &Value) -> Value {
    match (stored, wanted) {
        (Value::Object(stored), Value::Object(wanted)) => {
            let mut merged = stored.clone();
            merged.extend(
                wanted
                    .iter()
                    .map(|(key, value)| (key.clone(), overlaid(stored.get(key).unwrap_or(&Value::Null), value))),
            );
            merged.into()
        }
        (Value::Array(stored), Value::Array(wanted)) if stored.len() == wanted.len() => {
            stored.iter().zip(wanted).map(|(stored, wanted)| overlaid(stored, wanted)).collect()
        }
        _ => wanted.clone(),
    }
}
