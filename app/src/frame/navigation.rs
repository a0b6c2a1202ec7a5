//! Links to the sections that a person has the rights for.

use berth_model::access::Ability;
use leptos::prelude::*;

use crate::{
    routes::{Entry, NAVIGATION, Section},
    visit::Visit,
};

pub fn links(visit: &Visit, current: Option<Section>) -> AnyView {
    let link = |entry: &Entry| {
        let first = entry.sections.iter().find(|section| visit.may_open(section))?;
        let is_current = current.is_some_and(|current| entry.sections.contains(&current));
        Some(view! { <a href=first.route.url(&visit.ns) aria-current=is_current.then_some("page")>{entry.title}</a> })
    };
    let [daily, occasional] = NAVIGATION.map(|entries| entries.iter().filter_map(link).collect::<Vec<_>>());
    let is_admin =
        [Ability::EditTemplates, Ability::EditPolicy, Ability::EditRules].into_iter().any(|to| visit.may(to));
    let heading = is_admin.then(|| view! { <small>"Admin"</small> });
    view! { <nav aria-label="Pages">{daily} {heading} {occasional}</nav> }.into_any()
}

/// For a section that shares its entry with others.
pub fn tabs(visit: &Visit, current: Section) -> Option<AnyView> {
    let entry = Entry::all().find(|entry| entry.sections.contains(&current))?;
    let tab = |section: &Section| {
        view! { <a href=section.route.url(&visit.ns) aria-current=(*section == current).then_some("page")>{section.title}</a> }
    };
    let tabs: Vec<_> = entry.sections.iter().filter(|it| **it == current || visit.may_open(it)).map(tab).collect();
    (tabs.len() > 1).then(|| view! { <nav class="tabs of-page" aria-label=entry.title>{tabs}</nav> }.into_any())
}
