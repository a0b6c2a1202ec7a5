//! Short lists of names and sentences.

use berth_model::{StringMap, paging::Sample};
use leptos::prelude::*;

pub fn chips(texts: Vec<String>) -> AnyView {
    if texts.is_empty() {
        return view! { <span class="muted">"none"</span> }.into_any();
    }
    view! { <span class="chips">{texts.into_iter().map(|text| view! { <code>{text}</code> }).collect_view()}</span> }
        .into_any()
}

pub fn sample_chips(Sample { first, more }: Sample<String>) -> AnyView {
    view! { {chips(first)} " " {and_more(more)} }.into_any()
}

pub fn and_more(count: usize) -> Option<AnyView> {
    (count > 0).then(|| view! { <small>{format!("and {count} more")}</small> }.into_any())
}

pub fn bullets(sentences: Vec<String>) -> AnyView {
    view! { <ul class="bullets">{sentences.into_iter().map(|text| view! { <li>{text}</li> }).collect_view()}</ul> }
        .into_any()
}

/// The terms of a `<dl>`, leaving out those with nothing to list.
pub fn chip_terms(lists: Vec<(&'static str, Vec<String>)>) -> AnyView {
    let set = lists.into_iter().filter(|(_, texts)| !texts.is_empty());
    set.map(|(term, texts)| view! { <dt>{term}</dt><dd>{chips(texts)}</dd> }).collect_view().into_any()
}

pub fn pairs(map: &StringMap) -> Vec<String> {
    map.iter().map(|(key, value)| format!("{key}={value}")).collect()
}
