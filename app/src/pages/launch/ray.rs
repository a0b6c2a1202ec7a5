use berth_model::forms::{HeadGuards, LaunchForm, RayCluster, RayClusterForm, RayJobForm, WorkerGroupForm};
use leptos::prelude::*;

use super::{inputs::Inputs, runtime, size};
use crate::{
    components::{Button, RemoveButton, TemplatePicker, TextField, switch},
    forms::{Intent, List},
};

pub fn cluster(inputs: Inputs, form: RayClusterForm) -> AnyView {
    view! {
        <section class="card" aria-label="Cluster">
            <div class="fields">
                {inputs.text("name", "Name", form.name, "my-cluster")}
                {inputs.text("image", "Image", form.image, "")}
            </div>
            {autoscaler(form.autoscaling)}
        </section>
        {groups(inputs)}
    }
    .into_any()
}

pub fn job(inputs: Inputs, form: RayJobForm) -> AnyView {
    view! {
        <section class="card" aria-label="Ray job">
            <div class="fields">
                {inputs.text("name", "Name", form.cluster.name, "my-job")}
                {inputs.text("image", "Image", form.cluster.image, "")}
            </div>
            {inputs.text("entrypoint", "Entrypoint", form.entrypoint, "python main.py")}
            {autoscaler(form.cluster.autoscaling)}
            {switch("keep_cluster", "Keep the cluster", "after the job has finished", form.keep_cluster)}
        </section>
        {groups(inputs)}
        {runtime::fields(inputs, form.runtime)}
    }
    .into_any()
}

fn autoscaler(is_on: bool) -> AnyView {
    switch("autoscaling", "Autoscaler", "adds and removes workers as needed", is_on)
}

pub fn head_guards(HeadGuards { avoid_spot, keep_node }: HeadGuards) -> AnyView {
    view! {
        {switch("head_guards[avoid_spot]", "No spot capacity", "for the head", avoid_spot)}
        {switch("head_guards[keep_node]", "Keep the head's node", "in a scale-down", keep_node)}
    }
    .into_any()
}

fn groups(inputs: Inputs) -> AnyView {
    let Inputs { draft, cards, .. } = inputs;
    let current = Memo::new(move |_| draft.form.read().ray_cluster().cloned().unwrap_or_default());
    let chosen = Signal::derive(move || current.read().head_template.clone());
    let size = Signal::derive(move || current.read().head_size.clone());
    view! {
        <section class="card" aria-label="Head">
            <div class="row">
                <h2>"Head"</h2>
                <span class="end">{move || inputs.fit(RayCluster::HEAD)}</span>
            </div>
            <TemplatePicker name="head_template" cards chosen errors=draft.errors />
            {size::fields(inputs, "head_size".to_owned(), chosen, size)}
            {head_guards(current.read_untracked().head_guards)}
        </section>
        {draft.rows(workers, move |row, group| worker_group(inputs, row, group))}
        <Button intent=Intent::Add(List::Workers) text="Add worker group" class="add" />
    }
    .into_any()
}

fn workers(form: &LaunchForm) -> &[WorkerGroupForm] {
    form.ray_cluster().map(|cluster| cluster.workers.as_slice()).unwrap_or_default()
}

fn worker_group(inputs: Inputs, row: usize, group: WorkerGroupForm) -> AnyView {
    let Inputs { draft, cards, .. } = inputs;
    let errors = draft.errors;
    let input = move |field| List::Workers.input(row, field);
    let current = Memo::new(move |_| workers(&draft.form.read()).get(row).cloned().unwrap_or_default());
    let chosen = Signal::derive(move || current.read().template.clone());
    let size = Signal::derive(move || current.read().size.clone());
    view! {
        <section class="card" aria-label=format!("Worker group {}", row + 1)>
            <div class="row">
                <h2>"Worker group"</h2>
                <span class="end">{move || inputs.fit(current.read().name.trim())}</span>
                <RemoveButton list=List::Workers row what="worker group" />
            </div>
            <div class="fields">
                <TextField name=input("name") label="Name" value=group.name errors />
                <TextField name=input("replicas") label="Replicas" value=group.replicas errors numeric=true />
            </div>
            <div class="fields when-autoscaling">
                <TextField name=input("min_replicas") label="Scale down to" value=group.min_replicas errors placeholder="0" numeric=true />
                <TextField name=input("max_replicas") label="Scale up to" value=group.max_replicas errors placeholder="the replicas" numeric=true />
            </div>
            <TemplatePicker name=input("template") cards chosen errors open=true />
            {size::fields(inputs, input("size"), chosen, size)}
        </section>
    }
    .into_any()
}
