//! The fields that templates, policies and rules share.

use berth_model::{
    cluster::{LabelChoice, TaintChoice},
    form::{Pair, PlacementForm},
    problem::FieldErrors,
    taints::Toleration,
    words,
};
use leptos::prelude::*;

use super::{Button, FieldError, RemoveButton, TextField, fold, pair_row, rows};
use crate::forms::{Intent, List};

pub fn placement_fields(
    form: &impl PlacementForm,
    labels: Vec<LabelChoice>,
    taints: Vec<TaintChoice>,
    errors: &FieldErrors,
) -> AnyView {
    let selector = node_selector(form.node_selector().to_vec(), labels, errors);
    (selector, tolerations(form.ticked(), form.tolerations().to_vec(), taints, errors)).into_any()
}

fn node_selector(selector: Vec<Pair>, labels: Vec<LabelChoice>, errors: &FieldErrors) -> AnyView {
    let values_of = |key: &str| format!("values-of-{}", key.trim());
    let keys = datalist("labels".to_owned(), labels.iter().map(|label| (label.key.clone(), None)).collect());
    let in_use = labels.into_iter().filter(|label| selector.iter().any(|pair| pair.key.trim() == label.key));
    let values = in_use.map(|LabelChoice { key, values }| {
        datalist(values_of(&key), values.into_iter().map(|(value, nodes)| (value, Some(nodes))).collect())
    });
    let values = values.collect_view();
    let label = |row: usize, Pair { key, value }| {
        let offers = values_of(&key);
        view! {
            <div class="fields">
                <TextField name=List::NodeSelector.input(row, "key") label="Label" value=key errors offers="labels" />
                <TextField name=List::NodeSelector.input(row, "value") label="Value" value errors offers />
                <RemoveButton list=List::NodeSelector row what="label" />
            </div>
        }
        .into_any()
    };
    view! {
        <section class="card">
            <div>
                <h2>"Which nodes"</h2>
                <small>"Pods run only on nodes that have all of these labels (a node selector)."</small>
            </div>
            {rows(selector, label)}
            <Button intent=Intent::Add(List::NodeSelector) text="Add a label" class="add quiet" />
            {keys}
            {values}
        </section>
    }
    .into_any()
}

fn tolerations(ticked: &[String], typed: Vec<String>, taints: Vec<TaintChoice>, errors: &FieldErrors) -> AnyView {
    let mut offered: Vec<_> =
        taints.iter().map(|it| (Toleration::from(&it.taint).to_string(), node_count(it.nodes))).collect();
    // A tick stays, also when no node has its taint any more.
    let gone: Vec<_> = ticked.iter().filter(|text| offered.iter().all(|(offer, _)| offer != *text)).cloned().collect();
    offered.extend(gone.into_iter().map(|text| (text, "no node".to_owned())));
    let tick = |row, (toleration, nodes): (String, String)| {
        let (id, value, is_ticked) = (format!("tick-{toleration}"), toleration.clone(), ticked.contains(&toleration));
        view! {
            <label class="check" id=id>
                <input type="checkbox" name=format!("ticked[{row}]") value=value checked=is_ticked />
                <code>{toleration}</code>
                <small class="end">{nodes}</small>
            </label>
        }
        .into_any()
    };
    let row = |row, value: String| {
        let hint = "To stay only for a while: key:NoExecute for 300s";
        view! {
            <div class="fields">
                <TextField
                    name=format!("tolerations[{row}]")
                    label="Toleration"
                    value
                    errors
                    placeholder="key=value:NoSchedule"
                    hint
                />
                <RemoveButton list=List::Tolerations row what="toleration" />
            </div>
        }
        .into_any()
    };
    view! {
        <section class="card">
            <div>
                <h2>"Reserved nodes"</h2>
                <small>"A taint keeps pods off a node. Tick those that these pods may ignore (tolerations)."</small>
            </div>
            {rows(offered, tick)}
            {FieldError::new("ticked", "ticked", errors).view()}
            {rows(typed, row)}
            <Button intent=Intent::Add(List::Tolerations) text="Type a toleration" class="add quiet" />
        </section>
    }
    .into_any()
}

pub fn metadata_fields(labels: Vec<Pair>, annotations: Vec<Pair>, errors: &FieldErrors) -> AnyView {
    let is_filled = !labels.is_empty() || !annotations.is_empty();
    let label = |row, pair| pair_row(errors, List::Labels, "pod label", ["Pod label", "Label value"], row, pair);
    let annotation =
        |row, pair| pair_row(errors, List::Annotations, "annotation", ["Annotation", "Annotation value"], row, pair);
    let content = view! {
        {rows(labels, label)}
        <Button intent=Intent::Add(List::Labels) text="Add a pod label" class="add quiet" />
        {rows(annotations, annotation)}
        <Button intent=Intent::Add(List::Annotations) text="Add an annotation" class="add quiet" />
    };
    fold("Labels and annotations of the pods", is_filled, &["labels", "annotations"], errors, content)
}

/// For a choice that a form offers. One that no node has comes from a pool.
pub fn node_count(nodes: usize) -> String {
    if nodes == 0 { "0 nodes now, can grow".to_owned() } else { words::count(nodes, "node") }
}

/// Values for an input to offer, some with the number of nodes that have them.
pub fn datalist(id: String, values: Vec<(String, Option<usize>)>) -> AnyView {
    let option = |(value, nodes): (String, Option<usize>)| {
        view! { <option value=value label=nodes.map(node_count)></option> }
    };
    view! { <datalist id=id>{values.into_iter().map(option).collect_view()}</datalist> }.into_any()
}
