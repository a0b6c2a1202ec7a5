//! The types that a template's fields have.

use std::{collections::BTreeMap, str::FromStr};

use serde::{Serialize, de::DeserializeOwned};

use super::Range;
use crate::{names::Checked, quantity::Quantity, selector::AllOf};

/// A field's value, which is stored and typed as the same text.
pub trait Value {
    /// Empty if it is not set.
    fn text(&self) -> String;

    /// `text` is trimmed and not empty.
    fn set(&mut self, text: &str) -> Checked;

    /// Its parts, as a page lists them.
    fn parts(&self) -> Vec<String>;
}

impl Value for String {
    fn text(&self) -> String {
        self.clone()
    }

    fn set(&mut self, text: &str) -> Checked {
        text.clone_into(self);
        Ok(())
    }

    fn parts(&self) -> Vec<String> {
        Vec::from_iter((!self.is_empty()).then(|| self.clone()))
    }
}

impl Value for bool {
    fn text(&self) -> String {
        if *self { "true" } else { "" }.to_owned()
    }

    fn set(&mut self, text: &str) -> Checked {
        *self = text.to_lowercase().parse().map_err(|_| format!("{text:?} is neither true nor false."))?;
        Ok(())
    }

    /// A page has a badge for it.
    fn parts(&self) -> Vec<String> {
        Vec::new()
    }
}

impl Value for AllOf {
    fn text(&self) -> String {
        self.to_string()
    }

    fn set(&mut self, text: &str) -> Checked {
        *self = Self::from_str(text)?;
        Ok(())
    }

    fn parts(&self) -> Vec<String> {
        self.0.iter().map(ToString::to_string).collect()
    }
}

/// A value of a map, which is stored as JSON.
pub trait Entry: Serialize + DeserializeOwned + ToString {
    /// What stands between it and its key on a page.
    const JOINT: char = ' ';
}

impl Entry for Quantity {}

impl Entry for Range {}

impl Entry for String {
    const JOINT: char = '=';
}

impl<T: Entry> Value for BTreeMap<String, T> {
    fn text(&self) -> String {
        if self.is_empty() { String::new() } else { serde_json::json!(self).to_string() }
    }

    fn set(&mut self, text: &str) -> Checked {
        *self = serde_json::from_str::<Option<Self>>(text).map_err(|error| error.to_string())?.unwrap_or_default();
        Ok(())
    }

    fn parts(&self) -> Vec<String> {
        self.iter().map(|(key, value)| format!("{key}{}{}", T::JOINT, value.to_string())).collect()
    }
}
