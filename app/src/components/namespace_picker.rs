use berth_model::views::NamespaceChoices;
use leptos::{html, prelude::*};
use leptos_router::hooks::use_query_map;

use crate::{
    embed::Appearance,
    server::{ask, list_namespaces},
    urls::Section,
};

/// Leads to the `current` section of another namespace. Without the browser half, a search loads the page again.
#[component]
pub fn NamespacePicker(ns: Memo<String>, current: Memo<Option<Section>>) -> impl IntoView {
    let posted = use_query_map().read_untracked().get("find");
    let (is_open, search) = (posted.is_some(), RwSignal::new(posted.unwrap_or_default()));
    let found = Resource::new(move || search.get(), |search| ask(list_namespaces(search)));
    let menu = NodeRef::<html::Details>::new();
    let close = move |_| menu.get().into_iter().for_each(|menu| menu.set_open(false));
    let links = move || {
        let section = current.get().unwrap_or(Section::Launch);
        let NamespaceChoices { names, has_more } = found.get().and_then(Result::ok).unwrap_or_default();
        let note = if has_more {
            Some("Type to find others.")
        } else {
            names.is_empty().then_some("None of yours has such a name.")
        };
        let link = |name: String| {
            let (href, is_current) = (section.url(&name), (name == *ns.read()).then_some("true"));
            view! { <a href=href aria-current=is_current>{name}</a> }
        };
        view! { {names.into_iter().map(link).collect_view()} {note.map(|note| view! { <small>{note}</small> })} }
    };
    view! {
        <details class="menu" node_ref=menu open=is_open>
            <summary class="button" on:click=move |_| found.refetch()>
                <span class="visually-hidden">"Namespace: "</span>
                <span>{ns}</span>
            </summary>
            <div class="popover finder">
                <form role="search" on:submit=|event| event.prevent_default()>
                    <input type="search" name="find" aria-label="Find a namespace" placeholder="Find" autocomplete="off"
                        value=search.get_untracked() on:input=move |event| search.set(event_target_value(&event)) />
                    {Appearance::current().inputs()}
                </form>
                <nav aria-label="Namespaces" on:click=close><Transition>{links}</Transition></nav>
            </div>
        </details>
    }
    .into_any()
}
