use berth_model::launch::{HeadGuards, RayCluster, RayClusterForm, RayJobForm, WorkerGroupForm};
use leptos::prelude::*;

use super::{inputs::Inputs, runtime};
use crate::{
    components::{Button, RemoveButton, TextField, rows, switch},
    forms::{Intent, List},
};

pub fn cluster(inputs: Inputs, form: RayClusterForm) -> AnyView {
    let groups = groups(inputs, &form);
    view! {
        <section class="card" aria-label="Cluster">
            <div class="fields">
                {inputs.text("name", "Name", form.name, "my-cluster")}
                {inputs.text("image", "Image", form.image, "")}
            </div>
            {autoscaler(form.autoscaling)}
        </section>
        {groups}
    }
    .into_any()
}

pub fn job(inputs: Inputs, form: RayJobForm) -> AnyView {
    let groups = groups(inputs, &form.cluster);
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
        {groups}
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

fn groups(inputs: Inputs, form: &RayClusterForm) -> AnyView {
    view! {
        <section class="card" aria-label="Head">
            <div class="row"><h2>"Head"</h2><span class="end">{inputs.fit(RayCluster::HEAD)}</span></div>
            {inputs.template(["head_template", "head_size"], &form.head_template, &form.head_size, false)}
            {head_guards(form.head_guards)}
        </section>
        {rows(form.workers.clone(), |row, group| worker_group(inputs, row, group))}
        <Button intent=Intent::Add(List::Workers) text="Add worker group" class="add" />
    }
    .into_any()
}

fn worker_group(inputs: Inputs, row: usize, group: WorkerGroupForm) -> AnyView {
    let (errors, input, fit) = (inputs.errors, |field| List::Workers.input(row, field), inputs.fit(group.name.trim()));
    view! {
        <section class="card" aria-label=format!("Worker group {}", row + 1)>
            <div class="row">
                <h2>"Worker group"</h2>
                <span class="end">{fit}</span>
                <RemoveButton list=List::Workers row what="worker group" />
            </div>
            <div class="fields">
                <TextField name=input("name") label="Name" value=group.name errors />
                <TextField name=input("replicas") label="Replicas" value=group.replicas errors numeric=true />
            </div>
            <div class="fields when-autoscaling">
                <TextField
                    name=input("min_replicas")
                    label="Scale down to"
                    value=group.min_replicas
                    errors
                    placeholder="0"
                    numeric=true
                />
                <TextField
                    name=input("max_replicas")
                    label="Scale up to"
                    value=group.max_replicas
                    errors
                    placeholder="the replicas"
                    numeric=true
                />
            </div>
            {inputs.template([&input("template"), &input("size")], &group.template, &group.size, true)}
        </section>
    }
    .into_any()
}
