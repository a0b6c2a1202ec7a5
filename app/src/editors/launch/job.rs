use berth_model::launch::JobForm;
use leptos::prelude::*;

use super::{hardware, queue, runtime};
use crate::{
    controls::{Card, Field, Fields, TextField, field},
    forms::LaunchFacts,
};

pub fn fields(form: Field<JobForm>, facts: Signal<LaunchFacts>) -> AnyView {
    view! {
        <Card label="Job">
            <Fields>
                <TextField field=field!(form.name) label="Name" placeholder="my-job" />
                <TextField field=field!(form.image) label="Image" />
            </Fields>
            <TextField field=field!(form.command) label="Command" placeholder="A line for sh, or blank for the image's own" />
            <Fields>
                <TextField field=field!(form.pods) label="Pods at a time" />
                <TextField field=field!(form.completions) label="Pods that must succeed" placeholder="the same" />
            </Fields>
            {hardware::fields(field!(form.template), field!(form.size), facts, true)}
        </Card>
        {queue::fields(field!(form.queue), Some(field!(form.topology)))}
        {runtime::fields(field!(form.runtime, flattened))}
    }
    .into_any()
}
