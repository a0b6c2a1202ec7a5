use berth_model::launch::{HeadGuards, RayCluster, RayClusterForm, RayJobForm, WorkerGroupForm};
use leptos::prelude::*;

use super::{hardware, queue, runtime};
use crate::{
    controls::{
        Button, Entry, Field, Fields, Tag, all, card, field, input, remove_button, rows, side_by_side, switch, text,
    },
    forms::{LaunchFacts, List, Press, RowEdit},
};

pub fn cluster(form: Field<RayClusterForm>, facts: Signal<LaunchFacts>) -> AnyView {
    all([card("Cluster", None, vec![identity(form, "my-cluster"), autoscaler(form)]), groups(form, facts)])
}

pub fn job(form: Field<RayJobForm>, facts: Signal<LaunchFacts>) -> AnyView {
    let cluster = field!(form.cluster, flattened);
    let inputs = vec![
        identity(cluster, "my-job"),
        text(field!(form.entrypoint), "Entrypoint", "python main.py"),
        autoscaler(cluster),
        switch(field!(form.keep_cluster), "Keep the cluster", "after the job has finished"),
    ];
    all([card("Ray job", None, inputs), groups(cluster, facts)])
}

pub fn head_guards(guards: Field<HeadGuards>) -> AnyView {
    all([
        switch(field!(guards.avoid_spot), "No spot capacity", "for the head"),
        switch(field!(guards.keep_node), "Keep the head's node", "in a scale-down"),
    ])
}

fn identity(form: Field<RayClusterForm>, placeholder: &'static str) -> AnyView {
    side_by_side(vec![text(field!(form.name), "Name", placeholder), text(field!(form.image), "Image", "")])
}

fn autoscaler(form: Field<RayClusterForm>) -> AnyView {
    switch(field!(form.autoscaling), "Autoscaler", "adds and removes workers as needed")
}

fn groups(form: Field<RayClusterForm>, facts: Signal<LaunchFacts>) -> AnyView {
    let head = vec![
        heading("Head", Signal::stored(RayCluster::HEAD.to_owned()), facts, None),
        hardware::fields(field!(form.head_template), field!(form.head_size), facts, false),
        head_guards(field!(form.head_guards)),
    ];
    all([
        card("Head", None, head),
        rows(field!(form.workers), move |row, group| worker_group(row, group, facts)),
        view! { <Button press=Press::Rows(RowEdit::Add(List::Workers)) text="Add worker group" class="add" /> }
            .into_any(),
        queue::fields(field!(form.queue), Some(field!(form.topology))),
        runtime::fields(field!(form.runtime, flattened)),
    ])
}

fn worker_group(row: usize, group: Field<WorkerGroupForm>, facts: Signal<LaunchFacts>) -> AnyView {
    let remove = remove_button(List::Workers, row, "worker group");
    let bounds = all([
        input(Entry::Number, field!(group.min_replicas), "Scale down to", "0"),
        input(Entry::Number, field!(group.max_replicas), "Scale up to", "the replicas"),
    ]);
    let inputs = vec![
        heading("Worker group", field!(group.name).value().into(), facts, Some(remove)),
        side_by_side(vec![
            text(field!(group.name), "Name", ""),
            input(Entry::Number, field!(group.replicas), "Replicas", ""),
        ]),
        view! { <Fields class="fields when-autoscaling">{bounds}</Fields> }.into_any(),
        hardware::fields(field!(group.template), field!(group.size), facts, true),
    ];
    card(&format!("Worker group {}", row + 1), None, inputs)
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
