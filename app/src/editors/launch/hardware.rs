//! A pod set's template, and the amounts that it lets one choose.

use berth_model::{
    form::parse_amount,
    launch::SizeForm,
    resources::{self, CPU, MEMORY},
    template::{Range, TemplateChoice},
};
use leptos::prelude::*;

use crate::{
    controls::{Field, TextField, all, field, hidden, keyed, template_picker},
    forms::LaunchFacts,
};

pub fn fields(template: Field<String>, size: Field<SizeForm>, facts: Signal<LaunchFacts>, is_open: bool) -> AnyView {
    let templates = Memo::new(move |_| facts.read().templates.clone());
    let asked = Memo::new(move |_| {
        let mut asked: Vec<_> = size.with(|size| size.asked.keys().cloned().collect());
        asked.sort_by_key(|resource| resources::rank(resource));
        asked
    });
    let amount = move |resource: String| {
        let own = resource.clone();
        let range = Memo::new(move |_| {
            let (templates, chosen) = (templates.read(), template.with(String::clone));
            TemplateChoice::find(&templates, &chosen)?.amounts.get(&own).map(|amount| amount.range)
        });
        amount(size, resource, range)
    };
    view! {
        {template_picker(template, templates.into(), is_open)}
        <div class="amounts" role="group" aria-label="Size of each pod" hidden=move || asked.read().is_empty()>
            {hidden(field!(size.template))} {keyed(asked, amount)}
        </div>
    }
    .into_any()
}

fn amount(size: Field<SizeForm>, resource: String, range: Memo<Option<Range>>) -> AnyView {
    let (field, default) = (field!(size.asked).entry(&resource), field!(size.defaults).entry(&resource));
    let label = match resource.as_str() {
        CPU => "CPU cores",
        MEMORY => "Memory in GiB",
        other if resources::is_accelerator(other) => "GPUs",
        other => other,
    }
    .to_owned();
    let hint = Signal::derive(move || range.get().map(|range| range.to_string()).unwrap_or_default());
    // The template's layer enforces the range. This only shows at which input it would.
    let objection = Signal::derive(move || {
        let (range, amount) = (range.get()?, field.with(|text| parse_amount(&resource, text.trim()).ok())?);
        (!range.contains(amount)).then(|| format!("This template allows {range}."))
    });
    all([hidden(default), view! { <TextField field label hint objection /> }.into_any()])
}
