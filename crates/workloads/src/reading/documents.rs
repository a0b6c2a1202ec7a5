//! A file of Kubernetes objects, read as `kubectl` reads it: YAML documents or a stream of JSON, with lists unpacked.

use std::fmt;

use berth_model::{
    limits::{LARGEST_TEXT, LONGEST_NAME, MOST_DOCUMENTS, beyond, mebibytes},
    problem::Problem,
};
use itertools::Itertools;
use serde_json::Value;

use super::bounds;

#[derive(Clone, Debug, PartialEq)]
pub struct Document {
    pub value: Value,
    /// Its position among the file's documents that are not empty, from 1. A list's items share the list's.
    pub number: usize,
    /// For an item of a list, its path there.
    pub(crate) within: String,
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub struct DocumentError {
    pub number: Option<usize>,
    /// The object, as `Job train`.
    pub subject: Option<String>,
    pub cause: String,
}

/// Reads what a person typed or sent, within limits on its size and nesting.
pub fn read(text: &str) -> Result<Vec<Document>, DocumentError> {
    if text.len() > LARGEST_TEXT {
        return Err(DocumentError::of_file(format!("it has {}", beyond(mebibytes(LARGEST_TEXT), "of text"))));
    }
    bounds::check_json_stream(without_mark(text)).map_err(DocumentError::of_file)?;
    let documents = parse(text, bounds::yaml_budget())?;
    if documents.len() > MOST_DOCUMENTS {
        return Err(DocumentError::of_file(bounds::too_many_documents()));
    }
    for document in &documents {
        bounds::check_value(&document.value).map_err(|cause| document.error(cause))?;
    }
    Ok(documents)
}

/// Reads files of the caller's own machine, whose size the caller has bounded.
pub fn read_local(text: &str) -> Result<Vec<Document>, DocumentError> {
    if text.len() <= LARGEST_TEXT { read(text) } else { parse(text, bounds::yaml_budget_for(text)) }
}

/// Reads a whole cluster's objects.
pub fn read_unbounded(text: &str) -> Result<Vec<Document>, DocumentError> {
    let budget = serde_saphyr::budget! {
        max_events: usize::MAX, max_nodes: usize::MAX, max_documents: usize::MAX, max_total_scalar_bytes: usize::MAX,
    };
    parse(text, budget)
}

pub fn yaml_options(budget: Option<serde_saphyr::Budget>) -> serde_saphyr::Options {
    serde_saphyr::options! { budget: budget, legacy_octal_numbers: true, with_snippet: false }
}

/// As for `kubectl`, the last of a repeated key counts.
pub(super) fn manifest_options(budget: Option<serde_saphyr::Budget>) -> serde_saphyr::Options {
    let mut options = yaml_options(budget);
    options.duplicate_keys = serde_saphyr::DuplicateKeyPolicy::LastWins;
    options
}

/// Two objects without a separator would read as the second alone, and the first would be lost.
fn check_separators(text: &str) -> Result<(), DocumentError> {
    let marks = (1..).zip(text.lines()).filter(|(_, line)| line.starts_with("kind:") || line.starts_with("---"));
    let twice = marks.tuple_windows().find(|((_, a), (_, b))| a.starts_with("kind:") && b.starts_with("kind:"));
    twice.map_or(Ok(()), |(_, (line, _))| {
        let cause =
            format!("the key kind comes twice (two documents need a line with --- between them) at line {line}");
        Err(DocumentError::of_file(cause))
    })
}

pub(super) fn without_mark(text: &str) -> &str {
    text.trim_start_matches('\u{feff}')
}

fn parse(text: &str, budget: Option<serde_saphyr::Budget>) -> Result<Vec<Document>, DocumentError> {
    let text = without_mark(text);
    check_separators(text)?;
    // JSON objects that follow each other are no YAML, and one large one reads far faster as JSON.
    let as_json: Result<Vec<Value>, _> = serde_json::Deserializer::from_str(text).into_iter().collect();
    let values = as_json.or_else(|_| serde_saphyr::from_multiple_with_options(text, manifest_options(budget)));
    let values = values.map_err(|error| DocumentError::of_file(bounds::explain(&error)))?;
    let mut documents = Vec::new();
    for (number, value) in (1..).zip(values.into_iter().filter(|value| !value.is_null())) {
        unpack(Document { value, number, within: String::new() }, &mut documents)?;
    }
    Ok(documents)
}

fn unpack(mut document: Document, documents: &mut Vec<Document>) -> Result<(), DocumentError> {
    // A list's items get copies of these two.
    let name =
        |field: &str| document.value[field].as_str().filter(|name| name.len() <= LONGEST_NAME).map(str::to_owned);
    let (kind, version) = (name("kind"), Value::from(name("apiVersion")));
    let Some(kind) = kind else {
        return Err(document.error("this is not a Kubernetes object: it has no kind"));
    };
    let Some((item_kind, items)) = kind.strip_suffix("List").zip(document.value.get_mut("items")) else {
        documents.push(document);
        return Ok(());
    };
    let Ok(items) = serde_json::from_value::<Option<Vec<Value>>>(items.take()) else {
        return Err(document.error("its items are not a list"));
    };
    for (index, mut value) in items.into_iter().flatten().enumerate() {
        // The API server leaves these out of the items of a list of one kind.
        if let Some(fields) = value.as_object_mut().filter(|_| !item_kind.is_empty()) {
            fields.entry("apiVersion").or_insert_with(|| version.clone());
            fields.entry("kind").or_insert_with(|| item_kind.into());
        }
        unpack(
            Document { value, number: document.number, within: format!("{}.items[{index}]", document.within) },
            documents,
        )?;
    }
    Ok(())
}

impl Document {
    pub fn error(&self, cause: impl ToString) -> DocumentError {
        let subject = self.value["kind"].as_str().zip(self.value["metadata"]["name"].as_str());
        let subject = subject.map(|(kind, name)| format!("{kind} {name}"));
        DocumentError { number: Some(self.number), subject, cause: cause.to_string() }
    }
}

impl DocumentError {
    pub(super) fn of_file(cause: impl ToString) -> Self {
        Self { number: None, subject: None, cause: cause.to_string() }
    }
}

impl fmt::Display for DocumentError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self.number, &self.subject) {
            (Some(number), Some(subject)) => write!(f, "document {number} ({subject}): {}", self.cause),
            (Some(number), None) => write!(f, "document {number}: {}", self.cause),
            (None, _) => f.write_str(&self.cause),
        }
    }
}

impl From<DocumentError> for Problem {
    fn from(error: DocumentError) -> Self {
        Self::at("manifest", error)
    }
}
