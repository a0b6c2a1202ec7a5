//! A snapshot from a file of objects, as `berth snapshot` or `kubectl get` prints them.

use berth_k8s::{Kind, KubeSchedulerConfiguration, Malformed, Need, Object};
use berth_placement::snapshot::{Index, Snapshot};
use serde_json::json;

use super::documents::{self, Document, DocumentError};

/// Other kinds and unknown fields are passed over. An object of a known kind that cannot be read is an error, but a
/// pool or a controller that cannot is only noted, as it would be in a cluster.
pub fn read(text: &str) -> Result<Snapshot, DocumentError> {
    let (mut index, mut is_empty) = (Index::default(), true);
    for document in documents::read_unbounded(text)? {
        let number = document.number;
        let Some(parsed) = parse(document, "default")? else { continue };
        // A file of workloads alone is a manifest that was given in its place.
        is_empty &= parsed.as_ref().map_or_else(|fault| fault.kind, Object::kind).need() == Need::Detail;
        match parsed {
            Ok(object) => index.apply(object),
            Err(fault) if fault.kind.need() >= Need::Pools => index.flag(fault),
            Err(fault) => return Err(error(number, fault)),
        }
    }
    if is_empty {
        return Err(DocumentError::of_file("it has no nodes, nor anything else that a forecast reads"));
    }
    Ok(index.snapshot())
}

/// The file that kube-scheduler is given with `--config`.
pub fn scheduler_configuration(text: &str) -> Result<Object, DocumentError> {
    let own =
        documents::read(text)?.into_iter().find(|one| Kind::of(&one.value) == Some(Kind::KubeSchedulerConfiguration));
    let found = own.map(|document| object(document, "")).transpose()?.flatten();
    found.ok_or_else(|| DocumentError::of_file("it has no KubeSchedulerConfiguration"))
}

/// The object, if a snapshot holds its like. `namespace` is for one that names none.
pub(crate) fn object(document: Document, namespace: &str) -> Result<Option<Object>, DocumentError> {
    let number = document.number;
    parse(document, namespace)?.transpose().map_err(|fault| error(number, fault))
}

fn error(number: usize, cause: impl ToString) -> DocumentError {
    DocumentError { number: Some(number), subject: None, cause: cause.to_string() }
}

fn parse(
    Document { mut value, number, .. }: Document,
    namespace: &str,
) -> Result<Option<Result<Object, Malformed>>, DocumentError> {
    let Some(kind) = Kind::of(&value) else {
        // To pass over `kind: namespace` would drop its policy in silence.
        let typed = value["kind"].as_str().unwrap_or_default();
        let meant = Kind::served()
            .map(|kind| &*kind.resource().kind)
            .find(|kind| *kind != typed && kind.eq_ignore_ascii_case(typed));
        return meant
            .map_or(Ok(None), |meant| Err(error(number, format!("{typed} is not a kind. Did you mean {meant}?"))));
    };
    if kind == Kind::KubeSchedulerConfiguration {
        value["metadata"] = json!({ "name": KubeSchedulerConfiguration::NAME });
    }
    let metadata = value.get_mut("metadata").and_then(|metadata| metadata.as_object_mut());
    let metadata = metadata.filter(|metadata| metadata.get("name").is_some_and(|name| !name.is_null() && name != ""));
    let metadata = metadata.ok_or_else(|| error(number, format!("a {kind} has no name")))?;
    if kind.is_namespaced() {
        metadata.entry("namespace").or_insert_with(|| namespace.into());
    } else {
        metadata.shift_remove("namespace");
    }
    Ok(Some(kind.read(value)))
}
