use berth_model::{
    forms::{Pair, TemplateForm},
    resources::{self, NVIDIA_GPU},
    taints::Toleration,
    views::{LabelChoice, NodeChoices, TaintChoice},
    words,
};
use leptos::prelude::*;

use crate::{
    components::{Button, FieldError, RemoveButton, TextField},
    forms::{Draft, Intent, List},
};

#[component]
pub fn TemplateFields(draft: Draft<TemplateForm>, choices: NodeChoices) -> impl IntoView {
    view! {
        <Size draft offered=choices.extended_resources />
        <NodeSelector draft labels=choices.labels />
        <Tolerations draft taints=choices.taints />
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

#[component]
fn NodeSelector(draft: Draft<TemplateForm>, labels: Vec<LabelChoice>) -> impl IntoView {
    let errors = draft.errors;
    let values_of = |key: &str| format!("values-of-{}", key.trim());
    let label = move |row: usize, Pair { key, value }| {
        let offers = Signal::derive(move || draft.form.read().node_selector.get(row).map(|pair| values_of(&pair.key)));
        view! {
            <div class="fields">
                <TextField name=List::NodeSelector.input(row, "key") label="Label" value=key errors offers="labels" />
                <TextField name=List::NodeSelector.input(row, "value") label="Value" value errors offers />
                <RemoveButton list=List::NodeSelector row what="label" />
            </div>
        }
        .into_any()
    };
    let keys = datalist("labels".to_owned(), labels.iter().map(|label| (label.key.clone(), None)).collect());
    let values = labels.into_iter().map(|LabelChoice { key, values }| {
        datalist(values_of(&key), values.into_iter().map(|(value, nodes)| (value, Some(nodes))).collect())
    });
    view! {
        <section class="card">
            <div><h2>"Node selector"</h2><small>"Pods run only on nodes that have all of these labels."</small></div>
            {draft.rows(|form| &form.node_selector, label)}
            <Button intent=Intent::Add(List::NodeSelector) text="Add a label" class="add quiet" />
            {keys}
            {values.collect_view()}
        </section>
    }
    .into_any()
}

#[component]
fn Tolerations(draft: Draft<TemplateForm>, taints: Vec<TaintChoice>) -> impl IntoView {
    let errors = draft.errors;
    let ticked = draft.form.get_untracked().ticked;
    let mut offered: Vec<_> = taints.iter().map(|it| (Toleration::from(&it.taint).to_string(), it.nodes)).collect();
    // A tick stays, also when no node has its taint any more.
    let gone: Vec<_> = ticked.iter().filter(|text| offered.iter().all(|(offer, _)| offer != *text)).cloned().collect();
    offered.extend(gone.into_iter().map(|text| (text, 0)));
    let boxes = offered.into_iter().enumerate().map(|(row, (toleration, nodes))| {
        let (value, is_ticked) = (toleration.clone(), ticked.contains(&toleration));
        view! {
            <label class="check">
                <input type="checkbox" name=format!("ticked[{row}]") value=value checked=is_ticked />
                <code>{toleration}</code>
                <small class="end">{words::count(nodes, "node")}</small>
            </label>
        }
    });
    let typed = move |row, value: String| {
        view! {
            <div class="fields">
                <TextField name=format!("tolerations[{row}]") label="Toleration" value errors placeholder="key=value:NoSchedule" />
                <RemoveButton list=List::Tolerations row what="toleration" />
            </div>
        }
        .into_any()
    };
    view! {
        <section class="card">
            <div><h2>"Tolerations"</h2><small>"A taint keeps pods off a node. Tick those that these pods may ignore."</small></div>
            {boxes.collect_view()}
            {FieldError::new("ticked", "ticked".to_owned(), errors).view()}
            {draft.rows(|form| &form.tolerations, typed)}
            <Button intent=Intent::Add(List::Tolerations) text="Type a toleration" class="add quiet" />
        </section>
    }
    .into_any()
}

/// Values for an input to offer, some with the number of nodes that have them.
fn datalist(id: String, values: Vec<(String, Option<usize>)>) -> AnyView {
    let option = |(value, nodes): (String, Option<usize>)| {
        view! { <option value=value label=nodes.map(|nodes| words::count(nodes, "node"))></option> }
    };
    view! { <datalist id=id>{values.into_iter().map(option).collect_view()}</datalist> }.into_any()
}
