use berth_model::launch::{HeadGuards, RayCluster, RayClusterForm, RayJobForm, WorkerGroupForm};
use leptos::prelude::*;

use super::{hardware, queue, runtime};
use crate::{
    controls::{Button, Card, Field, Fields, Tag, TextField, field, remove_button, rows, switch},
    forms::{LaunchFacts, List, Press, RowEdit},
};

pub fn cluster(form: Field<RayClusterForm>, facts: Signal<LaunchFacts>) -> AnyView {
    view! {
        <Card label="Cluster">{identity(form, "my-cluster")} {autoscaler(form)}</Card>
        {groups(form, facts)}
    }
    .into_any()
}

pub fn job(form: Field<RayJobForm>, facts: Signal<LaunchFacts>) -> AnyView {
    let cluster = field!(form.cluster, flattened);
    view! {
        <Card label="Ray job">
            {identity(cluster, "my-job")}
            <TextField field=field!(form.entrypoint) label="Entrypoint" placeholder="python main.py" />
            {autoscaler(cluster)}
            {switch(field!(form.keep_cluster), "Keep the cluster", "after the job has finished")}
        </Card>
        {groups(cluster, facts)}
        {runtime::fields(field!(form.runtime, flattened))}
    }
    .into_any()
}

pub fn head_guards(guards: Field<HeadGuards>) -> AnyView {
    view! {
        {switch(field!(guards.avoid_spot), "No spot capacity", "for the head")}
        {switch(field!(guards.keep_node), "Keep the head's node", "in a scale-down")}
    }
    .into_any()
}

fn identity(form: Field<RayClusterForm>, placeholder: &'static str) -> AnyView {
    view! {
        <Fields>
            <TextField field=field!(form.name) label="Name" placeholder />
            <TextField field=field!(form.image) label="Image" />
        </Fields>
    }
    .into_any()
}

fn autoscaler(form: Field<RayClusterForm>) -> AnyView {
    switch(field!(form.autoscaling), "Autoscaler", "adds and removes workers as needed")
}

fn groups(form: Field<RayClusterForm>, facts: Signal<LaunchFacts>) -> AnyView {
    view! {
        <Card label="Head">
            {heading("Head", Signal::stored(RayCluster::HEAD.to_owned()), facts, None)}
            {hardware::fields(field!(form.head_template), field!(form.head_size), facts, false)}
            {head_guards(field!(form.head_guards))}
        </Card>
        {rows(field!(form.workers), move |row, group| worker_group(row, group, facts))}
        <Button press=Press::Rows(RowEdit::Add(List::Workers)) text="Add worker group" class="add" />
        {queue::fields(field!(form.queue), Some(field!(form.topology)))}
    }
    .into_any()
}

fn worker_group(row: usize, group: Field<WorkerGroupForm>, facts: Signal<LaunchFacts>) -> AnyView {
    let remove = remove_button(List::Workers, row, "worker group");
    view! {
        <Card label=format!("Worker group {}", row + 1)>
            {heading("Worker group", field!(group.name).value().into(), facts, Some(remove))}
            <Fields>
                <TextField field=field!(group.name) label="Name" />
                <TextField field=field!(group.replicas) label="Replicas" numeric=true />
            </Fields>
            <Fields class="fields when-autoscaling">
                <TextField field=field!(group.min_replicas) label="Scale down to" placeholder="0" numeric=true />
                <TextField field=field!(group.max_replicas) label="Scale up to" placeholder="the replicas" numeric=true />
            </Fields>
            {hardware::fields(field!(group.template), field!(group.size), facts, true)}
        </Card>
    }
    .into_any()
}

/// With how the pod set fares in the forecast.
fn heading(
    title: &'static str,
    pod_set: Signal<String>,
    facts: Signal<LaunchFacts>,
    remove: Option<AnyView>,
) -> AnyView {
    let fit = Memo::new(move |_| facts.read().fits.iter().find(|fit| fit.pod_set == pod_set.read().trim()).cloned());
    let tag = move || fit.get().map(|fit| view! { <Tag tone=fit.verdict.into() text=fit.text /> });
    view! { <div class="row"><h2>{title}</h2><span class="end">{tag}</span>{remove}</div> }.into_any()
}
