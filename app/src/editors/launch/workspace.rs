use berth_model::launch::{Workspace, WorkspaceForm};
use leptos::prelude::*;

use super::{hardware, queue};
use crate::{
    controls::{Card, Field, TextField, field, select},
    forms::LaunchFacts,
};

pub fn fields(form: Field<WorkspaceForm>, facts: Signal<LaunchFacts>) -> AnyView {
    let types = Workspace::STORAGE_TYPES.map(|(name, meaning)| (name.to_owned(), meaning.to_owned()));
    view! {
        <Card label="Workspace">
            <TextField field=field!(form.name) label="Name" placeholder="my-workspace" />
            <TextField field=field!(form.image) label="Image" />
            <TextField field=field!(form.repository) label="Git repository" placeholder="Optional" />
            {select(field!(form.storage), "Storage", Signal::stored(types.into()))}
            {hardware::fields(field!(form.template), field!(form.size), facts, true)}
        </Card>
        {queue::fields(field!(form.queue), None)}
    }
    .into_any()
}
