use berth_model::{
    forms::{Pair, TemplateForm},
    resources::{self, NVIDIA_GPU},
    views::NodeChoices,
};
use leptos::prelude::*;

use crate::{
    components::{Button, RemoveButton, TextField, datalist, placement_fields},
    forms::{Draft, Intent, List},
};

#[component]
pub fn TemplateFields(draft: Draft<TemplateForm>, choices: NodeChoices) -> impl IntoView {
    view! {
        <Size draft offered=choices.extended_resources />
        {placement_fields(draft, choices.labels, choices.taints)}
    }
    .into_any()
}

#[component]
fn Size(draft: Draft<TemplateForm>, offered: Vec<String>) -> impl IntoView {
    let TemplateForm { name, cpu, memory, gpus, gpu_resource, .. } = draft.form.get_untracked();
    let errors = draft.errors;
    let (gpu_names, other_names): (Vec<_>, Vec<_>) = offered.into_iter().partition(|name| resources::is_gpu(name));
    let extended = move |row, Pair { key, value }| {
        view! {
            <div class="fields">
                <TextField name=List::Extended.input(row, "key") label="Resource" value=key errors offers="resources" />
                <TextField name=List::Extended.input(row, "value") label="Count" value errors numeric=true />
                <RemoveButton list=List::Extended row what="resource" />
            </div>
        }
        .into_any()
    };
    view! {
        <section class="card"><TextField name="name" label="Name" value=name errors placeholder="my-template" /></section>
        <section class="card">
            <h2>"Size of each pod"</h2>
            <div class="fields">
                <TextField name="cpu" label="CPU cores" value=cpu errors />
                <TextField name="memory" label="Memory in GiB" value=memory errors />
            </div>
            <div class="fields">
                <TextField name="gpus" label="GPUs" value=gpus errors placeholder="0" numeric=true />
                <TextField name="gpu_resource" label="GPU resource" value=gpu_resource errors placeholder=NVIDIA_GPU offers="gpu-resources" />
            </div>
            {draft.rows(|form| &form.extended, extended)}
            <Button intent=Intent::Add(List::Extended) text="Add another resource" class="add quiet" />
            {datalist("gpu-resources".to_owned(), gpu_names.into_iter().map(|name| (name, None)).collect())}
            {datalist("resources".to_owned(), other_names.into_iter().map(|name| (name, None)).collect())}
        </section>
    }
    .into_any()
}
