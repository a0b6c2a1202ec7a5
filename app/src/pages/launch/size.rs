//! A pod set's template, and the amounts that it lets one choose.

use berth_model::{
    forms::{SizeForm, parse_amount, print_amount},
    problem::FieldErrors,
    resources::{self, CPU, MEMORY},
    template::{Range, Template},
    views::TemplateCard,
};
use leptos::prelude::*;

use super::inputs::Inputs;
use crate::components::TextField;

/// `name` is the form's field that holds `size`, and `chosen` the pod set's template.
pub fn fields(inputs: Inputs, name: String, chosen: Signal<String>, size: Signal<SizeForm>) -> AnyView {
    let template = Memo::new(move |_| {
        let cards = inputs.cards.read();
        TemplateCard::find(&cards, &chosen.read()).and_then(|card| card.template.clone().ok()).unwrap_or_default()
    });
    let ranged = move || {
        let Template { name, ranges, .. } = template.get();
        let mut ranged: Vec<_> = ranges.into_keys().map(|resource| (name.clone(), resource)).collect();
        ranged.sort_by_key(|(_, resource)| resources::rank(resource));
        ranged
    };
    let owner = format!("{name}[template]");
    let input = move |(_, resource)| amount(inputs, &name, resource, template, size);
    view! {
        <div class="amounts" role="group" aria-label="Size of each pod" hidden=move || template.read().ranges.is_empty()>
            <input type="hidden" name=owner value=move || template.read().name.clone() />
            <For each=ranged key=Clone::clone children=input />
        </div>
    }
    .into_any()
}

fn amount(
    inputs: Inputs,
    size_name: &str,
    resource: String,
    template: Memo<Template>,
    size: Signal<SizeForm>,
) -> AnyView {
    let (name, default_name) =
        (format!("{size_name}[asked][{resource}]"), format!("{size_name}[defaults][{resource}]"));
    let label = match resource.as_str() {
        CPU => "CPU cores".to_owned(),
        MEMORY => "Memory in GiB".to_owned(),
        other => other.to_owned(),
    };
    let (resource, field) = (StoredValue::new(resource), name.clone());
    let range = Memo::new(move |_| template.read().ranges.get(&*resource.read_value()).copied().unwrap_or_default());
    let default = move || resource.with_value(|name| print_amount(name, template.read().default_of(name)));
    let typed = move || size.read().typed(&template.read().name, &resource.read_value()).map(str::to_owned);
    // The template's layer enforces the range. This only shows at which input it would.
    let errors = Signal::derive(move || {
        let mut errors: FieldErrors = inputs.draft.errors.get();
        if typed().is_some_and(|text| is_outside(range.get(), &resource.read_value(), &text)) {
            errors.add(&field, format!("This template allows {}.", range.get()));
        }
        errors
    });
    let value = untrack(|| typed().unwrap_or_else(default));
    let hint = Signal::derive(move || range.get().to_string());
    view! {
        <input type="hidden" name=default_name value=default />
        <TextField name label value errors hint />
    }
    .into_any()
}

fn is_outside(range: Range, resource: &str, text: &str) -> bool {
    parse_amount(resource, text.trim()).is_ok_and(|amount| !range.contains(amount))
}
