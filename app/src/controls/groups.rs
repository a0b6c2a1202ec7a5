//! What holds inputs. Each shape of view is compiled on its own, so sharing these keeps the browser's build small.

use leptos::prelude::*;

/// `label` names it for screen readers. With `about` it is also its heading.
#[component]
pub fn Card(
    #[prop(optional, into)] label: Option<String>,
    #[prop(optional, into)] about: Option<String>,
    children: Children,
) -> AnyView {
    let heading = about.map(|about| view! { <div><h2>{label.clone()}</h2><small>{about}</small></div> });
    view! { <section class="card" aria-label=label>{heading} {children()}</section> }.into_any()
}

/// Inputs side by side.
#[component]
pub fn Fields(#[prop(default = "fields")] class: &'static str, children: Children) -> AnyView {
    view! { <div class=class>{children()}</div> }.into_any()
}

/// Several views as one, which adds no shape.
pub fn all(views: impl Into<Vec<AnyView>>) -> AnyView {
    views.into().into_any()
}

pub fn card(label: &str, about: Option<&str>, views: Vec<AnyView>) -> AnyView {
    Card(CardProps {
        label: Some(label.to_owned()),
        about: about.map(str::to_owned),
        children: Box::new(|| all(views)),
    })
}

pub fn side_by_side(views: Vec<AnyView>) -> AnyView {
    Fields(FieldsProps { class: "fields", children: Box::new(|| all(views)) })
}
