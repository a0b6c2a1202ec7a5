//! The inputs that a Job and a Ray job share.

use berth_model::launch::RuntimeForm;
use leptos::prelude::*;

use super::inputs::Inputs;
use crate::{
    components::{Button, TextField, pair_row, rows},
    forms::{Intent, List},
};

/// The id of the list of the namespace's queues.
pub const QUEUES: &str = "queues";

pub fn fields(inputs: Inputs, form: RuntimeForm) -> AnyView {
    let errors = inputs.errors;
    let variable = move |row, pair| pair_row(errors, List::Env, "variable", ["Variable", "Value"], row, pair);
    let claim = move |row, pair| pair_row(errors, List::Claims, "volume claim", ["Claim", "Mount path"], row, pair);
    view! {
        <section class="card" aria-label="Environment">
            <h2>"Environment"</h2>
            {rows(form.env, variable)}
            <Button intent=Intent::Add(List::Env) text="Add variable" class="add quiet" />
        </section>
        <section class="card" aria-label="Storage">
            <h2>"Storage"</h2>
            {inputs.text("shared_memory", "Shared memory", form.shared_memory, "GiB at /dev/shm, like 2")}
            {rows(form.claims, claim)}
            <Button intent=Intent::Add(List::Claims) text="Add volume claim" class="add quiet" />
        </section>
        <section class="card" aria-label="Account and queue">
            <div class="fields">
                {inputs.text("service_account", "Service account", form.service_account, "default")}
                <TextField name="queue" label="Kueue queue" value=form.queue errors placeholder="None" offers=QUEUES />
            </div>
        </section>
    }
    .into_any()
}
