//! The search boxes of the palette and of the namespace picker.

use itertools::Itertools;
use leptos::prelude::*;

use crate::{
    appearance::Appearance,
    routes::Route,
    urls,
    visit::{Visit, Within},
};

/// `destination` is the address below each namespace.
pub async fn namespace_links(visit: &Visit, search: &str, destination: &str) -> AnyView {
    let found = visit.gather(Within::Namespace, |on| async move { on.cluster.namespaces(search).await }).await;
    let found = found.into_iter().flat_map(|all| all.found).map(|(_, choices)| choices).collect_vec();
    let has_more = found.iter().any(|choices| choices.has_more);
    let names = found.into_iter().flat_map(|choices| choices.names).unique().collect_vec();
    let note = if has_more {
        Some("Type to find others.")
    } else {
        names.is_empty().then_some("None of yours has such a name.")
    };
    let link = |name: String| {
        let (href, is_current) = (urls::within(&name, destination), (name == visit.ns).then_some("true"));
        view! { <a href=href aria-current=is_current>{name}</a> }
    };
    view! { {names.into_iter().map(link).collect_view()} {note.map(|note| view! { <small>{note}</small> })} }.into_any()
}

/// `target` is the id of the element that shows what is found. Without one, the page does.
pub fn form(ns: &str, search: &str, target: Option<&'static str>) -> AnyView {
    search_form(ns, Route::Find, "Find a page, template, workload or namespace", search, None, target)
}

pub fn namespace_form(ns: &str, search: &str, destination: &str, target: Option<&'static str>) -> AnyView {
    search_form(ns, Route::Namespaces, "Find a namespace", search, Some(destination), target)
}

fn search_form(
    ns: &str,
    page: Route<'_>,
    label: &'static str,
    search: &str,
    destination: Option<&str>,
    target: Option<&'static str>,
) -> AnyView {
    let address = page.url(ns);
    let action = address.split('?').next().map(str::to_owned);
    view! {
        <form action=action data-target=target data-filter=target.is_none()>
            <input
                type="search"
                name="find"
                aria-label=label
                placeholder=label
                autocomplete="off"
                value=search.to_owned()
            />
            {destination.map(|to| view! { <input type="hidden" name="to" value=to.to_owned() /> })}
            {Appearance::current().inputs()}
        </form>
    }
    .into_any()
}
