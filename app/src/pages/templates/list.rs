use berth_model::views::TemplateCard;
use leptos::prelude::*;

use super::placement;
use crate::{
    components::{AvailabilityTag, Empty, PageHeader, loaded, template_size},
    server::{ask, list_templates},
    urls,
};

#[component]
pub fn TemplatesPage(ns: String) -> impl IntoView {
    let ns = StoredValue::new(ns);
    loaded(
        move || ask(list_templates(ns.get_value())),
        move |cards| {
            view! {
                <PageHeader title="Templates" about="A size, and the nodes to run it on">
                    <a class="button primary" href=urls::new_template(&ns.get_value())>"New template"</a>
                </PageHeader>
                {table(&ns.get_value(), &cards)}
            }
            .into_any()
        },
    )
}

fn table(ns: &str, cards: &[TemplateCard]) -> AnyView {
    if cards.is_empty() {
        let text = "Describe a size and its nodes once, and everyone in this namespace can launch with it.";
        return view! { <Empty title="No templates yet" text step="Create a template" href=urls::new_template(ns) /> }
            .into_any();
    }
    view! {
        <div class="card scrolls">
            <table class="roomy">
                <thead>
                    <tr><th>"Name"</th><th>"Size"</th><th>"Node selector"</th><th>"Tolerations"</th><th>"Right now"</th></tr>
                </thead>
                <tbody>{cards.iter().map(|card| row(ns, card)).collect_view()}</tbody>
            </table>
        </div>
    }
    .into_any()
}

fn row(ns: &str, card: &TemplateCard) -> AnyView {
    let (selector, tolerations) = placement(card);
    let availability = card.availability.clone();
    let why = availability.why().map(|why| view! { <p class="muted note">{why.to_owned()}</p> }.into_any());
    view! {
        <tr>
            <td class="unbroken"><a href=urls::template(ns, card.name())>{card.name().to_owned()}</a></td>
            <td class="unbroken">{template_size(card)}</td>
            <td>{selector}</td>
            <td>{tolerations}</td>
            <td><AvailabilityTag availability /> {why}</td>
        </tr>
    }
    .into_any()
}
