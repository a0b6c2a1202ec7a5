//! The table of a template's resources.

use berth_model::{
    problem::FieldErrors,
    template::{AmountForm, TemplateForm},
};
use leptos::prelude::*;

use crate::{
    components::{Button, RemoveButton, TextField, datalist, rows},
    forms::{Intent, List},
};

/// The rows that every form begins with, as [`TemplateForm::resources`] orders them.
const USUAL: [&str; 3] = ["CPU cores", "Memory in GiB", "GPUs"];
const GPU_ROW: usize = 2;

/// `offered` are the nodes' extended resources.
pub fn table(form: &TemplateForm, errors: &FieldErrors, offered: Vec<String>) -> AnyView {
    let headings = ["Resource", "Default", "Minimum", "Maximum", "Limit"].map(|text| view! { <small>{text}</small> });
    view! {
        <section class="card" aria-label="Size of each pod">
            <div>
                <h2>"Size of each pod"</h2>
                <small>
                    "With a minimum or a maximum, people choose the amount when they launch. A blank limit equals the \
                    request."
                </small>
            </div>
            <div class="resource headings" aria-hidden="true">{headings}</div>
            {rows(form.resources.clone(), move |row, amounts| resource(errors, row, amounts))}
            <Button intent=Intent::Add(List::Resources) text="Add another resource" class="add quiet" />
            {datalist("resources".to_owned(), offered.into_iter().map(|name| (name, None)).collect())}
        </section>
    }
    .into_any()
}

fn resource(errors: &FieldErrors, row: usize, amounts: AmountForm) -> AnyView {
    let AmountForm { name: resource, default, min, max, limit } = amounts;
    let usual = USUAL.get(row).copied();
    let what = usual.map_or_else(|| format!("Resource {}", row + 1), str::to_owned);
    let name = List::Resources.input(row, "name");
    let heading = if row < GPU_ROW {
        view! { <span>{what.clone()}</span><input type="hidden" name=name value=resource /> }.into_any()
    } else {
        let label = if row == GPU_ROW { "GPU resource".to_owned() } else { format!("{what}: name") };
        view! { <TextField name label value=resource errors offers="resources" placeholder="Its name" /> }.into_any()
    };
    let amount = |(input, label, value): (&str, String, String)| {
        view! { <TextField name=List::Resources.input(row, input) label value errors /> }.into_any()
    };
    let amounts = [
        ("default", what.clone(), default),
        ("min", format!("{what}: minimum"), min),
        ("max", format!("{what}: maximum"), max),
        ("limit", format!("{what}: limit"), limit),
    ];
    let amounts = amounts.map(amount);
    let remove = usual.is_none().then(|| view! { <RemoveButton list=List::Resources row what="resource" /> });
    view! { <div class="resource"><div class="name">{heading}</div>{amounts}{remove}</div> }.into_any()
}
