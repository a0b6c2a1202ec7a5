//! The table of a template's resources.

use berth_model::template::AmountForm;
use leptos::prelude::*;

use crate::{
    controls::{Field, Fields, TextField, add_button, datalist, field, hidden, remove_button, rows},
    editors::placement::card,
    forms::List,
};

/// The rows that every form begins with, as its `resources` are ordered.
const USUAL: [&str; 3] = ["CPU cores", "Memory in GiB", "GPUs"];
const GPU_ROW: usize = 2;

/// `offered` are the nodes' extended resources, and `more` is what else a size has.
pub fn table(resources: Field<Vec<AmountForm>>, offered: &[String], more: AnyView) -> AnyView {
    let headings = ["Resource", "Default", "Minimum", "Maximum", "Limit"].map(|text| view! { <small>{text}</small> });
    let content = view! {
        <div class="resource headings" aria-hidden="true">{Vec::from(headings)}</div>
        {rows(resources, resource)}
        {add_button(List::Resources, "Add another resource")}
        {more}
        {datalist("resources".to_owned(), offered.iter().map(|name| (name.clone(), None)).collect())}
    };
    let about =
        "With a minimum or a maximum, people choose the amount when they launch. A blank limit equals the request.";
    card("Size of each pod", about, content.into_any())
}

fn resource(row: usize, amounts: Field<AmountForm>) -> AnyView {
    let usual = USUAL.get(row).copied();
    let what = usual.map_or_else(|| format!("Resource {}", row + 1), str::to_owned);
    let heading = if row < GPU_ROW {
        view! { <span>{what.clone()}</span> {hidden(field!(amounts.name))} }.into_any()
    } else {
        let label = if row == GPU_ROW { "GPU resource".to_owned() } else { format!("{what}: name") };
        view! { <TextField field=field!(amounts.name) label offers="resources" placeholder="Its name" /> }.into_any()
    };
    view! {
        <Fields class="resource">
            <Fields class="name">{heading}</Fields>
            <TextField field=field!(amounts.default) label=what.clone() />
            <TextField field=field!(amounts.min) label=format!("{what}: minimum") />
            <TextField field=field!(amounts.max) label=format!("{what}: maximum") />
            <TextField field=field!(amounts.limit) label=format!("{what}: limit") />
            {usual.is_none().then(|| remove_button(List::Resources, row, "resource"))}
        </Fields>
    }
    .into_any()
}
