use berth_model::{
    problem::FieldErrors,
    resources,
    views::{Availability, Standing, TemplateCard},
};
use leptos::prelude::*;
use leptos_router::hooks::use_params_map;

use super::{FieldError, Tag, Tone};
use crate::embed;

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
#[component]
pub fn TemplatePicker(
    #[prop(into)] name: String,
    cards: Memo<Vec<TemplateCard>>,
    chosen: Signal<String>,
    errors: Signal<FieldErrors>,
    #[prop(optional)] open: bool,
) -> impl IntoView {
    let error = FieldError::new(&name, name.clone(), errors);
    let (params, field) = (use_params_map(), name.clone());
    let report = move |event: leptos::ev::Event| {
        let namespace = params.read_untracked().get("namespace").unwrap_or_default();
        embed::report_choice(namespace, field.clone(), event_target_value(&event));
    };
    // A chosen template that has gone or been disabled stays on the list, so that the choice is not changed silently.
    let options = move || {
        let cards = cards.read();
        let mut names: Vec<_> =
            cards.iter().filter(|card| card.can_be_chosen()).map(|card| card.name().to_owned()).collect();
        names.extend(Some(chosen.get()).filter(|chosen| !chosen.is_empty() && !names.contains(chosen)));
        names
    };
    let option = move |template: String| {
        let is_chosen = chosen.with_untracked(|chosen| *chosen == template);
        view! {
            <label class="choice">
                <input type="radio" name=name.clone() value=template.clone() checked=is_chosen />
                {move || describe(&template, &cards.read())}
            </label>
        }
    };
    view! {
        <details class="picker" open=open>
            <summary>
                <small class="when-open">"Template"</small>
                <span class="choice when-closed">{move || describe(&chosen.read(), &cards.read())}</span>
            </summary>
            <div
                class="choices"
                role="radiogroup"
                aria-label="Template"
                aria-invalid=move || error.invalid()
                aria-describedby=move || error.described_by()
                on:change=report
            >
                <For each=options key=String::clone children=option />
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
        Availability::Full(_) => Tone::Wait,
        Availability::Nowhere(_) | Availability::Blocked(_) => Tone::Bad,
    }
}
