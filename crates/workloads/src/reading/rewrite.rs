//! Changing values in a manifest's text, and leaving the rest as it was typed: comments, order and indentation.

use std::ops::Range;

use itertools::Itertools;
use serde_json::{Value, json};
use serde_saphyr::Location;

use super::{
    documents::{self, Document, without_mark},
    lines::{Child, Lines},
};
use crate::{json::without_nulls, yaml};

/// `wanted` has one value for each of the text's `documents`, none with a field that is `null`.
///
/// The result is read again and compared, so it is `None` where YAML has a twist that this does not follow, such as an
/// anchor that two fields share.
pub fn rewrite(text: &str, documents: &[Document], wanted: &[Value]) -> Option<String> {
    let text = without_mark(text);
    let (outline, mut editor) = (Lines::of(text), Editor { text, splices: Vec::new() });
    for (document, new) in documents.iter().zip(wanted) {
        let old = without_nulls(&document.value);
        if old != *new {
            editor.change(outline.root_of(document)?, &old, new)?;
        }
    }
    let mut edited = text.to_owned();
    // From the end, so that no splice moves another. Of two at one place, the inner was made first and comes first.
    for (range, new) in editor.splices.iter().sorted_by_key(|(range, _)| range.start).rev() {
        edited.get(range.clone())?;
        edited.replace_range(range.clone(), new);
    }
    let read = documents::read(&edited).ok()?;
    read.iter().map(|document| without_nulls(&document.value)).eq(wanted.iter().cloned()).then_some(edited)
}

struct Editor<'a> {
    text: &'a str,
    splices: Vec<(Range<usize>, String)>,
}

impl Editor<'_> {
    fn change(&mut self, node: &Child, old: &Value, new: &Value) -> Option<()> {
        let Some(children) = &node.outline.0 else {
            return self.replace_scalar(node.value, new);
        };
        let start = bytes(node.value)?.start;
        let keeps_shape = match (old, new) {
            (Value::Object(old), Value::Object(new)) => {
                old.len() == new.len() && old.keys().all(|key| new.contains_key(key))
            }
            (Value::Array(old), Value::Array(new)) => old.len() == new.len(),
            _ => return None,
        };
        match (old, new) {
            _ if !keeps_shape && self.text.get(start..)?.starts_with(['{', '[']) => self.replace_flow(start, new),
            (Value::Array(old), Value::Array(new)) => {
                for (child, (old, new)) in children.iter().zip(old.iter().zip(new)).filter(|(_, (old, new))| old != new)
                {
                    self.change(child, old, new)?;
                }
                let dash = self.text.get(..bytes(children.last()?.value)?.start)?.rfind('-');
                let added = new.get(old.len()..)?;
                if added.is_empty() { Some(()) } else { self.append(dash?, &json!(added), false) }
            }
            _ => self.change_mapping(children, old, new),
        }
    }

    fn change_mapping(&mut self, children: &[Child], old: &Value, new: &Value) -> Option<()> {
        let (old, new) = (old.as_object()?, new.as_object()?);
        let written = |key: &str| children.iter().rfind(|child| child.name == key);
        let mut added = new.iter().filter(|(key, _)| !old.contains_key(*key)).collect_vec();
        for (key, before) in old.iter().filter(|(key, before)| new.get(*key) != Some(before)) {
            let (child, renamed) = (written(key)?, added.iter().position(|(_, value)| *value == before));
            let key_at = bytes(child.key)?;
            match (new.get(key), renamed) {
                (Some(after), _) => self.change(child, before, after)?,
                (None, Some(renamed)) => self.replace_scalar(child.key, &json!(added.remove(renamed).0))?,
                (None, None) => {
                    let lines = self.text.get(..key_at.start)?.rfind('\n')?..self.end_of_entry(key_at.start, true)?;
                    self.splices.push((lines, String::new()));
                }
            }
        }
        for (key, value) in added {
            match written(key) {
                // It is there, with no value.
                Some(empty) => {
                    let end = self.end_of_entry(bytes(empty.key)?.start, true)?;
                    let nested = yaml::print(value).ok()?;
                    self.splices.push((end..end, indented(&nested, self.column(bytes(empty.key)?.start)? + 2)));
                }
                None => self.append(bytes(children.last()?.key)?.start, &json!({ key: value }), true)?,
            }
        }
        Some(())
    }

    /// What was in quotes stays so, as JSON needs it.
    fn replace_scalar(&mut self, at: Location, new: &Value) -> Option<()> {
        let range = bytes(at)?;
        let is_quoted = self.text.get(range.clone())?.starts_with(['"', '\'']);
        let is_plain = !is_quoted && new.is_string() && !self.text.trim_start().starts_with('{');
        let new = if is_plain { yaml::print(new).ok()?.trim_end().to_owned() } else { new.to_string() };
        self.splices.push((range, new));
        Some(())
    }

    /// Adds entries after the one that starts at `last`, in its column.
    fn append(&mut self, last: usize, entries: &Value, is_mapping: bool) -> Option<()> {
        let end = self.end_of_entry(last, is_mapping)?;
        self.splices.push((end..end, indented(&yaml::print(entries).ok()?, self.column(last)?)));
        Some(())
    }

    /// The end of the last line of a block's entry. A mapping's entry may hold a list whose dashes are in its own column.
    fn end_of_entry(&self, start: usize, is_mapping: bool) -> Option<usize> {
        let (column, mut lines) = (self.column(start)?, self.text.get(start..)?.split_inclusive('\n'));
        let length = |line: &str| line.trim_end_matches(['\r', '\n']).len();
        let first = lines.next()?;
        let (mut end, mut next) = (start + length(first), start + first.len());
        for line in lines {
            let (content, indent) = (line.trim(), line.len() - line.trim_start_matches(' ').len());
            let is_item = is_mapping && indent == column && (content == "-" || content.starts_with("- "));
            match content.chars().next() {
                None => {}
                Some(_) if indent > column || is_item => end = next + length(line),
                Some('#') => {}
                Some(_) => break,
            }
            next += line.len();
        }
        Some(end)
    }

    /// JSON is also YAML's flow style. A collection with a comment in it is left alone.
    fn replace_flow(&mut self, start: usize, new: &Value) -> Option<()> {
        let (mut depth, mut quote, mut is_escaped) = (0, None, false);
        let (length, _) = self.text.get(start..)?.char_indices().find(|&(_, c)| {
            match (quote, c) {
                (Some(open), _) if c == open && !is_escaped => quote = None,
                (None, '"' | '\'') => quote = Some(c),
                (None, '{' | '[') => depth += 1,
                (None, '}' | ']') => depth -= 1,
                (None, '#') => return true,
                _ => {}
            }
            is_escaped = quote == Some('"') && c == '\\' && !is_escaped;
            depth == 0
        })?;
        let old = self.text.get(start..=start + length).filter(|old| !old.ends_with('#'))?;
        let margin = old.rsplit_once('\n').map(|(_, last)| last.len() - last.trim_start().len());
        let new = margin
            .map_or_else(|| new.to_string(), |margin| indented(&format!("{new:#}"), margin).trim_start().to_owned());
        self.splices.push((start..start + old.len(), new));
        Some(())
    }

    fn column(&self, at: usize) -> Option<usize> {
        Some(self.text.get(..at)?.rsplit('\n').next()?.chars().count())
    }
}

fn bytes(location: Location) -> Option<Range<usize>> {
    let [start, length] = [location.span().byte_offset()?, location.span().byte_len()?].map(usize::try_from);
    Some(start.ok()?..start.ok()? + length.ok()?)
}

/// Each line on a new one.
fn indented(text: &str, column: usize) -> String {
    text.lines().map(|line| format!("\n{:column$}{line}", "")).collect()
}
