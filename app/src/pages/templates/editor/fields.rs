use berth_model::{forms::TemplateForm, views::NodeChoices};
use leptos::prelude::*;

use super::amounts;
use crate::{
    components::{Fold, TextArea, TextField, metadata_fields, name_field, placement_fields, switch},
    forms::Draft,
};

pub fn all(draft: Draft<TemplateForm>, choices: NodeChoices, is_catalog: bool) -> AnyView {
    view! {
        {identity(draft)}
        {amounts::table(draft, choices.extended_resources)}
        {placement_fields(draft, choices.labels, choices.taints)}
        {scheduling(draft)}
        {metadata_fields(draft, |form| &form.labels, |form| &form.annotations)}
        {audience(draft, is_catalog)}
    }
    .into_any()
}

fn identity(draft: Draft<TemplateForm>) -> AnyView {
    let (form, errors) = (draft.form.get_untracked(), draft.errors);
    let name = name_field(form.basis, form.name, "my-template", errors);
    view! {
        <section class="card">
            <input type="hidden" name="copy_of" value=form.copy_of />
            <div class="fields">
                {name}
                <TextField name="display_name" label="Display name" value=form.display_name errors placeholder="Optional" />
            </div>
            <TextArea name="description" label="Description" value=form.description errors rows=1 />
        </section>
    }
    .into_any()
}

fn scheduling(draft: Draft<TemplateForm>) -> AnyView {
    let TemplateForm { node_affinity, priority_class, runtime_class, queue, .. } = draft.form.get_untracked();
    let is_filled = [&node_affinity, &priority_class, &runtime_class, &queue].iter().any(|text| !text.is_empty());
    let (errors, inputs) = (draft.errors, &["node_affinity", "priority_class", "runtime_class", "queue"]);
    let (example, hint) = ("pool in (a, b), !spot", "As for kubectl --selector. A node must meet every part.");
    view! {
        <Fold title="Node affinity, classes and queue" is_filled inputs errors>
            <TextField name="node_affinity" label="Node affinity" value=node_affinity errors placeholder=example hint />
            <div class="fields">
                <TextField name="priority_class" label="Priority class" value=priority_class errors />
                <TextField name="runtime_class" label="Runtime class" value=runtime_class errors />
                <TextField name="queue" label="Kueue queue" value=queue errors />
            </div>
        </Fold>
    }
    .into_any()
}

fn audience(draft: Draft<TemplateForm>, is_catalog: bool) -> AnyView {
    let TemplateForm { disabled, offered_to, locked, .. } = draft.form.get_untracked();
    let (errors, inputs) = (draft.errors, &["offered_to"]);
    // Outside the catalog these do nothing, but a save must not drop them unseen.
    let is_shared = is_catalog || locked || !offered_to.is_empty();
    let sharing = is_shared.then(|| {
        let hint = "Namespaces by their labels, as for kubectl --selector.";
        view! {
            <TextField name="offered_to" label="Offered to" value=offered_to errors placeholder="Every namespace" hint />
            {switch("locked", "Locked", "wins over a namespace's own template of this name", locked)}
        }
    });
    view! {
        <Fold title="Who can use it" is_filled={disabled || is_shared} inputs errors>
            {sharing}
            {switch("disabled", "Disabled", "nothing new can use it", disabled)}
        </Fold>
    }
    .into_any()
}
