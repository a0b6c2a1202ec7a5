//! Forms hold what was typed, as text, so that a mistake loses nothing. `parse` gives the value or every mistake.
//!
//! A mistake is filed under its input's name, with brackets for nesting: `workers[0][replicas]`.

mod amounts;
mod basis;
mod placement;
mod preview;

use serde::{Deserialize, Deserializer, Serialize};

pub(crate) use self::amounts::{parse_count, parse_duration, parse_memory};
pub use self::{
    amounts::{parse_amount, parse_replicas, print_amount},
    basis::Basis,
    placement::PlacementForm,
    preview::SpecPreview,
};
use crate::{
    StringMap,
    names::{self, Checked, require},
    problem::FieldErrors,
};

/// What is checked as one types, in the browser and on the server alike.
pub trait Form {
    /// What has yet to be filled in, such as a name, is no mistake until the form is submitted.
    fn mistakes_so_far(&self) -> FieldErrors;

    /// Empties the inputs that a draft must not keep.
    fn forget_secrets(&mut self) {}
}

/// A row of two inputs. One that is left blank is ignored.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Pair {
    pub key: String,
    pub value: String,
}

/// The rows that hold something, trimmed, each with its position.
pub(crate) fn filled(rows: &[Pair]) -> impl Iterator<Item = (usize, &str, &str)> {
    let trimmed = rows.iter().enumerate().map(|(row, pair)| (row, pair.key.trim(), pair.value.trim()));
    trimmed.filter(|(_, key, value)| !key.is_empty() || !value.is_empty())
}

pub(crate) fn rows(map: &StringMap) -> Vec<Pair> {
    map.iter().map(|(key, value)| Pair { key: key.clone(), value: value.clone() }).collect()
}

/// The rows of the input `field` that can be read. Mistakes in the others are noted.
fn read_rows(
    field: &str,
    rows: &[Pair],
    [check_key, check_value]: [fn(&str) -> Checked; 2],
    errors: &mut FieldErrors,
) -> StringMap {
    let mut map = StringMap::new();
    for (row, key, value) in filled(rows) {
        let unique = require(!map.contains_key(key), "This key is already listed.");
        let key_is_good = errors.note(format!("{field}[{row}][key]"), check_key(key).and(unique));
        if key_is_good.and(errors.note(format!("{field}[{row}][value]"), check_value(value))).is_some() {
            // A browser posts a line break as CRLF.
            map.insert(key.to_owned(), value.replace("\r\n", "\n"));
        }
    }
    map
}

pub(crate) fn read_labels(field: &str, rows: &[Pair], errors: &mut FieldErrors) -> StringMap {
    read_rows(field, rows, [names::label_key, names::label_value], errors)
}

pub(crate) fn read_annotations(rows: &[Pair], errors: &mut FieldErrors) -> StringMap {
    read_rows("annotations", rows, [names::annotation_key, |_| Ok(())], errors)
}

/// The text, trimmed, unless it is blank.
pub fn optional(text: &str) -> Option<String> {
    Some(text.trim()).filter(|text| !text.is_empty()).map(str::to_owned)
}

pub(crate) fn comma_list(text: &str) -> Vec<String> {
    text.split([',', ' ']).filter_map(optional).collect()
}

pub(crate) fn image(text: &str, example: &str, errors: &mut FieldErrors) -> String {
    let image = text.trim();
    let is_image = !image.is_empty() && !image.contains(char::is_whitespace);
    errors.note("image", require(is_image, &format!("Enter an image, like {example}.")));
    image.to_owned()
}

pub(crate) fn chosen(field: &str, template: &str, errors: &mut FieldErrors) -> String {
    errors.note(field, require(!template.is_empty(), "Choose a template."));
    template.to_owned()
}

/// Reads a switch, which is text in a posted form and a boolean in JSON.
pub(crate) fn switch<'de, D: Deserializer<'de>>(deserializer: D) -> Result<bool, D::Error> {
    #[derive(Deserialize)]
    #[serde(untagged)]
    enum Switch {
        Json(bool),
        Posted(String),
    }
    Ok(match Switch::deserialize(deserializer)? {
        Switch::Json(is_on) => is_on,
        Switch::Posted(text) => text == "true",
    })
}
