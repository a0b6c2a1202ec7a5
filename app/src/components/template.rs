use berth_model::{
    problem::FieldErrors,
    resources,
    template::{Availability, TemplateCard},
    workload::Standing,
};
use leptos::prelude::*;

use super::{FieldError, Tag, Tone};

#[component]
pub fn AvailabilityTag(availability: Availability) -> impl IntoView {
    view! { <Tag tone=tone(&availability) text=availability.to_string() /> }.into_any()
}

pub fn standing_tag(standing: Standing) -> AnyView {
    let (tone, text) = match standing {
        Standing::Current => (Tone::Ok, "current revision"),
        Standing::Outdated => (Tone::Wait, "older revision"),
        Standing::Gone => (Tone::Muted, "template deleted or broken"),
    };
    view! { <Tag tone text /> }.into_any()
}

pub fn template_size(card: &TemplateCard) -> String {
    card.template.as_ref().map_or_else(|_| "cannot be read".to_owned(), |it| resources::describe_all(&it.resources))
}

/// Radio buttons for the templates, which fold away to the chosen one.
pub fn template_picker(
    name: &str,
    cards: &[TemplateCard],
    chosen: &str,
    errors: &FieldErrors,
    is_open: bool,
) -> AnyView {
    let error = FieldError::new(name, name, errors);
    // A chosen template that has gone or been disabled stays on the list, so that the choice is not changed silently.
    let mut names: Vec<_> = cards.iter().filter(|card| card.can_be_chosen()).map(TemplateCard::name).collect();
    names.extend(Some(chosen).filter(|chosen| !chosen.is_empty() && !names.contains(chosen)));
    let option = |template: &str| {
        view! {
            <label class="choice" id=format!("{name}={template}")>
                <input type="radio" name=name.to_owned() value=template.to_owned() checked=template == chosen />
                {describe(template, cards)}
            </label>
        }
    };
    view! {
        <details class="picker" open=is_open>
            <summary>
                <small class="when-open">"Template"</small>
                <span class="choice when-closed">{describe(chosen, cards)}</span>
            </summary>
            <div
                class="choices"
                role="radiogroup"
                aria-label="Template"
                aria-invalid=error.invalid()
                aria-describedby=error.described_by()
                data-templates=""
            >
                {names.into_iter().map(option).collect_view()}
            </div>
        </details>
        {error.view()}
    }
    .into_any()
}

fn describe(name: &str, cards: &[TemplateCard]) -> AnyView {
    if name.is_empty() {
        return view! { <span class="muted">"Choose a template"</span> }.into_any();
    }
    let card = TemplateCard::find(cards, name);
    let availability = card.map(|TemplateCard { availability, .. }| {
        let why = availability.why().map(str::to_owned);
        view! { <span class=tone(availability).on("end toned") title=why>{availability.to_string()}</span> }
    });
    let title = card.map_or(name, TemplateCard::title).to_owned();
    let name = (title != name).then(|| view! { " " <code class="muted">{name.to_owned()}</code> });
    let about =
        card.and_then(|card| card.template.as_ref().ok()).map(|it| it.description.clone()).filter(|it| !it.is_empty());
    view! {
        <span title=about>
            <b>{title} {name}</b> " " <small>{card.map_or_else(|| "not found".to_owned(), template_size)}</small>
        </span>
        {availability}
    }
    .into_any()
}

fn tone(availability: &Availability) -> Tone {
    match availability {
        Availability::Room(_) | Availability::Scales(_) => Tone::Ok,
        Availability::Full(_) | Availability::Unknown(_) => Tone::Wait,
        Availability::Nowhere(_) | Availability::Blocked(_) => Tone::Bad,
    }
}
