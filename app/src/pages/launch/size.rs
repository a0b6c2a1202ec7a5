//! A pod set's template, and the amounts that it lets one choose.

use berth_model::{
    form::{parse_amount, print_amount},
    launch::SizeForm,
    resources::{self, CPU, MEMORY},
    template::{Range, Template, TemplateCard},
};
use itertools::Itertools;
use leptos::prelude::*;

use super::inputs::Inputs;
use crate::components::TextField;

/// `name` is the form's field that holds `size`, and `chosen` the pod set's template.
pub fn fields(inputs: Inputs, name: &str, chosen: &str, size: &SizeForm) -> Option<AnyView> {
    let template =
        TemplateCard::find(inputs.cards, chosen)?.template.as_ref().ok().filter(|it| !it.ranges.is_empty())?;
    let ranged = template.ranges.iter().sorted_by_key(|(resource, _)| resources::rank(resource));
    // With the template in its id, an amount that was typed for one is not left in another's input.
    let amounts = view! {
        <div class="amounts" id=format!("{name}-{chosen}") role="group" aria-label="Size of each pod">
            <input type="hidden" name=format!("{name}[template]") value=chosen.to_owned() />
            {ranged.map(|(resource, range)| amount(inputs, name, resource, *range, template, size)).collect_view()}
        </div>
    };
    Some(amounts.into_any())
}

fn amount(
    inputs: Inputs,
    size_name: &str,
    resource: &str,
    range: Range,
    template: &Template,
    size: &SizeForm,
) -> AnyView {
    let (name, default) =
        (format!("{size_name}[asked][{resource}]"), print_amount(resource, template.default_of(resource)));
    let label = match resource {
        CPU => "CPU cores",
        MEMORY => "Memory in GiB",
        other => other,
    };
    let value = size.typed(&template.name, resource).unwrap_or(&default).to_owned();
    // The template's layer enforces the range. This only shows at which input it would.
    let mut errors = inputs.errors.clone();
    if is_outside(range, resource, &value) {
        errors.add(&name, format!("This template allows {range}."));
    }
    view! {
        <input type="hidden" name=format!("{size_name}[defaults][{resource}]") value=default />
        <TextField name label value errors=&errors hint=range.to_string() />
    }
    .into_any()
}

fn is_outside(range: Range, resource: &str, text: &str) -> bool {
    parse_amount(resource, text.trim()).is_ok_and(|amount| !range.contains(amount))
}
