//! Editing manifests as JSON, which keeps the fields that Berth does not know.

use berth_k8s::BadField;
use serde::de::DeserializeOwned;
use serde_ignored::Path;
use serde_json::{Map, Value};

/// Reads the part of `root` at a JSON pointer; a missing part reads as empty. An error gives the path from `root`.
pub fn read_at<T: DeserializeOwned>(root: &Value, pointer: &str) -> Result<T, BadField> {
    let part = root.pointer(pointer).filter(|part| !part.is_null()).cloned().unwrap_or_else(|| Map::new().into());
    berth_k8s::read(part).map_err(|BadField { path, cause }| {
        let path = format!("{}.{path}", dotted(pointer)).trim_matches('.').to_owned();
        BadField { path, cause }
    })
}

pub fn bad_field(pointer: &str, cause: impl Into<String>) -> BadField {
    BadField { path: dotted(pointer), cause: cause.into() }
}

/// `/spec/containers/0` as people read it: `spec.containers[0]`.
pub fn dotted(pointer: &str) -> String {
    let step = |step: &str| if step.parse::<usize>().is_ok() { format!("[{step}]") } else { format!(".{step}") };
    pointer.split('/').skip(1).map(step).collect::<String>().trim_start_matches('.').to_owned()
}

/// The object at a JSON pointer, made along with its parents if it is missing. `None` if something else is in the way.
pub fn object_at<'a>(root: &'a mut Value, pointer: &str) -> Option<&'a mut Map<String, Value>> {
    reach(root, pointer, Map::new().into())?.as_object_mut()
}

/// As [`object_at`], for a list.
pub fn list_at<'a>(root: &'a mut Value, pointer: &str) -> Option<&'a mut Vec<Value>> {
    reach(root, pointer, Value::Array(Vec::new()))?.as_array_mut()
}

fn reach<'a>(root: &'a mut Value, pointer: &str, blank: Value) -> Option<&'a mut Value> {
    let mut here = root;
    for step in pointer.split('/').skip(1) {
        if here.is_null() {
            *here = Map::new().into();
        }
        here = match here {
            Value::Array(items) => items.get_mut(step.parse::<usize>().ok()?)?,
            other => other.as_object_mut()?.entry(step.replace("~1", "/").replace("~0", "~")).or_insert(Value::Null),
        };
    }
    if here.is_null() {
        *here = blank;
    }
    Some(here)
}

/// Makes the field at a JSON pointer the same in `to` as in `from`, be it there or absent.
pub fn copy_at(from: &Value, to: &mut Value, pointer: &str) -> Option<Value> {
    let (parent, key) = pointer.rsplit_once('/')?;
    let fields = to.pointer_mut(parent)?.as_object_mut()?;
    match from.pointer(pointer) {
        Some(value) => fields.insert(key.to_owned(), value.clone()),
        None => fields.shift_remove(key),
    }
}

pub fn text(value: &Value) -> String {
    value.as_str().unwrap_or_default().to_owned()
}

/// The items of a list; none for anything else.
pub fn items(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

/// An object without its fields that are `null`, `false` or empty, as Go's `omitempty` writes it.
pub fn omit_empty(mut value: Value) -> Value {
    if let Some(fields) = value.as_object_mut() {
        fields.retain(|_, field| match field {
            Value::Null | Value::Bool(false) => false,
            Value::String(text) => !text.is_empty(),
            Value::Array(items) => !items.is_empty(),
            Value::Object(fields) => !fields.is_empty(),
            _ => true,
        });
    }
    value
}

/// Removes every field that is `null`, which Kubernetes reads as if it were not there.
pub fn drop_nulls(value: &mut Value) {
    match value {
        Value::Array(items) => items.iter_mut().for_each(drop_nulls),
        Value::Object(fields) => {
            fields.retain(|_, field| !field.is_null());
            fields.values_mut().for_each(drop_nulls);
        }
        _ => {}
    }
}

pub fn without_nulls(value: &Value) -> Value {
    let mut value = value.clone();
    drop_nulls(&mut value);
    value
}

/// JSON pointers to the fields that `T` lacks, up to the first that it cannot read.
pub(crate) fn unknown_fields<T: DeserializeOwned>(value: &Value) -> (Vec<String>, Option<BadField>) {
    let (mut unknown, mut track) = (Vec::new(), serde_path_to_error::Track::new());
    let note: &mut dyn FnMut(Path) = &mut |path| unknown.push(pointer_of(&path));
    let tracked = serde_path_to_error::Deserializer::new(value, &mut track);
    let error = T::deserialize(serde_ignored::Deserializer::new(tracked, &mut &mut *note)).err();
    (unknown, error.map(|error| BadField { path: track.path().to_string(), cause: error.to_string() }))
}

fn pointer_of(path: &Path) -> String {
    match path {
        Path::Root => String::new(),
        Path::Seq { parent, index } => format!("{}/{index}", pointer_of(parent)),
        Path::Map { parent, key } => format!("{}/{key}", pointer_of(parent)),
        Path::Some { parent } | Path::NewtypeStruct { parent } | Path::NewtypeVariant { parent } => pointer_of(parent),
    }
}
