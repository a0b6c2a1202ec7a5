use berth_model::{
    cluster::NodeChoices,
    problem::FieldErrors,
    template::{Field, Input, Section, TemplateForm},
};
use leptos::prelude::*;

use super::amounts;
use crate::components::{TextArea, TextField, fold, metadata_fields, name_field, placement_fields, switch};

pub fn all(form: &TemplateForm, errors: &FieldErrors, choices: NodeChoices, is_catalog: bool) -> AnyView {
    view! {
        {identity(form, errors)}
        {amounts::table(form, errors, choices.extended_resources)}
        {placement_fields(form, choices.labels, choices.taints, errors)}
        {scheduling(form, errors)}
        {metadata_fields(form.labels.clone(), form.annotations.clone(), errors)}
        {audience(form, errors, is_catalog)}
    }
    .into_any()
}

fn identity(form: &TemplateForm, errors: &FieldErrors) -> AnyView {
    let name = name_field(form.basis.clone(), form.name.clone(), "my-template", errors);
    let (short, long) = inputs(Section::Identity, form, errors);
    view! {
        <section class="card">
            <input type="hidden" name="copy_of" value=form.copy_of.clone() />
            <div class="fields">{name} {short}</div>
            {long}
        </section>
    }
    .into_any()
}

fn scheduling(form: &TemplateForm, errors: &FieldErrors) -> AnyView {
    let (short, long) = inputs(Section::Scheduling, form, errors);
    let content = view! { {long} <div class="fields">{short}</div> };
    fold("Node affinity, classes and queue", needs_showing(Section::Scheduling, form, errors), &[], errors, content)
}

fn audience(form: &TemplateForm, errors: &FieldErrors, is_catalog: bool) -> AnyView {
    // Outside the catalog these do nothing, but a save must not drop them unseen.
    let is_shared = is_catalog || needs_showing(Section::Sharing, form, errors);
    let content = view! {
        {is_shared.then(|| inputs(Section::Sharing, form, errors))}
        {inputs(Section::Use, form, errors)}
    };
    fold("Who can use it", is_shared || needs_showing(Section::Use, form, errors), &[], errors, content)
}

fn needs_showing(section: Section, form: &TemplateForm, errors: &FieldErrors) -> bool {
    Field::within(section)
        .any(|field| !form.text(field).is_empty() || errors.message_for(&field.input_name()).is_some())
}

/// Those that can share a row, and those that need their own.
fn inputs(section: Section, form: &TemplateForm, errors: &FieldErrors) -> (Vec<AnyView>, Vec<AnyView>) {
    let (mut short, mut long) = (Vec::new(), Vec::new());
    for field in Field::within(section) {
        let (name, label, value) = (field.input_name(), field.label, form.text(field).to_owned());
        match field.input {
            Input::Line { placeholder, hint: "" } => {
                short.push(view! { <TextField name label value errors placeholder /> }.into_any());
            }
            Input::Line { placeholder, hint } => {
                long.push(view! { <TextField name label value errors placeholder hint /> }.into_any());
            }
            Input::Lines => long.push(view! { <TextArea name label value errors rows=1 /> }.into_any()),
            Input::Switch(about) => long.push(switch(&name, label, about, value == "true")),
            Input::Rows => {}
        }
    }
    (short, long)
}
