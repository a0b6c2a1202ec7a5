//! The form that searches, groups and colours the map, and lays things over it.

use berth_model::{
    fleet::{FleetChoices, FleetQuery},
    node_map::Measure,
    problem::FieldErrors,
};
use leptos::prelude::*;

use crate::{
    components::{filter, filter_select},
    controls::{Field, TextField},
    visit::Visit,
};

pub fn view(
    visit: &Visit,
    query: &FleetQuery,
    choices: &FleetChoices,
    namespaces: Vec<String>,
    errors: &FieldErrors,
) -> AnyView {
    let FleetChoices { labels, templates, waiting_pods } = choices.clone();
    let kept = |name: &'static str| {
        let value = Some(visit.query(name).to_owned()).filter(|value| !value.is_empty());
        value.map(|value| view! { <input type="hidden" id=name name=name value=value /> }).into_any()
    };
    // What the address asks for stays on the list, so that no other edit changes it unasked.
    let choose = |name, label, blank: &str, mut names: Vec<String>| {
        let chosen = visit.query(name).to_owned();
        names.extend((!chosen.is_empty() && !names.contains(&chosen)).then(|| chosen.clone()));
        let options =
            [(String::new(), blank.to_owned())].into_iter().chain(names.into_iter().map(|it| (it.clone(), it)));
        filter_select(name, label, &chosen, options.collect(), errors)
    };
    let [has_pod, has_template, has_namespace] =
        [&query.pod, &query.template, &query.namespace].map(|it| !it.is_empty());

    let groups =
        ["zone".to_owned()].into_iter().chain(labels.into_iter().filter(|key| !["pool", "zone"].contains(&&**key)));
    let group =
        if query.only.is_empty() { choose("group", "Group by", "pool", groups.collect()) } else { kept("group") };
    let colours = Measure::ALL.map(|measure| (measure.slug().to_owned(), format!("free {}", measure.noun())));
    let colour = if has_pod || has_template || has_namespace {
        kept("colour")
    } else {
        filter_select("colour", "Colour by", query.colour.slug(), colours.into(), errors)
    };
    let template = (!has_pod).then(|| choose("template", "Template", "none", templates));
    let count = (has_template && !has_pod).then(|| {
        view! {
            <TextField field=Field::fixed("pods", query.pods.clone(), errors) label="Pods" placeholder="any" numeric=true />
        }
    });
    let pod = (has_pod || !waiting_pods.is_empty()).then(|| choose("pod", "Waiting pod", "none", waiting_pods));
    let namespace =
        choose("namespace", "Namespace", if has_pod || has_template { "this one" } else { "none" }, namespaces);
    let more = view! {
        {group} {colour} {["view", "only", "node"].map(kept)}
        <div class="row overlays" role="group" aria-label="Lay over the map">
            <b>"Lay over"</b> {template} {count} {namespace} {pod}
        </div>
    };
    filter(visit, "Find by name, label or taint", more)
}
