//! Long lists: a search, and pages. Both live in the address.

use berth_model::{paging, problem::FieldErrors};
use leptos::prelude::*;

use super::Empty;
use crate::{
    appearance::Appearance,
    controls::{Field, select},
    visit::Visit,
};

const PAGE_SIZE: usize = 25;

/// One page of the items that match the address's `find`.
pub struct Listing<T> {
    pub items: Vec<T>,
    /// The links to the other pages, or the word that nothing matches.
    pub footer: AnyView,
}

impl<T> Listing<T> {
    /// `text` is what an item is found by.
    pub fn of(visit: &Visit, mut items: Vec<T>, text: impl Fn(&T) -> String) -> Self {
        let had_any = !items.is_empty();
        items.retain(|item| matches(visit.query("find"), &text(item)));
        if had_any && items.is_empty() {
            return Self { items, footer: no_match(visit) };
        }
        let (skipped, footer) = pager(visit, items.len(), PAGE_SIZE);
        Self { items: items.into_iter().skip(skipped).take(PAGE_SIZE).collect(), footer }
    }
}

/// Whether each word of a search is in a text, in any case.
pub fn matches(search: &str, text: &str) -> bool {
    let text = text.to_lowercase();
    search.to_lowercase().split_whitespace().all(|word| text.contains(word))
}

/// The form that narrows a page. `more` are further inputs; what it has no input for is dropped from the address.
pub fn filter(visit: &Visit, label: &'static str, more: impl IntoAny) -> AnyView {
    view! {
        <form class="row filter" role="search" data-filter="">
            <input
                id="find"
                type="search"
                name="find"
                aria-label=label
                placeholder=label
                autocomplete="off"
                value=visit.query("find").to_owned()
            />
            {more.into_any()}
            {Appearance::current().inputs()}
            <button class="button when-plain">"Show"</button>
        </form>
    }
    .into_any()
}

/// A [`filter`] that leaves one other value of the address as it is.
pub fn filter_keeping(visit: &Visit, label: &'static str, name: &'static str) -> AnyView {
    filter(visit, label, view! { <input type="hidden" name=name value=visit.query(name).to_owned() /> })
}

/// A choice in a [`filter`]. `options` are values with their texts.
pub fn filter_select(
    name: &str,
    label: &'static str,
    chosen: &str,
    options: Vec<(String, String)>,
    errors: &FieldErrors,
) -> AnyView {
    select(Field::fixed(name, chosen, errors), label, Signal::stored(options))
}

/// How many items the address's `page` skips, and the links to the pages beside it.
pub fn pager(visit: &Visit, total: usize, size: usize) -> (usize, AnyView) {
    let pages = total.div_ceil(size).max(1);
    let skipped = paging::skipped(visit.query("page").parse().unwrap_or(1), size, total);
    let page = skipped / size + 1;
    let link = |to: usize, text: &'static str| {
        (1..=pages)
            .contains(&to)
            .then(|| view! { <a class="button" href=visit.url_with(&[("page", &to.to_string())])>{text}</a> })
    };
    let links = (pages > 1).then(|| {
        view! {
            <nav class="row" aria-label="Pages of the list">
                <small>{format!("{} to {} of {total}", skipped + 1, total.min(skipped + size))}</small>
                <span class="row end">{link(page - 1, "Previous")} {link(page + 1, "Next")}</span>
            </nav>
        }
    });
    (skipped, links.into_any())
}

pub fn no_match(visit: &Visit) -> AnyView {
    let href = visit.url_with(&[("find", ""), ("page", "")]);
    view! { <Empty title="Nothing matches" text="Check the spelling, or search for less." step="Show all" href /> }
        .into_any()
}
