//! The inputs that templates, policies and rules share.

use berth_model::{
    cluster::{LabelChoice, NodeChoices, TaintChoice},
    form::{Basis, Pair, PlacementForm},
    taints::Toleration,
};
use leptos::prelude::*;

use crate::{
    controls::{
        Card, Field, Fields, Mistake, TextField, add_button, datalist, field, fold, hidden, holds, keyed, node_count,
        pair_rows, remove_button, rows, text_rows,
    },
    forms::List,
};

/// A name to type, or that of what is being edited.
pub fn name_field(name: Field<String>, basis: Field<Basis>, placeholder: &'static str) -> AnyView {
    if is_edit(basis) { hidden(name) } else { view! { <TextField field=name label="Name" placeholder /> }.into_any() }
}

pub fn is_edit(basis: Field<Basis>) -> bool {
    untrack(|| basis.with(Basis::is_edit))
}

pub fn placement_fields(form: Field<PlacementForm>, choices: &NodeChoices) -> AnyView {
    let selector = node_selector(field!(form.node_selector), choices.labels.clone());
    (selector, tolerations(field!(form.ticked), field!(form.tolerations), &choices.taints)).into_any()
}

fn node_selector(selector: Field<Vec<Pair>>, labels: Vec<LabelChoice>) -> AnyView {
    let keys = datalist("labels".to_owned(), labels.iter().map(|label| (label.key.clone(), None)).collect());
    let labels = StoredValue::new(labels);
    let label = move |row: usize, pair: Field<Pair>| {
        let (key, offers) = (field!(pair.key).value(), move || format!("values-of-{row}"));
        let values = move || {
            let label = labels.read_value().iter().find(|label| label.key == key.read().trim()).cloned();
            let values = label.into_iter().flat_map(|label| label.values);
            datalist(offers(), values.map(|(value, nodes)| (value, Some(nodes))).collect())
        };
        view! {
            <Fields>
                <TextField field=field!(pair.key) label="Label" offers="labels" />
                <TextField field=field!(pair.value) label="Value" offers=offers() />
                {remove_button(List::NodeSelector, row, "label")}
                {values}
            </Fields>
        }
        .into_any()
    };
    let about = "Pods run only on nodes that have all of these labels (a node selector).";
    card("Which nodes", about, (rows(selector, label), add_button(List::NodeSelector, "Add a label"), keys).into_any())
}

fn tolerations(ticked: Field<Vec<String>>, typed: Field<Vec<String>>, taints: &[TaintChoice]) -> AnyView {
    let offered: Vec<_> = taints.iter().map(|it| (Toleration::from(&it.taint).to_string(), it.nodes)).collect();
    let offered = StoredValue::new(offered);
    // A tick stays, also when no node has its taint any more.
    let listed = Memo::new(move |before: Option<&Vec<String>>| {
        let first = || offered.get_value().into_iter().map(|(toleration, _)| toleration).collect();
        let mut listed = before.map_or_else(first, Vec::clone);
        let gone: Vec<_> = ticked.with(Vec::clone).into_iter().filter(|tick| !listed.contains(tick)).collect();
        listed.extend(gone);
        listed
    });
    let tick = move |toleration: String| {
        let row = listed.read_untracked().iter().position(|it| *it == toleration).unwrap_or_default();
        let nodes = offered.read_value().get(row).map_or_else(|| "no node".to_owned(), |(_, nodes)| node_count(*nodes));
        let own = StoredValue::new(toleration.clone());
        let is_ticked = Memo::new(move |_| ticked.with(|ticks| ticks.contains(&own.read_value())));
        let toggle = move |event| {
            ticked.update(|ticks| {
                ticks.retain(|tick| *tick != *own.read_value());
                ticks.extend(event_target_checked(&event).then(|| own.get_value()));
            });
        };
        view! {
            <label class="check">
                <input
                    type="checkbox"
                    name=format!("{}[{row}]", ticked.name())
                    value=own.get_value()
                    checked=is_ticked.get_untracked()
                    on:input=toggle
                    use:holds=("checked", is_ticked)
                />
                <code>{toleration}</code>
                <small class="end">{nodes}</small>
            </label>
        }
        .into_any()
    };
    let input = |field| {
        let hint = "To stay only for a while: key:NoExecute for 300s";
        view! { <TextField field label="Toleration" placeholder="key=value:NoSchedule" hint /> }.into_any()
    };
    let content = view! {
        {keyed(listed, tick)}
        {Mistake::at("ticked", ticked.name(), ticked.errors()).view()}
        {text_rows(typed, List::Tolerations, "toleration", input)}
        {add_button(List::Tolerations, "Type a toleration")}
    };
    let about = "A taint keeps pods off a node. Tick those that these pods may ignore (tolerations).";
    card("Reserved nodes", about, content.into_any())
}

pub fn metadata_fields(labels: Field<Vec<Pair>>, annotations: Field<Vec<Pair>>) -> AnyView {
    let content = view! {
        {pair_rows(labels, List::Labels, "pod label", ["Pod label", "Label value"])}
        {add_button(List::Labels, "Add a pod label")}
        {pair_rows(annotations, List::Annotations, "annotation", ["Annotation", "Annotation value"])}
        {add_button(List::Annotations, "Add an annotation")}
    };
    let is_needed = Signal::derive(move || labels.with(Vec::len) + annotations.with(Vec::len) > 0);
    fold("Labels and annotations of the pods", is_needed, content.into_any())
}

/// A group of inputs.
pub fn card(title: &'static str, about: &'static str, content: AnyView) -> AnyView {
    view! { <Card label=title about>{content}</Card> }.into_any()
}
