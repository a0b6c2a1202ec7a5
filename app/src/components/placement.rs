//! The fields that templates, policies and rules share.

use berth_model::{
    forms::{Pair, PlacementForm},
    taints::Toleration,
    views::{LabelChoice, TaintChoice},
    words,
};
use leptos::prelude::*;

use super::{Button, FieldError, Fold, RemoveButton, TextField, pair_row};
use crate::forms::{Draft, Intent, List};

pub fn placement_fields<F: PlacementForm + Clone + PartialEq + Send + Sync + 'static>(
    draft: Draft<F>,
    labels: Vec<LabelChoice>,
    taints: Vec<TaintChoice>,
) -> AnyView {
    (node_selector(draft, labels), tolerations(draft, taints)).into_any()
}

fn node_selector<F: PlacementForm + Clone + PartialEq + Send + Sync + 'static>(
    draft: Draft<F>,
    labels: Vec<LabelChoice>,
) -> AnyView {
    let errors = draft.errors;
    let values_of = |key: &str| format!("values-of-{}", key.trim());
    let label = move |row: usize, Pair { key, value }| {
        let offers =
            Signal::derive(move || draft.form.read().node_selector().get(row).map(|pair| values_of(&pair.key)));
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
            {draft.rows(F::node_selector, label)}
            <Button intent=Intent::Add(List::NodeSelector) text="Add a label" class="add quiet" />
            {keys}
            {values.collect_view()}
        </section>
    }
    .into_any()
}

fn tolerations<F: PlacementForm + Clone + PartialEq + Send + Sync + 'static>(
    draft: Draft<F>,
    taints: Vec<TaintChoice>,
) -> AnyView {
    let errors = draft.errors;
    let ticked = draft.form.with_untracked(|form| form.ticked().to_vec());
    let mut offered: Vec<_> =
        taints.iter().map(|it| (Toleration::from(&it.taint).to_string(), node_count(it.nodes))).collect();
    // A tick stays, also when no node has its taint any more.
    let gone: Vec<_> = ticked.iter().filter(|text| offered.iter().all(|(offer, _)| offer != *text)).cloned().collect();
    offered.extend(gone.into_iter().map(|text| (text, "no node".to_owned())));
    let boxes = offered.into_iter().enumerate().map(|(row, (toleration, nodes))| {
        let (value, is_ticked) = (toleration.clone(), ticked.contains(&toleration));
        view! {
            <label class="check">
                <input type="checkbox" name=format!("ticked[{row}]") value=value checked=is_ticked />
                <code>{toleration}</code>
                <small class="end">{nodes}</small>
            </label>
        }
    });
    let typed = move |row, value: String| {
        let hint = "To stay only for a while: key:NoExecute for 300s";
        view! {
            <div class="fields">
                <TextField name=format!("tolerations[{row}]") label="Toleration" value errors placeholder="key=value:NoSchedule" hint />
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
            {draft.rows(F::tolerations, typed)}
            <Button intent=Intent::Add(List::Tolerations) text="Type a toleration" class="add quiet" />
        </section>
    }
    .into_any()
}

pub fn metadata_fields<F: Clone + PartialEq + Send + Sync + 'static>(
    draft: Draft<F>,
    labels: fn(&F) -> &[Pair],
    annotations: fn(&F) -> &[Pair],
) -> AnyView {
    let is_filled = draft.form.with_untracked(|form| !labels(form).is_empty() || !annotations(form).is_empty());
    let (errors, inputs) = (draft.errors, &["labels", "annotations"]);
    let label = move |row, pair| pair_row(errors, List::Labels, "pod label", ["Pod label", "Label value"], row, pair);
    let annotation = move |row, pair| {
        pair_row(errors, List::Annotations, "annotation", ["Annotation", "Annotation value"], row, pair)
    };
    view! {
        <Fold title="Labels and annotations of the pods" is_filled inputs errors>
            {draft.rows(labels, label)}
            <Button intent=Intent::Add(List::Labels) text="Add a pod label" class="add quiet" />
            {draft.rows(annotations, annotation)}
            <Button intent=Intent::Add(List::Annotations) text="Add an annotation" class="add quiet" />
        </Fold>
    }
    .into_any()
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
