//! Where in its text a field stands. The text is read again for it, and only when there is something to report or change.

use std::fmt;

use serde::{Deserialize, Deserializer, de};
use serde_saphyr::{Location, Spanned};

use super::{
    bounds,
    documents::{Document, manifest_options, without_mark},
};

/// A value's children. A scalar has none.
pub(super) struct Outline(pub Option<Vec<Child>>);

pub(super) struct Child {
    /// Its key, or its `[index]`.
    pub name: String,
    /// A block starts on the line after its key, and the key is what people look for. An item is its own key.
    pub key: Location,
    pub value: Location,
    pub outline: Outline,
}

pub(crate) struct Lines(Vec<Child>);

impl Lines {
    pub fn of(text: &str) -> Self {
        let options = manifest_options(bounds::yaml_budget_for(text));
        let documents = serde_saphyr::from_multiple_with_options(without_mark(text), options);
        let documents: Vec<Spanned<Outline>> = documents.unwrap_or_default();
        let filled = documents.into_iter().filter(|document| document.value.0.is_some());
        Self(filled.map(|document| Child::new(String::new(), document.referenced, document)).collect())
    }

    /// The line of a path like `spec.containers[0].name`, or of as much of it as there is.
    pub fn find(&self, document: &Document, path: &str) -> Option<u64> {
        Some(self.root_of(document)?.nearest(path).key.line())
    }

    pub(super) fn root_of(&self, document: &Document) -> Option<&Child> {
        Some(self.0.get(document.number.checked_sub(1)?)?.nearest(&document.within))
    }
}

impl Child {
    fn new(name: String, key: Location, value: Spanned<Outline>) -> Self {
        Self { name, key, value: value.referenced, outline: value.value }
    }

    fn nearest(&self, path: &str) -> &Self {
        // Keys may hold dots, so the path is matched against them and not split.
        let below = self.outline.0.iter().flatten().rev().find_map(|child| {
            let after = path.trim_start_matches('.').strip_prefix(child.name.as_str())?;
            (after.is_empty() || after.starts_with(['.', '['])).then(|| child.nearest(after))
        });
        below.unwrap_or(self)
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
        while let Some(item) = items.next_element::<Spanned<Outline>>()? {
            children.push(Child::new(format!("[{}]", children.len()), item.referenced, item));
        }
        Ok(Outline(Some(children)))
    }

    fn visit_map<A: de::MapAccess<'de>>(self, mut fields: A) -> Result<Outline, A::Error> {
        let mut children = Vec::new();
        while let Some((key, value)) = fields.next_entry::<Spanned<String>, Spanned<Outline>>()? {
            children.push(Child::new(key.value, key.referenced, value));
        }
        Ok(Outline(Some(children)))
    }
}
