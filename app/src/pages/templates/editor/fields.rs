use berth_model::{forms::TemplateForm, problem::FieldErrors, views::NodeChoices};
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
    let form = form.clone();
    let name = name_field(form.basis, form.name, "my-template", errors);
    view! {
        <section class="card">
            <input type="hidden" name="copy_of" value=form.copy_of />
            <div class="fields">
                {name}
                <TextField
                    name="display_name"
                    label="Display name"
                    value=form.display_name
                    errors
                    placeholder="Optional"
                />
            </div>
            <TextArea name="description" label="Description" value=form.description errors rows=1 />
        </section>
    }
    .into_any()
}

fn scheduling(form: &TemplateForm, errors: &FieldErrors) -> AnyView {
    let TemplateForm { node_affinity, priority_class, runtime_class, queue, .. } = form.clone();
    let is_filled = [&node_affinity, &priority_class, &runtime_class, &queue].iter().any(|text| !text.is_empty());
    let inputs = &["node_affinity", "priority_class", "runtime_class", "queue"];
    let (example, hint) = ("pool in (a, b), !spot", "As for kubectl --selector. A node must meet every part.");
    let content = view! {
        <TextField name="node_affinity" label="Node affinity" value=node_affinity errors placeholder=example hint />
        <div class="fields">
            <TextField name="priority_class" label="Priority class" value=priority_class errors />
            <TextField name="runtime_class" label="Runtime class" value=runtime_class errors />
            <TextField name="queue" label="Kueue queue" value=queue errors />
        </div>
    };
    fold("Node affinity, classes and queue", is_filled, inputs, errors, content)
}

fn audience(form: &TemplateForm, errors: &FieldErrors, is_catalog: bool) -> AnyView {
    let TemplateForm { disabled, offered_to, locked, .. } = form.clone();
    let inputs = &["offered_to"];
    // Outside the catalog these do nothing, but a save must not drop them unseen.
    let is_shared = is_catalog || locked || !offered_to.is_empty();
    let sharing = is_shared.then(|| {
        let hint = "Namespaces by their labels, as for kubectl --selector.";
        view! {
            <TextField
                name="offered_to"
                label="Offered to"
                value=offered_to
                errors
                placeholder="Every namespace"
                hint
            />
            {switch("locked", "Locked", "wins over a namespace's own template of this name", locked)}
        }
    });
    let content = view! {
        {sharing}
        {switch("disabled", "Disabled", "nothing new can use it", disabled)}
    };
    fold("Who can use it", disabled || is_shared, inputs, errors, content)
}
