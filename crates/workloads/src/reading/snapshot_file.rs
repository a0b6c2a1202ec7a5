//! A snapshot from a file of objects, as `berth snapshot` or `kubectl get` prints them.

use berth_placement::{
    api::{Kind, Object},
    snapshot::Snapshot,
};

use super::documents::{self, Document, DocumentError};

/// Other kinds and unknown fields are passed over. An object of a known kind that cannot be read is an error.
pub fn read(text: &str) -> Result<Snapshot, DocumentError> {
    let mut objects = documents::read_unbounded(text)?
        .into_iter()
        .filter_map(|document| object(document, "default").transpose())
        .peekable();
    match objects.peek() {
        Some(_) => objects.collect(),
        None => Err(DocumentError {
            number: None,
            subject: None,
            cause: "it has no nodes, nor anything else that a forecast reads".to_owned(),
        }),
    }
}

/// The object, if a snapshot holds its like. `namespace` is for one that names none.
pub(crate) fn object(
    Document { mut value, number, .. }: Document,
    namespace: &str,
) -> Result<Option<Object>, DocumentError> {
    let kind = Kind::ALL.iter().find(|kind| kind.resource().describes(&value));
    let Some(kind) =
        kind.filter(|kind| kind.label().is_none_or(|(key, marker)| value["metadata"]["labels"][key] == marker))
    else {
        return Ok(None);
    };
    let fault = |cause: String| DocumentError { number: Some(number), subject: None, cause };
    let metadata = value.get_mut("metadata").and_then(|metadata| metadata.as_object_mut());
    let metadata = metadata.filter(|metadata| metadata.get("name").is_some_and(|name| !name.is_null() && name != ""));
    let metadata = metadata.ok_or_else(|| fault(format!("a {kind} has no name")))?;
    if kind.is_namespaced() {
        metadata.entry("namespace").or_insert_with(|| namespace.into());
    } else {
        metadata.shift_remove("namespace");
    }
    kind.read(value).map(Some).map_err(|malformed| fault(malformed.to_string()))
}
