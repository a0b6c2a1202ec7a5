//! The line on which a field stands. The text is read again for it, and only when there is something to report.

use std::fmt;

use serde::{Deserialize, Deserializer, de};
use serde_saphyr::Spanned;

use super::{
    bounds,
    documents::{Document, manifest_options, without_mark},
};

/// A value's children, each under its key or its `[index]`.
struct Outline(Option<Vec<(String, Spanned<Outline>)>>);

pub(crate) struct Lines(Vec<Spanned<Outline>>);

impl Lines {
    pub fn of(text: &str) -> Self {
        let options = manifest_options(bounds::yaml_budget_for(text));
        let documents = serde_saphyr::from_multiple_with_options(without_mark(text), options);
        let documents: Vec<Spanned<Outline>> = documents.unwrap_or_default();
        Self(documents.into_iter().filter(|document| document.value.0.is_some()).collect())
    }

    /// The line of a path like `spec.containers[0].name`, or of as much of it as there is.
    pub fn find(&self, document: &Document, path: &str) -> Option<u64> {
        let path = format!("{}.{path}", document.within);
        let (mut here, mut rest) = (self.0.get(document.number.checked_sub(1)?)?, path.as_str());
        // Keys may hold dots, so the path is matched against them and not split.
        while let Some((child, after)) = here.value.0.iter().flatten().rev().find_map(|(key, child)| {
            let after = rest.trim_start_matches('.').strip_prefix(key.as_str())?;
            (after.is_empty() || after.starts_with(['.', '['])).then_some((child, after))
        }) {
            (here, rest) = (child, after);
        }
        Some(here.referenced.line())
    }
}

impl<'de> Deserialize<'de> for Outline {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(Visitor)
    }
}

struct Visitor;

macro_rules! scalars {
    ($($method:ident($($type:ty)?)),*) => {$(
        fn $method<E: de::Error>(self $(, _: $type)?) -> Result<Outline, E> {
            Ok(Outline(None))
        }
    )*};
}

impl<'de> de::Visitor<'de> for Visitor {
    type Value = Outline;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("any value")
    }

    scalars!(
        visit_unit(),
        visit_none(),
        visit_bool(bool),
        visit_i64(i64),
        visit_u64(u64),
        visit_f64(f64),
        visit_str(&str)
    );

    fn visit_seq<A: de::SeqAccess<'de>>(self, mut items: A) -> Result<Outline, A::Error> {
        let mut children = Vec::new();
        while let Some(item) = items.next_element()? {
            children.push((format!("[{}]", children.len()), item));
        }
        Ok(Outline(Some(children)))
    }

    fn visit_map<A: de::MapAccess<'de>>(self, mut fields: A) -> Result<Outline, A::Error> {
        let mut children = Vec::new();
        while let Some((key, value)) = fields.next_entry::<Spanned<String>, Spanned<Outline>>()? {
            // A block starts on the line after its key, and the key is what people look for.
            children.push((key.value, Spanned::new(value.value, key.referenced, key.defined)));
        }
        Ok(Outline(Some(children)))
    }
}
