//! Lists to which one can add rows.

use std::{hash::Hash, sync::Arc};

use berth_model::form::Pair;
use leptos::prelude::*;

use super::{Button, Entry, Field, TextArea, field, input, side_by_side};
use crate::forms::{List, Press, RowEdit};

/// One view for each key, which lasts for as long as its key does.
pub fn keyed<K>(keys: Memo<Vec<K>>, view: impl Fn(K) -> AnyView + Send + Sync + 'static) -> AnyView
where
    K: Clone + Eq + Hash + Send + Sync + 'static,
{
    // Without this each caller would get a copy of `For`, which is large.
    fn erased<K>(keys: Memo<Vec<K>>, view: Arc<dyn Fn(K) -> AnyView + Send + Sync>) -> AnyView
    where
        K: Clone + Eq + Hash + Send + Sync + 'static,
    {
        view! { <For each=move || keys.get() key=K::clone children=move |key| view(key) /> }.into_any()
    }
    erased(keys, Arc::new(view))
}

pub fn rows<T: Send + Sync>(
    list: Field<Vec<T>>,
    view: impl Fn(usize, Field<T>) -> AnyView + Send + Sync + 'static,
) -> AnyView {
    keyed(Memo::new(move |_| (0..list.with(Vec::len)).collect()), move |row| view(row, list.row(row)))
}

pub fn add_button(list: List, text: &'static str) -> AnyView {
    view! { <Button press=Press::Rows(RowEdit::Add(list)) text class="add quiet" /> }.into_any()
}

/// `what` names a row.
pub fn remove_button(list: List, row: usize, what: &'static str) -> AnyView {
    let (label, value) = (format!("Remove {what} {}", row + 1), Press::Rows(RowEdit::Remove(list, row)).value());
    view! { <button name=Press::NAME value=value class="button remove" title=label.clone() aria-label=label>"×"</button> }
        .into_any()
}

pub fn pair_rows(pairs: Field<Vec<Pair>>, list: List, what: &'static str, labels: [&'static str; 2]) -> AnyView {
    pair_rows_of([Entry::Text; 2], pairs, list, what, labels)
}

pub fn pair_rows_of(
    [key_entry, entry]: [Entry; 2],
    pairs: Field<Vec<Pair>>,
    list: List,
    what: &'static str,
    [key_label, label]: [&'static str; 2],
) -> AnyView {
    rows(pairs, move |row, pair| {
        let field = field!(pair.value);
        // An `<input>` would drop the line breaks of a stored value.
        let has_lines = Memo::new(move |had| had == Some(&true) || field.with(|text| text.contains('\n')));
        let value = move || {
            if has_lines.get() {
                view! { <TextArea field label rows=3 /> }.into_any()
            } else {
                input(entry, field, label, "")
            }
        };
        side_by_side(vec![
            input(key_entry, field!(pair.key), key_label, ""),
            value.into_any(),
            remove_button(list, row, what),
        ])
    })
}

/// Rows of one input each, which `input` makes.
pub fn text_rows(
    texts: Field<Vec<String>>,
    list: List,
    what: &'static str,
    input: fn(Field<String>) -> AnyView,
) -> AnyView {
    rows(texts, move |row, text| side_by_side(vec![input(text), remove_button(list, row, what)]))
}
