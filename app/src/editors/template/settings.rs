//! The inputs that come from the table of a template's fields.

use berth_model::template::{self, Input, Section, TemplateForm};
use leptos::prelude::*;

use crate::{
    controls::{Card, Field, Fields, TextArea, TextField, field, fold, hidden, switch},
    editors::placement::name_field,
};

pub fn identity(form: Field<TemplateForm>) -> AnyView {
    let name = name_field(field!(form.name), field!(form.basis), "my-template");
    let (short, long) = inputs(Section::Identity, form);
    view! {
        <Card>{hidden(field!(form.copy_of))} <Fields>{name} {short}</Fields> {long}</Card>
    }
    .into_any()
}

pub fn following(form: Field<TemplateForm>) -> AnyView {
    let is_open = Signal::derive(move || is_filled(Section::Size, form));
    fold("What follows the number of GPUs", is_open, inputs(Section::Size, form).into_any())
}

pub fn scheduling(form: Field<TemplateForm>) -> AnyView {
    let (short, long) = inputs(Section::Scheduling, form);
    let content = view! { {long} <Fields>{short}</Fields> }.into_any();
    fold(
        "Node affinity, classes, claim and queue",
        Signal::derive(move || is_filled(Section::Scheduling, form)),
        content,
    )
}

pub fn audience(form: Field<TemplateForm>, is_catalog: bool) -> AnyView {
    // Outside the catalog these do nothing, but a save must not drop them unseen.
    let is_shared = Memo::new(move |was| is_catalog || was == Some(&true) || is_filled(Section::Sharing, form));
    let content = view! {
        {move || is_shared.get().then(|| inputs(Section::Sharing, form))}
        {inputs(Section::Use, form)}
    };
    fold("Who can use it", Signal::derive(move || is_shared.get() || is_filled(Section::Use, form)), content.into_any())
}

fn is_filled(section: Section, form: Field<TemplateForm>) -> bool {
    form.with(|form| template::Field::within(section).any(|field| !form.text(field).is_empty()))
}

/// Those that can share a row, and those that need their own.
fn inputs(section: Section, form: Field<TemplateForm>) -> (Vec<AnyView>, Vec<AnyView>) {
    let (mut short, mut long) = (Vec::new(), Vec::new());
    for &template::Field { name, label, input, .. } in template::Field::within(section) {
        let field = field!(form.fields).entry(name);
        match input {
            Input::Line { placeholder, hint: "" } => {
                short.push(view! { <TextField field label placeholder /> }.into_any())
            }
            Input::Line { placeholder, hint } => {
                long.push(view! { <TextField field label placeholder hint /> }.into_any())
            }
            Input::Lines => long.push(view! { <TextArea field label rows=1 /> }.into_any()),
            Input::Switch(about) => long.push(switch(field.as_switch(), label, about)),
            Input::Rows => {}
        }
    }
    (short, long)
}
