mod detail;
mod fields;
mod list;
mod new;

use berth_model::views::TemplateCard;
use leptos::prelude::*;

pub use self::{detail::TemplatePage, list::TemplatesPage, new::NewTemplatePage};

/// A template's node selector and tolerations, each as a list of chips.
fn placement(card: &TemplateCard) -> (AnyView, AnyView) {
    let template = card.template.iter();
    let labels = template.clone().flat_map(|it| &it.node_selector).map(|(key, value)| format!("{key}={value}"));
    let tolerations = template.flat_map(|it| &it.tolerations).map(ToString::to_string);
    (chips(labels.collect()), chips(tolerations.collect()))
}

fn chips(texts: Vec<String>) -> AnyView {
    if texts.is_empty() {
        return view! { <span class="muted">"none"</span> }.into_any();
    }
    view! { <span class="chips">{texts.into_iter().map(|text| view! { <code>{text}</code> }).collect_view()}</span> }
        .into_any()
}
